"""A recorded store as text, and back again. Loading knows nothing of any format: it fills in placeholders.

{{root}} is the workspace, {{hash N TEXT}} the first N digits of the SHA-256 of the workspace and the URL-quoted TEXT,
{{ms N}}, {{us N}} and {{iso N}} a time so long after the recording began, and {{uid}} and {{gid}} the user.
"""

import contextlib
import hashlib
import json
import os
import re
import sqlite3
import time
from datetime import UTC, datetime
from urllib.parse import quote, unquote

ISO = "%Y-%m-%dT%H:%M:%SZ"


class Setting:
    """Where and when a store was made, or seems to have been."""

    def __init__(self, root, age_s):
        self.root = str(root.resolve())
        self.began = int(time.time()) - age_s

    def hash(self, digits, text):
        return hashlib.sha256((self.root + text).encode()).hexdigest()[: int(digits)]

    def fill(self, text):
        values = {
            "root": lambda: self.root,
            "hash": lambda digits, text="": self.hash(digits, unquote(text)),
            "ms": lambda later: self.began * 1000 + int(later),
            "us": lambda later: self.began * 1000_000 + int(later),
            "iso": lambda later: datetime.fromtimestamp(self.began + int(later), UTC).strftime(ISO),
            "uid": os.getuid,
            "gid": os.getgid,
        }
        return re.sub(rf"{{{{({'|'.join(values)})\b(.*?)}}}}", lambda it: str(values[it[1]](*it[2].split())), text)

    def blank(self, text, hashed=()):
        """The reverse of `fill`. `hashed` lists the texts that ids may have been made from."""

        def since_epoch(match):
            unit, scale = ("ms", 1000) if len(match[0]) == 13 else ("us", 1000_000)
            later = int(match[0]) - self.began * scale
            return f"{{{{{unit} {later}}}}}" if 0 <= later < 86_400 * scale else match[0]

        def as_date(match):
            return f"{{{{iso {int(datetime.fromisoformat(match[0]).timestamp()) - self.began}}}}}"

        for each in ("", *hashed):
            for digits in (32, 16, 12):
                text = text.replace(self.hash(digits, each), f"{{{{hash {digits} {quote(each)}".strip() + "}}")
        text = re.sub(r"(?<![\w.'])(\d{13}|\d{16})(?![\w.])", since_epoch, text.replace(self.root, "{{root}}"))
        return re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", as_date, text)


def dump_sqlite(path):
    """Unlike `iterdump`, this keeps the format's version and a full-text index."""
    with contextlib.closing(sqlite3.connect(path)) as database:
        pragmas = ("journal_mode", "user_version", "application_id")
        lines = [f"PRAGMA {name} = {database.execute(f'PRAGMA {name}').fetchone()[0]};" for name in pragmas]
        lines.append("BEGIN;")
        entries = database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
        virtual = [name for _, name, sql in entries if sql.startswith("CREATE VIRTUAL")]
        for kind, name, sql in entries:
            is_shadow = name.rpartition("_")[0] in virtual
            lines.append(f"DELETE FROM {name};" if is_shadow else f"{sql};")
            if kind != "table" or name in virtual:
                continue
            users = {"owner": "{{uid}}", "owner_group": "{{gid}}"}
            columns = [
                f"iif({column} IS NULL, 'NULL', '{users[column]}')" if column in users else f"quote({column})"
                for _, column, *_ in database.execute(f"PRAGMA table_info({name})")
            ]
            rows = database.execute(f"SELECT {', '.join(columns)} FROM {name}")
            lines += [f"INSERT INTO {name} VALUES ({', '.join(row)});" for row in rows]
    return "\n".join([*lines, "COMMIT;\n"])


def dump_postgres(postgres, url):
    """Without the settings, which differ between versions of PostgreSQL."""
    dump = postgres.run("pg_dump", "--inserts", "--no-owner", "--no-privileges", url)
    return re.sub(r"(?m)^(--|SET |SELECT pg_catalog\.set_config|\\|$).*\n", "", dump)


def load(folder, stet, postgres, age_s=600):
    """Puts a recorded workspace and its store in place, as if they had been left `age_s` ago."""
    setting = Setting(stet.root, age_s)
    files = json.loads((folder / "files.json").read_text())
    for name, text in files["workspace"].items():
        stet.write(name, text.encode("latin-1"))
    stet.git("init", "-q")
    stet.state.mkdir(mode=0o700)
    for name, text in files["state"].items():
        path = stet.state / setting.fill(name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode("latin-1"))
    for name, dump in files["databases"].items():
        with contextlib.closing(sqlite3.connect(stet.state / setting.fill(name))) as database:
            database.executescript("PRAGMA synchronous = OFF;" + setting.fill((folder / dump).read_text()))
    if (folder / "postgres.sql").exists():
        stet.env["STET_STORE"] = postgres.new_database()
        script = postgres.folder / "load.sql"
        script.write_text(setting.fill((folder / "postgres.sql").read_text()))
        script.chmod(0o644)
        postgres.run("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-f", str(script), stet.env["STET_STORE"])
    return setting


def observe(caller, setting, call):
    """What came of a call, with placeholders for the place and the time."""
    seen = caller.observe(call)
    return {path: blanked(setting, value) for path, value in seen.items()}


def blanked(setting, value):
    if isinstance(value, str):
        return setting.blank(value)
    text = setting.blank(str(value))
    return text if type(value) is int and text != str(value) else value
