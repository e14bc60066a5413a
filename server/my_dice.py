"""My dice: the sets that were taught, and what players can do to them."""

import threading
from collections.abc import Callable
from functools import partial
from typing import IO, Literal

from fastapi import Response
from pydantic import RootModel

from calibration.dice_file import MAX_DICE_FILE_BYTES, export_set, import_set
from calibration.lessons.draft import Typed
from calibration.lessons.lesson import Lesson
from calibration.my_dice import (
    ProfileName,
    SetAddress,
    TaughtSet,
    face_picture,
    taught_set,
    warnings_about,
)
from calibration.set_edits import with_color_name, with_set_name, with_symbols_on, without_set
from calibration.teaching import (
    set_in,
    with_changed_set,
    with_color,
    without_examples,
    without_kind,
)
from rules.dice import Trait
from server import overlay
from server.downloads import download, picture
from server.site import Site
from server.uploads import take_files
from vision.profile import Name, Profile


class MyDice(RootModel[list[TaughtSet]]):
    """The sets of each profile in use."""


class DiceWarnings(RootModel[list[str]]):
    """Sentences about what was taught. They take longer to work out than the sets."""


def attach(site: Site) -> None:
    _attach_routes(site)
    _attach_commands(site)


def _attach_routes(site: Site) -> None:
    station, calibrator = site.station, site.station.calibrator

    comparing = threading.Lock()

    def import_dice(file: IO[bytes], _: str) -> None:
        calibrator.own.change(lambda old: import_set(old, file.read()))
        station.catch_up()

    take_files(site, "/ui/dice/import", MAX_DICE_FILE_BYTES, import_dice)

    @site.router.get("/ui/dice")
    def taught_dice() -> MyDice:
        profiles = calibrator.profiles_in_use()
        return MyDice([taught_set(name, each) for name in profiles for each in profiles[name].sets])

    @site.router.get("/ui/dice/warnings")
    def dice_warnings() -> DiceWarnings:
        # A page that asks again waits for the first answer, and does not work it out twice.
        with comparing:
            profiles = calibrator.profiles_in_use().values()
            return DiceWarnings([one for each in profiles for one in warnings_about(each.examples)])

    @site.router.get("/ui/dice/export", response_class=Response)
    def export_dice(profile: ProfileName, set_name: Name) -> Response:
        content = export_set(set_in(calibrator.files[profile].profile, set_name))
        return download(content, set_name, ".dice.json", "application/json")

    @site.router.get("/ui/dice/pictures/{id}.jpg", response_class=Response)
    def face_jpeg(id: str) -> Response:
        """A taught picture, or one of the lesson's."""
        sets = (each for file in calibrator.files.values() for each in file.profile.sets)
        crops = {example.id: example.crop for each in sets for example in each.examples}
        if lesson := station.activities.find(Lesson):
            crops |= {each.id: each.crop for each in lesson.draft.pictures}
        return picture(face_picture(crops[id]) if id in crops else None)

    @site.router.get("/overlay/{token}/faces/{id}.jpg", response_class=Response)
    def overlay_face(token: str, id: str) -> Response:
        overlay.require_link(site, token)
        shown = {look.picture for look in overlay.overlay_state(site.station.state).looks.faces}
        return face_jpeg(id) if id in shown else picture(None)


def _attach_commands(site: Site) -> None:
    station, files = site.station, site.station.calibrator.files

    def change(of: SetAddress, edit: Callable[[Profile, str], Profile]) -> None:
        """`edit` is given the set's name, if there still is such a set."""
        files[of.profile].change(lambda old: edit(old, set_in(old, of.set_name).name))

    def in_lesson(of: SetAddress, follow: Callable[[Lesson], None]) -> None:
        """An unfinished lesson is kept in step, so that finishing it does not undo the change."""
        lesson = station.activities.find(Lesson)
        if lesson and lesson.file is files[of.profile]:
            station.run(follow, lesson)

    def put_away(of: SetAddress, put_away: bool) -> None:
        change(of, partial(with_changed_set, put_away=put_away))

    def rename(of: SetAddress, name: Typed) -> None:
        change(of, partial(with_set_name, typed=name))
        in_lesson(of, lambda lesson: lesson.follow_set(of.set_name, name))

    def remove(of: SetAddress, die: Name | None = None) -> None:
        """One of its dice, or else the whole set."""
        in_lesson(of, lambda lesson: lesson.spare(of.set_name, die))
        change(of, partial(without_kind, kind_name=die) if die else without_set)

    def trait(of: SetAddress, color: Name, trait: Trait | None) -> None:
        change(of, partial(with_color, name=color, trait=trait))
        in_lesson(of, lambda lesson: lesson.follow_color(of.set_name, color, trait=trait))

    def recolor(of: SetAddress, color: Name, name: Typed | None) -> None:
        change(of, partial(with_color_name, old=color, typed=name))
        in_lesson(of, lambda lesson: lesson.follow_color(of.set_name, color, name=name or ""))

    def forget(of: SetAddress, ids: list[str]) -> None:
        change(of, lambda profile, _: without_examples(profile, ids))

    def symbol(of: SetAddress, ids: list[str], replaces: Literal[1, 6]) -> None:
        change(of, partial(with_symbols_on, number=replaces, ids=ids))

    site.commands.add_all("dice", put_away, rename, remove, trait, recolor, forget, symbol)
