"""Runs a server: starts its parts, waits for a signal, and shuts them down in order."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from pathlib import Path

from msgspec import Struct

from interlock.async_tools import cancel_all
from interlock.engine.commands import apply, communities, members, sessions
from interlock.engine.commands.apply.at_startup import Folder, Startup
from interlock.engine.engine import Engine
from interlock.engine.kernel.vault import RELAY_KEY, Vault, load_or_create_key
from interlock.engine.kernel.work import Work
from interlock.engine.worker import retention
from interlock.errors import InterlockError, Invalid
from interlock.hosts.binding import require_unattached
from interlock.hosts.link import Link
from interlock.limits import DEFAULT_LIMITS, Limits
from interlock.nostr.keys import Keys
from interlock.relay.host import RelayHost
from interlock.relay.transport.routes import add_relay
from interlock.server.api.sessions import link_url
from interlock.server.app import HttpServer
from interlock.server.observability.setup import observing
from interlock.server.process import listening
from interlock.server.process.data_folder import DataFolder, sole_server
from interlock.server.process.local_token import LocalToken
from interlock.store.communities import KEY_FILE, SERVED, get_setting, put_setting
from interlock.store.urls import sqlite_path

_REVOKED_ADMIN_TOKEN = "INTERLOCK_ADMIN_TOKEN was revoked, so it is not used; set a new one"

log = logging.getLogger(__name__)


class ServeOptions(Struct):
    # The folder to apply at start-up.
    project: Folder | None = None
    listen: str = "127.0.0.1:8420"
    data: Path = Path(".interlock")
    db: str | None = None
    allow_egress: Sequence[str] = ()
    limits: Limits = DEFAULT_LIMITS
    public_url: str | None = None
    # At shutdown, requests get this long to finish, and then outside calls get as long again.
    grace_seconds: float = 10
    # How long finished runs are kept; None is for ever.
    retain_seconds: int | None = retention.DEFAULT_SECONDS
    # Whether the relay enrols any key that connects.
    is_open: bool = False
    # The key with which Interlock signs. By default it is derived from the secret key.
    keys: Keys | None = None
    # Makes the link for attached mode. The project is then applied once its channels are ready.
    attach: Callable[[Keys], Link] | None = None


class Started(Struct, frozen=True):
    url: str
    # Set only if this start has made one.
    admin_token: str | None
    # What applying the project did, or why it was left unapplied.
    applied: apply.Applied | InterlockError | None
    # A single-use link that signs the operator in.
    console_link: str
    is_in_memory: bool


def serve(options: ServeOptions, announce: Callable[[Started], None]) -> None:
    """Block until SIGTERM or SIGINT. Raises InterlockError for anything that stops start-up."""
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(options, announce))


async def _serve(options: ServeOptions, announce: Callable[[Started], None]) -> None:
    address = listening.parse_address(options.listen)
    public_url = options.public_url and listening.checked_public_url(options.public_url)
    listening.allow_many_connections()
    async with AsyncExitStack() as held:
        with _file_errors():
            folder = DataFolder(options.data)
            if database := sqlite_path(options.db or folder.database_url):
                held.enter_context(sole_server(database))
        listener = held.enter_context(listening.listen(*address))
        url = listening.local_url(listener)

        engine, link = await _open_engine(options, folder, public_url or url)
        held.push_async_callback(engine.close)
        held.enter_context(observing(engine.node))
        if link:
            held.push_async_callback(link.close)
            await link.start(engine, options.project)
        # Signals are caught only from here on, so one ends a wait for the database or host at once.
        stop, local_token = _stop_signal(), LocalToken(engine, folder, url)
        started = await _prepare(engine, options, folder, url, local_token)
        held.push_async_callback(local_token.revoke)

        relay = partial(add_relay, is_open=options.is_open)
        server = HttpServer(engine, relay, has_public_url=bool(public_url))
        server.service.local_token = local_token
        await engine.worker.start()
        sweeper = retention.Retention(engine, options.retain_seconds)
        held.push_async_callback(cancel_all, asyncio.create_task(sweeper.keep_sweeping()))
        await server.start(listener)
        held.push_async_callback(server.close)
        with _file_errors():
            local_token.announce()
        announce(started)

        await (link.run_until(stop) if link else stop.wait())
        # The socket stays open meanwhile, so that callers are told why they are refused.
        await server.drain(options.grace_seconds)
        await engine.worker.stop(options.grace_seconds)


async def _open_engine(
    options: ServeOptions, folder: DataFolder, public_url: str
) -> tuple[Engine, Link | None]:
    key = os.environ.get("INTERLOCK_SECRET_KEY")
    key_is_new = key is None and not folder.key_file.exists()
    with _file_errors():
        key = load_or_create_key(folder.key_file) if key is None else key
    keys = options.keys or Keys(Vault(key).derive(RELAY_KEY))
    link = options.attach(keys) if options.attach else None
    try:
        engine = await Engine.open(
            options.db or folder.database_url,
            key,
            limits=options.limits,
            allow_egress=options.allow_egress,
            public_url=public_url,
            host=RelayHost(keys),
            first_host=link.host if link else None,
        )
    except InterlockError as error:
        if link:
            await link.close()
        # If the new key stayed, it would be mistaken for the one that the operator must restore.
        if key_is_new and error.code == "wrong_secret_key":
            folder.key_file.unlink()
        raise
    return engine, link


async def _prepare(
    engine: Engine, options: ServeOptions, folder: DataFolder, url: str, local_token: LocalToken
) -> Started:
    """Tokens come last, so that a start which fails has not used up the one that is shown once."""
    given_token, applied = _admin_token_from_environment(), None
    if options.attach is None:
        await engine.read(engine.first_community.id, require_unattached)
        if options.project:
            applied = await (await Startup.read(engine, options.project)).apply()
    is_shared = engine.database.driver.shared
    is_in_memory = not is_shared and not sqlite_path(options.db or folder.database_url)

    async def job(work: Work) -> Started:
        made_token = None
        if given_token and await members.was_revoked(work, given_token):
            work.tx.after_commit.append(partial(log.warning, _REVOKED_ADMIN_TOKEN))
        elif given_token:
            await communities.set_operator_token(work, "environment", given_token)
        elif await get_setting(work.tx, SERVED) is None:
            made_token = members.new_token()
            await communities.set_operator_token(work, "first start", made_token)
        await local_token.grant(work)
        await put_setting(work.tx, SERVED, "1")
        # A path in another encoding cannot be stored. The key is then found by --data alone.
        if "INTERLOCK_SECRET_KEY" not in os.environ and str(folder.key_file).isprintable():
            await put_setting(work.tx, KEY_FILE, str(folder.key_file))
        operator = await communities.the_operator(work)
        secret = await sessions.new_link(work, operator.id)
        link = link_url(engine, engine.node.public_url, work.tx.community, secret)
        return Started(url, made_token, applied, link, is_in_memory)

    return await engine.write(engine.first_community.id, job)


def _admin_token_from_environment() -> str:
    token = os.environ.get("INTERLOCK_ADMIN_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise Invalid(
            "INTERLOCK_ADMIN_TOKEN must be printable ASCII, since it is sent in a header",
            code="invalid_admin_token",
        )
    return token


def _stop_signal() -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        else:
            loop.add_signal_handler(number, stop.set)
    return stop


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _bad_folder(error.filename, error.strerror) from None
    except RuntimeError as error:
        # From pathlib, for a loop of links or the home of an unknown user.
        raise _bad_folder(None, str(error).rstrip(".")) from None


def _bad_folder(path: str | None, why: str | None) -> Invalid:
    message = f"cannot use {path or 'the data folder'}: {why}; check --data and --db"
    return Invalid(message, code="bad_data_folder")
