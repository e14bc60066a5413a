"""The page's routes for roll rules: their files, a trial on sample dice, and odds."""

import threading
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, StringConstraints

from rules.roll_rules.limits import MAX_DICE, MAX_LENGTH
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset
from server.errors import RequestError
from server.page_state import PageState
from server.site import Site
from station.rule_files import RuleEntry
from station.rule_keeper import RuleKeeper
from table.games.roll_rules import trial
from table.games.roll_rules.forms import Inputs, RuleText
from table.games.roll_rules.sheets import RuleSheetsView
from table.model import Model, Name, Serial, Token

ODDS_WAIT_S = 1.0
"""The page asks again, and by then only for what it still shows."""

RuleDraftText = Annotated[str, StringConstraints(max_length=5 * MAX_LENGTH)]
"""Roomy, so that the rule's own limit is what refuses a long one, with its cure."""
DiceCount = Annotated[int, Field(ge=1, le=MAX_DICE)]


class RuleList(BaseModel):
    rules: list[RuleEntry]
    folder: str


class SaveRule(Model):
    text: RuleDraftText
    rule: Token | None = None
    """None for a new file."""
    replacing: RuleDraftText | None = None


class DeleteRule(Model):
    rule: Token


class TrialRequest(Model):
    text: RuleDraftText
    inputs: Inputs = Field(default_factory=dict)
    sides: tuple[Serial, ...] = Field(default=(), max_length=MAX_DICE)
    count: DiceCount = 1


class OddsRequest(Model):
    text: RuleText
    inputs: Inputs = Field(default_factory=dict)
    count: DiceCount
    colors: tuple[Name, ...] = Field(default=(), max_length=MAX_DICE)


def routes(keeper: RuleKeeper, site: Site) -> APIRouter:
    router = APIRouter(prefix="/ui/rules")
    table = site.station.table
    # Odds are slow, so at most one set at a time shares the processor with the camera.
    working = threading.Lock()

    @router.get("")
    def rules() -> RuleList:
        return RuleList(rules=keeper.files.entries(), folder=str(keeper.files.folder))

    @router.post("/save", response_model=PageState)
    def save(request: SaveRule) -> Response:
        keeper.save_and_choose(request.text, request.rule, request.replacing)
        return site.page.latest()

    @router.post("/delete", response_model=PageState)
    def delete(request: DeleteRule) -> Response:
        own = keeper.files.entry(request.rule) is not None
        keeper.files.delete(request.rule)
        sheets = table.view().sheets
        if own and isinstance(sheets, RuleSheetsView) and sheets.rule == request.rule:
            keeper.choose(PRESETS[0], preset(PRESETS[0]).source)
        return site.page.latest()

    @router.post("/try")
    def try_out(request: TrialRequest) -> trial.Trial:
        return trial.try_out(
            request.text, request.inputs, request.sides, request.count, table.vocabulary
        )

    @router.post("/odds")
    def odds(request: OddsRequest) -> trial.RuleOdds:
        if not working.acquire(timeout=ODDS_WAIT_S):
            raise RequestError(503, "busy", "Other odds are being worked out: try again.")
        try:
            inputs, kinds = frozenset(request.inputs.items()), table.vocabulary.kinds
            return trial.odds_of(parse(request.text), inputs, request.count, request.colors, kinds)
        finally:
            working.release()

    return router
