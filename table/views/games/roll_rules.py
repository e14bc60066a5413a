"""Roll rules in words."""

from rules.dice import PERCENTILE
from rules.roll_rules.formula import Value
from rules.roll_rules.parts import Input, Step
from rules.roll_rules.rule import FIRST
from table.checks.asks import Ask
from table.checks.check import Outcome
from table.commands import Command, JoinCheck
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.sheets import RuleSheets
from table.gathering.throw import Dice, RecordedDie
from table.grammar import called, counted, dice_count, in_sentence, listed
from table.play.campaign import Campaign
from table.views.game import GameWords, Offer
from table.views.games import rule_throws
from table.views.games.rule_sheets import sheets_view
from table.views.models import Action, DieView, GameSheets, Question, Tone, Verdict


class RuleWords(GameWords[RuleCheck, RuleSheets]):
    def sheets(self, sheets: RuleSheets, state: Campaign) -> GameSheets:
        rolls = (one for one in state.game_checks if isinstance(one, RuleCheck) and one.dice)
        return sheets_view(sheets, next(rolls, None), state.vocabulary)

    def edited(self, command: Command, before: RuleSheets, after: RuleSheets) -> str:
        rule = after.terms.rule
        match command:
            case forms.SetInput(name=name):
                return f"{rule.name}: {_set_to(rule.inputs[name], after.terms.given[name])}."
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
        """The rule's name, and the inputs that are not as usual."""
        rule, given = check.terms.rule, check.terms.given
        changed = (one for one in rule.inputs.values() if given[one.name] != one.default)
        return ", ".join([rule.name, *(_set_to(one, given[one.name]) for one in changed)])

    def steps(self, check: RuleCheck) -> dict[str, str]:
        def caption(step: Step) -> str:
            by = rule_throws.thrower(check, step)
            return step.label if by == step.by else f"{step.label} by {by}"

        throws = check.terms.rule.throws
        steps = {key: caption(throws[place.step]) for key, place in check.places.items()}
        return steps | dict.fromkeys(check.left_over, "Not counted")

    def before_throw(self, check: RuleCheck) -> Offer:
        if call := check.call:
            return Offer(rule_throws.calling(check, call), actions=rule_throws.joining(check))
        first, is_fixed = check.terms.rule.throws[0], check.policy.most == check.policy.least
        if first.shapes and is_fixed and not check.dice:
            return Offer(f"Throw {rule_throws.shapes_text(first, check.policy.most)}")
        return Offer(None if is_fixed or check.dice else "Throw")

    def after_throw(self, check: RuleCheck) -> Offer:
        if call := check.call:
            stop = "bank" if check.stake else "stop"
            label = f"Bank {check.result.points}" if check.stake else "Stop here"
            keep = Action(label=label, command=forms.KeepDice(check=check.id), primary=True)
            prompt = f"{rule_throws.calling(check, call)}, or {stop}"
            return Offer(prompt, actions=(keep, *rule_throws.joining(check)))
        if check.wins and not check.moved_on:
            return Offer(actions=(Action(label="New game", command=forms.NewGame(), primary=True),))
        passed = check.others and check.result.passes and not check.moved_on
        whose_turn = f"{check.others[0]} is next" if passed else None
        if check.closed or check.outcome is None:
            return Offer(whose_turn)
        actions = list(rule_throws.joining(check))
        free, word = check.free_dice, self.reroll_name(check)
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
        result, word = check.result, self.reroll_name(check)
        made, times = check.pool.made, check.policy.rerolls
        after = f"After {word} {made} of {times}" if times > 1 else f"After the {word}"
        details = [*result.details, *[after] * bool(made)]
        if over := check.left_over:
            details.append(f"{dice_count(len(over))} no longer called for")
        if stake := check.stake:
            details.append(f"{check.scorer} has {stake.score + result.points * (not check.call)}")
        if check.wins:
            headline = f"{check.scorer} wins!"
            return Verdict(headline=headline, tone="success", details=(result.headline, *details))
        tone: Tone = "success" if result.outcome.success else "failure"
        return Verdict(headline=result.headline, tone=tone, details=tuple(details))

    def question(self, check: RuleCheck, ask: Ask) -> Question | None:
        call, throws = check.call, check.terms.rule.throws
        if ask.kind == "too_many" and call and check.policy.follow_up:
            return rule_throws.about_too_many(check, call)
        if ask.kind == "shapes":
            place = check.place_of(ask.dice[0])
            return rule_throws.about_shapes(check, ask.dice, throws[place.step])
        step = call.step if call else throws[0]
        if ask.kind == "uncountable" and step.shapes and not check.takes(ask.dice[0].shape):
            return rule_throws.about_shapes(check, ask.dice, step)
        return None

    def reroll_name(self, check: RuleCheck) -> str:
        return check.terms.rule.rerolls.name.lower()

    def why_no_reroll(self, check: RuleCheck, dice: Dice) -> str:
        if not check.policy.rerolls:
            return "This rule has no rerolls"
        if check.pool.made >= check.policy.rerolls:
            return f"No {self.reroll_name(check)} is left"
        barred = next((die for die in dice if not check.may_reroll(die)), dice[0])
        return f"The {called(barred, check)} may not be rerolled"

    def die(self, check: RuleCheck, die: RecordedDie, shown: DieView) -> DieView:
        rule, side = check.terms.rule, check.counted(die.die).side
        if rule.rerolls.which and check.outcome and not check.closed and check.may_reroll(die):
            shown = shown.but(notes=(*shown.notes, self.reroll_name(check).capitalize()))
        if shown.role == "plain" and die.id in check.places:
            shown = shown.but(role=check.role_of(die))
        pair = tuple(sorted(one.shape for one in check.dice if one.shape in PERCENTILE))
        converted = side.charm or (die.face == "0" and pair != PERCENTILE)
        return shown.but(conversion=f"{die.face} counts as {side.number}" if converted else None)


def _set_to(one: Input, value: Value) -> str:
    """Such as "hits needed 2"."""
    label = in_sentence(one.label)
    return f"{label} {value}" if one.type != "switch" else label if value else f"{label} off"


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
