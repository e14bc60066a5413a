"""Roll rules in words."""

from typing import Literal

from rules.dice import PERCENTILE
from rules.roll_rules.rule import FIRST, Result
from table.checks.asks import Ask
from table.checks.check import Outcome
from table.commands import Command, JoinCheck
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.scores import NOBODY
from table.games.roll_rules.sheets import RuleSheets
from table.gathering.throw import Dice, RecordedDie
from table.grammar import called, counted, dice_count, listed
from table.play.campaign import Campaign
from table.views.game import GameWords, Offer
from table.views.games.rule_sheets import sheets_view
from table.views.games.rule_throws import (
    about_shapes,
    about_too_many,
    calling,
    joining,
    shapes_text,
)
from table.views.models import Action, DieView, GameSheets, Question, Verdict


class RuleWords(GameWords[RuleCheck, RuleSheets]):
    def sheets(self, sheets: RuleSheets, state: Campaign) -> GameSheets:
        return sheets_view(sheets, state)

    def edited(self, command: Command, before: RuleSheets, after: RuleSheets) -> str:
        rule = after.terms.rule
        match command:
            case forms.SetInput(name=name):
                return f"{rule.name}: {rule.inputs[name].set_to(after.terms.given[name])}."
            case forms.SetPlayers(players=players):
                return f"The players are {listed(players)}." if players else "No players are named."
            case forms.SetRoller():
                return f"{after.roller or 'Anyone'} is rolling."
            case forms.NewGame():
                return f"A new game of {rule.name} began."
            case forms.SetScores():
                return _scores_set(before, after)
        if after.rule != before.rule:
            return f"Now rolling by {rule.name}."
        edited = after.text != before.text
        return f"The rule {rule.name} was changed." if edited else f"Still rolling by {rule.name}."

    def title(self, check: RuleCheck) -> str:
        return check.terms.title

    def before_throw(self, check: RuleCheck) -> Offer:
        if call := check.call:
            return Offer(calling(check, call), actions=joining(check))
        first, is_fixed = check.terms.rule.throws[0], check.policy.most == check.policy.least
        if first.shapes and is_fixed and not check.dice:
            return Offer(f"Throw {shapes_text(first, check.policy.most)}")
        return Offer(None if is_fixed or check.dice else "Throw")

    def after_throw(self, check: RuleCheck) -> Offer:
        if call := check.call:
            stop = "bank" if check.stake else "stop"
            label = f"Bank {check.result.points}" if check.stake else "Stop here"
            keep = Action(label=label, command=forms.KeepDice(check=check.id), primary=True)
            return Offer(f"{calling(check, call)}, or {stop}", actions=(keep, *joining(check)))
        if _wins(check) and not check.moved_on:
            return Offer(actions=(Action(label="New game", command=forms.NewGame(), primary=True),))
        passed = check.others and check.result.passes and not check.moved_on
        whose_turn = f"{check.others[0]} is next" if passed else None
        if check.closed or check.outcome is None:
            return Offer(whose_turn)
        actions, free, word = [*joining(check)], check.free_dice, self.reroll_name(check)
        carried = int(check.outcome.tallies.get(check.terms.rule.carry or "", 0))
        if carried in check.terms.dice:
            label = f"Roll {dice_count(carried)} next"
            actions += [Action(label=label, command=forms.RollByRule(count=carried), primary=True)]
        if free:
            actions += [Action(label="Keep", command=forms.KeepDice(check=check.id))]
        is_one_throw = not check.pool.made and len(check.dice_of(FIRST)) == len(check.dice)
        if check.beside is not None and is_one_throw:
            join = JoinCheck(check=check.id)
            actions += [Action(label="Add to the last roll", command=join, is_fix=True)]
        if check.policy.together:
            prompt = f"To {word}, throw {dice_count(len(free))} again"
        else:
            which = "any dice" if len(free) == len(check.dice) else "any of the marked dice"
            left = counted(check.policy.rerolls - check.pool.made, word)
            prompt = f"Throw {which} again ({left} left)"
        return Offer(prompt if free else whose_turn, actions=tuple(actions))

    def verdict(self, check: RuleCheck, outcome: Outcome) -> Verdict:
        verdict, word = verdict_of(check.result), self.reroll_name(check)
        made, times = check.pool.made, check.policy.rerolls
        after = f"After {word} {made} of {times}" if times > 1 else f"After the {word}"
        details = [*verdict.details, *[after] * bool(made)]
        if over := check.left_over:
            details.append(f"{dice_count(len(over))} no longer called for")
        if stake := check.stake:
            player, gained = check.character or NOBODY, check.result.points * (not check.call)
            details.append(f"{player} has {stake.score + gained}")
        if _wins(check):
            headline = f"{check.character or NOBODY} wins!"
            return Verdict(headline=headline, tone="success", details=(verdict.headline, *details))
        return verdict.but(details=tuple(details))

    def question(self, check: RuleCheck, ask: Ask) -> Question | None:
        call, throws = check.call, check.terms.rule.throws
        if ask.kind == "too_many" and call and check.policy.follow_up:
            return about_too_many(check, call)
        if ask.kind == "shapes":
            return about_shapes(check, ask.dice, throws[check.place_of(ask.dice[0]).step])
        if ask.kind == "uncountable" and not check.takes(ask.dice[0].shape):
            step = call.step if call else throws[0]
            return about_shapes(check, ask.dice, step) if step.shapes else None
        return None

    def reroll_name(self, check: RuleCheck) -> str:
        rerolls = check.terms.rule.rerolls
        return rerolls.name.lower() if rerolls else "reroll"

    def why_no_reroll(self, check: RuleCheck, dice: Dice) -> str:
        if not check.policy.rerolls:
            return "This rule has no rerolls"
        if check.pool.made >= check.policy.rerolls:
            return f"No {self.reroll_name(check)} is left"
        barred = next((die for die in dice if not check.may_reroll(die)), dice[0])
        return f"The {called(barred, check)} may not be rerolled"

    def die(self, check: RuleCheck, die: RecordedDie, shown: DieView) -> DieView:
        rerolls, side = check.terms.rule.rerolls, check.counted(die.die).side
        is_marked = rerolls and rerolls.which and check.outcome and not check.closed
        if is_marked and check.may_reroll(die):
            shown = shown.but(notes=(*shown.notes, self.reroll_name(check).capitalize()))
        if check.terms.rule.has_follow_ups and shown.role == "plain" and die.id in check.places:
            shown = shown.but(role=check.role_of(die))
        pair = tuple(sorted(one.shape for one in check.dice if one.shape in PERCENTILE))
        converted = side.charm or (die.face == "0" and pair != PERCENTILE)
        return shown.but(conversion=f"{die.face} counts as {side.number}" if converted else None)


def _wins(check: RuleCheck) -> bool:
    to_win = check.stake.to_win if check.stake else None
    return to_win is not None and not check.call and 0 < to_win <= check.result.points


def _scores_set(before: RuleSheets, after: RuleSheets) -> str:
    was, now = before.boards[after.rule], after.boards[after.rule]
    told = [
        f"{name} now has {score}, not {was.scores.get(name, 0)}."
        for name, score in now.scores.items()
        if score != was.scores.get(name, 0)
    ]
    if now.winner and now.winner != was.winner:
        told.append(f"{now.winner} wins!")
    return " ".join(told) or "The scores stay as they were."


def verdict_of(result: Result) -> Verdict:
    tone: Literal["success", "failure"] = "success" if result.outcome.success else "failure"
    return Verdict(headline=result.headline, tone=tone, details=result.details)
