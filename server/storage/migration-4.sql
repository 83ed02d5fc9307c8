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

CREATE INDEX history_by_room ON history (room, id);

PRAGMA user_version = 4;
