"""Keeps the chosen rule in step with its file."""

import logging

from rules.roll_rules.presets import PRESETS, preset
from station.rule_files import RuleFiles
from station.station import Station
from station.worker import on_tray
from table.errors import TableError
from table.games.roll_rules.forms import ChooseRule
from table.views.games.rule_sheets import RuleSheetsView

log = logging.getLogger(__name__)


class RuleKeeper:
    """Safe from any thread. A change raises `TableError`."""

    def __init__(self, station: Station, files: RuleFiles) -> None:
        self.files = files
        self._station, self.tray = station, station.tray
        station.ticks.add(self._look)
        # The file is the rule, so an undo that brings back an older text is followed at once.
        station.changes.add(self._look)

    @on_tray
    def save_and_choose(self, text: str, rule_id: str | None, replacing: str | None) -> None:
        rule_id = self.files.save(text, rule_id, replacing)
        if not self._is_chosen(rule_id):
            self._choose(rule_id, text)
        self._follow_file()

    @on_tray
    def delete(self, rule_id: str) -> None:
        own = self.files.entry(rule_id) is not None
        self.files.delete(rule_id)
        if own and self._is_chosen(rule_id):
            self._choose(PRESETS[0], preset(PRESETS[0]).source)

    def _is_chosen(self, rule_id: str) -> bool:
        sheets = self._station.table.view().sheets
        return isinstance(sheets, RuleSheetsView) and sheets.rule == rule_id

    def _look(self, _: object) -> None:
        try:
            self._follow_file()
        except (TableError, OSError) as error:
            log.info("The rule's file will be looked at again: %s", error)

    def _follow_file(self) -> None:
        sheets = self._station.table.view().sheets
        entry = self.files.entry(sheets.rule) if isinstance(sheets, RuleSheetsView) else None
        problem = entry and entry.problem and f"{entry.id}: {entry.problem}"
        self._station.notify(
            "rule", f"{problem} The last good version plays on." if problem else None
        )
        text = sheets.text if isinstance(sheets, RuleSheetsView) else None
        if entry and entry.playable and entry.playable != text:
            self._choose(entry.id, entry.playable, own_step=False)

    def _choose(self, rule_id: str, text: str, *, own_step: bool = True) -> None:
        self._station.table.submit(ChooseRule(rule=rule_id, text=text), own_step=own_step)
