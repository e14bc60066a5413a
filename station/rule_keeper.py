"""Keeps the chosen rule in step with its file."""

import logging
import threading
import uuid
from collections.abc import Callable
from typing import Self

from station.rule_files import RuleFiles
from table.errors import TableError
from table.games.roll_rules.forms import ChooseRule
from table.games.roll_rules.sheets import RuleSheetsView
from table.play.envelope import Envelope
from table.table import Table

LOOK_EVERY_S = 2.0

log = logging.getLogger(__name__)


class RuleKeeper:
    def __init__(
        self, table: Table, files: RuleFiles, notify: Callable[[str | None], None]
    ) -> None:
        self.files = files
        self._table = table
        self._notify = notify
        self._lock = threading.RLock()
        self._followed: object = None
        """The version of the file last acted on, so that undoing an edit is not undone in turn."""
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="rule files", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._stop.wait(LOOK_EVERY_S):
            try:
                self.look()
            except (TableError, OSError) as error:
                log.info("The rule's file will be looked at again: %s", error)

    def look(self) -> None:
        with self._lock:
            view = self._table.view()
            sheets = view.sheets
            entry = self.files.entry(sheets.rule) if isinstance(sheets, RuleSheetsView) else None
            if entry is None or not isinstance(sheets, RuleSheetsView):
                self._notify(None)
                return
            last_good = " The last good version plays on."
            self._notify(entry.problem and f"{entry.id}: {entry.problem}{last_good}")
            version = (view.campaign.id, entry.id, entry.playable)
            if version != self._followed and entry.playable not in (None, sheets.text):
                self._submit(ChooseRule(rule=entry.id, text=entry.playable), view.version)
            self._followed = version

    def save_and_choose(self, text: str, rule_id: str | None, replacing: str | None) -> None:
        with self._lock:
            saved = self.files.save(text, rule_id, replacing)
            self.choose(saved, text)
            self.look()

    def choose(self, rule_id: str, text: str) -> None:
        self._submit(ChooseRule(rule=rule_id, text=text), self._table.view().version)

    def _submit(self, command: ChooseRule, version: int) -> None:
        self._table.submit(Envelope(id=uuid.uuid4().hex, version=version, command=command))
