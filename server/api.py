"""The public routes. What they return may gain keys, but never loses or changes one."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict

from rules.dice import Box, Doubt, Motion, Reading, Roll, Shape, Source
from server import settled_rolls, stream, uploads
from server.settled_rolls import ID_PATTERN, LARGEST_PAGE, USUAL_PAGE, RollsPage
from server.site import Site
from station.camera import Condition
from station.public import CountedDie
from station.state import State
from table.model import Token
from table.views.models import CheckView
from vision.photo import MAX_PHOTO_BYTES


class RunnerUp(BaseModel):
    face: str | None
    color: str | None


class PublicDie(BaseModel):
    """Describes `Reading.to_json`, which the command line prints too."""

    model_config = ConfigDict(extra="forbid")

    box: Box | None
    shape: Shape
    face: str
    color: str
    confidence: float
    sure: bool
    doubts: tuple[Doubt, ...]
    runner_up: RunnerUp


class DiceInPhoto(BaseModel):
    dice: list[PublicDie]


class PublicRoll(BaseModel):
    """The thrown dice, left to right, as they were read or typed."""

    id: str
    source: Source
    dice: list[PublicDie]


class PublicOutcome(BaseModel):
    success: bool
    text: str


class PublicCheck(BaseModel):
    id: int
    character: str | None
    title: str
    dice: list[CountedDie]
    outcome: PublicOutcome | None


class PublicState(BaseModel):
    campaign: str
    game: str
    camera: Condition
    roll: PublicRoll | None
    check: PublicCheck | None


def public_state(state: State) -> PublicState:
    view = state.table
    return PublicState(
        campaign=view.campaign.name,
        game=view.game,
        camera=state.camera.state,
        roll=_roll(view.roll) if view.roll else None,
        check=_check(view.check) if view.check else None,
    )


def _roll(roll: Roll) -> PublicRoll:
    thrown = [die for die in roll.dice if die.motion in (Motion.THROWN, Motion.UNCLEAR)]
    return PublicRoll(id=roll.id, source=roll.source, dice=[_die(die) for die in thrown])


def _die(die: Reading) -> PublicDie:
    # A die that may only have been knocked is not surely a die of this roll.
    unclear = (Doubt.DIE,) if die.motion is Motion.UNCLEAR else ()
    doubts = tuple(dict.fromkeys(die.doubts + unclear))
    return PublicDie.model_validate(replace(die, doubts=doubts).to_json())


def _check(check: CheckView) -> PublicCheck:
    outcome = None
    if check.verdict and check.success is not None:
        outcome = PublicOutcome(success=check.success, text=check.verdict.headline)
    return PublicCheck(
        id=check.id,
        character=check.character,
        title=check.title,
        dice=[CountedDie.of(die) for die in check.dice if die.role != "ignored"],
        outcome=outcome,
    )


def attach(site: Site) -> None:
    router = APIRouter(prefix="/api/v1", tags=["public"])
    states = site.stream(public_state)
    settled_rolls.announce_rolls(site.station, states)
    photos, reads = uploads.Uploads(), uploads.Uploads()
    site.uploads["/api/v1/photo"] = site.uploads["/api/v1/read"] = MAX_PHOTO_BYTES

    @router.get("/state", response_model=PublicState)
    async def state() -> Response:
        """The table with its latest roll."""
        return states.latest()

    @router.get("/events", **stream.described(PublicState))
    async def events() -> Response:
        """A `state` event at once and with every change, and a `roll` for each that settles."""
        return states.events()

    @router.post("/photo", openapi_extra=uploads.DESCRIPTION)
    async def photo(request: Request, id: Token | None = None) -> PublicState:
        """Counts the image in the body as a throw. Sent again with the same id, it counts once."""
        taken = await photos.receive(request, lambda file: site.station.take_photo(file.read, id))
        return public_state(taken)

    @router.post("/read", openapi_extra=uploads.DESCRIPTION)
    async def read(request: Request) -> DiceInPhoto:
        """The dice in the image in the body. They count for nothing at the table."""
        dice = await reads.receive(request, lambda file: site.station.read_photo(file.read))
        return DiceInPhoto(dice=[_die(die) for die in dice])

    @router.get("/rolls")
    def rolls(
        limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE)] = USUAL_PAGE,
        before: Annotated[str | None, Query(pattern=ID_PATTERN)] = None,
    ) -> RollsPage:
        """The open campaign's settled rolls and outcomes that still stand, newest first."""
        return settled_rolls.page_of_rolls(site.station.table, limit, before)

    site.router.include_router(router)
