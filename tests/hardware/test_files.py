import os

from hardware.files import write_atomically


def test_the_file_is_synced_before_its_rename_and_the_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "profile.json", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    write_atomically(path, b"{}")
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
