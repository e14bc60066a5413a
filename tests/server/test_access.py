import os
import re
from types import SimpleNamespace

import pytest

from server import limits
from server.access import FILE_NAME, Access, saved_code
from server.errors import RequestError


def answer(access, guess, client="tablet"):
    try:
        access.check_guess(guess, client)
    except RequestError as error:
        return error.status_code
    return 200


def test_the_code_is_random_private_and_kept(tmp_path):
    assert saved_code(tmp_path) is None
    first = Access(tmp_path)
    assert re.fullmatch(r"[2-9A-Z]{4}-[2-9A-Z]{4}", first.code)
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0 or os.name != "posix"
    again = Access(tmp_path)
    assert again.code == saved_code(tmp_path) == first.code
    assert again.is_token("browser", first.token("browser"))


def test_a_chosen_code_is_kept_and_choosing_it_again_unpairs_nobody(tmp_path):
    token = Access(tmp_path, "pixie-dust").token("browser")
    assert Access(tmp_path).code == "pixie-dust"
    assert Access(tmp_path, "pixie-dust").is_token("browser", token)
    assert not Access(tmp_path, "goblin-gold").is_token("browser", token)


def test_a_revoked_code_stays_dead_when_it_is_chosen_again(tmp_path):
    first = Access(tmp_path, "pixie-dust")
    first.change()
    again = Access(tmp_path, "Pixie Dust")
    assert again.refused_code and answer(again, "pixie-dust") == 401
    assert again.code == first.code and again.is_token("browser", first.token("browser"))
    assert not Access(tmp_path, "goblin-gold").refused_code
    assert Access(tmp_path, "pixie-dust").code == "goblin-gold"


def test_a_token_grants_one_thing(tmp_path):
    access = Access(tmp_path)
    assert not access.is_token("browser", access.token("overlay"))


@pytest.mark.parametrize(
    "typed", ["K7QM-3XPD", "k7qm3xpd", " K7qm 3xpd\n", "K7QM\u20133XPD", "\uff2b7QM\u00a03XPD"]
)
def test_the_code_is_taken_however_it_is_typed(tmp_path, typed):
    assert answer(Access(tmp_path, "K7QM-3XPD"), typed) == 200


@pytest.mark.parametrize("typed", ["", "-", "K7QM", "K7QM-3XPDD", "K7QM-3XP\u00c9", "\ud800"])
def test_anything_else_is_wrong(tmp_path, typed):
    assert answer(Access(tmp_path, "K7QM-3XPD"), typed) == 401


def test_wrong_guesses_make_that_device_wait(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("server.access.time", SimpleNamespace(monotonic=lambda: now[0]))
    access = Access(tmp_path)
    assert {answer(access, f"guess{n}") for n in range(limits.WRONG_GUESSES)} == {401}
    assert answer(access, "another") == answer(access, access.code) == 429
    assert answer(access, access.code, client="phone") == 200
    now[0] += limits.GUESS_WINDOW_S
    assert answer(access, access.code) == 200


def test_a_script_with_the_old_code_does_not_lock_its_machine_out(tmp_path):
    access = Access(tmp_path)
    assert {answer(access, "old code") for _ in range(100)} == {401}
    assert answer(access, access.code) == 200


def test_no_damage_brings_a_revoked_code_back(tmp_path):
    first = Access(tmp_path, "pixie-dust")
    old_token = first.token("browser")
    first.change()
    whole = (tmp_path / FILE_NAME).read_bytes()
    for at in range(0, len(whole), 7):
        (tmp_path / FILE_NAME).write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        again = Access(tmp_path, "pixie-dust")
        assert (again.code, again.token("browser")) == (first.code, first.token("browser"))
        assert answer(again, "pixie-dust") == 401 and not again.is_token("browser", old_token)


def test_a_damaged_file_with_no_copy_is_kept_and_a_new_code_made(tmp_path, caplog):
    (tmp_path / FILE_NAME).write_bytes(b"\0\xff")
    assert Access(tmp_path).code == saved_code(tmp_path)
    assert (tmp_path / "access-old-1.json").read_bytes() == b"\0\xff"
    assert "pair devices again" in caplog.text


def test_a_deleted_file_comes_back_with_what_was_revoked(tmp_path):
    first = Access(tmp_path, "pixie-dust")
    first.change()
    (tmp_path / FILE_NAME).unlink()
    assert Access(tmp_path, "pixie-dust").code == first.code


def test_with_both_copies_damaged_the_given_code_is_not_trusted_but_a_new_one_is(tmp_path):
    Access(tmp_path, "pixie-dust").change()
    for path in tmp_path.iterdir():
        path.write_text("{")
    for _ in range(2):
        assert answer(Access(tmp_path, "pixie-dust"), "pixie-dust") == 401
    assert answer(Access(tmp_path, "goblin-gold"), "goblin-gold") == 200
