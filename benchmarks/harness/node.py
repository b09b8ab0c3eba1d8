"""An `interlock serve` process with its default settings, and a client for setting it up."""

import http.client
import json
import secrets
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.harness.load import Request
from benchmarks.harness.processes import BenchmarkError, end, free_port, wait_for
from benchmarks.harness.stores import Store

TEXT = "x" * 200
_TOKEN, _SECRET_KEY = secrets.token_hex(16), secrets.token_hex(32)


@dataclass(frozen=True)
class Hook:
    """A saved workflow that a webhook sets off."""

    id: str
    community: str
    secret: str
    # The way to a community other than the first.
    prefix: str = ""

    @property
    def runs(self) -> str:
        """The end of an SQL query for its runs."""
        return f"FROM run WHERE run.community = '{self.community}' AND run.workflow = '{self.id}'"

    def at(self, node: "Node") -> Request:
        headers = {"X-Webhook-Secret": self.secret, "Content-Type": "application/json"}
        path = f"{self.prefix}/hooks/{self.id}"
        return Request(node.port, "POST", path, headers, json.dumps({"text": TEXT}))


class Node:
    def __init__(
        self, store: Store, folder: Path, environment: Mapping[str, str], options: Sequence[str]
    ) -> None:
        self.store = store
        self._folder = folder
        self._options = options
        keys = {"INTERLOCK_ADMIN_TOKEN": _TOKEN, "INTERLOCK_SECRET_KEY": _SECRET_KEY}
        self._environment = {**environment, **keys}

    @property
    def pid(self) -> int:
        return self._process.pid

    def start(self) -> None:
        self.port = free_port()
        command = [sys.executable, "-m", "interlock", "serve", "--listen", f"127.0.0.1:{self.port}"]
        command += ["--data", str(self._folder), "--db", self.store.url, *self._options]
        self._process = subprocess.Popen(command, env=self._environment, stdout=subprocess.DEVNULL)
        wait_for(self._is_serving, "the server to start", 60, pause=0.002)

    def stop(self) -> None:
        end(self._process)

    def request(self, method: str, path: str, body: Any = "", token: str = _TOKEN) -> Request:
        text = body if isinstance(body, str) else json.dumps(body)
        headers = {"Authorization": f"Bearer {token}"}
        return Request(self.port, method, f"/api/v1{path}", headers, text)

    def call(self, method: str, path: str, body: Any = "", token: str = _TOKEN) -> Any:
        return ask(self.request(method, path, body, token))

    def new_channel(self, token: str = _TOKEN) -> str:
        return self.call("POST", "/channels", {"name": f"c{secrets.token_hex(6)}"}, token)["id"]

    def save(self, source: str) -> Hook:
        """Each workflow gets a channel of its own, so that its messages can be told apart."""
        saved = self.call("POST", f"/channels/{self.new_channel()}/workflows", source)
        return Hook(saved["id"], self.community, saved["webhook_secret"])

    def save_in_new_community(self, source: str) -> Hook:
        founded = self.call("POST", "/communities", {"name": f"c{secrets.token_hex(6)}"})
        community, token = founded["id"], founded["token"]
        saved = self.call("POST", f"/channels/{self.new_channel(token)}/workflows", source, token)
        return Hook(saved["id"], community, saved["webhook_secret"], f"/c/{community}")

    @cached_property
    def community(self) -> str:
        return self.call("GET", "/communities")["items"][0]["id"]

    def _is_serving(self) -> bool:
        if self._process.poll() is not None:
            raise BenchmarkError(f"the server exited with status {self._process.returncode}")
        return (self._folder / "server.json").exists()


def ask(request: Request) -> Any:
    with closing(http.client.HTTPConnection("127.0.0.1", request.port, timeout=60)) as connection:
        connection.request(request.method, request.path, request.body, dict(request.headers))
        response = connection.getresponse()
        body = response.read()
    if response.status >= 300:
        raise BenchmarkError(f"{request.path} was refused: {body.decode()}")
    return json.loads(body)
