import json

import pytest

from calibration.profile_file import ProfileFile
from calibration.teaching import with_color, with_kind
from rules.dice import FATE, Trait
from tests.calibration.trays import examples, measured, save_profile
from vision.profile import Profile, ProfileError, load_profile


@pytest.fixture(scope="module")
def profile():
    fate = with_kind(Profile(tray=measured().tray), "Zoë's", FATE, examples("red:plus red:minus"))
    return with_color(fate, "Zoë's", "purple", Trait.GUILE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_profile_comes_back_as_it_was_saved_even_through_an_editor(profile, tmp_path, encoding):
    path = tmp_path / "new" / "profile.json"
    save_profile(profile, path)
    assert {each.name for each in path.parent.glob("[!.]*")} == {
        "profile.json",
        "profile.json.copy",
    }
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding, newline="\r\n")
    assert load_profile(path) == profile


def test_a_save_that_fails_leaves_the_old_file(profile, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    old = Profile(tray=profile.tray)
    save_profile(old, tmp_path / "profile.json")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(ProfileError, match="No space left"):
        save_profile(profile, tmp_path / "profile.json")
    assert [load_profile(path) for path in tmp_path.glob("[!.]*")] == [old, old]


def test_a_reader_refuses_a_changed_profile_and_the_tray_mends_it(profile, tmp_path, caplog):
    path = tmp_path / "profile.json"
    save_profile(profile, path)
    path.write_text(path.read_text().replace("purple", "purpls"))
    with pytest.raises(ProfileError, match="damaged"):
        load_profile(path)
    file = ProfileFile(path)
    file.refresh()
    assert "last good copy" in caplog.text
    assert file.profile == load_profile(path) == profile


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[1]", "damaged"),
        (lambda text: text.replace('"sets":[', '"sets":[' + '{"name":"a"},' * 300_000), "damaged"),
        (lambda text: '{"version": 1, "port": 8000}', "no profile"),
        (lambda text: text.replace('"die_px":', '"die_px":-'), "damaged"),
        (lambda text: text.replace('"sides":[', '"sides":[{"face":"7"},'), "damaged"),
        (lambda text: text.replace("_9j_", "AAAA"), "damaged"),
        (lambda text: text.replace('"version":2', '"version":3'), "newer"),
    ],
)
def test_a_profile_that_cannot_be_used_says_why(profile, tmp_path, spoil, cause):
    path = tmp_path / "profile.json"
    path.write_text(spoil(profile.model_dump_json()))
    with pytest.raises(ValueError, match=cause):
        load_profile(path)
