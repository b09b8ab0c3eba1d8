"""A database as SQL text, schema included, written and read without any of Interlock's code."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support import postgres

STORED = Path(__file__).parent / "stored"
RELEASES = sorted(folder.name for folder in STORED.iterdir() if folder.is_dir())
DIALECTS = ("sqlite", "postgres")
# What ties pg_dump's output to psql or to one version of the server, and its headings.
_NOT_PORTABLE = re.compile(
    r"^(?:\\(?:un)?restrict .*|SET \w+ = .*;|SELECT pg_catalog\.set_config.*|--(?: .*)?)\n+", re.M
)


@contextmanager
def empty_database(dialect, folder):
    if dialect == "sqlite":
        yield f"sqlite:///{folder}/interlock.db"
    else:
        with postgres.fresh_database() as url:
            yield url


def dump(url):
    if url.startswith("sqlite"):
        with _sqlite(url) as connection:
            return "\n".join(connection.iterdump()) + "\n"
    command = ["pg_dump", "--no-owner", "--no-privileges", "--inserts", url]
    written = subprocess.check_output(command, encoding="utf-8")
    return re.sub(r";\n\n+", ";\n", _NOT_PORTABLE.sub("", written))


def load(url, file):
    sql = file.read_text(encoding="utf-8")
    if url.startswith("sqlite"):
        with _sqlite(url) as connection:
            connection.executescript(sql)
    else:
        postgres.execute(url, sql)


def held_outside(release, name):
    return json.loads((STORED / release / f"{name}.json").read_text(encoding="utf-8"))


def _sqlite(url):
    return closing(sqlite3.connect(url.removeprefix("sqlite:///")))
