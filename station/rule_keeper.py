"""Keeps the chosen rule in step with its file."""

import logging

from rules.roll_rules.presets import PRESETS, preset
from station.rule_files import RuleFiles
from station.station import Station
from station.worker import on_tray
from table.errors import TableError
from table.games.roll_rules.forms import ChooseRule, RuleDraft
from table.model import Token
from table.views.games.rule_sheets import RuleSheetsView

log = logging.getLogger(__name__)


class RuleKeeper:
    """Safe from any thread. A change raises `TableError`."""

    def __init__(self, station: Station, files: RuleFiles) -> None:
        self.files = files
        self._station, self._table, self.tray = station, station.table, station.tray
        station.ticks.add(self._look)
        # The file is the rule, so an undo that brings back an older text is followed at once.
        station.changes.add(self._look)

    @on_tray
    def save(
        self, text: RuleDraft, rule: Token | None = None, replacing: RuleDraft | None = None
    ) -> None:
        """Chooses it too. With no `rule`, it makes a new file."""
        rule = self.files.save(text, rule, replacing)
        if not self._is_chosen(rule):
            self._table.submit(ChooseRule(rule=rule, text=text))
        self._follow_file()

    @on_tray
    def delete(self, rule: Token) -> None:
        if entry := self.files.entry(rule):
            self.files.delete(entry)
            if self._is_chosen(rule):
                self._table.submit(ChooseRule(rule=PRESETS[0], text=preset(PRESETS[0]).source))

    def _is_chosen(self, rule: str) -> bool:
        sheets = self._table.view().sheets
        return isinstance(sheets, RuleSheetsView) and sheets.rule == rule

    def _look(self, _: object) -> None:
        try:
            self._follow_file()
        except (TableError, OSError) as error:
            log.info("The rule's file will be looked at again: %s", error)

    def _follow_file(self) -> None:
        sheets, notice = self._table.view().sheets, None
        if isinstance(sheets, RuleSheetsView) and (entry := self.files.entry(sheets.rule)):
            if entry.playable and entry.playable != sheets.text:
                self._table.submit(ChooseRule(rule=entry.id, text=entry.playable), own_step=False)
            if entry.problem:
                notice = f"{entry.id}: {entry.problem} The last good version plays on."
        self._station.notify("rule", notice)
