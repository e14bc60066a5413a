"""Plays at a real table, with a make-believe tray that reports as the watcher does."""

import itertools
import uuid
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from rules.dice import Doubt, Motion, Reading, Roll, Shape, Source
from rules.roll_rules.presets import preset
from table.play.known_commands import AnyCommand
from table.table import Table

SAVED = Path(__file__).parents[1] / "fixtures" / "journals"
COMMAND = TypeAdapter(AnyCommand)


def rolled(text, **fields):
    """A die from words such as "red:4", "red:4?face?cocked" with doubts, or "d8/red:?face"."""
    name, *doubts = text.split("?")
    shape, _, name = name.rpartition("/")
    fields["shape"] = Shape(shape or "d6")
    color, _, face = name.rpartition(":")
    return Reading(face, color or "other", doubts=tuple(map(Doubt, doubts)), **fields)


class Evening:
    def __init__(self, folder, source=Source.CAMERA, **options):
        self.folder, self.source = folder, source
        self.table = Table(folder, **options)
        self.lying = []
        self._taken_out = []
        self._places = itertools.count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.table.close()

    def restart(self):
        """The watcher starts afresh too, and finds the dice lying under new ids."""
        self.table.close()
        self.table = Table(self.folder)
        self.lying = [replace(die, tray_id=uuid.uuid4().hex) for die in self.lying]
        self._report()

    @property
    def view(self):
        return self.table.view()

    @property
    def check(self):
        return self.view.check

    @property
    def faces(self):
        return [die.face for die in self.check.dice]

    @property
    def questions(self):
        view = self.view
        asking = [part for part in (view, view.check, view.plain_roll) if part]
        return [question for part in asking for question in part.questions]

    @property
    def asked(self):
        return [question.kind for question in self.questions]

    @property
    def answers(self):
        return [answer.label for answer in self.questions[0].answers]

    def character(self, name):
        return next(one for one in self.view.sheets.characters if one.name == name)

    def envelope(self, command):
        """By way of JSON, as a page sends it."""
        sent = command if isinstance(command, dict) else command.model_dump(mode="json")
        return COMMAND.validate_python(sent), uuid.uuid4().hex, self.view.version

    def send(self, command):
        return self.table.submit(*self.envelope(command))

    def do(self, type, **fields):
        return self.send({"type": type, **fields})

    def buttons(self):
        view = self.view
        found = [answer for question in self.questions for answer in question.answers]
        for part in filter(None, (view.check, view.plain_roll)):
            found += [*part.actions, *(action for die in part.dice for action in die.actions)]
        found += [
            action for row in (view.check.advice if view.check else ()) for action in row.actions
        ]
        return found + [action for action in (view.repeat, view.undo) if action]

    def tap(self, label):
        buttons = self.buttons()
        found = [button for button in buttons if button.label.startswith(label)]
        assert found, f"no {label!r} among {[button.label for button in buttons]}"
        return self.send(found[0].command)

    def correct(self, position, kind="misread", **fields):
        return self.do("correct_die", die=self.check.dice[position].id, kind=kind, **fields)

    def amend(self, **terms):
        return self.send(self.check.terms.model_dump(mode="json") | terms)

    def type(self, dice):
        typed = [
            {"face": die.face, "color": die.color, "shape": die.shape}
            for die in map(rolled, dice.split())
        ]
        return self.do("type_dice", dice=typed)

    def photo(self, dice):
        roll = Roll(id=uuid.uuid4().hex, source=Source.PHOTO, dice=tuple(map(rolled, dice.split())))
        return self.table.take_roll(roll)

    def throw(self, dice):
        """Scoops up whatever lies in the tray, and throws these."""
        return self.add(dice, lifting=range(len(self.lying)))

    def add(self, dice, lifting=(), motion=Motion.THROWN):
        self._taken_out += [self.lying[position].tray_id for position in lifting]
        self.lying = [die for position, die in enumerate(self.lying) if position not in lifting]
        for text in dice.split():
            left = 50 * next(self._places)
            box = (left, 0, left + 40, 40)
            self.lying.append(rolled(text, tray_id=uuid.uuid4().hex, box=box, motion=motion))
        return self._report()

    def knock(self, position, face, motion=Motion.MOVED):
        self.lying[position] = replace(self.lying[position], face=face, motion=motion)
        return self._report()

    def _report(self):
        roll_id = uuid.uuid4().hex
        self.last_roll = Roll(
            id=roll_id,
            source=self.source,
            dice=tuple(self.lying),
            taken_out=tuple(self._taken_out),
            picture_id=roll_id,
            picture_size=(640, 480),
        )
        self.lying = [replace(die, motion=Motion.LYING) for die in self.lying]
        self._taken_out = []
        return self.table.take_roll(self.last_roll)

    def underfoot(self, name="Soot", kind="big", **terms):
        """Soot is Size 3 with Climbing 2, and Thistle is a Size 1 pixie."""
        self._play("underfoot")
        return self.do("underfoot.check", character=self.character(name).id, kind=kind, **terms)

    def blood(self, name="Mircalla", trait="reflexes", difficulty=5, assets=False, **terms):
        """Mircalla has one blue, two green and two red dice, and Varney three, one and one."""
        self._play("blood-and-bile")
        for asset in self.character(name).assets:
            if not assets and not asset.used:
                self.send(asset.toggle)
        character = self.character(name).id
        return self.do(
            "blood.check", character=character, trait=trait, difficulty=difficulty, **terms
        )

    def liars(self, count, face, in_play, **terms):
        return self.do("liars.check", count=count, face=face, in_play=in_play, **terms)

    def by_rule(self, rule):
        self.do("choose_game", game="roll-rules")
        self.do("rules.choose", rule=rule, text=preset(rule).source)

    def _play(self, game):
        self.do("choose_game", game=game)
        self.do("add_samples")
