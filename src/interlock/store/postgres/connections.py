"""Opens connections and pools them.

asyncpg's pool waits for the server's answer when it takes a connection back, which costs a round
trip and never ends on a dead link. This pool drops any connection whose state is uncertain.
"""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, unquote, urlsplit
from weakref import WeakKeyDictionary

import asyncpg

from interlock.store.driver import BadDatabase, StoreUnavailable
from interlock.store.postgres.tls import Tls

# Quoted, because only asyncpg's type stubs make the class generic.
Connection: TypeAlias = "asyncpg.Connection[Any]"

APPLICATION = "interlock"
CONNECT_SECONDS = 5.0
SLOT_SECONDS = 10.0
FAULTS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

_OLDEST_VERSION = 13
_CACHED_STATEMENTS = 512
# A connection's query plans are discarded after both this time and this many transactions.
_PLAN_SECONDS = 0.5
_PLAN_TRANSACTIONS = 8
# asyncpg sends the server each option that it does not know, even libpq's, as a setting.
_BAD_SETTING = ("42704", "55P02")
_FILE_FAULTS = (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError)
_MALFORMED = (
    "the PostgreSQL URL is malformed; it is postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with"
    " any of @ : / ? # % in the password percent-encoded"
)


class Server:
    """The address of a PostgreSQL server. No message or traceback from here holds the password."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            raise BadDatabase(_MALFORMED) from None
        # Part of such a password would be taken for the host or the database, and be quoted back.
        if parts.netloc.count("@") > 1 or "@" in parts.path + parts.fragment:
            raise BadDatabase(_MALFORMED)
        options = dict(parse_qsl(parts.query))
        if options.get("notify", "on") not in ("on", "off"):
            raise BadDatabase("notify in the PostgreSQL URL is on or off")
        kept = "&".join(each for each in parts.query.split("&") if not each.startswith("notify="))
        self._url = f"{url.partition('?')[0]}?{kept}"
        self._password = unquote(parts.password or "") or options.get("password", "")
        self._tls = Tls(options)
        self.notifies = options.get("notify") != "off"
        # Assumed until `examine` finds otherwise.
        self._pooled = True

    async def examine(self) -> None:
        """Raises BadDatabase if this server cannot be reached or used."""
        try:
            connection = await self.connect()
        except StoreUnavailable as error:
            raise BadDatabase(error.message) from None
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await connection.execute("BEGIN")
                backend = await connection.fetchval("SELECT pg_backend_pid()")
                await connection.execute("COMMIT")
            _require_suitable(connection)
            # A pooler makes up the process id that it gives its client.
            self._pooled = backend != connection.get_server_pid()
            self.notifies &= not self._pooled
        except FAULTS as error:
            raise BadDatabase(self._cannot_connect(error)) from None
        finally:
            connection.terminate()

    async def connect(self) -> Connection:
        try:
            return await asyncpg.connect(
                self._url,
                timeout=CONNECT_SECONDS,
                ssl=self._tls.context(),
                # Behind a pooler, the next transaction may be on a backend that lacks them.
                statement_cache_size=0 if self._pooled else _CACHED_STATEMENTS,
                max_cached_statement_lifetime=0,
                server_settings={"application_name": APPLICATION},
            )
        except FAULTS as error:
            if isinstance(error, asyncpg.ClientConfigurationError):
                raise BadDatabase(self._cannot_connect(error)) from None
            if isinstance(error, ssl.SSLError | asyncpg.InvalidAuthorizationSpecificationError):
                self._tls.reload()
            raise StoreUnavailable(self._cannot_connect(error)) from None
        except (ValueError, OverflowError, IndexError):
            raise BadDatabase(_MALFORMED) from None

    def _cannot_connect(self, error: Exception) -> str:
        silence = f"no answer in {CONNECT_SECONDS:g} s"
        default = silence if isinstance(error, TimeoutError) else "the server closed the connection"
        why = "; ".join(str(error).splitlines()) or default
        why = why.replace(self._password, "***") if self._password else why
        if getattr(error, "sqlstate", None) in _BAD_SETTING:
            why += "; remove that option from the URL (the one for TLS is sslmode)"
        elif isinstance(error, ssl.SSLCertVerificationError):
            why += "; use the host's name as its certificate has it, and name a private authority"
            why += " with sslrootcert=FILE"
        elif isinstance(error, (ssl.SSLError, *_FILE_FAULTS)) and self._tls.files_in_use():
            why += f"; check {self._tls.files_in_use()}"
        return f"cannot connect to PostgreSQL: {why}"


def _require_suitable(connection: Connection) -> None:
    if connection.get_server_version().major < _OLDEST_VERSION:
        raise BadDatabase(f"Interlock needs PostgreSQL {_OLDEST_VERSION} or later")
    if (encoding := connection.get_settings().server_encoding) != "UTF8":
        raise BadDatabase(f"the database's encoding is {encoding}; create it with ENCODING 'UTF8'")


class Pool:
    """Readers and writers have slots of their own, so neither can starve the other."""

    def __init__(self, server: Server, readers: int, writers: int) -> None:
        self._server = server
        self._idle: list[Connection] = []
        self._planned: WeakKeyDictionary[Connection, tuple[float, int]] = WeakKeyDictionary()
        self._slots = {False: asyncio.Semaphore(readers), True: asyncio.Semaphore(writers)}
        self._closed = False

    @asynccontextmanager
    async def connection(self, *, writer: bool = False) -> AsyncIterator[Connection]:
        slots = self._slots[writer]
        try:
            async with asyncio.timeout(SLOT_SECONDS if slots.locked() else None):
                await slots.acquire()
        except TimeoutError:
            raise StoreUnavailable("every connection to the database is busy; try again") from None
        try:
            connection = await self._take()
            try:
                yield connection
            finally:
                self._put_back(connection)
        finally:
            slots.release()

    def has_old_plans(self, connection: Connection) -> bool:
        """Call this once for each transaction. After it returns True, the plans count as new."""
        now = time.monotonic()
        since, uses = self._planned.get(connection, (now, 0))
        are_old = uses >= _PLAN_TRANSACTIONS and now - since >= _PLAN_SECONDS
        self._planned[connection] = (now, 1) if are_old else (since, uses + 1)
        return are_old

    def drop_idle(self) -> None:
        """When one link has died, the others are likely to be dead too."""
        while self._idle:
            self._idle.pop().terminate()

    def close(self) -> None:
        self._closed = True
        self.drop_idle()

    async def _take(self) -> Connection:
        if self._closed:
            raise StoreUnavailable("the database is closed")
        while self._idle:
            if not (connection := self._idle.pop()).is_closed():
                return connection
        return await self._server.connect()

    def _put_back(self, connection: Connection) -> None:
        if self._closed or connection.is_closed() or connection.is_in_transaction():
            connection.terminate()
        else:
            self._idle.append(connection)
