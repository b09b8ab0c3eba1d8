"""A throwaway PostgreSQL server that syncs its commits and can be restarted."""

import asyncio
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import asyncpg

OWNER = "chaos"
AWAY = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


def find_programs() -> Path | None:
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    initdb = newest or shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


class Postgres:
    def __init__(self, programs: Path, folder: Path) -> None:
        self.password = secrets.token_hex(16)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._programs = programs
        self._folder = folder
        self._account: dict[str, Any] = {}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    @classmethod
    @asynccontextmanager
    async def running(cls, programs: Path) -> AsyncIterator["Postgres"]:
        with tempfile.TemporaryDirectory(prefix="interlock-chaos-postgres-") as folder:
            server = cls(programs, Path(folder))
            try:
                await server._create()
                yield server
            finally:
                await server._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def url(self, role: str, port: int) -> str:
        return f"postgresql://{role}:{self.password}@127.0.0.1:{port}/postgres?sslmode=disable"

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[asyncpg.Connection]:
        connection = await asyncpg.connect(self.url(OWNER, self.port))
        try:
            yield connection
        finally:
            connection.terminate()

    async def restart(self, mode: str) -> None:
        await self._run("pg_ctl", "stop", f"--mode={mode}")
        await self._start()

    async def _create(self) -> None:
        (self._folder / "password").write_text(self.password)
        (self._folder / "password").chmod(0o644)  # the folder is private
        access = [f"--username={OWNER}", "--auth=password", "--pwfile=password"]
        await self._run("initdb", "--no-sync", "--encoding=UTF8", "--no-locale", *access)
        await self._start()

    async def _start(self) -> None:
        settings = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=on -c synchronous_commit=on"
        await self._run("pg_ctl", "start", "--wait", "--log=log", "-o", settings)

    async def _run(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [self._programs / program, *arguments, "-D", self._folder / "data"]
        options = {"cwd": self._folder, "capture_output": True, "text": True, **self._account}
        running = asyncio.ensure_future(asyncio.to_thread(subprocess.run, command, **options))
        try:
            done = await asyncio.shield(running)
        finally:
            # A start that was left to itself could finish after the last stop.
            await asyncio.wait([running])
        if check and done.returncode:
            raise RuntimeError(f"{program} {arguments[0]} failed: {done.stderr}")
