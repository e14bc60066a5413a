"""The page's routes for connecting a Discord channel. None of them gives its address back."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel

from server.errors import RequestError
from server.page_state import PageState
from server.site import Site
from station.webhook.discord import Discord
from station.webhook.target import TargetError


class ChangedChoices(BaseModel):
    """One that is left out stays as it is, whoever set it."""

    plain_rolls: bool | None = None
    pictures: bool | None = None


def routes(discord: Discord, site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui/discord")

    def change(action: Callable[[], None]) -> Response:
        try:
            action()
        except TargetError as error:
            raise RequestError(422, "refused", str(error)) from error
        except OSError as error:
            message = f"That was not saved ({error.strerror}): check the server's disk."
            raise RequestError(507, "not-saved", message) from error
        return site.page.latest()

    @router.post("/connect", response_model=PageState)
    def connect_discord(address: Annotated[str, Body(embed=True, max_length=500)]) -> Response:
        return change(lambda: discord.connect(address))

    @router.post("/choices", response_model=PageState)
    def choose_for_discord(choices: ChangedChoices) -> Response:
        return change(lambda: discord.choose(**choices.model_dump(exclude_none=True)))

    @router.post("/test", response_model=PageState)
    def test_discord() -> Response:
        return change(discord.send_test)

    @router.post("/disconnect", response_model=PageState)
    def disconnect_discord() -> Response:
        return change(discord.disconnect)

    return router
