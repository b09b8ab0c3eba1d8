"""A client of a Buzz relay. It reads and writes over HTTP, and gets live events over a WebSocket.

Every event that it returns has a valid signature. A failure that may pass raises Unavailable.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Collection, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TypeVar

import aiohttp
import msgspec
from yarl import URL

from interlock.core.authority import is_key
from interlock.errors import InterlockError, Invalid, Unavailable
from interlock.formats.text import on_one_line
from interlock.hosts.adapter import Refused
from interlock.hosts.pacing import Pacer
from interlock.hosts.proxies import proxy_for
from interlock.nostr.auth import http_auth_header
from interlock.nostr.event import Event, sign_event, verify_event
from interlock.nostr.keys import Keys
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import Tags, nonce_tag

T = TypeVar("T")
Filter = Mapping[str, Any]

PAGE_EVENTS = 200
REQUEST_SECONDS = 20
_LONGEST_HOLD_SECONDS = 60
_READ_PAUSES = (0.05, 0.25)
_FRAMES_QUEUED = 2000
_VALUES_IN_A_FILTER = 100
_REASON_LENGTH = 300
_WEB_SCHEMES = {"ws": "http", "wss": "https", "http": "http", "https": "https"}
_AUTH_STATUSES = {"restricted": 403, "blocked": 403, "rate-limited": 429, "error": 503}
_RETRY_IN = re.compile(r"retry in ([0-9]{1,6})")


class NotAdmitted(Unavailable):
    """The relay does not let this key in."""

    code = "not_admitted"


class Frame(msgspec.Struct, array_like=True):
    """A message on the WebSocket."""

    verb: str
    # The name of a subscription, or the challenge of an AUTH.
    subject: str = ""
    # The event of an EVENT, the reason of a CLOSED, or whether an OK accepts.
    value: msgspec.Raw = msgspec.Raw()
    # The reason of an OK.
    message: str = ""

    def read(self, shape: type[T]) -> T:
        return _decoded(self.value, shape)


class _Receipt(msgspec.Struct):
    accepted: bool
    message: str = ""


class _PageCursor(msgspec.Struct, frozen=True):
    id: str
    created_at: int


def web_url(relay_url: str) -> str:
    """Return a relay's address as http or https, with no slash at the end."""
    try:
        url = URL(relay_url.strip())
    except ValueError:
        url = URL()
    if url.scheme not in _WEB_SCHEMES or not url.host or url.user or url.query or url.fragment:
        raise Invalid(
            "a relay's URL looks like wss://buzz.example.com, with no user, query or fragment",
            code="invalid_relay_url",
        )
    return str(url.with_scheme(_WEB_SCHEMES[url.scheme])).rstrip("/")


class RelayClient:
    def __init__(self, url: str, keys: Keys) -> None:
        self.url = web_url(url)
        self.keys = keys
        # The key that signs the relay's rosters and channels. It is set by `identify`.
        self.relay_key = ""
        self._page_events = PAGE_EVENTS
        # Buzz allows a key 300 calls a minute and 50 frames in 5 s, over all its connections.
        self._calls = Pacer(burst=60, per_second=3.8)
        self._frames = Pacer(burst=20, per_second=5)
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=proxy_for(self.url),
        )

    async def close(self) -> None:
        await self._session.close()

    def sign(self, kind: int, tags: Tags, content: str = "", at: int | None = None) -> Event:
        at = int(time.time()) if at is None else at
        return sign_event(self.keys, kind, [*tags, nonce_tag()], content, at)

    async def identify(self) -> str:
        """Read the relay's key and its page size, and return the key."""
        accept = {"Accept": "application/nostr+json"}
        with _link_errors():
            request = self._session.get(f"{self.url}/", headers=accept, allow_redirects=False)
            async with request as response:
                status, body = response.status, await response.read()
        if status != 200:
            raise Unavailable(f"it answers {status} {_reason(body)}", code="relay_failed")
        document = _decoded(body, dict[str, Any])
        match document:
            case {"limitation": {"max_limit": int(most)}} if most > 0:
                # If we asked for more, it would send a short page, which looks like the last.
                self._page_events = min(most, PAGE_EVENTS)
        key = document.get("self")
        if not isinstance(key, str) or not is_key(key):
            raise Unavailable(
                "it names no key of its own (`self`), so its member lists cannot be trusted; its"
                " operator must set BUZZ_RELAY_PRIVATE_KEY",
                code="relay_has_no_key",
            )
        self.relay_key = key
        return key

    async def query(self, wanted: Filter) -> list[Event]:
        """Read every matching event, oldest first."""
        found = {event.id: event async for page in self.pages(wanted) for event in page}
        return sorted(found.values(), key=lambda event: (event.created_at, event.id))

    async def query_each(self, wanted: Filter, field: str, values: Collection[str]) -> list[Event]:
        """Like `query`, for a field that may have more values than one filter can hold."""
        listed, found = sorted(values), []
        for start in range(0, len(listed), _VALUES_IN_A_FILTER):
            found += await self.query(
                {**wanted, field: listed[start : start + _VALUES_IN_A_FILTER]}
            )
        return found

    async def pages(self, wanted: Filter) -> AsyncIterator[list[Event]]:
        """Read every matching event, newest first."""
        before: dict[str, Any] = {}
        size, cursors = self._page_events, set[_PageCursor]()
        while True:
            page = await self._read_page({**wanted, **before, "limit": size})
            yield [event for raw in page if (event := verified_event(raw))]
            # Buzz cuts a page to size and then drops some events, such as a reaction whose `h` tag
            # is not its target's channel. So a page that is a little short need not be the last.
            if len(page) <= size // 2:
                return
            last = _decoded(page[-1], _PageCursor)
            if last in cursors:
                raise Unavailable("it does not page its answers", code="relay_failed")
            cursors.add(last)
            before = {"until": last.created_at, "before_id": last.id}

    async def publish(self, event: Event) -> dict[str, Any]:
        """Return once the relay has the event, with a command's result if there is one."""
        receipt = _decoded(await self._post("/events", event), _Receipt)
        verdict, _, detail = receipt.message.partition(":")
        if not receipt.accepted and verdict != "duplicate":
            raise _failure(400, _one_line(receipt.message))
        return _decoded(detail.encode(), dict[str, Any]) if verdict == "response" else {}

    @asynccontextmanager
    async def connect(self) -> AsyncIterator["Socket"]:
        with _link_errors():
            connection = await self._session.ws_connect(
                f"{self.url}/", heartbeat=20, timeout=aiohttp.ClientWSTimeout(ws_close=1)
            )
        async with connection:
            socket = Socket(connection, self._frames)
            await socket.authenticate(self.keys, "ws" + self.url.removeprefix("http"))
            reader = asyncio.create_task(socket.read_ahead())
            try:
                yield socket
            finally:
                reader.cancel()
                await asyncio.wait([reader])

    async def _read_page(self, wanted: Filter) -> list[msgspec.Raw]:
        pauses = iter(_READ_PAUSES)
        while True:
            try:
                return _decoded(await self._post("/query", [wanted]), list[msgspec.Raw])
            except Refused as refusal:
                raise Unavailable(f"it refuses a query: {refusal}", code="relay_failed") from None
            except Unavailable as error:
                if isinstance(error, NotAdmitted) or (pause := next(pauses, None)) is None:
                    raise
            await asyncio.sleep(pause)

    async def _post(self, path: str, value: object) -> bytes:
        url, body = self.url + path, msgspec.json.encode(value)
        while True:
            await self._calls.wait()
            proof = http_auth_header(self.keys, url, "POST", body, int(time.time()))
            headers = {"Authorization": proof, "Content-Type": "application/json"}
            with _link_errors():
                request = self._session.post(url, data=body, headers=headers, allow_redirects=False)
                async with request as response:
                    answer = await response.read()
            if response.status == 200:
                return answer
            if response.status != 429:
                raise _failure(response.status, _reason(answer))
            self._calls.hold(_asked_pause(response.headers.get("Retry-After", ""), _reason(answer)))


class Socket:
    def __init__(self, connection: aiohttp.ClientWebSocketResponse[bool], pacer: Pacer) -> None:
        self._connection = connection
        self._pacer = pacer
        self._queue: asyncio.Queue[Frame | Unavailable] = asyncio.Queue()

    async def authenticate(self, keys: Keys, url: str) -> None:
        with _link_errors():
            async with asyncio.timeout(REQUEST_SECONDS):
                tags = [["relay", url], ["challenge", (await self._receive("AUTH")).subject]]
                proof = sign_event(keys, Kind.SOCKET_AUTH, tags, "", int(time.time()))
                await self._send("AUTH", proof)
                verdict = await self._receive("OK")
        if not verdict.read(bool):
            reason = _one_line(verdict.message)
            raise _failure(_AUTH_STATUSES.get(reason.partition(":")[0], 401), reason)

    async def subscribe(self, name: str, wanted: Filter) -> None:
        """Ask for new events only."""
        await self._pacer.wait()
        await self._send("REQ", name, {**wanted, "limit": 0})

    async def unsubscribe(self, name: str) -> None:
        await self._send("CLOSE", name)

    async def next_frame(self, within_seconds: float) -> Frame | None:
        try:
            async with asyncio.timeout(within_seconds):
                frame = await self._queue.get()
        except TimeoutError:
            return None
        if isinstance(frame, Unavailable):
            raise frame
        return frame

    async def read_ahead(self) -> None:
        """aiohttp answers the relay's pings only during a read, and the caller may be busy."""
        try:
            while self._queue.qsize() < _FRAMES_QUEUED:
                self._queue.put_nowait(await self._receive("EVENT", "EOSE", "CLOSED"))
            raise Unavailable("events came faster than they were handled", code="link_lost")
        except Unavailable as error:
            self._queue.put_nowait(error)

    async def _receive(self, *verbs: str) -> Frame:
        while True:
            with _link_errors():
                message = await self._connection.receive()
            if message.type is not aiohttp.WSMsgType.TEXT:
                raise Unavailable("the connection was closed", code="link_lost")
            if (frame := _decoded(message.data.encode(), Frame)).verb in verbs:
                return frame

    async def _send(self, *frame: object) -> None:
        with _link_errors():
            await self._connection.send_str(msgspec.json.encode(frame).decode())


@contextmanager
def _link_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise Unavailable(f"no answer came in {REQUEST_SECONDS} s", code="link_lost") from None
    except aiohttp.ClientHttpProxyError as error:
        # The error's own text has the proxy's URL, which may contain a password.
        why = f"the proxy answers {error.status} {_one_line(error.message)}"
        raise Unavailable(why, code="link_lost") from None
    except aiohttp.ClientProxyConnectionError as error:
        why = f"the proxy at {error.host}:{error.port} cannot be reached: {error.strerror}"
        raise Unavailable(why, code="link_lost") from None
    except (aiohttp.ClientError, OSError) as error:
        raise Unavailable(str(error) or "the connection broke", code="link_lost") from None


def _failure(status: int, reason: str) -> InterlockError:
    if status == 401:
        hint = "check this computer's clock, and that the URL is the one the relay goes by"
        return Unavailable(f"it does not accept our signature ({reason}); {hint}", code="bad_auth")
    if status == 403 and "channel" not in reason:
        return NotAdmitted(reason)
    if status in (400, 403, 409, 413, 422) and not reason.startswith(("error:", "rate-limited:")):
        return Refused(reason)
    return Unavailable(f"it answers {status} {reason}", code="relay_failed")


def _reason(body: bytes) -> str:
    with suppress(Unavailable):
        fields = _decoded(body, dict[str, Any])
        body = str(fields.get("error") or fields.get("detail") or "").encode()
    return _one_line(body[:_REASON_LENGTH].decode(errors="replace"))


def _one_line(reason: str) -> str:
    """Make a relay's text safe for a terminal and for the database."""
    return on_one_line(reason[:_REASON_LENGTH])


def _asked_pause(header: str, reason: str) -> int:
    asked = _RETRY_IN.match(f"retry in {header}") or _RETRY_IN.search(reason)
    return min(max(int(asked[1]), 1), _LONGEST_HOLD_SECONDS) if asked else 5


def verified_event(raw: msgspec.Raw) -> Event | None:
    """Return None for a malformed or forged event, so that the rest of its page is still read."""
    try:
        event = _decoded(raw, Event)
    except Unavailable:
        return None
    return event if 0 <= event.created_at < 2**40 and verify_event(event) else None


def _decoded(data: bytes | msgspec.Raw, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Unavailable("it does not answer as a Buzz relay does", code="not_a_relay") from None
