"""What a rule asks to have thrown, and its questions about a throw that is not that."""

from collections import Counter

from rules.roll_rules.parts import Step
from rules.roll_rules.rule import Call
from table.commands import CorrectDie
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.gathering.throw import Dice
from table.grammar import called, dice_count, in_sentence, listed
from table.views import questions
from table.views.models import Action, Question


def calling(check: RuleCheck, call: Call) -> str:
    """Such as "3 hits: throw 3 to wound"."""
    step, missing = call.step, call.dice - call.thrown
    dice = shapes_text(step, missing) if step.shapes else dice_count(missing)
    if call.thrown:
        what = f"{step.label}: throw {dice_count(missing)} more"
    elif call.say:
        what = call.say
    else:
        what = f"Throw {dice}" if step.by or step.optional else f"{step.label}: throw {dice}"
    return f"{thrower(check, step)}, {in_sentence(what)}" if step.by else what


def thrower(check: RuleCheck, step: Step) -> str:
    """Who makes a throw that is not its player's: by name, if only one other is playing."""
    return check.others[0] if len(check.others) == 1 and step.by and step.dice else step.by


def shapes_text(step: Step, count: int) -> str:
    """Such as "a d% and a d10"."""
    shapes = Counter(step.shapes_of(count)).items()
    return listed(f"a {shape}" if many == 1 else f"{many} {shape}s" for shape, many in shapes)


def joining(check: RuleCheck) -> tuple[Action, ...]:
    join = Action(label="Part of the first throw", command=forms.JoinThrows(check=check.id))
    return (join.but(is_fix=True),) if check.may_join_throws else ()


def about_too_many(check: RuleCheck, call: Call) -> Question:
    last = check.pool.last_batch
    return Question(
        kind="too_many",
        text=f"That is {dice_count(len(last))}, and the rule calls for {call.dice - call.thrown}. "
        "Throw again, unless the GM picks which count.",
        answers=(questions.THROW_AGAIN, *joining(check), *_leaving_out(last, check)),
    )


def about_shapes(check: RuleCheck, dice: Dice, step: Step) -> Question:
    """The reader may have mistaken a shape, and a typed die may have been given none."""
    odd = [die for die in dice if die.shape not in step.shapes][:1]
    suspects = odd or list({called(die, check): die for die in dice}.values())
    answers = [
        Action(
            label=f"The {called(die, check)} is a {shape}",
            command=CorrectDie(die=die.id, kind="misread", shape=shape),
            face=die.face or "?",
            color=die.color,
            shape=shape,
        )
        for die in suspects
        for shape in dict.fromkeys(step.shapes)
        if shape is not die.shape
    ]
    again = [questions.THROW_AGAIN] if dice[0] in check.pool.last_batch else []
    return Question(
        kind="uncountable",
        text=f"This rule calls for {step.shapes_in_words}, "
        f"and that looks like {listed(f'a {die.shape}' for die in odd or dice)}.",
        answers=(*again, *answers, *_leaving_out(suspects, check)),
        dice=tuple(die.id for die in suspects),
    )


def _leaving_out(dice: Dice, check: RuleCheck) -> list[Action]:
    unlike = {called(die, check): die for die in dice}
    return [questions.leave_out(die, check) for die in unlike.values()]
