-- A dump of decisions.db in format 1. Never edit it: a new format gets a new sample.
BEGIN TRANSACTION;
CREATE TABLE dismissed (root BLOB, fix BLOB, PRIMARY KEY (root, fix));
INSERT INTO "dismissed" VALUES(X'2F636166E9',X'61336639');
CREATE TABLE journal (id INTEGER PRIMARY KEY, root BLOB, label BLOB,  patch BLOB);
INSERT INTO "journal" VALUES(1,X'2F636166E9',X'31',X'7372632F61006100FF3109060C');
CREATE TABLE watched (root BLOB PRIMARY KEY, paused INTEGER, env BLOB,  unstored BLOB);
INSERT INTO "watched" VALUES(X'2F636166E9',1,X'504154483D2F62696E00545A3D00',X'544F4B454E00');
COMMIT;
PRAGMA user_version = 1;
