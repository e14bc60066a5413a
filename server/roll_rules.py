"""Roll rules on the page: their files, a trial on sample dice, and odds."""

import threading

from pydantic import BaseModel, Field

from rules.dice import OTHER, SYMBOL_ON_ONE, SYMBOL_ON_SIX, UNREAD, Die, Shape
from rules.roll_rules.limits import MAX_DICE
from rules.roll_rules.parser import parse
from server.errors import RequestError
from server.site import Site
from station.rule_files import RuleEntry
from station.rule_keeper import RuleKeeper
from table.checks.charms import Charms
from table.games.roll_rules.forms import Inputs, RuleDraft, RuleText, terms_of
from table.model import Model, Name, Serial
from table.views import rule_trial
from table.views.games.rule_sheets import unknown_names

ODDS_WAIT_S = 1.0
"""The page asks again, and by then only for what it still shows."""


class RuleList(BaseModel):
    rules: list[RuleEntry]
    folder: str


class TrialRequest(Model):
    text: RuleDraft
    inputs: Inputs = Field(default_factory=dict)
    sides: tuple[Serial, ...] = Field(default=(), max_length=MAX_DICE)
    count: int = Field(default=1, ge=1, le=MAX_DICE)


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

    site.commands.add("rule_file.save", keeper.save)
    site.commands.add("rule_file.delete", keeper.delete)

    def charms() -> Charms:
        view = table.view()
        return Charms(table=view.charm_on, colors=view.charm_on_by_color)

    def with_warning(entry: RuleEntry) -> RuleEntry:
        if entry.problem or not entry.playable:
            return entry
        return entry.but(problem=unknown_names(parse(entry.playable).terms({}), table.vocabulary))

    @site.router.get("/ui/rules")
    def rules() -> RuleList:
        entries = list(map(with_warning, keeper.files.entries()))
        return RuleList(rules=entries, folder=str(keeper.files.folder))

    @site.router.post("/ui/rules/try")
    def try_rule(request: TrialRequest) -> rule_trial.Trial:
        return rule_trial.try_out(
            request.text, request.inputs, request.sides, request.count, table.vocabulary, charms()
        )

    @site.router.post("/ui/rules/odds")
    def rule_odds(request: OddsRequest) -> rule_trial.RuleOdds:
        if not working.acquire(timeout=ODDS_WAIT_S):
            raise RequestError(503, "busy", "Other odds are being worked out: try again.")
        try:
            # Checked first: to the cache that play shares, a stray true is the same as 1.
            inputs = parse(request.text).terms_where_valid(request.inputs).inputs
            terms = terms_of(request.text, tuple(inputs.items()), 0)
            kinds = table.vocabulary.kinds
            by_name = {kind.name: kind for kind in (SYMBOL_ON_SIX, SYMBOL_ON_ONE, *kinds)}
            dice = tuple(
                Die(UNREAD, die.color or OTHER, by_name.get(die.kind or ""), die.shape)
                for die in request.dice
            )
            colored = any(die.color for die in request.dice)
            return rule_trial.odds_of(terms, dice, colored, request.face, kinds, charms())
        finally:
            working.release()
