"""The table: takes commands and rolls, saves what they do, and only then shows it."""

import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from rules.dice import Roll, Vocabulary
from table import commands
from table.draft import FIRST_CAMPAIGN, Draft
from table.errors import RefusedError, StaleError
from table.facts import Change, sheet_key
from table.games import GAMES
from table.gathering.tray_memory import TrayMemory
from table.journal import patch, records, transfer
from table.journal.database import Database
from table.journal.history import History
from table.journal.stored import StoredCampaign, UndoStep
from table.play import referee
from table.play.campaign import Campaign
from table.views.games import troubles_in
from table.views.log import entries_of
from table.views.models import CampaignView, Preview, View
from table.views.table_view import Shown, show, show_checks, show_queue

LOG_LINES = 30
"""In the view. `History` has the rest."""

ROLL = TypeAdapter(Roll)


class Table:
    """Any thread may call it. Changes block until they are on disk, and raise `TableError`."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self.on_change: Callable[[Change], object] = lambda _: None
        """Hears of each change once it is on disk, and the lock is released."""
        self._shown: Shown = {}
        self._database = Database(folder)
        self.history = History(self._database)
        try:
            self._resume()
        except BaseException:
            self.close()
            raise
        self._database.backups.start()

    def _resume(self) -> None:
        db = self._database.connection
        with self._database.explaining_faults("The journal cannot be read"):
            head = records.head(db)
            self._draft = Draft(db, head, Campaign(name=FIRST_CAMPAIGN), TrayMemory())
            found = self._draft.load(head.campaign)
            self._view = _view_of(self._draft, self._shown)
        if not found:
            self._commit(None, lambda draft: draft.start_campaign(FIRST_CAMPAIGN))

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def view(self) -> View:
        return self._view

    def submit(
        self,
        command: commands.Command,
        id: str | None = None,
        version: int | None = None,
        *,
        own_step: bool = True,
    ) -> View:
        """It acts once for each `id`, and only on the `View.version` that its sender saw.

        A change that follows from something outside the campaign has no `own_step` of undo.
        """

        def perform(draft: Draft) -> None:
            if version is not None and not draft.is_as_seen(version, command):
                raise StaleError("The table changed just before that tap: look, and tap again.")
            before = draft.head.version
            match command:
                case commands.Undo():
                    draft.undo()
                case commands.NewCampaign():
                    draft.start_campaign(command.name)
                case commands.OpenCampaign():
                    draft.open_campaign(command.campaign)
                case commands.DeleteCampaign():
                    draft.delete_campaign(command.campaign)
                case _:
                    roll_id = f"typed-{uuid.uuid4().hex[:16]}"
                    turn = referee.play(draft.state, draft.tray, command, roll_id)
                    typed = isinstance(command, commands.TypeDice)
                    draft.record(turn, "the typed dice" if typed else "the last tap", self._clock())
                    draft.note_joining(command)
                    if not own_step and draft.head.version != before:
                        draft.merge_last_steps()

        return self._commit(id and f"command {id}", perform)

    @property
    def vocabulary(self) -> Vocabulary:
        return self._draft.state.vocabulary

    def use_vocabulary(self, vocabulary: Vocabulary) -> View:
        """The faces and colors that players have taught. Checks that are past keep their own."""

        def perform(draft: Draft) -> None:
            draft.state = draft.state.but(vocabulary=vocabulary)

        return self._view if vocabulary == self.vocabulary else self._commit(None, perform)

    def take_roll(self, roll: Roll) -> View:
        # As it will be after a restart: numpy's numbers, for one, become Python's.
        roll = ROLL.validate_python(ROLL.dump_python(roll, warnings=False))

        def perform(draft: Draft) -> None:
            records.add_throws(draft.db, draft.head.campaign, records.camera_throws(roll))
            draft.record(
                referee.see(draft.state, draft.tray, roll), "the last throw", self._clock()
            )

        return self._commit(f"roll {roll.id}", perform)

    def preview(self, command: commands.Command) -> Preview:
        """What the command would do. Nothing is changed."""
        now = self._draft
        try:
            turn = referee.play(now.state, now.tray, command, "preview")
        except RefusedError as error:
            return Preview(refusal=str(error))
        if turn.state.dispute:
            return Preview(text=troubles_in(turn.state))
        amends = command.amends if isinstance(command, commands.OpenCheck) else None
        checks = [*show_checks(turn.state, turn.tray, dict(self._shown)), *show_queue(turn.state)]
        about = amends or max((check.id for check in checks), default=None)
        told = [new.entry.text for new in entries_of(turn) if not new.entry.warning]
        return Preview(
            text=told[-1] if told else None,
            check=next((check for check in checks if check.id == about), None),
        )

    def character_names(self) -> dict[str, str]:
        """Of those in the open campaign's log, by `Entry.character_key`, as they are now called."""
        now = self._draft
        on_sheets = {
            sheet_key(key): character.name
            for sheets in now.state.sheets.values()
            for key, character in sheets.by_character().items()
        }
        logged = self.history.characters(now.head.campaign)
        return {key: on_sheets.get(key, name) for key, name in logged.items()}

    def export_campaign(self, campaign: int) -> bytes:
        with self._database.reading() as db:
            return transfer.export_campaign(db, campaign)

    def import_campaign(self, content: bytes, request_id: str | None = None) -> View:
        """Adds an exported campaign beside the others, and opens it: once for each id."""

        def perform(draft: Draft) -> None:
            draft.open_campaign(transfer.import_campaign(draft.db, content))

        with self._database.explaining_faults("That file could not be checked"):
            transfer.check_campaign(content, try_out)
        return self._commit(request_id and f"import {request_id}", perform)

    def _commit(self, receipt: str | None, perform: Callable[[Draft], None]) -> View:
        with self._lock:
            with self._database.transaction() as db:
                if receipt and records.has_receipt(db, receipt):
                    return self._view
                draft = replace(self._draft, db=db, change=Change())
                perform(draft)
                draft.head = draft.head._replace(revision=draft.head.revision + 1)
                records.set_head(db, draft.head, receipt)
                # Made before the commit, so that a state that cannot be shown is never saved.
                view = _view_of(draft, self._shown)
            self._draft, self._view = draft, view
        self.on_change(draft.change)
        return view


def _view_of(draft: Draft, last_shown: Shown) -> View:
    db, campaign = draft.db, draft.head.campaign
    step = records.last_step(db, campaign)
    return show(
        draft.state,
        draft.tray,
        **draft.head._asdict(),
        campaigns=[CampaignView(id=key, name=name) for key, name in records.campaigns(db).items()],
        undo=step.label if step else None,
        log=records.latest_entries(db, campaign, LOG_LINES),
        last_shown=last_shown,
    )


def try_out(stored: StoredCampaign, tray: str, steps: list[UndoStep]) -> None:
    """A campaign that cannot be shown or undone is refused at its import, rather than in play."""
    now = Campaign(name=stored.name)
    state, memory = now.replaced_by(stored), TrayMemory.model_validate_json(tray)
    for game in GAMES:
        show(state.but(game=game), memory)
    earlier = stored.as_json()
    for step in reversed(steps):
        patch.apply(step.patch, earlier)
        now.replaced_by(StoredCampaign.model_validate(earlier))
