"""The REST API as a client. Every failure, the network's too, is an InterlockError."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.client import HTTPException, HTTPResponse
from ipaddress import ip_address
from itertools import chain, islice
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from interlock.cli.discovery import NO_SERVER, Server
from interlock.errors import InterlockError, Invalid, Unavailable

Item = dict[str, Any]

PAGE = 1000
# Seconds of silence. Verifying a long log or applying a large project takes a while.
_PATIENCE = 300


def route(*segments: str) -> str:
    """A path whose segments stay segments, whatever they hold."""
    if "" in segments:
        raise Invalid("a name or an id cannot be empty", code="empty_name")
    quoted = (quote(segment, safe="", errors="surrogateescape") for segment in segments)
    return "/".join(each if each.strip(".") else "%2E" * len(each) for each in quoted)


class Api:
    def __init__(self, server: Server) -> None:
        self.url = server.url
        self._token = server.token
        proxies = ProxyHandler({} if _is_loopback(server.url) else None)
        self._opener = build_opener(proxies, _NoRedirects())

    def get(self, path: str, **query: Any) -> Any:
        return self.send("GET", path, **query)

    def post(self, path: str, body: Mapping[str, Any] | None = None) -> Any:
        return self.send("POST", path, body or {})

    def send(
        self, method: str, path: str, body: Mapping[str, Any] | bytes | None = None, **query: Any
    ) -> Any:
        """Bytes are sent as YAML. Fields and parameters that are None are left out."""
        with self._translating_failures(), self._open(method, path, body, query) as response:
            content = response.read()
            return json.loads(content) if content else None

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
            return list(chain.from_iterable(self.pages(path, **query)))
        pages = self.pages(path, min(latest, PAGE), order="desc", **query)
        return list(islice(chain.from_iterable(pages), latest))[::-1]

    @contextmanager
    def stream(self, path: str) -> Iterator[Iterator[tuple[str, Item]]]:
        """Server-sent events, by name, from the moment of entering."""
        with self._translating_failures():
            response = self._open("GET", path, None, {})
        with response:
            yield self._events(response)

    def _events(self, response: HTTPResponse) -> Iterator[tuple[str, Item]]:
        name = "message"
        with self._translating_failures():
            for line in response:
                field, _, value = line.decode().partition(":")
                if field == "event":
                    name = value.strip()
                elif field == "data" and name == "error":
                    raise _from_problem(json.loads(value))
                elif field == "data":
                    yield name, json.loads(value)
        raise Unavailable("the server ended the stream", code="stream_ended")

    def _open(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | bytes | None,
        query: Mapping[str, Any],
    ) -> HTTPResponse:
        headers = {"Authorization": f"Bearer {self._token}"}
        if isinstance(body, bytes):
            headers["Content-Type"] = "application/yaml"
        elif body is not None:
            headers["Content-Type"] = "application/json"
            body = json.dumps(_given(body)).encode()
        words = {k: str(v).lower() if isinstance(v, bool) else v for k, v in _given(query).items()}
        parameters = urlencode(words, doseq=True, quote_via=quote, errors="surrogateescape")
        url = f"{self.url}/api/v1/{path}" + (f"?{parameters}" if parameters else "")
        response: HTTPResponse = self._opener.open(
            Request(url, body, headers, method=method), timeout=_PATIENCE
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
            if isinstance(cause, ConnectionRefusedError):
                message = f"no server answers at {self.url}; start it with `interlock serve`"
                raise Unavailable(message, code=NO_SERVER) from None
            message = f"the connection to {self.url} failed: {cause}"
            raise Unavailable(message, code="connection_failed") from None
        except json.JSONDecodeError:
            raise self._stranger("something other than JSON") from None

    def _refusal(self, error: HTTPError) -> InterlockError:
        with suppress(OSError, HTTPException, ValueError, LookupError, TypeError), error:
            return _from_problem(json.loads(error.read()))
        moved = error.headers.get("Location")
        return self._stranger(f"HTTP {error.code}" + (f", pointing to {moved}" if moved else ""))

    def _stranger(self, answer: str) -> InterlockError:
        message = f"{self.url} answered with {answer}; is that an Interlock server?"
        return Unavailable(message, code="unexpected_answer")


class _NoRedirects(HTTPRedirectHandler):
    """Following one would hand the token to whoever it names."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


def _from_problem(problem: Item) -> InterlockError:
    refusal = InterlockError(problem["detail"], code=problem["code"])
    refusal.details = problem
    return refusal


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
