"""Kills a playing process at random moments, and checks what each leaves in the journal.

Run from the repository's root: python -m tests.table.kills [KILLS]
"""

import multiprocessing
import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from table.journal import backups
from tests.table.evening import Evening

DEFAULT_KILLS = 200
LONGEST_LIFE_S = 0.3
PATIENCE_S = 120


def play(folder, acknowledgements):
    """Each round earns a charm point and spends it, so a half-applied step would show."""
    backups.FIRST_AFTER_S = backups.INTERVAL_S = 0.05
    acknowledgements.send(0)
    with Evening(folder) as evening:
        evening.table.on_change = lambda _: acknowledgements.send(evening.view.revision)
        evening.do("add_samples")
        while True:
            evening.underfoot()
            # A kill may have left the last check waiting for its dice.
            if any(button.label == "Yes, cancel it" for button in evening.buttons()):
                evening.tap("Yes, cancel it")
            evening.throw("charm")
            evening.correct(0, face="2")
            evening.do("undo")
            evening.send(evening.character("Soot").tricks[0].use)


def verify(folder, acknowledged):
    """Returns how many actions the journal holds."""
    with Evening(folder) as evening:
        view = evening.view
        assert view.revision >= acknowledged, "an acknowledged action was lost"
        log = list(evening.table.history.entries(view.campaign.id, standing_only=True))
        earned = sum(entry.verdict == "Charmed failure" for entry in log)
        spent = sum("used Nine lives" in entry.text for entry in log)
        if view.sheets.characters:
            assert evening.character("Soot").points == 1 + earned - spent, "a step was half applied"
    for path in [folder / "journal.sqlite3", *folder.glob("backups/journal-*")]:
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return view.revision


def stress(folder, kills):
    chance = random.Random(0)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([Evening.__module__])
    for kill in range(kills):
        heard, told = context.Pipe(duplex=False)
        player = context.Process(target=play, args=(folder, told))
        player.start()
        told.close()
        # Most kills fall during play, and every fourth may fall while the journal is opened.
        for _ in range(1 if kill % 4 == 0 else 2):
            assert heard.poll(PATIENCE_S)
            acknowledged = heard.recv()
        time.sleep(chance.uniform(0, LONGEST_LIFE_S / (1 if kill % 4 else 10)))
        assert player.is_alive(), "the player failed by itself"
        player.kill()
        player.join()
        try:
            while True:
                acknowledged = heard.recv()
        except EOFError:
            heard.close()
        actions = verify(folder, acknowledged)
    return actions


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else DEFAULT_KILLS
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{count} kills, {stress(Path(scratch), count)} actions: none lost or half applied.")
