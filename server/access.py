"""The table code, which pairs a browser or lets a script in."""

import hashlib
import hmac
import math
import secrets
import time
import unicodedata
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hardware import damage
from hardware.small_file import SmallFile
from server import limits
from server.errors import RequestError

FILE_NAME = "access.json"
# Leaves out what is mistaken for something else when read across a table: 0 O 1 I L U.
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_GROUP = 4
LOST = (
    f"{FILE_NAME} is damaged and has no good spare copy, so the table code is new: "
    "pair devices again."
)


class _Saved(BaseModel):
    version: Literal[1] = 1
    code: str
    secret: str
    """Makes the tokens unguessable, however short the code is."""
    revoked: tuple[str, ...] = ()
    """The fingerprints of the codes that players have changed on the page."""


def plain(code: str) -> str:
    """The code without what people type differently: case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code))).upper()


def random_code() -> str:
    groups = ("".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_GROUP)) for _ in range(2))
    return "-".join(groups)


def saved_code(data: Path) -> str | None:
    """The code in a data folder, if it has one that can be read. Changes nothing."""
    saved = _file_in(data).peek()
    return saved.code if saved else None


class Access:
    """Keeps the code in the data folder. Raises OSError where it cannot."""

    def __init__(self, data: Path, code: str | None = None) -> None:
        self._file = _file_in(data)
        self._wrong_guesses: dict[tuple[str, int], float] = {}
        """When each was first made, by its client and its hash."""
        try:
            saved = self._file.read()
            revoked = saved.revoked if saved else ()
        except ValueError:
            damage.report(data / FILE_NAME, LOST)
            # Nothing shows any more that players had not revoked the code that is given.
            saved, revoked = None, (_fingerprint(code),) if code else ()
        self.refused_code = code is not None and _fingerprint(code) in revoked
        """Whether `code` was passed over, because players had revoked it."""
        code = None if self.refused_code else code
        if saved and (code is None or plain(code) == plain(saved.code)):
            self._saved = saved
        else:
            self._save(code or random_code(), revoked)

    @property
    def code(self) -> str:
        return self._saved.code

    def change(self) -> None:
        """Revoke the code for good and take a random one, which ends every pairing and token."""
        self._save(random_code(), (*self._saved.revoked, _fingerprint(self.code)))

    def _save(self, code: str, revoked: tuple[str, ...]) -> None:
        saved = _Saved(code=code, secret=secrets.token_hex(32), revoked=revoked)
        self._file.write(saved)
        self._saved = saved

    def token(self, purpose: str) -> str:
        """A secret that grants one thing, does not reveal the code, and changes with it."""
        return hmac.digest(self._saved.secret.encode(), purpose.encode(), "sha256").hex()[:32]

    def is_token(self, purpose: str, offered: str) -> bool:
        return _same(offered, self.token(purpose))

    def check_guess(self, guess: str, client: str) -> None:
        """Raise unless this is the code. After too many wrong ones, even the right one waits."""
        now = time.monotonic()
        since = now - limits.GUESS_WINDOW_S
        self._wrong_guesses = {key: at for key, at in self._wrong_guesses.items() if at > since}
        earlier = [at for (who, _), at in self._wrong_guesses.items() if who == client]
        if len(earlier) >= limits.WRONG_GUESSES:
            wait = math.ceil(min(earlier) - since)
            message = f"Too many wrong codes came from this device: try again in {wait} seconds."
            raise RequestError(429, "wait", message, {"Retry-After": str(wait)})
        if not _same(plain(guess), plain(self.code)):
            # A script that keeps sending the old code is making one guess, not many.
            self._wrong_guesses.setdefault((client, hash(plain(guess))), now)
            message = "That is not the table code: a paired device shows it, as the server did."
            raise RequestError(401, "wrong", message)


def _file_in(data: Path) -> SmallFile[_Saved]:
    return SmallFile(data / FILE_NAME, _Saved.model_validate_json, comes_back=True)


def _fingerprint(code: str) -> str:
    return hashlib.sha256(plain(code).encode()).hexdigest()


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode())
