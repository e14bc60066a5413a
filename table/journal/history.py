"""Questions about what has happened. Any thread may ask, and play does not wait for the answer."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Generator
from itertools import islice
from typing import get_args

from rules.dice import UNREAD, Shape
from table.facts import Correction, Entry, EntryKind
from table.journal import records
from table.journal.database import Database


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entries(
        self,
        campaign: int,
        *,
        before: int | None = None,
        kinds: Collection[EntryKind] = (),
        character: str | None = None,
        session: int | None = None,
        standing_only: bool = False,
    ) -> Generator[Entry, None, None]:
        """The log, newest first or from `before` an id, read only as far as it is taken.

        `character` is an `Entry.character_key`.
        """
        wanted = {
            "campaign = ?": campaign,
            "id < ?": before,
            "character = ?": character,
            "session = ?": session,
            "status = ?": "standing" if standing_only else None,
        }
        given = {clause: value for clause, value in wanted.items() if value is not None}
        # One query for each kind, along the index that fits, never walks past unwanted lines.
        filters = [name for name in ("character", "session") if f"{name} = ?" in given]
        clauses = (
            f"INDEXED BY entries_by_{'_'.join(filters) or 'kind'} "
            f"WHERE {' AND '.join(given)} AND kind = ? ORDER BY id DESC"
        )
        with self._database.reading() as db:
            by_kind = [
                records.select_entries(db, clauses, [*given.values(), kind])
                for kind in set(kinds or get_args(EntryKind))
            ]
            yield from heapq.merge(*by_kind, key=lambda entry: -entry.id)

    def corrections(
        self, campaign: int, before: int | None = None, limit: int | None = None
    ) -> list[Correction]:
        """Of those that stand, the last `limit` before the entry with that id, oldest first."""
        entries = self.entries(campaign, before=before, kinds=["correction"], standing_only=True)
        return [entry.correction for entry in islice(entries, limit) if entry.correction][::-1]

    def characters(self, campaign: int) -> dict[str, str]:
        """The last name that the log gives each character, by `Entry.character_key`."""
        keys = map(str, self._distinct(campaign, "character", ""))
        latest = {key: next(self.entries(campaign, character=key)) for key in keys}
        return {key: entry.character or "" for key, entry in latest.items()}

    def sessions(self, campaign: int) -> list[int]:
        return [int(number) for number in self._distinct(campaign, "session", -1)]

    def roll_ids(self, campaign: int) -> set[str]:
        with self._database.reading() as db:
            return records.roll_ids(db, campaign)

    def deleted_campaigns(self) -> set[int]:
        with self._database.reading() as db:
            return {campaign for (campaign,) in db.execute("SELECT id FROM deleted_campaigns")}

    def _distinct(self, campaign: int, column: str, below_all: str | int) -> list[str | int]:
        """Hops along the column's index, where DISTINCT would read all of it."""
        query = f"SELECT min({column}) FROM entries WHERE campaign = ? AND {column} > ?"
        values = [below_all]
        with self._database.reading() as db:
            while (value := db.execute(query, (campaign, values[-1])).fetchone()[0]) is not None:
                values.append(value)
        return values[1:]

    def face_counts(self, campaign: int) -> dict[Shape, Counter[tuple[str, str]]]:
        """How often a real camera saw each color and face thrown, with misreads put right.

        Cocked dice and doubtful objects are left out, unless a player has said what they showed.
        """
        counts: dict[Shape, Counter[tuple[str, str]]] = {shape: Counter() for shape in Shape}
        rows = "FROM throws WHERE campaign = ?"
        every = f"SELECT shape, color, face, count(*) {rows} AND clean GROUP BY 1, 2, 3"
        one = f"SELECT shape, color, face, clean {rows} AND roll = ? AND position = ?"
        by_die = defaultdict(list)
        for said in self.corrections(campaign):
            if said.kind == "misread":
                by_die[said.roll_id, said.index].append(said)
        with self._database.reading() as db:
            for shape, color, face, count in db.execute(every, (campaign,)):
                counts[shape][color, face] = count
            for die, misreads in by_die.items():
                for shape, color, face, clean in db.execute(one, (campaign, *die)):
                    counts[shape][color, face] -= clean
                    if clean or any(each.face or not each.color for each in misreads):
                        _count_as_corrected(counts, color, face, misreads)
        return {shape: +faces for shape, faces in counts.items() if +faces}


def _count_as_corrected(
    counts: dict[Shape, Counter[tuple[str, str]]], color: str, face: str, said: list[Correction]
) -> None:
    for misread in said:
        color, face = misread.color or color, misread.face or face
    if face != UNREAD and not any(misread.removed for misread in said):
        counts[said[-1].shape][color, face] += 1
