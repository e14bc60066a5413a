"""What stays between rolls: the rule, its inputs, who is rolling and the scores."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Literal, Self

from pydantic import Field

from rules.roll_rules.formula import Value
from rules.roll_rules.limits import MAX_SCORE
from rules.roll_rules.parser import parse
from rules.roll_rules.parts import SettingError
from rules.roll_rules.presets import PRESETS
from rules.roll_rules.rule import Terms
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import NewId, Sheets, refuse_repeats
from table.checks.ledger import Account, Effects, Posted
from table.commands import OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.scores import NOBODY, Scoreboard, Stake, account
from table.gathering.pool import Policy
from table.limits import MAX_SHEETS


class RuleSheets(Sheets):
    game: Literal["roll-rules"] = "roll-rules"
    rule: str = PRESETS[0]
    text: forms.RuleText = forms.FIRST_RULE.source
    inputs: dict[str, forms.Inputs] = Field(default_factory=dict)
    """As last set, by rule."""
    players: tuple[str, ...] = ()
    roller: str | None = None
    boards: dict[str, Scoreboard] = Field(default_factory=dict)
    """By rule, for each that keeps a score and has been chosen."""

    @property
    def terms(self) -> Terms:
        return parse(self.text).terms_where_valid(self.inputs.get(self.rule, {}))

    @property
    def board(self) -> Scoreboard | None:
        return self.boards.get(self.rule) if parse(self.text).score else None

    @property
    def scorers(self) -> tuple[str, ...]:
        return self.players or (NOBODY,)

    def after(self, player: str | None) -> tuple[str, ...]:
        """The other players, in the order of their turns."""
        if player not in self.players:
            return ()
        seat = self.players.index(player)
        return (*self.players[seat + 1 :], *self.players[:seat])

    def selected_check(self) -> forms.RollByRule:
        return forms.RollByRule(text=self.text, player=self.roller, inputs=self.terms.inputs)

    def open(self, form: OpenCheck, charms: Charms, amended: Check | None) -> RuleCheck:
        assert isinstance(form, forms.RollByRule)
        if amended is None:
            form = self.selected_check().but(count=form.count)
        terms = _valid(form.text, form.inputs)
        return RuleCheck(
            form=form.but(inputs=terms.inputs),
            character=form.player,
            others=self.after(form.player),
            stake=self._stake(form, terms, amended if isinstance(amended, RuleCheck) else None),
            charms=charms,
            policy=Policy(
                least=form.dice[0],
                most=form.dice[-1],
                rerolls=terms.rerolls_left,
                together=terms.rule.rerolls.all,
            ),
        )

    def _stake(
        self, form: forms.RollByRule, terms: Terms, amended: RuleCheck | None
    ) -> Stake | None:
        """A roll stays in the game that it was thrown in, unless it is given another rule."""
        was = amended.stake if amended and amended.dice and amended.form.text == form.text else None
        rule = was.rule if was else self.rule
        board = self.boards.get(rule)
        if board is None or not terms.rule.score:
            return None
        if amended and was and was.game != board.game:
            if amended.outcome is None:
                raise RefusedError("That roll is of a game that is over: cancel it.")
            return was
        if amended and was and amended.is_past and amended.character == form.player:
            return was
        goal = (self.terms if rule == self.rule else terms).goal
        return board.stake(rule, form.player or NOBODY, goal)

    def accounts(self) -> dict[str, Account]:
        # The ledger knows no debts, so a score is counted from the lowest that there can be.
        return {
            key: Account(self.boards[rule].scores.get(player, 0) + MAX_SCORE, 2 * MAX_SCORE)
            for key, (rule, player) in self._scores().items()
        }

    def with_balance(self, account: str, value: int) -> Self:
        rule, player = self._scores()[account]
        return self._scoring(rule, {player: value - MAX_SCORE})._settled()

    def _scores(self) -> dict[str, tuple[str, str]]:
        """The rule and the player of each score's account."""
        return {
            account(rule, board.game, player): (rule, player)
            for rule, board in self.boards.items()
            for player in self.scorers
        }

    def passing(self, before: Check, after: Check | None) -> Self:
        """A turn that was given to somebody by hand stays with them."""
        assert isinstance(before, RuleCheck)
        assert after is None or isinstance(after, RuleCheck)
        has_stake = before.stake or (after and after.stake)
        if not has_stake or self.has_left_behind(before) or self.roller != self._turn_after(before):
            return self
        roller = self._turn_after(after) if after else before.character
        return self.but(roller=roller) if roller in self.players else self

    def _turn_after(self, check: RuleCheck) -> str | None:
        others = self.after(check.character)
        return others[0] if others and check.outcome and check.result.passes else check.character

    def _scoring(self, rule: str, scores: Mapping[str, int]) -> Self:
        board = self.boards[rule]
        return self.but(boards=self.boards | {rule: board.but(scores={**board.scores, **scores})})

    def _settled(self) -> Self:
        """A rule that keeps a score has a scoreboard, somebody's turn and perhaps a winner."""
        terms = self.terms
        if terms.rule.score is None:
            return self
        board = self.boards.get(self.rule, Scoreboard()).crowned(self.scorers, terms.goal)
        roller = self.roller or next(iter(self.players), None)
        return self.but(boards=self.boards | {self.rule: board}, roller=roller)

    def edit(self, command: SheetCommand, new_id: NewId) -> Self:
        return self._edited(command, new_id)._settled()

    def _edited(self, command: SheetCommand, new_id: NewId) -> Self:
        match command:
            case forms.ChooseRule():
                return self.but(rule=command.rule, text=command.text)
            case forms.SetInput():
                terms = _valid(self.text, self.terms.inputs | {command.name: command.value})
                others = [pair for pair in self.inputs.items() if pair[0] != self.rule]
                return self.but(inputs=dict([*others[-MAX_SHEETS:], (self.rule, terms.inputs)]))
            case forms.SetPlayers(players=players):
                refuse_repeats(players, "a player")
                return self._seating(players)
            case forms.SetRoller(player=player):
                _require_among(self.players, [player] if player else [])
                return self.but(roller=player)
            case forms.SetScores() | forms.NewGame() if self.board is None:
                raise RefusedError("This rule keeps no score: choose one that does, such as Bank.")
            case forms.SetScores(scores=scores):
                _require_among(self.scorers, list(scores))
                return self._scoring(self.rule, scores)
            case forms.NewGame():
                board = Scoreboard(game=self.boards[self.rule].game + 1)
                return self.but(boards=self.boards | {self.rule: board})
        return super().edit(command, new_id)

    def _seating(self, players: tuple[str, ...]) -> Self:
        """One who leaves passes the turn."""
        names = _renamed(self.players, players)
        boards = {rule: board.seating(players, names) for rule, board in self.boards.items()}
        in_turn = [self.roller or "", *(self.after(self.roller) if self.board else ())]
        roller = next((new for old in in_turn if (new := names.get(old, old)) in players), None)
        return self.but(players=players, roller=roller, boards=boards)

    def with_names_of(self, later: Self) -> Self:
        names = _renamed(self.players, later.players)
        return self._seating(tuple(names.get(one, one) for one in self.players)) if names else self

    def following(self, before: Self, check: Check) -> Check:
        if not isinstance(check, RuleCheck) or self == before:
            return check
        if not check.dice:
            return check.but(form=self.selected_check().but(count=check.form.count))
        is_under_way = check.policy.follow_up and not check.moved_on
        if is_under_way and check.form.text == self.text == before.text:
            # A defender may choose their dice only once the attacker has thrown.
            changed = dict(self.terms.inputs.items() - before.terms.inputs.items())
            check = check.but(form=check.form.but(inputs=check.form.inputs | changed))
        if self.roller and check.stake and not (check.outcome or before.players):
            # The table's score has just gone, so these points would be nobody's.
            return _under_name(check, self.roller)
        names = _renamed(before.players, self.players)
        roller = names.get(before.roller or "", before.roller)
        moved_on = (self.rule, self.roller) != (before.rule, roller) or self.has_left_behind(check)
        check = check.but(others=tuple(names.get(one, one) for one in check.others))
        check = _under_name(check, names[check.character]) if check.character in names else check
        return self._restated(before, check.but(moved_on=True) if moved_on else check)

    def _restated(self, before: Self, check: RuleCheck) -> RuleCheck:
        """A roll that told its player's present score, or their win, goes by the scoreboard."""
        stake, board, player = check.stake, self.board, check.scorer
        if not (stake and board and check.outcome):
            return check
        if (stake.rule, stake.game) != (self.rule, board.game):
            return check
        paid, was = check.result.points, before.boards.get(self.rule, board)
        told_the_score = player in self.scorers and stake.score + paid == was.scores.get(player, 0)
        if told_the_score or (check.wins and board.winner != player):
            return check.but(stake=board.stake(self.rule, player, self.terms.goal, paid))
        return check

    def has_left_behind(self, check: Check) -> bool:
        stake = check.stake if isinstance(check, RuleCheck) else None
        return stake is not None and stake.game != self.boards.get(stake.rule, Scoreboard()).game


def _renamed(before: tuple[str, ...], after: tuple[str, ...]) -> dict[str, str]:
    """Where one name has taken the place of another, and no name beside it has gone."""
    changes = SequenceMatcher(None, before, after).get_opcodes()
    runs = [(before[start:end], after[first:last]) for _, start, end, first, last in changes]
    seats = (
        seat for was, now in runs if len(was) <= len(now) for seat in zip(was, now, strict=False)
    )
    return {old: new for old, new in seats if old not in after and new not in before}


def _under_name(check: RuleCheck, name: str) -> RuleCheck:
    def moved(effects: Effects) -> Effects:
        return {key.removesuffix(check.character or "") + name: one for key, one in effects.items()}

    posted = Posted(applied=moved(check.posted.applied), waived=moved(check.posted.waived))
    return check.but(character=name, form=check.form.but(player=name), posted=posted)


def _require_among(players: tuple[str, ...], names: list[str]) -> None:
    for name in names:
        if name not in players:
            raise RefusedError(f"{name} is no longer among the players: choose another.")


def _valid(text: str, inputs: Mapping[str, Value]) -> Terms:
    try:
        return parse(text).terms(inputs)
    except SettingError as error:
        raise RefusedError(f"{error}.") from None
