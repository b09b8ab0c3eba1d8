"""`interlock serve`."""

from __future__ import annotations

import gc
import math
import os
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import typer

from interlock.actions.registry import Actions
from interlock.cli.options import DEFAULT_DATA, DbOption, listed, pairs, wrong_usage
from interlock.cli.output.changes import show_applied, summary
from interlock.cli.output.failures import show_failure, showing_source
from interlock.cli.output.invocation import command_line
from interlock.cli.output.terminal import BOLD, YELLOW, Format, say, warn
from interlock.cli.sources.files import project_name, read_folder
from interlock.cli.sources.folder_marks import folder_marks
from interlock.core.project import read_project
from interlock.definition.diagnostics import DefinitionError, errors_in
from interlock.errors import InterlockError, Invalid
from interlock.formats.duration import parse_duration
from interlock.formats.suggest import did_you_mean
from interlock.limits import Limits
from interlock.server.observability import logs
from interlock.store.urls import sqlite_path

if TYPE_CHECKING:
    from interlock.engine.commands.apply import Applied
    from interlock.hosts.link import Link, ShowApplied
    from interlock.nostr.keys import Keys
    from interlock.serve import Started

_LARGEST_LIMIT_DIGITS = 12
# At the default of 700, the collector takes a seventh of a busy server's time.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_WHEN_ATTACHED: list[tuple[str, ...]] = [("channels", "list"), ("workflows", "list")]

FolderArgument = Annotated[
    Path | None,
    typer.Argument(metavar="DIR", exists=True, file_okay=False, help="A project to apply."),
]
DataOption = Annotated[
    Path,
    typer.Option(envvar="INTERLOCK_DATA", metavar="DIR", file_okay=False, help="The data folder."),
]


@dataclass(frozen=True)
class ServerFlags:
    """The options that `serve` and `attach` share."""

    listen: Annotated[
        str,
        typer.Option(
            envvar="INTERLOCK_LISTEN", metavar="HOST:PORT", help="Port 0 is any free one."
        ),
    ] = "127.0.0.1:8420"
    data: DataOption = DEFAULT_DATA
    db: DbOption = None
    allow_egress: Annotated[
        list[str] | None,
        typer.Option(
            envvar="INTERLOCK_ALLOW_EGRESS",
            metavar="HOST_OR_CIDR",
            help="A private service that workflows may call. Repeat it, or use commas.",
        ),
    ] = None
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="INTERLOCK_PUBLIC_URL", metavar="URL", help="Where others reach this server."
        ),
    ] = None
    limit: Annotated[
        list[str] | None,
        typer.Option(
            envvar="INTERLOCK_LIMITS",
            metavar="NAME=VALUE",
            help="Change a limit, such as call_seconds=30. Repeat it, or use commas.",
        ),
    ] = None
    grace: Annotated[
        float,
        typer.Option(
            envvar="INTERLOCK_GRACE",
            metavar="SECONDS",
            min=0,
            max=86400,
            help="How long calls under way may take to finish at shutdown.",
        ),
    ] = 10
    retain: Annotated[
        str,
        typer.Option(
            envvar="INTERLOCK_RETAIN",
            metavar="DURATION",
            help="How long finished runs, their dedupe keys and decisions are kept, or `forever`.",
        ),
    ] = "30d"
    log_format: Annotated[
        Format,
        typer.Option(
            envvar="INTERLOCK_LOG_FORMAT",
            case_sensitive=False,
            help="Of the log on standard error.",
        ),
    ] = Format.TEXT
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        typer.Option(
            envvar="INTERLOCK_LOG_LEVEL",
            case_sensitive=False,
            help="`debug` logs every run and step.",
        ),
    ] = "info"


def serve(
    folder: FolderArgument = None,
    *,
    flags: ServerFlags,
    watch: Annotated[
        bool, typer.Option("--watch", help="Apply DIR again whenever a file in it is saved.")
    ] = False,
    is_open: Annotated[
        bool,
        typer.Option(
            "--open", envvar="INTERLOCK_OPEN", help="Enrol any Nostr key that comes, with no roles."
        ),
    ] = False,
) -> None:
    """Run the engine and its API until interrupted.

    INTERLOCK_ADMIN_TOKEN sets the first admin's token; otherwise one is made and shown once.

    Example: interlock serve demo --watch --listen 127.0.0.1:9000
    """
    if watch and folder is None:
        raise wrong_usage("name the folder, as in `interlock serve --watch demo`", "--watch")
    run_server(folder, flags, is_open=is_open, watch=watch)


def run_server(
    folder: Path | None,
    flags: ServerFlags,
    attach: Callable[[ShowApplied, Keys], Link] | None = None,
    keys: Keys | None = None,
    is_open: bool = False,
    watch: bool = False,
) -> None:
    logs.configure(flags.log_format, flags.log_level)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if math.isnan(flags.grace):
        raise wrong_usage("it is a number of seconds", "--grace")
    limits, retain_seconds = _limits(flags.limit), _retention(flags.retain)
    files = read_folder(folder) if folder else {}
    if folder and not files:
        # It may be a volume that is not mounted, and applying it would delete every workflow.
        warn(f'"{folder}" holds no workflow or machine files, so nothing is applied.', YELLOW)
    # Read here too, so that a broken project is refused before a database is made for it.
    project = read_project(files, Actions().catalog, limits)
    with showing_source(project.sources, folder):
        if errors_in(project.diagnostics) and not _may_have_data(flags.data, flags.db):
            raise DefinitionError(project.check())
        from interlock import serve as server
        from interlock.engine.commands.apply.at_startup import Folder

        served = Folder(project_name(folder), files, folder_marks(folder)) if folder else None
        options = server.ServeOptions(
            project=served if files else None,
            listen=flags.listen,
            data=flags.data,
            db=flags.db,
            allow_egress=listed(flags.allow_egress),
            limits=limits,
            public_url=flags.public_url,
            grace_seconds=flags.grace,
            retain_seconds=retain_seconds,
            is_open=is_open,
            keys=keys,
            attach=attach and partial(attach, partial(_show_applied, project.sources, folder)),
        )
        steps = _WHEN_ATTACHED if attach else _next_steps(project.sources)

        def begin(started: Started) -> None:
            # The objects made at start-up live for ever, so the collector can skip them.
            gc.freeze()
            _announce(project.sources, folder, flags, steps, started)
            if watch and folder:
                from interlock.cli.commands.watching import start_watching

                start_watching(folder, files, flags.data)

        server.serve(options, begin)


def _may_have_data(data: Path, db: str | None) -> bool:
    """False if there is no database yet. Otherwise the server finds out whether it has data."""
    if db and not db.startswith("sqlite"):
        return True
    place = sqlite_path(db) if db else data
    return place is not None and os.path.exists(os.path.expanduser(place))  # noqa: PTH110, PTH111


def _retention(written: str) -> int | None:
    if written.strip().lower() == "forever":
        return None
    # Unlike elsewhere a unit is needed: `30`, meant as days, would remove every run.
    if not written.strip().isdecimal():
        with suppress(Invalid):
            if seconds := parse_duration(written):
                return seconds
    raise wrong_usage(f'"{written}" is not a duration such as 12h or 30d, or forever', "--retain")


def _limits(written: list[str] | None) -> Limits:
    names, values = [field.name for field in fields(Limits)], {}
    for name, text in pairs(listed(written), "--limit", last_wins=True).items():
        if name not in names:
            near = did_you_mean(name, names)
            way_out = f'did you mean "{near}"?' if near else f"there are {', '.join(names)}"
            raise wrong_usage(f'there is no limit "{name}"; {way_out}', "--limit")
        digits = text.replace("_", "")
        if not (digits.isdecimal() and len(digits) <= _LARGEST_LIMIT_DIGITS and int(digits)):
            raise wrong_usage(f'{name} is a whole number from 1 to 10^12, not "{text}"', "--limit")
        values[name] = int(digits)
    return Limits(**values)


def _announce(
    sources: Mapping[str, str],
    folder: Path | None,
    flags: ServerFlags,
    next_steps: list[tuple[str, ...]],
    started: Started,
) -> None:
    say(f"Interlock is serving at {started.url}", BOLD)
    if started.is_in_memory:
        say("The database is in memory: all of it is lost when the server stops.", BOLD)
    if started.admin_token:
        say(f"Admin token (shown only this once): {started.admin_token}")
    if isinstance(started.applied, InterlockError):
        show_failure(started.applied, sources, folder)
        warn(f"{folder} was NOT applied; what is stored goes on running.", YELLOW)
    elif started.applied:
        url = (flags.public_url or started.url).rstrip("/")
        _show_applied(sources, folder, started.applied, url)
    say(f"\nOpen the console: {started.console_link}", BOLD)
    say(f"The link works once, within 15 minutes; `{command_line('console')}` prints another.")
    say("\nTry this in another terminal, in this folder:")
    if flags.data != DEFAULT_DATA:
        say(f"  export INTERLOCK_DATA={shlex.quote(str(flags.data.expanduser().absolute()))}")
    for command in next_steps:
        say(f"  {command_line(*command)}")


def _show_applied(sources: Mapping[str, str], folder: Path | None, done: Applied, url: str) -> None:
    from interlock.server import shapes

    assert folder is not None
    applied = msgspec.to_builtins(shapes.Applied.from_result(done))
    say(f"\nApplied {folder}: {summary(applied)}.")
    show_applied(applied, sources, folder, lambda id: f"{url}/hooks/{id}")


def _next_steps(sources: Mapping[str, str]) -> list[tuple[str, ...]]:
    if not sources:
        return [("init", "demo"), ("apply", "demo")]
    if "incident-alert.yaml" in sources:
        return [("channels", "post", "general", "P1 database down"), ("runs", "list")]
    return [("workflows", "list"), ("runs", "list")]
