import errno
import json
from pathlib import Path

import pytest
from pydantic import BaseModel

from hardware.damage import take_reports
from hardware.small_file import SmallFile


class Note(BaseModel):
    text: str
    share: float = 0.5


@pytest.fixture
def path(tmp_path):
    return tmp_path / "note.json"


def opened(path, **options):
    return SmallFile(path, Note.model_validate_json, durable=False, **options)


def told(path):
    return take_reports(path.parent).get(path, "")


def test_no_changed_byte_and_no_cut_changes_what_is_read(path):
    opened(path).write(Note(text="first"))
    opened(path).write(Note(text="Zoë"))
    whole = path.read_bytes()
    for at in range(len(whole)):
        for spoilt in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(spoilt)
            assert opened(path).read() == Note(text="Zoë") == opened(path).peek()
            assert "was damaged" in told(path)


def test_a_damaged_file_is_told_of_and_set_aside(path):
    file = opened(path)
    file.write(Note(text="kept"))
    path.write_text("{")
    assert file.peek() is None and path.read_text() == "{"
    assert file.read().text == "kept" and "note.json was damaged" in told(path)
    assert path.with_name("note-old-1.json").read_text() == "{"
    file.delete()
    assert list(path.parent.glob("note*")) == []


@pytest.mark.parametrize("spoilt", ["note.json", "note.json.copy"])
def test_a_file_with_no_checksum_opens_and_is_protected_from_then_on(path, spoilt):
    opened(path).write(Note(text="replaced by hand"))
    path.write_text('{"text": "released"}')
    assert opened(path).read().text == "released"
    path.with_name(spoilt).write_text(path.read_text().replace("released", "relaxed"))
    assert opened(path).read().text == "released"
    assert path.read_bytes() == path.with_name("note.json.copy").read_bytes()


def test_a_deleted_file_stays_deleted(path):
    opened(path).write(Note(text="gone"))
    path.unlink()
    assert opened(path).read() is None
    assert "was deleted" in told(path)
    opened(path).write(Note(text="new"))
    path.with_name("note-old-1.json").replace(path)
    assert opened(path).read().text == "gone"


def test_one_that_comes_back_does_so_unless_its_copy_is_deleted_too(path):
    opened(path).write(Note(text="kept"))
    path.unlink()
    assert opened(path, comes_back=True).read().text == "kept" == opened(path).peek().text
    assert "was missing" in told(path)
    opened(path).delete()
    assert opened(path, comes_back=True).read() is None


def test_an_edit_by_hand_is_kept_and_counts_once_its_checksum_is_removed(path):
    opened(path).write(Note(text="saved"))
    path.write_text(path.read_text().replace("saved", "edited"))
    assert opened(path).read().text == "saved"
    aside, sentence = path.with_name("note-old-1.json"), told(path)
    assert str(aside) in sentence and 'remove its "checksum" key' in sentence
    edited = json.loads(aside.read_text())
    del edited["checksum"]
    path.write_text(json.dumps(edited | {"share": "a slip"}))
    assert opened(path).read().text == "saved"
    assert "a slip" in path.with_name("note-old-2.json").read_text()
    path.write_text(json.dumps(edited))
    assert opened(path).read().text == "edited"


def test_if_both_are_damaged_both_are_kept(path):
    path.write_text("{one")
    path.with_name("note.json.copy").write_text("{other")
    file = opened(path)
    assert file.load("begin again") is None and "so begin again" in told(path)
    file.write(Note(text="new"))
    assert {each.read_text() for each in path.parent.glob("*-old-*")} == {"{one", "{other"}


@pytest.mark.parametrize("content", ["{", '{"words": "of a later release"}'])
def test_a_file_that_cannot_be_used_is_left_until_it_is_replaced_and_then_kept(path, content):
    path.write_text(content)
    file = opened(path)
    with pytest.raises(ValueError):
        file.read()
    assert path.read_text() == content
    file.write(Note(text="new"))
    assert path.with_name("note-old-1.json").read_text() == content


@pytest.mark.parametrize("fails_at", [0, 1])
def test_a_write_that_is_cut_short_never_leaves_the_copy_older(path, monkeypatch, fails_at):
    opened(path).write(Note(text="old"))
    replace, calls = Path.replace, iter(range(2))

    def failing(draft, target):
        if next(calls) == fails_at:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(OSError):
        opened(path).write(Note(text="new"))
    assert opened(path).peek().text == "old"
