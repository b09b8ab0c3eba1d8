"""A loopback HTTP service that records calls and gives scripted replies.

It runs on threads of its own, so sync tests, async tests and other processes can all call it.
"""

import json as jsonlib
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

_ABSENT = object()

DROP = object()
"""The reply that reads the request and then closes the connection."""


@dataclass
class Reply:
    status: int = 200
    body: str | bytes = b""
    json: Any = _ABSENT
    headers: dict[str, str] = field(default_factory=dict)


class Hold:
    """Keeps calls waiting until `release`, then answers with `then`."""

    def __init__(self, then=None):
        self.then = then or Reply()
        self.released = threading.Event()

    def release(self, then=None):
        self.then = then or self.then
        self.released.set()


class Headers(dict):
    """Lower-case names, looked up in any case."""

    def __getitem__(self, name):
        return super().__getitem__(name.lower())

    def __contains__(self, name):
        return super().__contains__(name.lower())

    def get(self, name, default=None):
        return super().get(name.lower(), default)


@dataclass
class Call:
    method: str
    target: str  # path and query, exactly as sent
    headers: Headers
    body: bytes
    client_port: int

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def json(self):
        """The parsed body, or None if it is not JSON."""
        try:
            return jsonlib.loads(self.body)
        except ValueError:
            return None


class MockService:
    """Answers 200 with no body on every path that has no script."""

    def __init__(self, ssl_context=None):
        self.calls = []
        self.most_at_once = 0
        self._at_once = 0
        self._scripts = {}
        self._holds = []
        self._connections = set()
        self._changed = threading.Condition()
        self._ssl_context = ssl_context
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.port = self._server.server_address[1]
        self.url = f"{'https' if ssl_context else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        for hold in self._holds:
            hold.release()

    def reply(self, path, *replies):
        """Answer calls to `path` with these in order; the last one repeats."""
        with self._changed:
            self._scripts[path] = list(replies)
            self._holds += [reply for reply in replies if isinstance(reply, Hold)]

    def wait_for_calls(self, count, timeout=20):
        """Block until `count` calls have arrived. Async tests run it in `asyncio.to_thread`."""
        with self._changed:
            arrived = self._changed.wait_for(lambda: len(self.calls) >= count, timeout)
            assert arrived, f"expected {count} calls, got {len(self.calls)}"
            return list(self.calls)

    def _answer(self, call):
        with self._changed:
            self.calls.append(call)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            script = self._scripts.get(call.path) or [Reply()]
            reply = script.pop(0) if len(script) > 1 else script[0]
            self._changed.notify_all()
        if isinstance(reply, Hold):
            reply.released.wait()
            reply = reply.then
        # Before the reply is written, or the caller's next call could count as overlapping.
        with self._changed:
            self._at_once -= 1
        return reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def finish_request(self, request, client_address):
        # Callers hang up, are killed and refuse certificates on purpose.
        with suppress(OSError):
            if self.mock._ssl_context:
                request = self.mock._ssl_context.wrap_socket(request, server_side=True)
            self.mock._connections.add(request)
            try:
                super().finish_request(request, client_address)
            finally:
                self.mock._connections.discard(request)
                self.shutdown_request(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        reply = DROP
        if len(body) == length:
            headers = Headers((name.lower(), value) for name, value in self.headers.items())
            target = self.requestline.split()[1]
            call = Call(self.command, target, headers, body, self.client_address[1])
            reply = self.server.mock._answer(call)
        if reply is DROP:
            self.close_connection = True
        else:
            self._write(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _serve

    def _write(self, reply):
        body, headers = reply.body, dict(reply.headers)
        if reply.json is not _ABSENT:
            body = jsonlib.dumps(reply.json)
            headers.setdefault("Content-Type", "application/json")
        body = body.encode() if isinstance(body, str) else body
        self.send_response_only(reply.status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
