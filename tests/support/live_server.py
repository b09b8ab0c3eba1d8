"""A real `interlock serve` process on a free port, and a small client for it."""

import http.client
import json as jsonlib
import os
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

ADMIN_TOKEN = "test-admin-token"
FINISHED = ("completed", "failed", "cancelled")


def eventually(probe, timeout=20):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still {value!r} after {timeout} s"
        time.sleep(0.02)
    return value


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return jsonlib.loads(self.body) if self.body else None


class Client:
    """Paths are under /api/v1, but for `send`'s. The verbs demand success and return the JSON."""

    def __init__(self, server, token):
        self.server = server
        self.token = token

    def send(self, method, target, body=None, headers=None):
        """Any request, to a path or a whole URL of this server. Text and bytes go as they are."""
        if body is not None and not isinstance(body, str | bytes):
            body = jsonlib.dumps(body)
        body = body.encode() if isinstance(body, str) else body
        identity = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        connection = http.client.HTTPConnection(urlsplit(self.server.url).netloc, timeout=70)
        try:
            path = target.removeprefix(self.server.url)
            connection.request(method, path, body, {**identity, **(headers or {})})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def request(self, method, path, body=None, headers=None):
        return self.send(method, f"/api/v1{path}", body, headers)

    def get(self, path):
        return self._succeed("GET", path)

    def post(self, path, body=None):
        return self._succeed("POST", path, body)

    def put(self, path, body=None):
        return self._succeed("PUT", path, body)

    def patch(self, path, body):
        return self._succeed("PATCH", path, body)

    def delete(self, path):
        return self._succeed("DELETE", path)

    def items(self, path):
        """Every item of a list, over all its pages."""
        path += f"{'&' if '?' in path else '?'}limit=1000"
        page = self.get(path)
        found = page["items"]
        while page["next"]:
            page = self.get(f"{path}&after={page['next']}")
            found += page["items"]
        return found

    def channel(self, name="general"):
        return next(each["id"] for each in self.items("/channels") if each["name"] == name)

    def member(self, name, roles=(), channel=None, role="member"):
        """A client for a new member, whose key is its `id`."""
        added = self.post("/members", {"name": name, "roles": list(roles)})
        self.put(f"/channels/{channel or self.channel()}/members/{added['id']}", {"role": role})
        client = Client(self.server, added["token"])
        client.id = added["id"]
        return client

    def save(self, source, channel=None):
        path = f"/channels/{channel or self.channel()}/workflows"
        return self.post(path, textwrap.dedent(source))

    def say(self, text, channel=None):
        return self.post(f"/channels/{channel or self.channel()}/messages", {"text": text})

    def said(self, channel=None):
        """The texts that workflows have posted."""
        messages = self.items(f"/channels/{channel or self.channel()}/messages")
        return [message["text"] for message in messages if message["workflow"]]

    def hook(self, saved, body=None, headers=None):
        secret = {"X-Webhook-Secret": saved.get("webhook_secret") or ""}
        stranger = Client(self.server, None)
        return stranger.send("POST", f"/hooks/{saved['id']}", body, {**secret, **(headers or {})})

    def wait_for_run(self, run_id, *statuses):
        """The run, once it has one of these statuses or, by default, has finished."""

        def probe():
            run = self.get(f"/runs/{run_id}")
            return run if run["status"] in (statuses or FINISHED) else None

        return eventually(probe)

    def _succeed(self, method, path, body=None):
        reply = self.request(method, path, body)
        assert reply.status < 300, f"{method} {path}: {reply.status} {reply.body.decode()}"
        return reply.json


class LiveServer:
    """`with LiveServer(tmp_path, PROJECT, "--db", URL) as server`, then `server.admin.get(...)`.

    It may call loopback services. A value of None in `env` unsets that variable.
    """

    command = "serve"

    def __init__(self, folder, *arguments, env=None):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.arguments = [str(argument) for argument in arguments]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("INTERLOCK_")}
        merged = {**inherited, "INTERLOCK_ADMIN_TOKEN": ADMIN_TOKEN, **(env or {})}
        self.env = {name: value for name, value in merged.items() if value is not None}
        self.admin = Client(self, self.env.get("INTERLOCK_ADMIN_TOKEN"))
        self.process = None
        self.url = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def output(self):
        """What it has printed, on both streams, since it was first started."""
        return (self.folder / "server.log").read_text()

    def client(self, token=None):
        return Client(self, token)

    def start(self):
        """Started again, it takes the port that it had, so that its URLs go on working."""
        self.folder.mkdir(parents=True, exist_ok=True)
        listen = urlsplit(self.url).netloc if self.url else "127.0.0.1:0"
        command = [sys.executable, "-m", "interlock", self.command, "--listen", listen]
        command += ["--data", str(self.data), "--allow-egress", "127.0.0.1", *self.arguments]
        with (self.folder / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self.env
            )
        try:
            note = eventually(self._note, timeout=60)
        except BaseException:
            self.kill()
            raise
        self.url, self.local_token = note["url"], note["token"]
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Ask it to shut down, and return its exit status."""
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(timeout=60)

    def restart(self):
        """After a `kill -9`."""
        self.kill()
        return self.start()

    def _note(self):
        assert self.process.poll() is None, f"the server has exited:\n{self.output}"
        try:
            note = jsonlib.loads((self.data / "server.json").read_text())
        except FileNotFoundError:
            return None
        return note if note["pid"] == self.process.pid else None
