"""Blood & Bile's characters and extended challenges."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, Self

from pydantic import Field

from rules.blood_and_bile import BLOOD, MOST_DICE, TRAIT_OF
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import NewId, Sheets, find, id_to_save, omit, refuse_repeats
from table.checks.items import find_item, identified, sample_items
from table.checks.ledger import Account, parts_of
from table.commands import OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games.blood_and_bile import forms
from table.games.blood_and_bile.check import (
    BloodCheck,
    asset_account,
    blood_account,
    in_order,
    progress_account,
)
from table.games.blood_and_bile.forms import SaveChallenge, SaveCharacter
from table.gathering.pool import Policy
from table.grammar import colors_text
from table.model import Model

_BLUE, _GREEN, _RED = TRAIT_OF
SAMPLES = (
    SaveCharacter(
        name="Mircalla",
        dice=(_BLUE, _GREEN, _GREEN, _RED, _RED),
        assets=sample_items("Hypnotic gaze", "Old money"),
    ),
    SaveCharacter(
        name="Varney",
        dice=(_BLUE, _BLUE, _BLUE, _GREEN, _RED),
        assets=sample_items("Grave strength", "Loyal hound"),
    ),
)


class Character(Model):
    form: SaveCharacter
    lost: forms.Colors = ()
    used: tuple[str, ...] = ()
    """The ids of the assets used this game session."""

    @property
    def blood(self) -> tuple[str, ...]:
        return in_order((Counter(self.form.dice) - Counter(self.lost)).elements())

    def with_blood(self, blood: Counter[str]) -> Self:
        return self.but(lost=in_order((Counter(self.form.dice) - blood).elements()))

    def with_used(self, used: Collection[str | None]) -> Self:
        return self.but(used=tuple(one.id for one in self.form.assets if one.id and one.id in used))

    def with_asset(self, asset: str, *, used: bool) -> Self:
        return self.with_used({*self.used, asset} if used else set(self.used) - {asset})


class BloodSheets(Sheets):
    game: Literal["blood-and-bile"] = "blood-and-bile"
    characters: dict[int, Character] = Field(default_factory=dict)
    challenges: dict[int, SaveChallenge] = Field(default_factory=dict)
    scene: forms.SetScene = forms.SetScene()

    @property
    def scene_now(self) -> forms.SetScene:
        """A challenge that is complete, or was removed, is no longer part of it."""
        challenge = self.challenges.get(self.scene.challenge or 0)
        goes_on = challenge and challenge.progress < challenge.total
        return self.scene if goes_on else self.scene.but(challenge=None)

    def usual_checks(self, character: int) -> list[forms.Open]:
        terms = self.scene_now.model_dump(exclude={"type"})
        return [forms.Open(character=character, trait=one, **terms) for one in TRAIT_OF.values()]

    def again(self, check: Check) -> OpenCheck:
        assert isinstance(check, BloodCheck)
        usual = self.usual_checks(check.character_id)
        return next(form for form in usual if form.trait == check.form.trait)

    def edit(self, command: SheetCommand, new_id: NewId) -> Self:
        if isinstance(command, forms.SetScene):
            if command.challenge is not None:
                find(self.challenges, command.challenge, "challenge")
            return self.but(scene=command)
        if isinstance(command, SaveCharacter):
            return self._save_character(command, new_id)
        if isinstance(command, SaveChallenge):
            key = id_to_save(self.challenges, command.id, "challenge", new_id)
            return self.but(challenges=self.challenges | {key: command.but(id=key)})
        assert isinstance(command, forms.Feed | forms.SetBlood | forms.MarkAsset)
        character = _adjust(find(self.characters, command.character, "character"), command)
        return self._with(command.character, character)

    def _save_character(self, form: SaveCharacter, new_id: NewId) -> Self:
        key = id_to_save(self.characters, form.id, "character", new_id)
        if len(form.dice) != BLOOD or not set(form.dice) <= set(TRAIT_OF):
            raise RefusedError(
                f"A character has {BLOOD} dice, each blue, green or red: choose exactly {BLOOD}."
            )
        assets = identified(form.assets, "an asset", new_id)
        form = form.but(id=key, dice=in_order(form.dice), assets=assets)
        before = self.characters.get(key, Character(form=form))
        # Recoloring a lost die does not bring it back.
        lost = Counter(before.lost) & Counter(form.dice)
        spare = list((Counter(form.dice) - lost).elements())
        spare.sort(key=lambda color: before.form.dice.count(color) - form.dice.count(color))
        lost.update(spare[: len(before.lost) - lost.total()])
        character = Character(form=form, lost=in_order(lost.elements())).with_used(before.used)
        characters = self.characters | {key: character}
        refuse_repeats((other.form.name for other in characters.values()), "a character")
        return self.but(characters=characters)

    def by_character(self) -> dict[int, SaveCharacter]:
        return {key: character.form for key, character in self.characters.items()}

    def without(self, sheet: int) -> Self:
        if sheet in self.challenges:
            return self.but(challenges=omit(self.challenges, sheet))
        find(self.characters, sheet, "character")
        return self.but(characters=omit(self.characters, sheet))

    def samples(self, new_id: NewId) -> Self:
        sheets = self
        taken = {character.form.name.casefold() for character in self.characters.values()}
        for form in SAMPLES:
            if form.name.casefold() not in taken:
                sheets = sheets.edit(form, new_id)
        return sheets

    def for_new_session(self) -> Self:
        return self.but(characters={key: one.but(used=()) for key, one in self.characters.items()})

    def accounts(self) -> dict[str, Account]:
        accounts = {
            progress_account(key): Account(one.progress) for key, one in self.challenges.items()
        }
        for key, character in self.characters.items():
            for color in TRAIT_OF:
                left, most = character.blood.count(color), character.form.dice.count(color)
                accounts[blood_account(key, color)] = Account(left, most, must_fit=True)
            for asset in character.form.assets:
                accounts[asset_account(key, asset.id)] = Account(asset.id not in character.used, 1)
        return accounts

    def with_balance(self, account: str, value: int) -> Self:
        kind, key, row = parts_of(account)
        if kind == "progress":
            return self.but(
                challenges=self.challenges | {key: self.challenges[key].but(progress=value)}
            )
        character = self.characters[key]
        if kind == "asset":
            return self._with(key, character.with_asset(row, used=not value))
        return self._with(
            key, character.with_blood(Counter({**Counter(character.blood), row: value}))
        )

    def _with(self, key: int, character: Character) -> Self:
        return self.but(characters=self.characters | {key: character})

    def open(self, form: OpenCheck, charms: Charms, amended: Check | None) -> BloodCheck:
        assert isinstance(form, forms.Open)
        assert amended is None or isinstance(amended, BloodCheck)
        before = amended if amended and amended.character_id == form.character else None
        if before and before.is_decided and form.character not in self.characters:
            name, charms = before.character, before.charms
            blood, assets = before.blood, before.assets
        else:
            character = find(self.characters, form.character, "character")
            name, charms = character.form.name, charms.overridden(character.form.charm_on)
            # Dice lost in later checks were there for this one, as was an asset since removed.
            blood = before.blood if before and before.is_past else character.blood
            assets = tuple(one for one in character.form.assets if one.id not in character.used)
            used = before.asset_used if before else None
            if used and not find_item(character.form.assets, used.id):
                assets += (used,)
        if not blood:
            raise RefusedError(f"{name} has no dice left, and must feed first.")
        return BloodCheck(
            form=form,
            character=name,
            policy=Policy(least=1, most=min(MOST_DICE, len(blood)), rerolls=1, per_die=True),
            charms=charms,
            blood=blood,
            assets=assets,
            challenge_name=self._challenge_name(form.challenge, amended),
        )

    def _challenge_name(self, challenge: int | None, amended: BloodCheck | None) -> str | None:
        if challenge is None:
            return None
        outlasts_it = amended and amended.is_decided and amended.form.challenge == challenge
        if amended and outlasts_it and challenge not in self.challenges:
            return amended.challenge_name
        return find(self.challenges, challenge, "challenge").name


def _adjust(
    character: Character, command: forms.Feed | forms.SetBlood | forms.MarkAsset
) -> Character:
    name = character.form.name
    if isinstance(command, forms.MarkAsset):
        if find_item(character.form.assets, command.asset) is None:
            raise RefusedError(f"{name} no longer has that asset: choose another.")
        return character.with_asset(command.asset, used=command.used)
    dice = Counter(command.dice)
    if isinstance(command, forms.Feed):
        if not dice or not dice <= Counter(character.lost):
            raise RefusedError(
                f"Feeding restores lost dice, and {name} has lost {colors_text(character.lost)}: "
                "choose among those."
            )
        return character.with_blood(Counter(character.blood) + dice)
    if not dice <= Counter(character.form.dice):
        raise RefusedError(f"{name} has {colors_text(character.form.dice)}: choose among those.")
    return character.with_blood(dice)
