"""A check and its dice, as the page draws them."""

from collections.abc import Mapping

from rules.dice import FACES, OTHER, UNREAD, Die, Source
from table import commands
from table.checks.asks import Ask
from table.checks.check import Check, Standing
from table.checks.judging import standing_of
from table.facts import Role
from table.gathering.throw import RecordedDie, Throw
from table.grammar import dice_count, names
from table.play.corrections import typable_rerolls
from table.play.throws import may_disown
from table.views import questions
from table.views.game import Offer
from table.views.games import WORDS, title_of
from table.views.models import Action, Chance, CheckView, DieView, Question

Showing = Mapping[str, str]
"""The faces that are surely up in the tray, by tray id."""


def show_check(
    check: Check, showing: Showing, asking: tuple[Throw, Question] | None = None
) -> CheckView:
    """While it is `asking` about a later throw, what the check came to is not shown."""
    words, policy = WORDS[check.game], check.policy
    standing = Standing("ask") if asking else standing_of(check)
    outcome = None if asking else check.outcome or standing.outcome
    settled = outcome is not None and check.outcome is not None
    offer = _offer(check, standing)
    question = asking[1] if asking else standing.ask and question_of(standing.ask, check)
    asked = question.dice if question else ()
    typable, steps = typable_rerolls(check), words.steps(check)
    dice = []
    for at, die in enumerate(check.dice):
        role: Role = outcome.roles[at] if outcome else "plain"
        role = "waiting" if die.to_throw_again or die.id in asked else role
        shown = _check_die(check.but(outcome=None) if asking else check, die, role, showing)
        shown = shown.but(step=steps.get(die.id))
        dice.append(shown.but(actions=_typed_rerolls(check, die)) if die in typable else shown)
    for die in asking[0].arrived if asking else ():
        dice.append(show_die(die, "waiting").but(notes=("Not counted yet",)))
    actions = list(offer.actions)
    if outcome and may_disown(check):
        disown = commands.DisownThrow(check=check.id)
        actions.append(Action(label="That was someone else's throw", command=disown, is_fix=True))
    cancel = commands.CancelCheck(check=check.id)
    actions.append(Action(label="Cancel check", command=cancel, is_fix=bool(dice)))
    refused = [die for die in check.dice if die.id in check.pool.refused and not asking]
    missing = policy.most - len(check.dice) if check.is_short else 0
    return CheckView(
        id=check.id,
        game=check.game,
        character=check.character,
        title=title_of(check),
        stage="settled" if settled else standing.stage,
        prompt=offer.prompt,
        dice_wanted=missing + sum(die.to_throw_again for die in check.dice),
        exact=policy.least == policy.most or bool(check.dice),
        chance=None if offer.chance is None else Chance.of(offer.chance),
        dice=tuple(dice),
        verdict=words.verdict(check, outcome) if outcome else None,
        success=outcome.success if outcome and settled else None,
        advice=offer.advice,
        notices=(*words.refusals(check, refused), *_about_other_shapes(check)),
        questions=(question.but(blocking=not settled),) if question else (),
        actions=tuple(actions),
        terms=check.form.but(amends=check.id),
    )


def _about_other_shapes(check: Check) -> list[str]:
    are = "are" if len(check.left_out) > 1 else "is"
    notice = f"This game is played with d6s, so {names(check.left_out)} {are} left out."
    return [notice] if check.left_out else []


def question_of(ask: Ask, check: Check) -> Question:
    own = WORDS[check.game].question(check, ask)
    return own or questions.question(ask, check.vocabulary, check)


def _offer(check: Check, standing: Standing) -> Offer:
    words = WORDS[check.game]
    if standing.stage != "throw":
        return Offer() if standing.stage == "ask" else words.after_throw(check)
    if again := [die for die in check.dice if die.to_throw_again]:
        return Offer(f"Throw {names(again, check)} again")
    offer = words.before_throw(check)
    missing = dice_count(check.policy.least - len(check.dice))
    return offer._replace(prompt=offer.prompt or f"Throw {missing}{' more' if check.dice else ''}")


def _check_die(check: Check, die: RecordedDie, role: Role, showing: Showing) -> DieView:
    shown = show_die(die, role, showing.get(die.tray_id or ""))
    shown = shown.but(kind=check.charms.kind_of(die.die))
    # Of a handful, it is not known which new die took which one's place.
    if die.earlier and check.policy.per_die:
        shown = shown.but(notes=(f"Rerolled from {die.earlier.face}", *shown.notes))
    if die.id in check.pool.banked and die.source is not Source.TYPED:
        shown = shown.but(notes=(*shown.notes, "Banked"))
    shown = WORDS[check.game].die(check, die, shown)
    if check.can_count(die.die):
        return shown
    return shown.but(conversion=None if die.face in (UNREAD, *die.shape.faces) else die.face)


def _typed_rerolls(check: Check, die: RecordedDie) -> tuple[Action, ...]:
    return tuple(
        Action(
            label=f"Rerolled to {face}",
            command=commands.TypeReroll(check=check.id, die=die.id, face=face),
            face=face,
            color=die.color,
        )
        for face in (die.kind.faces if die.kind else FACES)
    )


def show_die(die: RecordedDie, role: Role, showing: str | None = None) -> DieView:
    notes = []
    first = Die(die.read.face, die.read.color, shape=die.read.shape)
    # A die that was only given a color was read rightly.
    as_now = [Die(die.face, color, shape=die.shape) for color in (die.color, OTHER)]
    if die.origin in ("misread", "count_as") and first not in as_now and first.face != UNREAD:
        was = first if first.color != die.color else Die(first.face, shape=first.shape)
        notes.append(f"{'Typed' if die.source is Source.TYPED else 'Read'} as {was.name}")
    if showing not in (None, die.face, die.read.face):
        notes.append(f"Shows {showing}, still counts as {die.face}")
    elif die.later:
        notes.append("Its reroll does not count")
    elif die.refused:
        notes.append(f"Still counts as {die.face}")
    return DieView(**dict(die.fact()), label=die.name, role=role, notes=tuple(notes))
