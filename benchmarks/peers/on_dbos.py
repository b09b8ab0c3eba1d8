"""The three-message run on DBOS, driven by `benchmarks.measures.peers`.

DBOS gets its fastest form: direct calls, plain steps rather than transactions, a write-ahead log,
and messages inserted through the bare driver.
"""

import json
import sqlite3
import sys
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from dbos import DBOS

TABLE = "CREATE TABLE message (id TEXT PRIMARY KEY, body TEXT)"
TEXT = "x" * 200


def on_sqlite(url: str) -> tuple[str, Callable[[str], None]]:
    """DBOS has a file of its own, so that it never waits for a message's lock."""
    path = url.removeprefix("sqlite:///")
    with closing(sqlite3.connect(f"{path}.dbos")) as system:
        system.execute("PRAGMA journal_mode = WAL")
    messages = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    messages.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; {TABLE}")
    turn = threading.Lock()

    def insert(key: str) -> None:
        with turn:
            messages.execute("INSERT OR IGNORE INTO message VALUES (?, ?)", (key, TEXT))

    return f"{url}.dbos", insert


def on_postgres(url: str) -> tuple[str, Callable[[str], None]]:
    import psycopg

    with psycopg.connect(url) as connection:
        connection.execute(TABLE)
    own = threading.local()

    def insert(key: str) -> None:
        if not hasattr(own, "connection"):
            own.connection = psycopg.connect(url, autocommit=True)
        sql = "INSERT INTO message VALUES (%s, %s) ON CONFLICT DO NOTHING"
        own.connection.execute(sql, (key, TEXT))

    return url.replace("postgresql:", "postgresql+psycopg:"), insert


def main(url: str) -> None:
    system_url, insert = (on_sqlite if url.startswith("sqlite") else on_postgres)(url)
    DBOS(config={"name": "bench", "system_database_url": system_url, "log_level": "ERROR"})

    @DBOS.step()
    def post(key: str) -> None:
        insert(key)

    @DBOS.workflow()
    def three_messages(run: str) -> None:
        for number in range(3):
            post(f"{run}/{number}")

    def keep_running(until: float) -> list[float]:
        seconds = []
        while not seconds or time.perf_counter() < until:
            began = time.perf_counter()
            three_messages(str(uuid.uuid4()))
            seconds.append(time.perf_counter() - began)
        return seconds

    DBOS.launch()
    with ThreadPoolExecutor(32) as threads:
        for line in sys.stdin:
            in_flight, duration = json.loads(line)
            shares = threads.map(keep_running, [time.perf_counter() + duration] * in_flight)
            print(json.dumps([each for share in shares for each in share]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
