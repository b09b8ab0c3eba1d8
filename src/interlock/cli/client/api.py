"""Sends requests to the REST API. Every failure, a network error too, is an InterlockError."""

import json
import sys
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from http.client import HTTPException, HTTPResponse
from ipaddress import ip_address
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import (
    HTTPRedirectHandler,
    ProxyHandler,
    Request,
    build_opener,
    getproxies,
    proxy_bypass,
)

from interlock.cli.client.discovery import NO_SERVER, Server, find_server
from interlock.cli.output.terminal import YELLOW, warn, working
from interlock.errors import InterlockError, Invalid, TooLarge, Unauthenticated, Unavailable

Item = dict[str, Any]

PAGE = 1000
# How long the server may stay silent. Verifying a long log or applying a large project is slow.
_TIMEOUT_SECONDS = 300
# The server sends a heartbeat on a stream every 15 seconds.
_STREAM_TIMEOUT_SECONDS = 45
# Servers and proxies refuse a longer request line before they can say why.
_LONGEST_URL = 8000
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 3.0


class Event(NamedTuple):
    cursor: str
    name: str | None
    data: Item


def is_temporary(error: InterlockError) -> bool:
    """Whether the server was unreachable or busy, so that the same request may succeed later."""
    return isinstance(error, Unavailable) or error.details.get("status") in (429, 503)


def route(*segments: str) -> str:
    """Join segments into a path, escaping any slash or dot that would change its meaning."""
    if "" in segments:
        raise Invalid("a name or an id cannot be empty", code="empty_name")
    quoted = (quote(segment, safe="", errors="surrogateescape") for segment in segments)
    return "/".join(each if each.strip(".") else "%2E" * len(each) for each in quoted)


class Api:
    def __init__(self, server: Server, find: Callable[[], Server] | None = None) -> None:
        self._find = find or (lambda: server)
        self._use(server)

    def find_again(self) -> bool:
        """Returns whether the server's token has changed, as a local one does at each start."""
        before = self._server.token
        # A URL with no token borrows the local server's, which is gone while that is down.
        with suppress(Unauthenticated):
            self._use(self._find())
        return self._server.token != before

    def wait_for_server(self, error: InterlockError) -> None:
        """Return once the server answers again. Raises any error that waiting cannot fix."""
        if not self._is_recoverable(error):
            raise error
        warn(f"lost the server at {self.url}; reconnecting", YELLOW)
        pause = _FIRST_PAUSE
        while True:
            time.sleep(pause)
            try:
                self.find_again()
                self.get("me")
                return
            except InterlockError as again:
                if not self._is_recoverable(again):
                    raise
            pause = min(pause * 2, _LONGEST_PAUSE)

    def _is_recoverable(self, error: InterlockError) -> bool:
        return is_temporary(error) or (error.details.get("status") == 401 and self.find_again())

    def _use(self, server: Server) -> None:
        self._server = server
        self.url = server.url
        self._proxy_variable = _proxy_variable(server.url)
        proxies = ProxyHandler(None if self._proxy_variable else {})
        self._opener = build_opener(proxies, _NoRedirects())

    def get(self, path: str, **query: Any) -> Any:
        return self.send("GET", path, **query)

    def post(self, path: str, body: Mapping[str, Any] | None = None) -> Any:
        return self.send("POST", path, body or {})

    def send(
        self, method: str, path: str, body: Mapping[str, Any] | bytes | None = None, **query: Any
    ) -> Any:
        """Bytes are sent as YAML. Fields and parameters that are None are left out."""
        try:
            return self._exchange(method, path, body, query)
        except InterlockError as error:
            if error.code != "invalid_token":
                raise
            # A local server replaces the token in its data folder when that has been revoked.
            if self.find_again():
                return self._exchange(method, path, body, query)
            if self._server.has_own_token_too:
                error.message += "; without INTERLOCK_TOKEN, the local server's own token is used"
            raise

    def _exchange(
        self, method: str, path: str, body: Mapping[str, Any] | bytes | None, query: Item
    ) -> Any:
        with self._translating_failures(), self._open(method, path, body, query) as response:
            content = response.read()
            return json.loads(content) if content else None

    def webhook_url(self, workflow: str) -> str:
        return str(self.get(route("workflows", workflow))["webhook_url"])

    def pages(self, path: str, size: int = PAGE, **query: Any) -> Iterator[list[Item]]:
        after = None
        while True:
            page = self.get(path, limit=size, after=after, **query)
            yield page["items"]
            if (after := page["next"]) is None:
                return

    def items(self, path: str, latest: int | None = None, **query: Any) -> list[Item]:
        """The whole of a list, or its `latest` items, oldest first."""
        if latest is None:
            pages = self.pages(path, **query)
            found = next(pages)
            with working("Fetching", wanted=len(found) == PAGE) as update:
                for page in pages:
                    found += page
                    update(f"Fetched {len(found):,}; --limit N keeps to the latest")
            return found
        pages = self.pages(path, min(latest, PAGE), order="desc", **query)
        return list(islice(chain.from_iterable(pages), min(latest, sys.maxsize)))[::-1]

    def events(self, path: str, after: str | None = None) -> Generator[Event, None, None]:
        """Server-sent events after a cursor, or from now. The first only gives the cursor."""
        fields: dict[str, str] = {}
        with (
            self._translating_failures(),
            self._open("GET", path, None, {"after": after}, _STREAM_TIMEOUT_SECONDS) as response,
        ):
            for line in response:
                field, _, value = line.decode().partition(":")
                if line.strip():
                    fields[field] = value.strip()
                    continue
                data = json.loads(fields.get("data", "{}"))
                if fields.get("event") == "error":
                    raise _from_problem(data)
                if "id" in fields:
                    yield Event(fields["id"], fields.get("event"), data)
                fields = {}
        raise Unavailable("the server ended the stream", code="stream_ended")

    def _open(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | bytes | None,
        query: Mapping[str, Any],
        timeout: int = _TIMEOUT_SECONDS,
    ) -> HTTPResponse:
        headers = {"Authorization": f"Bearer {self._server.token}"}
        if isinstance(body, bytes):
            headers["Content-Type"] = "application/yaml"
        elif body is not None:
            headers["Content-Type"] = "application/json"
            body = _as_json(_given(body))
        words = {k: str(v).lower() if isinstance(v, bool) else v for k, v in _given(query).items()}
        parameters = urlencode(words, doseq=True, quote_via=quote, errors="surrogateescape")
        url = f"{self.url}/api/v1/{path}" + (f"?{parameters}" if parameters else "")
        if len(url) > _LONGEST_URL:
            raise TooLarge(f"a name or an id is too long: the URL would pass {_LONGEST_URL} bytes")
        response: HTTPResponse = self._opener.open(
            Request(url, body, headers, method=method), timeout=timeout
        )
        return response

    @contextmanager
    def _translating_failures(self) -> Iterator[None]:
        try:
            yield
        except HTTPError as error:
            raise self._refusal(error) from None
        except (OSError, HTTPException, UnicodeError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, ConnectionRefusedError) and not self._proxy_variable:
                message = f"no server answers at {self.url}; start it with `interlock serve`"
                raise Unavailable(message, code=NO_SERVER) from None
            by = f" through {self._proxy_variable}" if self._proxy_variable else ""
            message = f"the connection to {self.url}{by} failed: {cause}"
            raise Unavailable(message, code="connection_failed") from None
        except json.JSONDecodeError:
            raise self._not_interlock("something other than JSON") from None

    def _refusal(self, error: HTTPError) -> InterlockError:
        with suppress(OSError, HTTPException, ValueError, LookupError, TypeError), error:
            return _from_problem(json.loads(error.read()))
        moved = error.headers.get("Location")
        return self._not_interlock(
            f"HTTP {error.code}" + (f", pointing to {moved}" if moved else "")
        )

    def _not_interlock(self, answer: str) -> InterlockError:
        message = f"{self.url} answered with {answer}; is that an Interlock server?"
        return Unavailable(message, code="unexpected_answer")


def connect(data: Path | None) -> Api:
    return Api(find_server(data), partial(find_server, data))


class _NoRedirects(HTTPRedirectHandler):
    """Following a redirect would send the token to another server."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


def _from_problem(problem: Item) -> InterlockError:
    refusal = InterlockError(problem["detail"], code=problem["code"])
    refusal.details = problem
    return refusal


def _as_json(body: Mapping[str, Any]) -> bytes:
    try:
        return json.dumps(body, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise Invalid("an argument is not UTF-8 text", code="invalid_text") from None


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _proxy_variable(url: str) -> str | None:
    """The environment variable that names the proxy for this URL. A local server gets none."""
    parts = urlsplit(url)
    if _is_loopback(url) or parts.scheme not in getproxies() or proxy_bypass(parts.netloc):
        return None
    return f"{parts.scheme.upper()}_PROXY"


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
