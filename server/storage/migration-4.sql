-- From format 3 to format 4. Records gain fields that have defaults, for the tiebreak and a stop's cause.

-- What is known of the server itself. `alive_at` is when it last ran with anyone in it, in Unix time.
CREATE TABLE server (
    name   TEXT PRIMARY KEY,
    record BLOB NOT NULL
) WITHOUT ROWID;

-- The round that was open at a pause or a clean stop. It counts only until that round has been scored.
CREATE TABLE open_rounds (
    room   TEXT PRIMARY KEY,
    record BLOB NOT NULL  -- OpenRoundRecord
) WITHOUT ROWID;

CREATE TABLE members (
    room   TEXT NOT NULL,
    id     INTEGER NOT NULL,
    record BLOB NOT NULL,  -- MemberRecord
    PRIMARY KEY (room, id)
) WITHOUT ROWID;

-- A host's erasure or rename of a seat, in the room's matches up to the history's id `last_match`.
CREATE TABLE amendments (
    room       TEXT NOT NULL,
    opened_ms  INTEGER NOT NULL,
    seat       INTEGER NOT NULL,
    last_match INTEGER NOT NULL,
    name       TEXT,  -- NULL for an erasure
    PRIMARY KEY (room, opened_ms, seat)
) WITHOUT ROWID;

CREATE TRIGGER amended_match_deleted AFTER DELETE ON history BEGIN
    DELETE FROM amendments WHERE room = old.room
    AND last_match < coalesce((SELECT min(id) FROM history WHERE room = old.room), last_match + 1);
END;

CREATE INDEX history_by_room ON history (room, id);

PRAGMA user_version = 4;
