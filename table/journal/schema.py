"""The journal's tables.

`VERSION` also covers the JSON within them: states, trays, entries and the undo patches, whose paths
follow the state. A release that changes any of these raises it, adds a step to
migrations.py, and saves its fixtures with `tests.table.save_version` and `save_waiting`.
"""

VERSION = 3

APPLICATION_ID = 0x43485452
"""The letters CHTR, which tell a journal from any other SQLite file."""

TABLES = f"""
BEGIN;
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    state TEXT NOT NULL
);
-- Their ids are not given again, since recordings and other programs may still hold them.
CREATE TABLE deleted_campaigns (id INTEGER PRIMARY KEY);
-- Apart from the state, so that a plain roll writes little.
CREATE TABLE trays (
    campaign INTEGER PRIMARY KEY,
    tray TEXT NOT NULL
);
CREATE TABLE head (
    campaign INTEGER NOT NULL,
    version INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
INSERT INTO head VALUES (0, 0, 0);
CREATE TABLE steps (
    campaign INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    step TEXT NOT NULL,
    PRIMARY KEY (campaign, depth)
);
CREATE TABLE entries (
    campaign INTEGER NOT NULL,
    id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    session INTEGER NOT NULL,
    character TEXT,  -- Entry.character_key
    check_id INTEGER,
    status TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (campaign, id)
);
CREATE INDEX entries_by_kind ON entries (campaign, kind, id);
CREATE INDEX entries_by_session ON entries (campaign, session, kind, id);
CREATE INDEX entries_by_character ON entries (campaign, character, kind, id)
    WHERE character NOT NULL;
CREATE INDEX entries_by_character_session ON entries (campaign, character, session, kind, id)
    WHERE character NOT NULL;
CREATE INDEX entries_by_check ON entries (campaign, check_id, id) WHERE check_id NOT NULL;
-- Each die that a real camera saw thrown, as it was read.
CREATE TABLE throws (
    campaign INTEGER NOT NULL,
    roll TEXT NOT NULL,
    position INTEGER NOT NULL,
    face TEXT NOT NULL,
    color TEXT NOT NULL,
    clean INTEGER NOT NULL,
    shape TEXT NOT NULL DEFAULT 'd6',
    PRIMARY KEY (campaign, roll, position)
) WITHOUT ROWID;
-- The latest commands and rolls, so that each acts once.
CREATE TABLE receipts (
    revision INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE
);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""
