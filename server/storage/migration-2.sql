-- From format 1 to format 2. A new database is made as format 1, and then migrated like any other.
-- Records gain fields that have defaults, so those of format 1 are read as they are.

CREATE TABLE bans (
    network TEXT PRIMARY KEY,
    record  BLOB NOT NULL  -- Ban
) WITHOUT ROWID;

-- Whose share of the history each match takes: the origin that set it going, or else its room.
CREATE TABLE holdings (
    id     INTEGER PRIMARY KEY,  -- as in `history`
    holder TEXT NOT NULL,
    bytes  INTEGER NOT NULL
);
CREATE INDEX holdings_by_holder ON holdings (holder, id);

-- The sums of `holdings`, kept by the triggers.
CREATE TABLE holders (
    holder  TEXT PRIMARY KEY,
    matches INTEGER NOT NULL,
    bytes   INTEGER NOT NULL
);

CREATE TRIGGER holding_added AFTER INSERT ON holdings BEGIN
    INSERT INTO holders VALUES (new.holder, 1, new.bytes)
    ON CONFLICT (holder) DO UPDATE SET matches = matches + 1, bytes = bytes + new.bytes;
END;

CREATE TRIGGER match_deleted AFTER DELETE ON history BEGIN
    DELETE FROM holdings WHERE id = old.id;
END;

CREATE TRIGGER holding_deleted AFTER DELETE ON holdings BEGIN
    UPDATE holders SET matches = matches - 1, bytes = bytes - old.bytes WHERE holder = old.holder;
    DELETE FROM holders WHERE holder = old.holder AND matches = 0;
END;

INSERT INTO holdings SELECT id, 'room ' || room, length(record) + length(rounds) FROM history ORDER BY id;

PRAGMA user_version = 2;
