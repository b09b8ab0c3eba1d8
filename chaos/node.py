"""One `interlock serve` process."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from chaos.link import Link

START_SECONDS = 90


class Node:
    """Its name is also its role in PostgreSQL, which is how the witness tells nodes apart."""

    process: subprocess.Popen[bytes]

    def __init__(
        self, name: str, folder: Path, link: Link, database: str, launcher: str, secret: str
    ) -> None:
        self.name = name
        self.link = link
        # None while it is down: its port may then be another program's.
        self.url: str | None = None
        self._log = folder / f"{name}.log"
        self._exited_by_itself = False
        self._data = folder / name
        self._command = [sys.executable, "-m", launcher, "serve", "--listen", "127.0.0.1:0"]
        self._command += ["--data", str(self._data), "--db", database]
        self._command += ["--allow-egress", "127.0.0.1", "--limit", "min_interval_seconds=1"]
        self._env = {k: v for k, v in os.environ.items() if not k.startswith("INTERLOCK_")}
        self._env |= {"INTERLOCK_ADMIN_TOKEN": secret, "INTERLOCK_SECRET_KEY": secret}
        self._spawn()

    async def ready(self) -> None:
        """As a supervisor would, start it again if it gives up because the database is away."""
        try:
            async with asyncio.timeout(START_SECONDS):
                while self.url is None:
                    await asyncio.sleep(0.05)
                    if self.process.poll() is not None:
                        self._spawn()
                    self.url = self._announced_url()
        except TimeoutError:
            raise RuntimeError(f"{self.name} did not start:\n{self._log.read_text()}") from None

    async def restart(self) -> None:
        self.kill()
        self._spawn()
        await self.ready()

    def kill(self) -> None:
        self._exited_by_itself |= self.url is not None and self.process.poll() is not None
        self.url = None
        self.process.kill()
        self.process.wait()

    def mishaps(self) -> list[str]:
        """No fault of the campaign's excuses an exit, or an exception that nothing expected."""
        found = [f"{self.name} exited by itself"] if self._exited_by_itself else []
        if (at := (log := self._log.read_text()).find("Traceback")) >= 0:
            found.append(f"{self.name} logged: {log[max(at - 200, 0) : at + 4000]}")
        return found

    def _spawn(self) -> None:
        with self._log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            root = Path(__file__).parent.parent
            self.process = subprocess.Popen(self._command, env=self._env, cwd=root, **streams)

    def _announced_url(self) -> str | None:
        with suppress(FileNotFoundError):
            note = json.loads((self._data / "server.json").read_text())
            if note["pid"] == self.process.pid:
                return note["url"]
        return None
