"""Roll rules on the page: their files, a trial on sample dice, and odds."""

import threading
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from rules.dice import OTHER, SYMBOL_ON_ONE, SYMBOL_ON_SIX, UNREAD, Die, Shape
from rules.roll_rules.limits import MAX_DICE, MAX_LENGTH
from rules.roll_rules.parser import parse
from server.errors import RequestError
from server.site import Site
from station.rule_files import RuleEntry
from station.rule_keeper import RuleKeeper
from table.games.roll_rules.forms import Inputs, RuleText
from table.model import Model, Name, Serial, Token
from table.views import trial
from table.views.games.rule_sheets import unknown_names

ODDS_WAIT_S = 1.0
"""The page asks again, and by then only for what it still shows."""

RuleDraftText = Annotated[str, StringConstraints(max_length=5 * MAX_LENGTH)]
"""Roomy, so that the rule's own limit is what refuses a long one, with its cure."""
DiceCount = Annotated[int, Field(ge=1, le=MAX_DICE)]


class RuleList(BaseModel):
    rules: list[RuleEntry]
    folder: str
    warnings: dict[str, str]
    """By id, for those that count a face or color that cannot be thrown."""


class TrialRequest(Model):
    text: RuleDraftText
    inputs: Inputs = Field(default_factory=dict)
    sides: tuple[Serial, ...] = Field(default=(), max_length=MAX_DICE)
    count: DiceCount = 1


class DieToWeigh(Model):
    shape: Shape = Shape.D6
    color: Name | None = None
    kind: Name | None = None
    """A taught one's name. Otherwise it is of the kind that the rule is written for."""


class OddsRequest(Model):
    text: RuleText
    inputs: Inputs = Field(default_factory=dict)
    dice: tuple[DieToWeigh, ...] = Field(min_length=1, max_length=MAX_DICE)
    """The first throw."""
    face: Name | None = None
    """Whose spread to give, where the rule tallies each."""


def attach(keeper: RuleKeeper, site: Site) -> None:
    table = site.station.table
    # Odds are slow, so at most one set at a time shares the processor with the camera.
    working = threading.Lock()

    def save(
        text: RuleDraftText, rule: Token | None = None, replacing: RuleDraftText | None = None
    ) -> None:
        """With no `rule`, it makes a new file."""
        keeper.save_and_choose(text, rule, replacing)

    def delete(rule: Token) -> None:
        keeper.delete(rule)

    site.commands.add("rule_file.save", save)
    site.commands.add("rule_file.delete", delete)

    @site.router.get("/ui/rules")
    def rules() -> RuleList:
        entries, taught = keeper.files.entries(), table.vocabulary
        warnings = {
            one.id: warning
            for one in entries
            if one.playable and (warning := unknown_names(parse(one.playable).terms({}), taught))
        }
        return RuleList(rules=entries, folder=str(keeper.files.folder), warnings=warnings)

    @site.router.post("/ui/rules/try")
    def try_rule(request: TrialRequest) -> trial.Trial:
        return trial.try_out(
            request.text, request.inputs, request.sides, request.count, table.vocabulary
        )

    @site.router.post("/ui/rules/odds")
    def rule_odds(request: OddsRequest) -> trial.RuleOdds:
        if not working.acquire(timeout=ODDS_WAIT_S):
            raise RequestError(503, "busy", "Other odds are being worked out: try again.")
        try:
            inputs, kinds = frozenset(request.inputs.items()), table.vocabulary.kinds
            by_name = {kind.name: kind for kind in (SYMBOL_ON_SIX, SYMBOL_ON_ONE, *kinds)}
            dice = tuple(
                Die(UNREAD, die.color or OTHER, by_name.get(die.kind or ""), die.shape)
                for die in request.dice
            )
            colored = any(die.color for die in request.dice)
            return trial.odds_of(parse(request.text), inputs, dice, colored, request.face, kinds)
        finally:
            working.release()
