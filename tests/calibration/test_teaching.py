import json

import pytest

from calibration.store import save_profile
from calibration.teaching import (
    MOST_OF_A_KIND,
    Word,
    color_warnings,
    has_each_face,
    with_examples,
)
from rules.dice import Color, Doubt, Face
from tests.calibration.trays import measured, reader, taught, thrown
from vision.profile import Profile, ProfileError, load_profile
from vision.reader import Reader

TRAITS = {"purple": Color.RED, "teal": Color.GREEN, "orange": Color.BLUE}
ODD_DICE = "purple:1 teal:2 orange:3 purple:4 teal:5 orange:charm"


def as_traits(die):
    return Face(die.face), TRAITS[die.color]


@pytest.fixture(scope="module")
def profile():
    return taught([ODD_DICE] * 2, as_traits, Profile(tray=measured().tray))


def test_odd_colors_count_as_what_they_were_taught_as_and_others_stay(profile):
    frame, lying = thrown("purple:6 teal:1 orange:2 other:3 red:4", seed=7)
    dice = reader().fitted(profile).read(frame)
    assert [die.color for die in dice] == [TRAITS.get(die.color, die.color) for die in lying]
    assert [die.face for die in dice] == [die.face for die in lying]
    assert all(die.sure for die in dice)
    assert color_warnings(profile.examples) == []
    assert has_each_face(profile.examples)
    assert not has_each_face(profile.examples[1:])


def test_a_drawing_that_the_network_takes_for_a_number_is_learned_from_two_examples():
    profile = taught(["red:1 red:2"] * 2, lambda die: [Face.CHARM if die.face == "1" else Face.TWO])
    frame, lying = thrown("red:1 red:2 red:3", seed=7)
    dice = reader().fitted(profile).read(frame)
    assert [die.face for die in dice] == [die.face.replace("1", "charm") for die in lying]
    assert all(die.sure for die in dice)


def test_one_wrong_example_only_makes_the_reader_ask_until_it_is_answered():
    wrong, frame = taught(["red:3"], lambda _: (Face.FIVE, Color.BLUE)), thrown("red:3", seed=7)[0]
    [die] = reader().fitted(wrong).read(frame)
    assert (die.face, die.color, die.doubts) == ("3", "red", (Doubt.FACE, Doubt.COLOR))
    assert (die.runner_up_face, die.runner_up_color) == ("5", "blue")
    answer = taught(["green:1", "red:3"], lambda _: (Face.THREE, Color.RED)).examples[1:]
    [die] = reader().fitted(with_examples(wrong, answer)).read(frame)
    assert (die.face, die.color, die.sure) == ("3", "red", True)


def test_a_sure_die_that_was_taught_to_be_none_is_asked_about_but_never_dropped():
    profile = taught(["red:3 red:3 red:3"], lambda _: Word(is_die=False))
    dice = reader().fitted(profile).read(thrown("red:3 red:4", seed=7)[0])
    assert {die.face: die.doubts for die in dice} == {"3": (Doubt.DIE,), "4": ()}


def test_colors_that_look_alike_are_warned_of_and_asked_about():
    colors = iter([Color.RED, Color.BLUE] * 3)
    profile = taught(["orange:2 " * 6], lambda _: (None, next(colors)))
    [warning] = color_warnings(profile.examples)
    assert "as blue and as red" in warning
    [die] = reader().fitted(profile).read(thrown("orange:2", seed=7)[0])
    assert die.doubts == (Doubt.COLOR,)


def test_a_full_kind_drops_its_oldest_but_keeps_what_the_network_needs(profile):
    def copy(example_id, chance):
        seen = profile.examples[0].impression.model_copy(update={"faces": (chance,) * 7})
        changes = {"id": example_id, "impression": seen, "color": None}
        return profile.examples[0].model_copy(update=changes)

    easy = [copy(f"easy-{number}", 1) for number in range(MOST_OF_A_KIND + 5)]
    kept = with_examples(Profile(), [copy("hard", 0.1), *easy]).examples
    assert [example.id for example in kept] == ["hard", *(example.id for example in easy[6:])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_profile_comes_back_as_it_was_saved_even_through_an_editor(profile, tmp_path, encoding):
    path = tmp_path / "new" / "profile.json"
    save_profile(profile, path)
    assert [each.name for each in path.parent.iterdir()] == ["profile.json"]
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding, newline="\r\n")
    assert load_profile(path) == profile


def test_a_save_that_fails_leaves_the_old_file(profile, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    save_profile(Profile(), tmp_path / "profile.json")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(ProfileError, match="No space left"):
        save_profile(profile, tmp_path / "profile.json")
    assert [load_profile(path) for path in tmp_path.iterdir()] == [Profile()]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[1]", "damaged"),
        (lambda text: '{"version": 1, "port": 8000}', "no profile"),
        (lambda text: text.replace('"die_px":', '"die_px":-'), "damaged"),
        (lambda text: text.replace('"embedding":[', '"embedding":[NaN,', 1), "damaged"),
        (lambda text: text.replace('"model":"', '"model":"x').replace("_9j_", "AAAA"), "damaged"),
        (lambda text: text.replace('"version":1', '"version":2'), "newer"),
    ],
)
def test_a_profile_that_cannot_be_used_says_why(profile, tmp_path, spoil, cause):
    path = tmp_path / "profile.json"
    path.write_text(spoil(profile.model_dump_json()))
    with pytest.raises(ValueError, match=cause):
        reader().open_profile(path)


def test_teaching_survives_a_new_model(profile, tmp_path, caplog):
    fields = json.loads(profile.model_dump_json()) | {"model": "an earlier one"}
    for example in fields["examples"]:
        example["impression"] |= {"embedding": [1, 0], "body": [0, 0, 0]}
    (tmp_path / "profile.json").write_text(json.dumps(fields))
    [die] = Reader(str(tmp_path / "profile.json"), threads=1).read(thrown("purple:2")[0])
    assert (die.color, die.sure) == (Color.RED, True)
    assert "another model" in caplog.text
