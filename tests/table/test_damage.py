"""Damage that SQLite itself does not report, and the way back from it."""

import random
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from table.errors import DamagedJournalError, StorageError
from table.journal import backups, database, recovery
from table.table import Table, try_out
from tests.table.evening import Evening

V1 = Path(__file__).parents[1] / "fixtures" / "journals" / "v1.sqlite3"


@pytest.fixture(autouse=True)
def backups_only_when_asked(monkeypatch):
    monkeypatch.setattr(backups, "FIRST_AFTER_S", 3600)


def recover(folder):
    return recovery.recover(folder, try_out)[1]


def told_and_recovered(folder):
    """What is said, which must be the same before and after."""
    with pytest.raises(DamagedJournalError):
        Table(folder)
    foreseen = recovery.foresee(folder, try_out)
    assert recovery.recover(folder, try_out)[0] == foreseen
    return " ".join(foreseen.losses)


def exports(folder):
    with Table(folder) as table:
        return {each.name: table.export_campaign(each.id) for each in table.view().campaigns}


def back_up(evening):
    evening.table._database.backups.make()


def backup_files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("backups/journal-*.sqlite3")}


def change(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new))


def flip(path, offset, bits=1):
    content = bytearray(path.read_bytes())
    content[offset] ^= bits
    path.write_bytes(content)


def rolls_in(folder):
    with Table(folder) as table:
        return len(list(table.history.entries(table.view().campaign.id, kinds=["roll"])))


def killed(tmp_path, rolls, backup_after):
    """The data folder as a kill leaves it."""
    with Evening(tmp_path / "running") as evening:
        for number in range(1, rolls + 1):
            evening.throw("3")
            if number == backup_after:
                back_up(evening)
        return shutil.copytree(evening.folder, tmp_path / "killed")


def test_a_kill_alone_is_no_damage(tmp_path):
    assert rolls_in(killed(tmp_path, rolls=6, backup_after=3)) == 6


@pytest.mark.parametrize("note_survives", [True, False])
def test_a_changed_byte_in_the_wal_is_noticed_and_not_backed_up(tmp_path, note_survives):
    folder = killed(tmp_path, rolls=12, backup_after=12)
    if not note_survives:
        (folder / "journal.revision").unlink()
    log, before = folder / "journal.sqlite3-wal", backup_files(folder)
    flip(log, log.stat().st_size // 2)
    damaged = log.read_bytes()
    for _ in range(2):
        with pytest.raises(DamagedJournalError, match=r"lost its latest.*journal-000001"):
            Table(folder)
    assert backup_files(folder) == before
    assert (recover(folder) / log.name).read_bytes() == damaged
    assert rolls_in(folder) == 12


@pytest.mark.parametrize("backup_after", [1, None])
def test_what_is_left_of_the_wal_is_restored_if_no_backup_has_more(tmp_path, backup_after):
    folder = killed(tmp_path, rolls=12, backup_after=backup_after)
    flip(folder / "journal.sqlite3-wal", -100)
    with pytest.raises(DamagedJournalError, match="lost its latest"):
        Table(folder)
    recover(folder)
    assert rolls_in(folder) == 11


def test_an_older_backup_can_be_restored_by_hand_and_the_fullest_stays(tmp_path):
    with Evening(tmp_path) as evening:
        for rolls in (1, 20):
            for _ in range(rolls):
                evening.throw("3")
            back_up(evening)
    older, fullest = sorted(tmp_path.glob("backups/*"))
    (tmp_path / "journal.revision").write_text("99 99")
    shutil.copy(older, tmp_path / "journal.sqlite3")
    with Evening(tmp_path) as evening:
        for _ in range(backups.KEPT + 1):
            evening.do("type_dice", dice=[{"face": "4"}])
            back_up(evening)
    assert fullest.exists() and not older.exists()


@pytest.mark.parametrize("small_bytes", [0, database.SMALL_BYTES], ids=["large", "small"])
def test_a_changed_byte_in_an_old_row_never_reaches_a_backup(tmp_path, monkeypatch, small_bytes):
    with Evening(tmp_path) as evening:
        for _ in range(40):
            evening.throw("3")
    monkeypatch.setattr(database, "SMALL_BYTES", small_bytes)
    before = backup_files(tmp_path)
    change(tmp_path / "journal.sqlite3", b'"id":2,', b'"id":3,')
    with pytest.raises(DamagedJournalError), Evening(tmp_path) as evening:
        back_up(evening)
        evening.do("undo")
    with pytest.raises(DamagedJournalError):
        Table(tmp_path)
    assert backup_files(tmp_path) == before
    recover(tmp_path)
    assert rolls_in(tmp_path) == 40


def test_any_changed_byte_is_noticed_or_changes_nothing(tmp_path):
    with Evening(tmp_path / "whole") as evening:
        evening.underfoot()
        evening.throw("3")
        evening.throw("red:2 5")
    with Table(tmp_path / "whole") as table:
        whole = table.view(), table.export_campaign(1)
    content = (tmp_path / "whole" / "journal.sqlite3").read_bytes()
    used, noticed = [offset for offset, byte in enumerate(content) if byte], 0
    for offset in random.Random(1).sample(used, 60):
        folder = shutil.copytree(
            tmp_path / "whole", tmp_path / str(offset), ignore=shutil.ignore_patterns("backups")
        )
        flip(folder / "journal.sqlite3", offset)
        try:
            with Table(folder) as table:
                assert (table.view(), table.export_campaign(1)) == whole
        except DamagedJournalError:
            noticed += 1
    assert noticed > 20


def test_the_backup_that_is_named_is_sound_and_a_damaged_one_is_made_again(tmp_path):
    with Evening(tmp_path) as evening:
        for _ in range(2):
            evening.throw("3")
            back_up(evening)
        change(max(tmp_path.glob("backups/*")), b"My campaign", b"My champagn")
        back_up(evening)
    assert len(backup_files(tmp_path)) == 3
    for path in (tmp_path / "journal.sqlite3", max(tmp_path.glob("backups/*"))):
        change(path, b"My campaign", b"My champagn")
    with pytest.raises(DamagedJournalError, match="journal-000001"):
        Table(tmp_path)
    assert "spoilt 2 later backups" in told_and_recovered(tmp_path)


def test_a_damaged_older_backup_is_told_of(evening, caplog):
    for _ in range(3):
        evening.throw("3")
        back_up(evening)
    oldest = min(evening.folder.glob("backups/*"))
    change(oldest, b"My campaign", b"My champagn")
    evening.table._database.backups.check_older()
    assert caplog.messages == [f"The backup {oldest} is damaged, and cannot be restored."]


def test_with_no_sound_backup_all_but_the_damaged_row_is_kept(tmp_path):
    journal = Path(shutil.copy(V1, tmp_path / "journal.sqlite3"))
    with closing(sqlite3.connect(journal)) as db, db:
        (entries,) = db.execute("SELECT count(*) FROM entries").fetchone()
        db.execute("UPDATE entries SET entry = 'x' || entry WHERE id = 1")
    (tmp_path / "backups").mkdir()
    shutil.copy(journal, tmp_path / "backups" / "journal-000001-2026-01-01.sqlite3")
    with pytest.raises(DamagedJournalError, match="no backup is sound"):
        Table(tmp_path)
    assert (recover(tmp_path) / "backups").is_dir()
    with Table(tmp_path) as table:
        assert table.view().check.character == "Mircalla"
        assert len(list(table.history.entries(1))) == entries - 1


def test_with_nothing_readable_it_starts_afresh_and_keeps_the_file(tmp_path):
    (tmp_path / "journal.sqlite3").write_bytes(b"damage" * 1000)
    assert (recover(tmp_path) / "journal.sqlite3").read_bytes() == b"damage" * 1000
    assert rolls_in(tmp_path) == 0


def test_a_journal_in_use_is_not_restored_over(evening):
    with pytest.raises(StorageError, match="Another Charmtray"):
        recover(evening.folder)


@pytest.fixture(scope="module")
def three_campaigns(tmp_path_factory):
    with Evening(tmp_path_factory.mktemp("three")) as evening:
        for name in ("First", "Second", "Third"):
            evening.do("rename_campaign" if name == "First" else "new_campaign", name=name)
            evening.do("new_session")
            evening.throw("3 4")
    return evening.folder


def copied(folder, to, *, with_backups):
    return shutil.copytree(folder, to, ignore=None if with_backups else lambda *_: ["backups"])


def test_with_no_backup_a_broken_campaign_costs_no_other(three_campaigns, tmp_path):
    folder = copied(three_campaigns, tmp_path / "data", with_backups=False)
    whole = exports(three_campaigns)
    change(folder / "journal.sqlite3", b'{"name":"Second"', b'}"name":"Second"')
    told = told_and_recovered(folder)
    assert "“Second” is lost altogether" in told and "“Third” is kept, and its play ends" in told
    assert exports(folder) == {name: whole[name] for name in ("First", "Third")}


@pytest.mark.parametrize("with_backups", [True, False])
@pytest.mark.parametrize(
    "changes",
    [
        [(18, 1), (63, 1), (63, 64)],
        pytest.param([(at, 1 << at % 7) for at in range(100)], marks=pytest.mark.slow),
    ],
)
def test_damage_in_the_header_loses_nothing(three_campaigns, tmp_path, changes, with_backups):
    whole = exports(three_campaigns)
    for offset, bit in changes:
        folder = copied(three_campaigns, tmp_path / f"{offset}-{bit}", with_backups=with_backups)
        flip(folder / "journal.sqlite3", offset, bit)
        with suppress(DamagedJournalError):
            assert exports(folder) == whole
            continue
        assert ("nothing is lost" in told_and_recovered(folder)) == with_backups
        assert exports(folder) == whole, (offset, bit)


@pytest.mark.slow
def test_with_no_backup_any_changed_byte_leaves_a_journal_and_few_cost_much(
    three_campaigns, tmp_path
):
    content = (three_campaigns / "journal.sqlite3").read_bytes()
    used, chance, kept = [at for at, byte in enumerate(content) if byte], random.Random(2), []
    for offset in chance.sample(used, 80):
        folder = copied(three_campaigns, tmp_path / str(offset), with_backups=False)
        flip(folder / "journal.sqlite3", offset, chance.randrange(1, 256))
        with suppress(DamagedJournalError):
            Table(folder).close()
            continue
        told = told_and_recovered(folder)
        kept.append(len(exports(folder).keys() & {"First", "Second", "Third"}))
        assert kept[-1] == 3 or "lost" in told or told.count("“") == 3, offset
    assert len(kept) > 40 and sum(count < 2 for count in kept) <= 2


def test_a_backup_says_what_it_lacks_and_no_id_is_given_twice(tmp_path):
    def ids(evening):
        history, campaigns = evening.table.history, evening.view.campaigns
        return {(one.id, entry.id) for one in campaigns for entry in history.entries(one.id)}

    with Evening(tmp_path / "data") as evening:
        evening.throw("1")
    backed_up, given = tmp_path / "backups", set()
    shutil.copytree(evening.folder / "backups", backed_up)
    for _ in range(3):
        with Evening(evening.folder) as evening:
            before = ids(evening)
            evening.throw("2")
            evening.throw("3")
            evening.do("new_campaign", name="Later")
            evening.throw("4")
            new = ids(evening) - before
        assert len(new) == 3 and not new & given
        given |= new
        shutil.rmtree(evening.folder / "backups")
        shutil.copytree(backed_up, evening.folder / "backups")
        flip(evening.folder / "journal.sqlite3", 0)
        told = told_and_recovered(evening.folder)
        assert "“My campaign” loses 2 lines of its log" in told and "“Later” is lost" in told


def test_a_journal_that_is_surely_newer_is_not_called_damaged(three_campaigns, tmp_path):
    folder = copied(three_campaigns, tmp_path / "data", with_backups=True)
    with closing(sqlite3.connect(folder / "journal.sqlite3")) as db:
        db.executescript("PRAGMA user_version = 99; UPDATE checksum SET version = 99")
    with pytest.raises(StorageError, match="is from a newer") as refusal:
        Table(folder)
    assert not isinstance(refusal.value, DamagedJournalError)
