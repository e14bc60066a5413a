"""Blood & Bile in words."""

from collections import Counter

from rules.blood_and_bile import BLOOD, COLOR_OF, DIFFICULTIES, TRAIT_OF
from rules.dice import NUMBERS, OTHER, Doubt, Trait
from table.checks.asks import Ask
from table.checks.check import Outcome
from table.checks.ledger import Trouble, parts_of
from table.commands import Command, CorrectDie, RemoveSheet, ThrowAgain
from table.games.blood_and_bile import forms
from table.games.blood_and_bile.check import BloodCheck, in_order
from table.games.blood_and_bile.forms import SaveChallenge, SaveCharacter
from table.games.blood_and_bile.sheets import BloodSheets
from table.gathering.throw import Dice, RecordedDie
from table.grammar import colors_text, counted, names
from table.model import Model, Name
from table.play.campaign import Campaign
from table.views.game import GameWords, Offer
from table.views.games import blood_advice
from table.views.models import Action, DieView, GameSheets, Question, QuickCheck, Verdict
from table.views.questions import leave_out


class BloodDie(Model):
    color: Name
    trait: Trait
    lost: bool
    toggle: forms.SetBlood
    """The GM's hand: takes this die away, or gives it back."""


class AssetView(Model):
    name: str
    used: bool
    toggle: forms.MarkAsset


class BloodAndBileCharacterView(Model):
    id: int
    name: str
    dice: tuple[BloodDie, ...]
    blood: int
    assets: tuple[AssetView, ...]
    checks: tuple[QuickCheck, ...]
    form: SaveCharacter
    """Change its fields and send it to edit the character."""


class TraitView(Model):
    id: Trait
    label: str
    color: Name


class BloodAndBileSheetsView(GameSheets):
    characters: tuple[BloodAndBileCharacterView, ...]
    challenges: tuple[SaveChallenge, ...]
    scene: forms.SetScene
    """Change its fields and send it."""
    traits: tuple[TraitView, ...]
    difficulties: tuple[int, ...] = tuple(DIFFICULTIES)
    dice_per_character: int = BLOOD


class BloodWords(GameWords[BloodCheck, BloodSheets]):
    def sheets(self, sheets: BloodSheets, state: Campaign) -> GameSheets:
        return BloodAndBileSheetsView(
            characters=tuple(_character(sheets, key) for key in sorted(sheets.characters)),
            challenges=tuple(sheets.challenges[key] for key in sorted(sheets.challenges)),
            scene=sheets.scene_now,
            traits=tuple(
                TraitView(id=trait, label=trait.capitalize(), color=color)
                for color, trait in TRAIT_OF.items()
            ),
        )

    def edited(self, command: Command, before: BloodSheets, after: BloodSheets) -> str:
        match command:
            case RemoveSheet(id=key):
                removed = before.challenges.get(key) or before.characters[key].form
                return f"Removed {removed.name}."
            case SaveCharacter():
                return f"{command.name} has {colors_text(command.dice)}."
            case forms.SetScene():
                danger = "dangerous" if command.dangerous else "not dangerous"
                challenge = after.challenges.get(command.challenge or 0)
                toward = f", and count toward {challenge.name}" if challenge else ""
                return f"Checks are now at difficulty {command.difficulty}, {danger}{toward}."
            case SaveChallenge():
                return f"{command.name} stands at {command.progress} of {command.total} successes."
        assert isinstance(command, forms.Feed | forms.SetBlood | forms.MarkAsset)
        sheet = after.characters[command.character].form
        if isinstance(command, forms.MarkAsset):
            asset = _asset_name(sheet, command.asset)
            return f"{sheet.name}'s {asset} was marked as {'used' if command.used else 'ready'}."
        if isinstance(command, forms.Feed):
            return f"{sheet.name} fed, and regained {colors_text(command.dice)}."
        return f"{sheet.name}'s blood was set to {colors_text(command.dice)}."

    def title(self, check: BloodCheck) -> str:
        return _title(check.form, check.challenge_name)

    def trouble(self, sheets: BloodSheets, trouble: Trouble) -> str:
        kind, key, row = parts_of(trouble.account)
        if kind == "progress":
            return f"The progress of {sheets.challenges[key].name} has since been lowered."
        sheet = sheets.characters[key].form
        if kind == "asset":
            return f"{sheet.name} has since used {_asset_name(sheet, row)}."
        if trouble.is_full:
            return f"{sheet.name} has since got back the {row} die that this would return."
        return f"{sheet.name} has since lost the {row} die that this would cost."

    def before_throw(self, check: BloodCheck) -> Offer:
        most = check.policy.most
        prompt = f"Throw 1 to {most} dice" if most > 1 else "Throw your last die"
        return Offer(prompt, advice=blood_advice.on_choosing(check))

    def after_throw(self, check: BloodCheck) -> Offer:
        if check.outcome:
            reconsider = Action(label="Reconsider", command=forms.Reconsider(check=check.id))
            return Offer(actions=(reconsider,) if check.may_reconsider else ())
        rerollable = any(die.can_reroll for die in check.meanings())
        other = "pick up a die and throw it again" if rerollable else "use an asset"
        return Offer(f"Keep, or {other}", advice=blood_advice.on_deciding(check))

    def verdict(self, check: BloodCheck, outcome: Outcome) -> Verdict:
        result, _ = check.result(check.meanings())
        lost = [die for die, role in zip(check.dice, outcome.roles, strict=True) if role == "lost"]
        details = []
        if check.stakes.extended and result.success:
            details.append(counted(result.successes, "success", "successes"))
        if check.asset_used:
            details.append(f"Used {check.asset_used.name}")
        if lost:
            details.append(f"Set aside {names(lost, check)}")
            if len(lost) == len(check.blood):
                details.append(f"{check.character} has no blood left, and must feed")
        else:
            details.append(f"Costs {len(result.lost)} blood" if result.lost else "No blood lost")
        return Verdict(
            headline="Success" if outcome.success else "Failure",
            tone="success" if outcome.success else "failure",
            details=tuple(details),
        )

    def question(self, check: BloodCheck, ask: Ask) -> Question | None:
        if ask.kind != "loss":
            return _about_colors(check, ask.dice) if ask.kind == "blood" else None
        answers = tuple(
            Action(
                label=f"Lose {names([check.dice[at] for at in way], check)}",
                command=forms.ChooseLoss(check=check.id, dice=colors),
            )
            for colors, way in check.result(check.meanings())[1].items()
        )
        text = f"Which of the equal dice does {check.character} lose?"
        return Question(kind="loss", text=text, answers=answers, chooser=check.character_id)

    def why_no_reroll(self, check: BloodCheck, dice: Dice) -> str:
        (die,) = dice
        if check.may_reroll(die):
            used_up = f"The {die.name} has had its one reroll"
            return used_up if die.earlier else f"The check is settled on the {die.name}"
        trait, its = check.form.trait, check.vocabulary.colors.get(die.color)
        return (
            f"Only {trait} ({_real_color(trait, check)}) dice may be rerolled here, "
            f"and the {die.name} is {its or 'of no trait'}"
        )

    def die(self, check: BloodCheck, die: RecordedDie, shown: DieView) -> DieView:
        value = check.charms.number(die.die)
        conversion = None if die.face in NUMBERS else f"{die.face} counts as {value}"
        if check.kept and check.asset_used and check.kept.die in die.ids:
            conversion = f"{die.face} counts as {value + 1} with {check.asset_used.name}"
        trait = check.vocabulary.colors.get(die.color)
        label = f"{shown.label}, {trait}" if trait else shown.label
        return shown.but(label=label, trait=trait, conversion=conversion)


def _title(form: forms.Open, challenge: str | None) -> str:
    parts = [
        f"{form.trait.capitalize()} {form.difficulty}",
        "dangerous" * form.dangerous,
        challenge,
    ]
    return ", ".join(filter(None, parts))


def _asset_name(sheet: SaveCharacter, asset: str) -> str:
    return next(one.name for one in sheet.assets if one.id == asset)


def _real_color(trait: Trait, check: BloodCheck) -> str:
    """A color that stands for the trait at this table."""
    colors = (color for color, its in check.vocabulary.colors.items() if its is trait)
    return next(colors, COLOR_OF[trait])


def _about_colors(check: BloodCheck, suspects: Dice) -> Question:
    def recolor(die: RecordedDie, trait: Trait) -> Action:
        color = _real_color(trait, check)
        # A die that surely is white or red was not misread, and must not teach the reader so.
        misread = Doubt.COLOR in die.doubts
        label = f"{trait.capitalize()} ({color})"
        return Action(
            label=f"The {die.face}: {label.lower()}" if len(suspects) > 1 else label,
            command=CorrectDie(die=die.id, kind="misread" if misread else "count_as", color=color),
            face=die.face,
            color=color,
        )

    spare = Counter(check.blood) - check.thrown_colors
    answers = [recolor(die, TRAIT_OF[color]) for die in suspects for color in spare]
    if (color := check.sheet_color(suspects[0].color)) == OTHER:
        text = f"Which of {check.character}'s dice is the {suspects[0].face}?"
    else:
        text = (
            f"{check.character} has {colors_text(check.blood)} left, "
            f"and this throw has {colors_text([color] * len(suspects))}."
        )
        answers += [leave_out(die, check) for die in suspects]
        answers += [Action(label="Throw again", command=ThrowAgain())]
    ids = tuple(die.id for die in suspects)
    return Question(kind="color", text=text, answers=tuple(answers), dice=ids)


def _character(sheets: BloodSheets, key: int) -> BloodAndBileCharacterView:
    character = sheets.characters[key]
    blood = Counter(character.blood)
    dice = []
    for color, trait in TRAIT_OF.items():
        for index in range(character.form.dice.count(color)):
            lost = index >= blood[color]
            toggled = blood + Counter([color]) if lost else blood - Counter([color])
            toggle = forms.SetBlood(character=key, dice=in_order(toggled.elements()))
            dice.append(BloodDie(color=color, trait=trait, lost=lost, toggle=toggle))
    assets = []
    for asset in character.form.assets:
        used = asset.id in character.used
        mark = forms.MarkAsset(character=key, asset=asset.id or "", used=not used)
        assets.append(AssetView(name=asset.name, used=used, toggle=mark))
    return BloodAndBileCharacterView(
        id=key,
        name=character.form.name,
        dice=tuple(dice),
        blood=blood.total(),
        assets=tuple(assets),
        checks=tuple(
            QuickCheck(name=_title(form, None), label=form.trait.capitalize(), command=form)
            for form in (sheets.usual_checks(key) if blood else ())
        ),
        form=character.form,
    )
