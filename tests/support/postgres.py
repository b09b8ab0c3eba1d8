"""Throwaway PostgreSQL databases: `with fresh_database() as url`.

They are made on the server that INTERLOCK_TEST_DB names, or else in a cluster that this process
starts on first use and removes when it exits.
"""

import asyncio
import atexit
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import pytest

_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "''",
    "fsync": "off",
    "full_page_writes": "off",
    "shared_buffers": "32MB",
    "max_connections": "200",
}
_START_ATTEMPTS = 3


@contextmanager
def fresh_database():
    """The URL of an empty database. Without PostgreSQL the test is skipped, or in CI fails."""
    server, name = _server_url(), f"interlock_test_{secrets.token_hex(6)}"
    execute(server, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        execute(server, f"DROP DATABASE {name} WITH (FORCE)")


def execute(url, sql):
    """Run statements on a connection of their own, whether or not an event loop is running."""

    async def run():
        connection = await asyncpg.connect(url)
        try:
            await connection.execute(sql)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, run()).result()


@cache
def _server_url():
    return os.environ.get("INTERLOCK_TEST_DB") or own_cluster()


def own_cluster(files=None, **settings):
    """The URL of a new cluster. `files`, by name, are put in its data folder."""
    programs = _find_programs()
    if programs is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("PostgreSQL IS NOT TESTED: install its server, or set INTERLOCK_TEST_DB")
    return _Cluster(programs).start(files or {}, _SETTINGS | settings)


def _find_programs():
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    initdb = newest or shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


class _Cluster:
    def __init__(self, programs):
        self._programs = programs
        self._folder = Path(tempfile.mkdtemp(prefix="interlock-postgres-"))
        self._account = {}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def start(self, files, settings):
        atexit.register(self._remove)
        password = secrets.token_hex(16)
        (self._folder / "password").write_text(password)
        (self._folder / "password").chmod(0o644)  # the folder is private
        access = ["--username=interlock", "--auth=password", "--pwfile=password"]
        made = self._run("initdb", "--no-sync", "--encoding=UTF8", "--no-locale", *access)
        assert made.returncode == 0, made.stderr
        for name, content in files.items():
            path = self._folder / "data" / name
            path.write_bytes(content)
            path.chmod(0o600)
            os.chown(path, self._account.get("user", -1), self._account.get("group", -1))
        # Another process may take the port between its being found and being used.
        for _ in range(_START_ATTEMPTS):
            port = _free_port()
            options = " ".join(f"-c {k}={v}" for k, v in {**settings, "port": port}.items())
            if self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options).returncode == 0:
                return f"postgresql://interlock:{password}@127.0.0.1:{port}/postgres"
        raise AssertionError((self._folder / "log").read_text())

    def _remove(self):
        self._run("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(self._folder, ignore_errors=True)

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments, "-D", self._folder / "data"]
        return subprocess.run(
            command, cwd=self._folder, capture_output=True, text=True, **self._account
        )


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
