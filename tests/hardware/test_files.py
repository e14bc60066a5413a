import os

import pytest

from hardware.files import write_atomically


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot sync a folder")
def test_the_file_is_synced_before_its_rename_and_the_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "profile.json", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    write_atomically(path, b"{}")
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


def test_a_file_that_windows_says_is_open_is_replaced_once_it_is_closed(tmp_path, monkeypatch):
    path, refusals, replace = tmp_path / "profile.json", [PermissionError()] * 2, os.replace

    def refuse_at_first(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", refuse_at_first)
    write_atomically(path, b"{}")
    assert list(tmp_path.glob("profile*")) == [path] and not refusals
