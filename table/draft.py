"""The open campaign, as one transaction changes it."""

from dataclasses import dataclass, field
from sqlite3 import Connection

from pydantic import ValidationError

from table.commands import CharacterCheck, Command
from table.errors import RefusedError
from table.facts import Change, Entry
from table.gathering.tray_memory import RECENT_THROWS, TrayMemory
from table.journal import patch, records
from table.journal.records import Head
from table.journal.stored import StoredCampaign, UndoStep
from table.limits import MAX_CAMPAIGNS
from table.model import distinct_name
from table.play.campaign import Campaign
from table.play.turn import Turn
from table.views.log import entries_of

FIRST_CAMPAIGN = "My campaign"


@dataclass
class Draft:
    db: Connection
    head: Head
    state: Campaign
    tray: TrayMemory
    saved: tuple[Campaign, StoredCampaign] | None = None
    """The state that was last written, and how."""
    change: Change = field(default_factory=Change)
    joined: dict[int, int] = field(default_factory=dict)
    """For the latest versions, if they only set up a check: whose that was."""

    def is_as_seen(self, version: int, command: Command) -> bool:
        """Players set up their checks at the same time, so another's does not make one stale."""
        missed = range(version + 1, self.head.version + 1)
        whose = _joining(command)
        if whose is None or not 0 < len(missed) <= len(self.joined):
            return version == self.head.version
        return all(self.joined.get(each, whose) != whose for each in missed)

    def note_joining(self, command: Command) -> None:
        whose = _joining(command)
        self.joined = {} if whose is None else self.joined | {self.head.version: whose}

    def record(self, turn: Turn, label: str, now: float) -> None:
        campaign = self.head.campaign
        entries: list[Entry] = []
        for entry_id, new in enumerate(
            entries_of(turn), records.last_entry_id(self.db, campaign) + 1
        ):
            entry = new.entry.but(id=entry_id, campaign=campaign, time=now)
            if new.replaces_outcome:
                entry = entry.but(replaces=records.standing_outcome(self.db, campaign, entry.check))
            elif dice := new.replaces_roll_of:
                # Throws that were joined have a line each, and one together.
                roll = records.standing_roll(self.db, campaign, dice, among=2 * RECENT_THROWS)
                entry = entry.but(replaces=roll)
            if entry.replaces:
                cancelled = new.replaces_outcome and entry.check not in turn.state.checks
                status = "cancelled" if cancelled else "replaced"
                records.set_status(self.db, campaign, entry.replaces, status)
            records.add_entry(self.db, entry)
            entries.append(entry)
        self.change = Change(added=tuple(entries))
        if turn.tray != self.tray:
            self.tray = turn.tray
            records.save_tray(self.db, campaign, turn.tray.model_dump_json())
        # A correction that changes nothing still teaches, so it too must be there to undo.
        if turn.state != self.state or any(entry.correction for entry in entries):
            before = self.state.stored(self.saved)
            back = patch.difference(dict(self._set_state(turn.state)), dict(before))
            told = [entry.text for entry in entries if entry.kind != "roll" and not entry.warning]
            ids = tuple(entry.id for entry in entries)
            step = UndoStep(label=told[0] if told else label, patch=back, entries=ids)
            records.push_step(self.db, campaign, step)

    def merge_last_steps(self) -> None:
        """Makes the last step of undo part of the one before, so that nobody is offered it."""
        campaign, now = self.head.campaign, self.state.stored().as_json()
        earlier = self.state.stored().as_json()
        steps: list[UndoStep] = []
        while len(steps) < 2 and (step := records.last_step(self.db, campaign)):
            records.drop_last_step(self.db, campaign)
            patch.apply(step.patch, earlier)
            steps.append(step)
        if len(steps) == 2:
            last, step = steps
            entries, back = (*step.entries, *last.entries), patch.difference(now, earlier)
            records.push_step(self.db, campaign, step.but(patch=back, entries=entries))

    def undo(self) -> None:
        campaign = self.head.campaign
        step = records.last_step(self.db, campaign)
        if step is None:
            raise RefusedError("There is nothing left to undo.")
        earlier = self.state.stored().as_json()
        patch.apply(step.patch, earlier)
        if earlier["name"] != self.state.name:
            # Another campaign may have that name by now, or on this tray.
            earlier["name"] = self._free_name(earlier["name"], but_for=campaign)
        self._set_state(self.state.replaced_by(StoredCampaign.model_validate(earlier)))
        records.drop_last_step(self.db, campaign)
        undone: list[Entry] = []
        restored: list[Entry] = []
        for entry_id in reversed(step.entries):
            undone += records.set_status(self.db, campaign, entry_id, "undone")
        for entry in undone:
            if entry.replaces and entry.replaces not in step.entries:
                restored += records.set_status(self.db, campaign, entry.replaces, "standing")
        self.change = Change(undone=tuple(undone), restored=tuple(restored))

    def _set_state(self, state: Campaign) -> StoredCampaign:
        if state.name != self.state.name:
            self._refuse_taken_name(state.name, but_for=self.head.campaign)
        stored = state.stored(self.saved)
        self.state, self.saved = state, (state, stored)
        records.save_state(self.db, self.head.campaign, stored)
        self.head = self.head._replace(version=self.head.version + 1)
        return stored

    def _free_name(self, name: str, but_for: int | None) -> str:
        others = [one for key, one in records.campaigns(self.db).items() if key != but_for]
        return distinct_name(name, others)

    def _refuse_taken_name(self, name: str, but_for: int | None = None) -> None:
        if self._free_name(name, but_for) != name:
            raise RefusedError(f"There is already a campaign called {name}: names must differ.")

    def delete_campaign(self, campaign: int) -> None:
        """If it is the open one, the newest of the others takes its place, or else a new one."""
        if campaign not in records.campaigns(self.db):
            raise RefusedError("There is no such campaign: choose one from the list.")
        self.change = Change(deleted_rolls=records.roll_ids(self.db, campaign))
        records.delete_campaign(self.db, campaign)
        if campaign != self.head.campaign:
            return
        if others := records.campaigns(self.db):
            self.open_campaign(max(others))
        else:
            self.start_campaign(FIRST_CAMPAIGN)

    def start_campaign(self, name: str) -> None:
        self._refuse_taken_name(name)
        stored, tray = Campaign(name=name).stored(), TrayMemory().model_dump_json()
        self.open_campaign(records.add_campaign(self.db, stored, tray))

    def open_campaign(self, campaign: int) -> None:
        if not self.load(campaign):
            raise RefusedError("There is no such campaign: choose one from the list.")
        if len(records.campaigns(self.db)) > MAX_CAMPAIGNS:
            raise RefusedError(
                f"One data folder holds {MAX_CAMPAIGNS} campaigns: delete one first."
            )
        self.head = self.head._replace(campaign=campaign, version=self.head.version + 1)

    def load(self, campaign: int) -> bool:
        """False if there is no such campaign."""
        loaded = records.load_campaign(self.db, campaign)
        if loaded is None:
            return False
        try:
            self.state = self.state.replaced_by(loaded[0])
            self.tray = TrayMemory.model_validate_json(loaded[1])
        except ValidationError as error:
            raise records.DamagedRowError from error
        return True


def _joining(command: Command) -> int | None:
    """The character whose check this puts in the queue, if that is all it does."""
    if isinstance(command, CharacterCheck) and command.amends is None and command.roll is None:
        return command.character
    return None
