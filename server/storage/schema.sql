-- Format version 1, which migration-2.sql builds on.
-- Each `record` is JSON, in the shape of the class in records.py that is named beside it.

CREATE TABLE rooms (
    name   TEXT PRIMARY KEY,
    record BLOB NOT NULL  -- RoomRecord
) WITHOUT ROWID;

CREATE TABLE seats (
    room   TEXT NOT NULL,
    id     INTEGER NOT NULL,
    record BLOB NOT NULL,  -- SeatRecord
    PRIMARY KEY (room, id)
) WITHOUT ROWID;

-- A room's running match as of its last snapshot, or else its last result.
CREATE TABLE phases (
    room   TEXT PRIMARY KEY,
    record BLOB NOT NULL  -- PhaseRecord
);

-- The running match's rounds, replayed onto its snapshot at a restart: a reveal costs one small row.
-- Rounds without picks only move the clock, so they overwrite each other in slot 0.
CREATE TABLE rounds (
    room   TEXT NOT NULL,
    slot   INTEGER NOT NULL,
    record BLOB NOT NULL,  -- RoundRecord
    PRIMARY KEY (room, slot)
) WITHOUT ROWID;

CREATE TABLE history (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    room   TEXT NOT NULL,
    record BLOB NOT NULL,  -- FinishedMatch
    rounds BLOB NOT NULL   -- a list of RoundRecord
);
