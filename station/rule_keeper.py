"""Keeps the chosen rule in step with its file."""

import logging
import uuid

from rules.roll_rules.presets import PRESETS, preset
from station.rule_files import RuleFiles
from station.station import Station
from station.worker import on_tray
from table.errors import TableError
from table.games.roll_rules.forms import ChooseRule
from table.play.envelope import Envelope
from table.views.games.roll_rules import RuleSheetsView

log = logging.getLogger(__name__)


class RuleKeeper:
    """Safe from any thread. A change raises `TableError`."""

    def __init__(self, station: Station, files: RuleFiles) -> None:
        self.files = files
        self._station, self.tray = station, station.tray
        self._followed: object = None
        """The version of the file last acted on, so that undoing an edit is not undone in turn."""
        station.ticks.add(self._look)

    @on_tray
    def save_and_choose(self, text: str, rule_id: str | None, replacing: str | None) -> None:
        self._choose(self.files.save(text, rule_id, replacing), text)
        self._follow_file()

    @on_tray
    def delete(self, rule_id: str) -> None:
        sheets = self._station.table.view().sheets
        in_play = isinstance(sheets, RuleSheetsView) and sheets.rule == rule_id
        own = self.files.entry(rule_id) is not None
        self.files.delete(rule_id)
        if own and in_play:
            self._choose(PRESETS[0], preset(PRESETS[0]).source)

    def _look(self, _: None) -> None:
        try:
            self._follow_file()
        except (TableError, OSError) as error:
            log.info("The rule's file will be looked at again: %s", error)

    def _follow_file(self) -> None:
        view = self._station.table.view()
        sheets = view.sheets
        entry = self.files.entry(sheets.rule) if isinstance(sheets, RuleSheetsView) else None
        problem = entry and entry.problem and f"{entry.id}: {entry.problem}"
        self._station.notify(
            "rule", f"{problem} The last good version plays on." if problem else None
        )
        if entry and isinstance(sheets, RuleSheetsView):
            version = (view.campaign.id, entry.id, entry.playable)
            if version != self._followed and entry.playable and entry.playable != sheets.text:
                self._choose(entry.id, entry.playable)
            self._followed = version

    def _choose(self, rule_id: str, text: str) -> None:
        command, version = ChooseRule(rule=rule_id, text=text), self._station.table.view().version
        self._station.submit(Envelope(id=uuid.uuid4().hex, version=version, command=command))
