import errno
from pathlib import Path

import pytest
from pydantic import BaseModel

from hardware.small_file import SmallFile


class Note(BaseModel):
    text: str
    share: float = 0.5


@pytest.fixture
def path(tmp_path):
    return tmp_path / "note.json"


def opened(path):
    return SmallFile(path, Note.model_validate_json, durable=False)


def test_no_changed_byte_and_no_cut_changes_what_is_read(path):
    opened(path).write(Note(text="first"))
    opened(path).write(Note(text="Zoë"))
    whole = path.read_bytes()
    for at in range(len(whole)):
        for spoilt in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(spoilt)
            assert opened(path).read() == Note(text="Zoë") == opened(path).peek()


def test_a_damaged_file_is_told_of_and_set_aside(path):
    file = opened(path)
    file.write(Note(text="kept"))
    path.write_text("{")
    assert file.peek() is None and path.read_text() == "{"
    assert file.read().text == "kept" and "note.json was damaged" in file.mended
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
