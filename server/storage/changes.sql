-- What each kind of change in changes.py does to the tables. A row put into `changes` is stored nowhere: it
-- sets off the trigger of its kind. All this is temporary, so it is no part of the stored format.
-- A change must never break a constraint, since a batch that fails is tried again as it is.

CREATE TEMP VIEW changes (kind, room, key, record) AS SELECT NULL, NULL, NULL, NULL;

CREATE TEMP TRIGGER put_room INSTEAD OF INSERT ON changes WHEN new.kind = 'room' BEGIN
    INSERT OR REPLACE INTO rooms VALUES (new.room, new.record);
END;

CREATE TEMP TRIGGER drop_room INSTEAD OF INSERT ON changes WHEN new.kind = 'no room' BEGIN
    DELETE FROM rooms WHERE name = new.room;
    DELETE FROM seats WHERE room = new.room;
    DELETE FROM members WHERE room = new.room;
    DELETE FROM phases WHERE room = new.room;
    DELETE FROM rounds WHERE room = new.room;
    DELETE FROM open_rounds WHERE room = new.room;
END;

-- A snapshot makes the rounds needless. The seats are written again after it.
CREATE TEMP TRIGGER put_phase INSTEAD OF INSERT ON changes WHEN new.kind = 'phase' BEGIN
    INSERT OR REPLACE INTO phases VALUES (new.room, new.record);
    DELETE FROM seats WHERE room = new.room;
    DELETE FROM rounds WHERE room = new.room;
    DELETE FROM open_rounds WHERE room = new.room;
END;

CREATE TEMP TRIGGER put_seat INSTEAD OF INSERT ON changes WHEN new.kind = 'seat' BEGIN
    INSERT OR REPLACE INTO seats VALUES (new.room, new.key, new.record);
END;

CREATE TEMP TRIGGER drop_seat INSTEAD OF INSERT ON changes WHEN new.kind = 'no seat' BEGIN
    DELETE FROM seats WHERE room = new.room AND id = new.key;
END;

CREATE TEMP TRIGGER put_member INSTEAD OF INSERT ON changes WHEN new.kind = 'member' BEGIN
    INSERT OR REPLACE INTO members VALUES (new.room, new.key, new.record);
END;

CREATE TEMP TRIGGER drop_member INSTEAD OF INSERT ON changes WHEN new.kind = 'no member' BEGIN
    DELETE FROM members WHERE room = new.room AND id = new.key;
END;

CREATE TEMP TRIGGER put_amendment INSTEAD OF INSERT ON changes WHEN new.kind = 'amendment' BEGIN
    INSERT OR REPLACE INTO amendments
    SELECT new.room, json_extract(CAST(new.record AS TEXT), '$.opened_ms'), new.key, id,
        json_extract(CAST(new.record AS TEXT), '$.name')
    FROM history WHERE room = new.room ORDER BY id DESC LIMIT 1;
END;

CREATE TEMP TRIGGER put_round INSTEAD OF INSERT ON changes WHEN new.kind = 'round' BEGIN
    INSERT OR REPLACE INTO rounds VALUES (new.room, new.key, new.record);
END;

CREATE TEMP TRIGGER put_open_round INSTEAD OF INSERT ON changes WHEN new.kind = 'open round' BEGIN
    INSERT OR REPLACE INTO open_rounds VALUES (new.room, new.record);
END;

-- The key is the holder. A leaderboard is a match whose rounds were not stored.
CREATE TEMP TRIGGER put_match INSTEAD OF INSERT ON changes WHEN new.kind IN ('match', 'leaderboard') BEGIN
    INSERT INTO history (room, record, rounds)
    SELECT new.room, new.record, CAST('[' || coalesce(group_concat(record), '') || ']' AS BLOB)
    FROM (SELECT record FROM rounds WHERE new.kind = 'match' AND room = new.room AND slot > 0 ORDER BY slot);
    INSERT INTO holdings
    SELECT id, new.key, length(record) + length(rounds) FROM history WHERE id = last_insert_rowid();
END;

CREATE TEMP TRIGGER put_ban INSTEAD OF INSERT ON changes WHEN new.kind = 'ban' BEGIN
    INSERT OR REPLACE INTO bans VALUES (new.key, new.record);
END;

CREATE TEMP TRIGGER drop_ban INSTEAD OF INSERT ON changes WHEN new.kind = 'no ban' BEGIN
    DELETE FROM bans WHERE network = new.key;
END;

CREATE TEMP TRIGGER put_server INSTEAD OF INSERT ON changes WHEN new.kind = 'server' BEGIN
    INSERT OR REPLACE INTO server VALUES (new.key, new.record);
END;

-- A row put into `trims` deletes one match if the history is over either bound. The match that has just ended
-- stays, even if it alone is over the bound.
CREATE TEMP VIEW trims (most_matches, most_bytes) AS SELECT NULL, NULL;

CREATE TEMP TRIGGER trim_history INSTEAD OF INSERT ON trims BEGIN
    DELETE FROM history WHERE id = (SELECT min(id) FROM holdings WHERE holder = (
        SELECT holder FROM (
            SELECT (SELECT sum(matches) FROM holders) > new.most_matches AS too_many,
                (page_count - freelist_count) * page_size > new.most_bytes AS too_large
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size
        ) CROSS JOIN holders
        WHERE (too_many OR too_large)
            AND (matches > 1 OR holder != (SELECT holder FROM holdings ORDER BY id DESC LIMIT 1))
        ORDER BY CASE WHEN too_many THEN matches ELSE bytes END DESC, holders.rowid LIMIT 1
    ));
END;
