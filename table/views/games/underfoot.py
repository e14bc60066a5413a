"""Underfoot in words."""

from rules import underfoot
from rules.dice import CHARM
from rules.underfoot import SIZES, SKILL_POINTS, Approach
from table.checks.asks import Ask
from table.checks.check import Outcome
from table.checks.items import Item
from table.checks.ledger import Trouble, parts_of
from table.commands import Command, RemoveSheet
from table.games.underfoot import forms
from table.games.underfoot.check import UnderfootCheck
from table.games.underfoot.forms import SaveCharacter, SaveSpecies, Skill
from table.games.underfoot.sheets import UnderfootSheets
from table.gathering.throw import RecordedDie
from table.grammar import counted
from table.limits import MAX_DICE
from table.model import Model
from table.play.campaign import Campaign
from table.views.game import GameWords, Offer
from table.views.models import Action, DieView, GameSheets, Question, QuickCheck, Verdict

BUDGET_HELP = (
    f"There are {SKILL_POINTS} skill points. The first trick is free, and each further one costs "
    'a point. A skill is narrower than "Strength".'
)
KINDS = {
    Approach.BIG: ("Big & Strong", "A die at or below Size"),
    Approach.SMALL: ("Small & Quick", "A die at or above Size"),
}
WAYS: dict[forms.Way, tuple[str, str]] = {
    "disaster": ("A disaster", "Disaster"),
    "accepted": ("A hard price, accepted", "Success at a price"),
    "refused": ("A hard price, refused", "Setback"),
}
"""Each way on from a charmed failure, with its button and its headline."""


class TrickView(Model):
    id: str
    name: str
    cost: int
    """With no dice bought."""
    can_buy: int
    """The most dice that the character's points buy now."""
    use: forms.UseTrick | None
    """Uses it without a roll. None when the character cannot pay."""


class UnderfootCharacterView(Model):
    id: int
    name: str
    species: str
    size: int
    ability: str
    bonus_die: bool
    points: int
    skills: tuple[Skill, ...]
    tricks: tuple[TrickView, ...]
    checks: tuple[QuickCheck, ...]
    budget: str
    form: SaveCharacter
    """Change its fields and send it to edit the character."""


class ApproachView(Model):
    id: Approach
    label: str
    hint: str


class UnderfootSheetsView(GameSheets):
    characters: tuple[UnderfootCharacterView, ...]
    species: tuple[SaveSpecies, ...]
    kinds: tuple[ApproachView, ...]
    sizes: tuple[int, ...] = tuple(SIZES)
    budget_help: str = BUDGET_HELP


class UnderfootWords(GameWords[UnderfootCheck, UnderfootSheets]):
    def sheets(self, sheets: UnderfootSheets, state: Campaign) -> GameSheets:
        return UnderfootSheetsView(
            characters=tuple(_character(sheets, key) for key in sorted(sheets.characters)),
            species=tuple(sheets.species[key] for key in sorted(sheets.species)),
            kinds=tuple(
                ApproachView(id=k, label=label, hint=hint) for k, (label, hint) in KINDS.items()
            ),
        )

    def edited(self, command: Command, before: UnderfootSheets, after: UnderfootSheets) -> str:
        match command:
            case RemoveSheet(id=key) if key in before.species:
                return f"Removed the species {before.species[key].name}."
            case RemoveSheet(id=key):
                return f"Removed {before.characters[key].form.name}."
            case SaveSpecies():
                return f"Saved the species {command.name}: Size {command.size}, {command.ability}."
            case SaveCharacter():
                saved = after.characters[command.id or max(after.characters)]
                return f"{command.name}, Size {after.size(saved)}, spends {saved.budget}."
        assert isinstance(command, forms.SetPoints | forms.UseTrick)
        was = before.characters[command.character]
        points = after.characters[command.character].points
        if isinstance(command, forms.SetPoints):
            return f"{was.form.name}'s charm points were set from {was.points} to {points}."
        cost = counted(was.points - points, "charm point")
        return f"{was.form.name} used {was.trick(command.trick).name} for {cost}."

    def title(self, check: UnderfootCheck) -> str:
        return ", ".join([KINDS[check.form.kind][0], *check.aids])

    def trouble(self, sheets: UnderfootSheets, trouble: Trouble) -> str:
        name = sheets.characters[parts_of(trouble.account)[1]].form.name
        return f"{name} has already spent those charm points."

    def before_throw(self, check: UnderfootCheck) -> Offer:
        chance = underfoot.chance(check.size, check.form.kind, check.policy.least - len(check.dice))
        return Offer(chance=None if check.rolled.success else chance)

    def verdict(self, check: UnderfootCheck, outcome: Outcome) -> Verdict:
        charms = check.rolled.charms
        earned = (f"+{counted(charms, 'charm point')}",) if charms else ()
        if check.way:
            return Verdict(
                headline=WAYS[check.way][1],
                tone="success" if outcome.success else "failure",
                details=(*earned, "After a charmed failure"),
            )
        if outcome.success:
            return Verdict(headline="Success", tone="success", details=earned)
        if charms:
            return Verdict(headline="Charmed failure", tone="mixed", details=earned)
        return Verdict(headline="Failure", tone="failure", details=("A setback",))

    def question(self, check: UnderfootCheck, ask: Ask) -> Question | None:
        if ask.kind != "way_on":
            return None
        return Question(
            kind="way_on",
            chooser=check.character_id,
            text=f"{check.character}'s charmed failure: the GM makes it a disaster, "
            "or offers success at a hard price.",
            answers=tuple(
                Action(
                    label=label,
                    command=forms.ChooseWay(check=check.id, way=way),
                    for_gm=way == "disaster",
                )
                for way, (label, _) in WAYS.items()
            ),
        )

    def die(self, check: UnderfootCheck, die: RecordedDie, shown: DieView) -> DieView:
        value = underfoot.value(die.die, check.charms.on(die.color))
        if die.face == CHARM or str(value) == die.face:
            return shown
        return shown.but(conversion=f"{die.face} counts as {value or 'a charm'}")


def _character(sheets: UnderfootSheets, key: int) -> UnderfootCharacterView:
    character = sheets.characters[key]
    species = sheets.species[character.form.species]

    def trick_view(trick: Item) -> TrickView:
        cost = sheets.trick_cost(character, trick, 0)
        command = forms.UseTrick(character=key, trick=trick.id or "")
        return TrickView(
            id=command.trick,
            name=trick.name,
            cost=cost,
            can_buy=min(max(0, character.points - underfoot.trick_cost(0)), MAX_DICE - 1),
            use=command if cost <= character.points else None,
        )

    def quick(form: forms.Open) -> QuickCheck:
        skill = character.skill(form.skill).name if form.skill else None
        aids = ", ".join(filter(None, [skill, species.ability if form.ability else None]))
        kind = KINDS[form.kind][0]
        name = f"{kind}, {aids}" if aids else kind
        return QuickCheck(name=name, label=kind.split()[0], note=aids or None, command=form)

    return UnderfootCharacterView(
        id=key,
        name=character.form.name,
        species=species.name,
        size=sheets.size(character),
        ability=species.ability,
        bonus_die=not character.form.size_shift,
        points=character.points,
        skills=character.form.skills,
        tricks=tuple(map(trick_view, character.form.tricks)),
        checks=tuple(sorted(map(quick, sheets.usual_checks(key)), key=lambda one: one.name)),
        budget=character.budget,
        form=character.form,
    )
