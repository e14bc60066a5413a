"""Each file of a well-used data folder in turn has a byte changed, is cut short, or is deleted."""

import random
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from calibration.lessons.lesson import Lesson
from charmtray.serving import Options, assemble
from rules.roll_rules.presets import preset
from server.access import Access
from station import campaign_file, recordings
from station.pictures import FULL, PAGE
from station.rule_files import RuleFiles
from station.webhook import target
from station.webhook.target import Target
from table.errors import DamagedJournalError
from table.journal.recovery import recover
from table.table import try_out
from tests.calibration.trays import save_profile, taught
from tests.receiver import receiving
from tests.rig import StandInReader, rigged
from tests.server.test_discord import ADDRESS
from tests.station.test_deletion import do, one_die, photo

REVOKED = "pixie-dust"


def change_a_byte(path, chance):
    content = bytearray(path.read_bytes())
    # White space and padding carry nothing.
    if used := [at for at, byte in enumerate(content) if byte not in b" \n\0"]:
        content[chance.choice(used)] ^= chance.randrange(1, 256)
    path.write_bytes(content)


def cut_short(path, chance):
    content = path.read_bytes()
    path.write_bytes(content[: chance.randrange(len(content) or 1)])


def delete(path, _):
    path.unlink()


@pytest.fixture(scope="module")
def receiver():
    """A server on loopback stands in for Discord and for the webhook."""
    with receiving() as receiver, pytest.MonkeyPatch.context() as patch:
        patch.setattr(target, "DISCORD_ORIGIN", receiver.origin)
        yield receiver


@pytest.fixture(scope="module")
def used(tmp_path_factory, receiver):
    data = tmp_path_factory.mktemp("used")
    Access(data, REVOKED).change()
    for name in ("profile.json", "demo-profile.json"):
        save_profile(taught(["purple:1"], lambda _: (None, "red")), data / name)
    RuleFiles(data / "rules").save(preset("total").source)
    for name in ("Fridays", "Tuesdays"):
        with rigged(data, read=one_die, webhook=Target.of(receiver.url, plain_rolls=True)) as rig:
            do(rig, "discord.connect", address=ADDRESS)
            do(rig, "origins.allow", address="http://foundry.test")
            do(rig, "camera.choose", id="none")
            do(rig, "new_campaign", name=name)
            rig.client.post("/ui/https", json={}).raise_for_status()
            photo(rig)
            do(rig, "trial.decline")
            do(rig, "lesson.begin")
            do(rig, "lesson.die", entry={"name": name})
            rig.client.wait_for(lambda state: not state["parts"]["discord"]["waiting"])
    return data


def started(data, receiver):
    """All that the tray has, and all that it says, when it starts as `serve` does."""
    options = Options("auto", "127.0.0.1", 0, data, REVOKED, [], Target.of(receiver.url))
    said = []
    with ExitStack() as stack:
        try:
            tray = assemble(options, stack, StandInReader(one_die))
        except DamagedJournalError:
            said += recover(data, try_out)[0].losses
            tray = assemble(options, stack, StandInReader(one_die))
        station, access = tray.station, tray.access
        campaigns = [each.id for each in station.table.view().campaigns]
        for campaign in campaigns:
            list(campaign_file.export_campaign(station, campaign))
        list(recordings.export(station))
        station.catch_up()
        pictures = station.pictures
        has = {
            "journal": [station.table.export_campaign(each) for each in campaigns],
            "access": (access.code, access.token("browser"), access.refused_code),
            "https": (bool(tray.ports.https), (data / "https.pem").read_bytes()),
            "profile": station.calibrator.own.profile,
            "demo-profile": station.calibrator.demo.profile,
            "rules": [each.playable for each in RuleFiles(data / "rules").entries()],
            "lesson": (lesson := station.activities.find(Lesson)) and lesson.draft,
            "trial": station.calibrator.offer.is_open,
            "camera": station.camera.choice.id,
            "origins": tray.origins,
            "discord": "discord" in station.state.parts,
            "pictures": [
                *pictures.each(pictures.rolls(PAGE)),
                *pictures.recorded(pictures.rolls(FULL)),
            ],
        }
        return has, " ".join([*said, *station.state.notices.values()])


@pytest.mark.slow
@pytest.mark.parametrize("harm", [change_a_byte, cut_short, delete])
def test_the_tray_starts_loses_nothing_in_silence_and_lets_nobody_new_in(
    used, receiver, tmp_path, monkeypatch, harm
):
    monkeypatch.setattr("hardware.pi.on_a_pi", lambda: False)
    monkeypatch.setattr("hardware.usb.ON_LINUX", True)
    monkeypatch.setattr("hardware.usb.usb_cameras", list)
    whole, said = started(shutil.copytree(used, tmp_path / "whole"), receiver)
    assert (said, whole["access"][2], len(whole["pictures"])) == ("", True, 4)
    names = sorted(path.relative_to(used) for path in used.rglob("*") if path.is_file())
    assert len(names) > 25
    chance = random.Random(0)
    for number, name in enumerate(names):
        data = shutil.copytree(used, tmp_path / str(number))
        harm(data / name, chance)
        has, said = started(data, receiver)
        lost = {what for what in whole if has[what] != whole[what]}
        if name.parent == Path("pictures"):
            assert lost == {"pictures"}, name
            assert all(each in whole["pictures"] for each in has["pictures"]), name
            # One size is also missing where it has made room for newer pictures.
            assert "set aside" in said or (harm is delete and name.suffix == ".jpg"), name
        elif name.parent == Path("rules"):
            # What is deleted, or is still a rule, may have been meant.
            assert lost <= {"rules"} and bool(lost) != ("last good text" in said), name
        elif harm is delete and name.suffix == ".json" and name.stem != "access":
            assert lost <= {name.stem} and f"{name} was deleted" in said, name
            assert (data / f"{name.stem}-old-1.json").read_bytes() == (used / name).read_bytes()
        else:
            assert lost == set(), name
            if name.suffix in (".json", ".pem", ".copy"):
                assert name.name.removesuffix(".copy") in said, name


def test_a_rule_that_is_damaged_between_two_starts_can_still_be_played(tmp_path):
    text = preset("total").source
    path = tmp_path / "rules" / RuleFiles(tmp_path / "rules").save(text)
    path.write_bytes(b"\xff" + path.read_bytes()[:20])
    with rigged(tmp_path) as rig:
        assert "last good text is played" in str(rig.client.state()["notices"])
    assert RuleFiles(path.parent).entry(path.name).playable == text


def test_writes_that_were_cut_short_are_cleared_away(tmp_path):
    for name in ("camera.json.1.draft", "pictures/1-a.jpg.2.draft", "rules/mine.toml.3.draft"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with rigged(tmp_path) as rig:
        assert (list(tmp_path.rglob("*.draft")), rig.client.state()["notices"]) == ([], {})
