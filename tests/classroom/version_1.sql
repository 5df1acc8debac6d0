-- A rooms.sqlite3 of version 1. Never change it. It is dated far ahead, so that it is not deleted as old.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE parts (room TEXT REFERENCES rooms ON DELETE CASCADE, name TEXT, serial INTEGER, data BLOB, PRIMARY KEY (room, name));
CREATE TABLE polls (
    number INTEGER PRIMARY KEY, room TEXT REFERENCES rooms ON DELETE CASCADE, id TEXT, poll TEXT, lesson TEXT, revealed INTEGER DEFAULT 0,
    UNIQUE (room, id));
INSERT INTO "polls" VALUES(1,'9F443','first','{"id":"first","text":{"tag":"b","attributes":{},"children":["Who wins?"]},"choices":["FABL","Sarsa"],"grid":null,"pane":null,"moment":[0],"answer":[1]}','The cliff',1);
CREATE TABLE rooms (
    code TEXT PRIMARY KEY, key TEXT, used REAL, leader TEXT, ended INTEGER DEFAULT 0, edition TEXT,
    serial INTEGER DEFAULT 0, race_serial INTEGER DEFAULT 0);
INSERT INTO "rooms" VALUES('9F443','929f6f122e868dd636b62d3f5a8992e9',1000000000000.0,'tab',0,'2562521d8c93',7,0);
CREATE TABLE screens (room TEXT REFERENCES rooms ON DELETE CASCADE PRIMARY KEY, screen TEXT);
CREATE TABLE seats (id TEXT PRIMARY KEY, room TEXT REFERENCES rooms ON DELETE CASCADE, who TEXT, leads INTEGER, worker TEXT, seen REAL);
CREATE TABLE votes (
    room TEXT REFERENCES rooms ON DELETE CASCADE, poll TEXT, voter TEXT, choice INTEGER, PRIMARY KEY (room, poll, voter)) WITHOUT ROWID;
INSERT INTO "votes" VALUES('9F443','first','a',1);
INSERT INTO "votes" VALUES('9F443','first','b',0);
INSERT INTO "votes" VALUES('9F443','first','c',1);
COMMIT;
