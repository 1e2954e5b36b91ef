PRAGMA journal_mode = wal;
PRAGMA user_version = 1;
PRAGMA application_id = 0;
BEGIN;
CREATE TABLE writes (
  sequence INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, change_id TEXT NOT NULL, root TEXT NOT NULL,
  time_ms INTEGER NOT NULL, summary TEXT NOT NULL, undone INTEGER NOT NULL, pending INTEGER NOT NULL,
  size INTEGER NOT NULL);
INSERT INTO writes VALUES (1, 'ad2e8b05e104', '198d9f767e', '{{root}}', {{ms 1815}}, 'apply a reply', 0, 0, 65711);
INSERT INTO writes VALUES (3, '5b627cfdf53e', '3175dee561', '{{root}}', {{ms 1886}}, 'apply a reply', 1, 0, 65711);
INSERT INTO writes VALUES (4, '4cb89e520735', '9c2eb7314b', '{{root}}', {{ms 2205}}, 'keep entries till sunrise', 0, 0, 65624);
CREATE TABLE files (
  token TEXT NOT NULL REFERENCES writes (token) ON DELETE CASCADE, path TEXT NOT NULL, made_folder TEXT NOT NULL,
  mode INTEGER, owner INTEGER, owner_group INTEGER, head INTEGER NOT NULL, tail INTEGER NOT NULL,
  old_middle BLOB, new_bytes BLOB);
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/bom.txt', '', 420, {{uid}}, {{gid}}, 9, 1, X'6F6C64', X'EFBBBF436166C3A90A6E6F757665617574C3A90A');
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/cp1252.txt', '', 420, {{uid}}, {{gid}}, 6, 2, X'6F6C64', X'436166E90D0A6E6F757665617574E90D0A');
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/doomed.txt', '', 420, {{uid}}, {{gid}}, 0, 0, X'476F6F646279650A', NULL);
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/moved.txt', '', 420, {{uid}}, {{gid}}, 0, 0, NULL, X'436166E90D0A6D6F7665640D0A');
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/moving.txt', '', 420, {{uid}}, {{gid}}, 0, 0, X'436166E90D0A6F6C640D0A', NULL);
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/new/born.txt', '{{root}}/done/new', NULL, NULL, NULL, 0, 0, NULL, X'48656C6C6F0A');
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/utf16be.txt', '', 420, {{uid}}, {{gid}}, 13, 2, X'6F006C0064', X'FEFF00430061006600E9000A006E006F00750076006500610075007400E9000A');
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/utf16le.txt', '', 420, {{uid}}, {{gid}}, 12, 3, X'6F006C0064', X'FFFE430061006600E9000A006E006F00750076006500610075007400E9000A00');
INSERT INTO files VALUES ('ad2e8b05e104', '{{root}}/done/utf8.txt', '', 420, {{uid}}, {{gid}}, 6, 1, X'6F6C64', X'436166C3A90A6E6F757665617574C3A90A');
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/bom.txt', '', 420, {{uid}}, {{gid}}, 9, 1, X'6E6F757665617574C3A9', X'EFBBBF436166C3A90A6F6C640A');
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/cp1252.txt', '', 420, {{uid}}, {{gid}}, 6, 2, X'6E6F757665617574E9', X'436166E90D0A6F6C640D0A');
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/doomed.txt', '', 420, {{uid}}, {{gid}}, 0, 0, NULL, X'476F6F646279650A');
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/moved.txt', '', 420, {{uid}}, {{gid}}, 0, 0, X'436166E90D0A6D6F7665640D0A', NULL);
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/moving.txt', '', 420, {{uid}}, {{gid}}, 0, 0, NULL, X'436166E90D0A6F6C640D0A');
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/new/born.txt', '{{root}}/undone/new', 420, {{uid}}, {{gid}}, 0, 0, X'48656C6C6F0A', NULL);
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/utf16be.txt', '', 420, {{uid}}, {{gid}}, 13, 2, X'6E006F00750076006500610075007400E9', X'FEFF00430061006600E9000A006F006C0064000A');
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/utf16le.txt', '', 420, {{uid}}, {{gid}}, 12, 3, X'6E006F00750076006500610075007400E9', X'FFFE430061006600E9000A006F006C0064000A00');
INSERT INTO files VALUES ('5b627cfdf53e', '{{root}}/undone/utf8.txt', '', 420, {{uid}}, {{gid}}, 6, 1, X'6E6F757665617574C3A9', X'436166C3A90A6F6C640A');
INSERT INTO files VALUES ('4cb89e520735', '{{root}}/talk.md', '', 420, {{uid}}, {{gid}}, 37, 44, X'686F7572', X'232044657369676E0A0A23232043616368650A0A456E7472696573206C697665206F6E65206461792E0A0A23232051756575650A0A4A6F62732072657472792074776963652061742074686520636166C3A92E0A');
CREATE INDEX files_by_token ON files (token);
COMMIT;
