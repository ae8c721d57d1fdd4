-- A dump of cache.db in format 1. Never edit it: a new format gets a new sample.
BEGIN TRANSACTION;
CREATE TABLE contents (id INTEGER PRIMARY KEY REFERENCES entries  ON DELETE CASCADE, checksum INTEGER, value BLOB);
INSERT INTO "contents" VALUES(1,1755646055325243426,X'707070');
INSERT INTO "contents" VALUES(2,2928671002365926937,X'7B7D');
CREATE TABLE entries (id INTEGER PRIMARY KEY, shelf INTEGER, key INTEGER,  used INTEGER, UNIQUE (shelf, key));
INSERT INTO "entries" VALUES(1,0,-1,1);
INSERT INTO "entries" VALUES(2,7,1,2);
CREATE INDEX entries_by_use ON entries (used);
COMMIT;
PRAGMA user_version = 1;
