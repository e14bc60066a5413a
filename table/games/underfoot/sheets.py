"""Underfoot's species and characters."""

from typing import Literal, Self

from pydantic import Field

from rules import underfoot
from rules.underfoot import SIZES, SKILL_POINTS
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import NewId, Sheets, find, id_to_save, omit, refuse_repeats
from table.checks.items import Item, find_item, identified, sample_items
from table.checks.ledger import Account, parts_of
from table.commands import OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games.underfoot import forms
from table.games.underfoot.check import UnderfootCheck, points_account
from table.games.underfoot.forms import SaveCharacter, SaveSpecies, Skill
from table.gathering.pool import Policy
from table.grammar import counted, dice_count
from table.limits import MAX_DICE
from table.model import Count, Model

RECENT_KINDS = 3
"""How many of a character's different checks are remembered."""

SAMPLES = (
    # Name, species, Size, ability, skills, tricks
    ("Thistle", "Pixie", 1, "Flight", {"Hiding": 2, "Riddles": 2}, ("Glamour", "Flight")),
    ("Soot", "Cat", 3, "Night eyes", {"Climbing": 2, "Stalking": 3}, ("Nine lives",)),
    ("Borin", "Dwarf", 5, "Stone sense", {"Digging": 3, "Haggling": 2}, ("Iron skin",)),
)


class Character(Model):
    form: SaveCharacter
    points: Count = underfoot.STARTING_CHARM_POINTS
    recent: tuple[forms.Open, ...] = ()
    """The latest first."""

    def trick(self, trick_id: str) -> Item:
        if trick := find_item(self.form.tricks, trick_id):
            return trick
        raise RefusedError(f"{self.form.name} no longer has that trick: choose another, or none.")

    def skill(self, skill_id: str) -> Skill:
        if skill := find_item(self.form.skills, skill_id):
            return skill
        raise RefusedError(f"{self.form.name} no longer has that skill: choose another, or none.")

    def with_trick_renamed(self, old: str, new: str) -> Self:
        tricks = tuple(
            trick.but(name=new) if trick.name.casefold() == old.casefold() else trick
            for trick in self.form.tricks
        )
        refuse_repeats((trick.name for trick in tricks), f"a trick of {self.form.name}")
        return self.but(form=self.form.but(tricks=tricks))

    @property
    def points_left(self) -> int:
        spent = sum(skill.points for skill in self.form.skills)
        return underfoot.points_for_skills(len(self.form.tricks)) - spent

    @property
    def budget(self) -> str:
        on_tricks = SKILL_POINTS - underfoot.points_for_skills(len(self.form.tricks))
        used = SKILL_POINTS - self.points_left
        return (
            f"{used} of {SKILL_POINTS} points: {used - on_tricks} on skills "
            f"and {on_tricks} on tricks after the first"
        )


class UnderfootSheets(Sheets):
    game: Literal["underfoot"] = "underfoot"
    species: dict[int, SaveSpecies] = Field(default_factory=dict)
    characters: dict[int, Character] = Field(default_factory=dict)

    def again(self, check: Check) -> forms.Open:
        assert isinstance(check, UnderfootCheck)
        return check.form.but(trick=None, bought=0, extra_dice=0)

    def remembering(self, check: Check) -> Self:
        form = self.again(check)
        if (character := self.characters.get(form.character)) is None:
            return self
        recent = tuple(dict.fromkeys([form, *character.recent]))[:RECENT_KINDS]
        return self.but(characters=self.characters | {form.character: character.but(recent=recent)})

    def usual_checks(self, character: int) -> list[forms.Open]:
        """The recent ones, and while there is room the two that need no skill."""
        recent = [form for form in self.characters[character].recent if not self._lacks(form)]
        plain = [forms.Open(character=character, kind=kind) for kind in underfoot.Approach]
        return list(dict.fromkeys([*recent, *plain]))[:RECENT_KINDS]

    def edit(self, command: SheetCommand, new_id: NewId) -> Self:
        if isinstance(command, SaveSpecies):
            return self._save_species(command, new_id)
        if isinstance(command, SaveCharacter):
            return self._save_character(command, new_id)
        assert isinstance(command, forms.SetPoints | forms.UseTrick)
        character = find(self.characters, command.character, "character")
        account = points_account(command.character)
        if isinstance(command, forms.SetPoints):
            return self.with_balance(account, command.points)
        trick = character.trick(command.trick)
        cost = self.trick_cost(character, trick, 0)
        _refuse_unpaid(character, trick, cost)
        return self.with_balance(account, character.points - cost)

    def _save_species(self, form: SaveSpecies, new_id: NewId) -> Self:
        key = id_to_save(self.species, form.id, "species", new_id)
        ability = self.species.get(key, form).ability
        members = {
            member: character.with_trick_renamed(ability, form.ability)
            for member, character in self.characters.items()
            if character.form.species == key
        }
        sheets = self.but(
            species=self.species | {key: form.but(id=key)}, characters=self.characters | members
        )
        refuse_repeats((species.name for species in sheets.species.values()), "a species")
        for character in sheets.characters.values():
            sheets._refuse_bad_size(character)
        return sheets

    def _save_character(self, form: SaveCharacter, new_id: NewId) -> Self:
        key = id_to_save(self.characters, form.id, "character", new_id)
        form = form.but(
            id=key,
            skills=identified(form.skills, "a skill", new_id),
            tricks=identified(form.tricks, "a trick", new_id),
        )
        character = self.characters.get(key, Character(form=form)).but(form=form)
        find(self.species, form.species, "species")
        self._refuse_bad_size(character)
        if character.points_left < 0:
            raise RefusedError(
                f"That spends {character.budget}. "
                f"Take {counted(-character.points_left, 'point')} off skills or tricks."
            )
        characters = self.characters | {key: character}
        refuse_repeats((other.form.name for other in characters.values()), "a character")
        return self.but(characters=characters)

    def size(self, character: Character) -> int:
        return self.species[character.form.species].size + character.form.size_shift

    def _refuse_bad_size(self, character: Character) -> None:
        if (size := self.size(character)) not in SIZES:
            raise RefusedError(
                f"{character.form.name} would be Size {size}, and Size runs from {SIZES[0]} to "
                f"{SIZES[-1]}: keep the species' own Size."
            )

    def trick_cost(self, character: Character, trick: Item, bought: int) -> int:
        ability = self.species[character.form.species].ability
        return underfoot.trick_cost(bought, is_ability=trick.name.casefold() == ability.casefold())

    def without(self, sheet: int) -> Self:
        if sheet not in self.species:
            find(self.characters, sheet, "character")
            return self.but(characters=omit(self.characters, sheet))
        name = self.species[sheet].name
        for character in self.characters.values():
            if character.form.species == sheet:
                raise RefusedError(
                    f"{character.form.name} is of the species {name}: change that first."
                )
        return self.but(species=omit(self.species, sheet))

    def samples(self, new_id: NewId) -> Self:
        sheets = self
        for name, kind, size, ability, skills, tricks in SAMPLES:
            if any(c.form.name.casefold() == name.casefold() for c in sheets.characters.values()):
                continue
            if sheets._species_called(kind) is None:
                sheets = sheets.edit(SaveSpecies(name=kind, size=size, ability=ability), new_id)
            form = SaveCharacter(
                name=name,
                species=sheets._species_called(kind) or 0,
                skills=tuple(
                    Skill(id=one, name=one, points=points) for one, points in skills.items()
                ),
                tricks=sample_items(*tricks),
            )
            sheets = sheets.edit(form, new_id)
        return sheets

    def _species_called(self, name: str) -> int | None:
        named = (key for key, one in self.species.items() if one.name.casefold() == name.casefold())
        return next(named, None)

    def by_character(self) -> dict[int, SaveCharacter]:
        return {key: character.form for key, character in self.characters.items()}

    def accounts(self) -> dict[str, Account]:
        return {points_account(key): Account(one.points) for key, one in self.characters.items()}

    def with_balance(self, account: str, value: int) -> Self:
        _, key, _ = parts_of(account)
        return self.but(characters=self.characters | {key: self.characters[key].but(points=value)})

    def open(self, form: OpenCheck, charms: Charms, amended: Check | None) -> UnderfootCheck:
        assert isinstance(form, forms.Open)
        assert amended is None or isinstance(amended, UnderfootCheck)
        before = amended if amended and amended.character_id == form.character else None
        if before and before.is_decided and _same_aids(before.form, form) and self._lacks(form):
            count = before.policy.least + form.extra_dice - before.form.extra_dice
            return UnderfootCheck(
                form=form,
                character=before.character,
                policy=_policy(count),
                charms=before.charms,
                size=before.size,
            )
        return self._open(form, charms, before)

    def _lacks(self, form: forms.Open) -> bool:
        """Whether its character, skill or trick has been removed."""
        sheet = self.by_character().get(form.character)
        return sheet is None or any(
            wanted and not find_item(items, wanted)
            for wanted, items in ((form.skill, sheet.skills), (form.trick, sheet.tricks))
        )

    def _open(
        self, form: forms.Open, charms: Charms, before: UnderfootCheck | None
    ) -> UnderfootCheck:
        character = find(self.characters, form.character, "character")
        sheet = character.form
        skill = character.skill(form.skill) if form.skill else None
        trick = character.trick(form.trick) if form.trick else None
        if form.bought and trick is None:
            raise RefusedError("Dice are bought for a trick: choose one, or buy none.")
        account = points_account(form.character)
        cost = self.trick_cost(character, trick, form.bought) if trick else 0
        if trick and cost > (-before.cost.get(account, 0) if before and before.dice else 0):
            _refuse_unpaid(character, trick, cost)
        count = form.extra_dice + underfoot.dice_rolled(
            skill.points if skill else 0,
            bonus_die=form.ability and not sheet.size_shift,
            bought=form.bought,
        )
        size = self.size(character)
        if before and before.is_past:
            # The character may have grown, or learned, since.
            size, then = before.size, before.form
            if (then.skill, then.ability) == (form.skill, form.ability):
                added = form.extra_dice - then.extra_dice + form.bought - then.bought
                count = before.policy.least + added
        names = [
            skill.name if skill else None,
            self.species[sheet.species].ability if form.ability else None,
            (f"{trick.name} +{form.bought}" if form.bought else trick.name) if trick else None,
        ]
        aids = tuple(dict.fromkeys(filter(None, names)))
        return UnderfootCheck(
            form=form,
            character=sheet.name,
            policy=_policy(count),
            cost={account: -cost},
            charms=charms.overridden(sheet.charm_on),
            size=size,
            aids=aids,
        )


def _same_aids(one: forms.Open, other: forms.Open) -> bool:
    return one.but(kind=other.kind, extra_dice=other.extra_dice) == other


def _policy(count: int) -> Policy:
    if not 1 <= count <= MAX_DICE:
        raise RefusedError(
            f"That makes {dice_count(count)}, and a check takes 1 to {MAX_DICE}: "
            "change the bought or extra dice."
        )
    return Policy(least=count, most=count)


def _refuse_unpaid(character: Character, trick: Item, cost: int) -> None:
    if cost > character.points:
        raise RefusedError(
            f"{trick.name} costs {counted(cost, 'charm point')} here, and {character.form.name} "
            f"has {character.points} to pay with: buy fewer dice, or do without it."
        )
