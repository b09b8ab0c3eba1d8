"""Throwaway databases with their default durability, and direct access to their rows."""

import asyncio
import itertools
import os
import pwd
import secrets
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import asyncpg

from benchmarks.harness.processes import BenchmarkError, bytes_written, cpu_seconds, free_port


class SQLite:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.url = f"sqlite:///{path}"

    def query(self, sql: str) -> list[tuple]:
        with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as connection:
            connection.execute("PRAGMA cache_size = -500000")
            return connection.execute(sql).fetchall()

    def columns(self, table: str) -> list[str]:
        return [name for (name,) in self.query(f"SELECT name FROM pragma_table_info('{table}')")]

    def settle(self) -> None:
        """Finish the writing that a bulk load has left for later."""
        self.query("PRAGMA wal_checkpoint(TRUNCATE)")

    def bytes_written(self, writer_pid: int) -> int:
        return bytes_written(writer_pid)

    def cpu_seconds(self) -> float:
        """SQLite's time is part of the server's."""
        return 0


class Postgres:
    def __init__(self, url: str) -> None:
        self.url = url
        self._runner = asyncio.Runner()

    @cached_property
    def _connection(self) -> asyncpg.Connection:
        return self._runner.run(asyncpg.connect(self.url))

    def query(self, sql: str) -> list[tuple]:
        return [tuple(row) for row in self._runner.run(self._connection.fetch(sql))]

    def columns(self, table: str) -> list[str]:
        sql = f"SELECT column_name FROM information_schema.columns WHERE table_name = '{table}'"
        return [name for (name,) in self.query(f"{sql} AND table_schema = 'public'")]

    def settle(self) -> None:
        self.query("VACUUM ANALYZE")
        self.query("CHECKPOINT")

    def bytes_written(self, writer_pid: int) -> int:
        return int(self.query("SELECT pg_current_wal_lsn() - '0/0'")[0][0])

    def cpu_seconds(self) -> float:
        """Of the backends that serve Interlock, which keeps its connections."""
        sql = "SELECT pid FROM pg_stat_activity WHERE application_name = 'interlock'"
        return sum(cpu_seconds(pid) for (pid,) in self.query(sql))

    def close(self) -> None:
        self._runner.run(self._connection.close())
        self._runner.close()


Store = SQLite | Postgres


class Cluster:
    def __init__(self, url: str) -> None:
        self._url = url
        self._numbers = itertools.count()

    @contextmanager
    def database(self) -> Iterator[Postgres]:
        name = f"bench_{next(self._numbers)}"
        with closing(Postgres(f"{self._url}/postgres")) as server:
            server.query(f"CREATE DATABASE {name}")
            try:
                with closing(Postgres(f"{self._url}/{name}")) as store:
                    yield store
            finally:
                server.query(f"DROP DATABASE {name} WITH (FORCE)")


def postgres_programs() -> Path | None:
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    initdb = newest or shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


@contextmanager
def cluster(programs: Path, environment: Mapping[str, str]) -> Iterator[Cluster]:
    """A server on loopback with the settings that `initdb` gives it."""
    with tempfile.TemporaryDirectory(prefix="interlock-bench-") as folder:
        account = _account_for(folder)

        def run(program: str, *arguments: str) -> None:
            command = [programs / program, *arguments, "-D", "data"]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True, **account
            )
            if done.returncode:
                raise BenchmarkError(f"{program} failed: {done.stderr}")

        password, port = secrets.token_hex(16), free_port()
        Path(folder, "password").write_text(password)
        Path(folder, "password").chmod(0o644)  # the folder is private
        access = ["--username=bench", "--auth=password", "--pwfile=password"]
        run("initdb", "--no-sync", "--encoding=UTF8", "--no-locale", *access)
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield Cluster(f"postgresql://bench:{password}@127.0.0.1:{port}")
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def _account_for(folder: str) -> dict:
    if os.geteuid() != 0:
        return {}
    # PostgreSQL refuses to run as root.
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
