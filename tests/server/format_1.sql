PRAGMA application_id = 1297108820;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE history (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    room   TEXT NOT NULL,
    record BLOB NOT NULL,  -- FinishedMatch
    rounds BLOB NOT NULL   -- a list of RoundRecord
);
INSERT INTO "history" VALUES(1,'den',CAST('{"number":1,"ended_at":1798218787,"reason":"stopped","rounds":2,"scored_picks":2,"settings":{"rows":3,"cols":5,"mines":3,"match_ms":180000,"round_ms":20000,"hold_ms":3000,"odds":false,"auto_start":0},"layout":["o*..*",".....","*...."],"players":[{"id":2,"name":"Bob","bot":false,"rank":1,"score":5,"total":5},{"id":1,"name":"安","bot":false,"rank":2,"score":-2,"total":-2}]}' AS BLOB),CAST('[{"number":1,"match_ms":177000,"picks":[[1,5,true,-2,-2],[2,1,true,5,5]],"offline":[],"departed":[]}]' AS BLOB));
CREATE TABLE phases (
    room   TEXT PRIMARY KEY,
    record BLOB NOT NULL  -- PhaseRecord
);
INSERT INTO "phases" VALUES('den',CAST('{"match":{"number":2,"layout":["o*..*",".....","*...."],"revealed":[0],"players":[1,2],"round":1,"match_ms":180000,"scored_picks":0},"result":null}' AS BLOB));
CREATE TABLE rooms (
    name   TEXT PRIMARY KEY,
    record BLOB NOT NULL  -- RoomRecord
) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('den',CAST('{"settings":{"rows":3,"cols":5,"mines":3,"match_ms":180000,"round_ms":20000,"hold_ms":3000,"odds":false,"auto_start":0},"layout":["o*..*",".....","*...."],"password_hash":"2000$c26b40fb4f1384f8ada2cefb7b69cd58$46893f3e547c1914b1c17c4a7b6f3d7ec371253ba9c7de056e94fea6e31d2992","last_seat_id":2,"last_match_number":2}' AS BLOB));
CREATE TABLE rounds (
    room   TEXT NOT NULL,
    slot   INTEGER NOT NULL,
    record BLOB NOT NULL,  -- RoundRecord
    PRIMARY KEY (room, slot)
) WITHOUT ROWID;
INSERT INTO "rounds" VALUES('den',1,CAST('{"number":1,"match_ms":160000,"picks":[[1,1,true,5,3]],"offline":[],"departed":[]}' AS BLOB));
CREATE TABLE seats (
    room   TEXT NOT NULL,
    id     INTEGER NOT NULL,
    record BLOB NOT NULL,  -- SeatRecord
    PRIMARY KEY (room, id)
) WITHOUT ROWID;
INSERT INTO "seats" VALUES('den',1,CAST('{"id":1,"name":"安","spectator":false,"bot":false,"strategy":null,"token_hash":"3f08aace122ee2368432c1ca23a049bc640bafbf00fdf33a52429f38ba12dbf9","address":"127.0.0.1","departed":false,"score":0,"total":-2}' AS BLOB));
INSERT INTO "seats" VALUES('den',2,CAST('{"id":2,"name":"Bob","spectator":false,"bot":false,"strategy":null,"token_hash":"0f6bffa9661cb5dd2f3f7b2929f33061f58a7ba7fdd689530b1a306f8ed8f3ec","address":"127.0.0.1","departed":false,"score":0,"total":5}' AS BLOB));
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('history',1);
COMMIT;
