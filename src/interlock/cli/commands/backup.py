"""`interlock backup`. It works on the database itself, so a server need not be running."""

import asyncio
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from interlock.backup import Contents, create_backup, inspect_backup, read_key, restore_backup
from interlock.cli.client.discovery import announced_in, find_data_folder
from interlock.cli.options import DEFAULT_DATA, DbOption
from interlock.cli.output.tables import show_fields
from interlock.cli.output.terminal import Output, count, working
from interlock.errors import Invalid, file_errors
from interlock.formats.instants import iso_instant
from interlock.formats.suggest import did_you_mean
from interlock.library.keys import KEY_FILE_NAME


class _CreateByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            # A mistyped command must not be taken for the name of a file to write.
            is_typo = args[0].isalpha() and did_you_mean(args[0], list(self.commands))
            args = args if is_typo else ["create", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_CreateByDefault,
    help="Back up a database with its key, and restore it. `backup FILE` means `create`."
    "\n\nExample: interlock backup nightly.backup",
)

Backup = Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)]
Data = Annotated[
    Path | None,
    typer.Option(envvar="INTERLOCK_DATA", metavar="DIR", file_okay=False, help="The data folder."),
]


@app.command()
def create(
    file: Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False)],
    data: Data = None,
    db: DbOption = None,
    without_key: Annotated[
        bool, typer.Option("--without-key", help="Leave out the secret key; keep it elsewhere.")
    ] = False,
) -> Output:
    """Write one consistent snapshot, while servers go on working.

    Example: interlock backup nightly.backup
    """
    folder = find_data_folder(data) or DEFAULT_DATA
    url = db or _default_url(folder)
    given = [os.environ.get("INTERLOCK_SECRET_KEY", ""), read_key(folder / KEY_FILE_NAME)]
    keys = None if without_key else given
    with working(f"Saving {file}"):
        contents = asyncio.run(
            create_backup(url, file, keys, None if db else _server_token(folder))
        )
    caution = (
        "It holds the secret key, so keep it as safe as the server."
        if contents.header.secret_key
        else "It does not hold the secret key, which a restored server needs."
    )
    return Output(_view(file, contents), f"Saved {_size(contents)} in {file}. {caution}")


@app.command()
def restore(file: Backup, data: Data = None, db: DbOption = None) -> Output:
    """Load a backup into an empty database of either kind.

    Its key goes into the data folder.

    Example: interlock backup restore nightly.backup --db postgresql://db.example.com/interlock
    """
    folder = (data or DEFAULT_DATA).expanduser().resolve()
    with file_errors(f"cannot use {folder}", "bad_data_folder"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    given_key, key_file = os.environ.get("INTERLOCK_SECRET_KEY"), folder / KEY_FILE_NAME
    with working(f"Restoring {file}"):
        contents = asyncio.run(
            restore_backup(db or _default_url(folder), file, key_file, given_key)
        )
    key = (
        f"Its secret key is in {key_file}."
        if not given_key and read_key(key_file)
        else "Start the server with the INTERLOCK_SECRET_KEY that it had."
    )
    return Output(_view(file, contents), f"Restored {_size(contents)}. {key}")


@app.command()
def inspect(file: Backup) -> Output:
    """Check that a backup is whole, and show what it holds.

    Example: interlock backup inspect nightly.backup
    """
    with working(f"Reading {file}"):
        view = _view(file, inspect_backup(file))
    counts = {f"{table} rows": number for table, number in view["rows"].items() if number}
    return Output(view, partial(show_fields, view | {"rows": None} | counts))


def _default_url(folder: Path) -> str:
    return f"sqlite:///{folder / 'interlock.db'}"


def _server_token(folder: Path) -> str | None:
    with suppress(Invalid):
        if server := announced_in(folder):
            return server.token
    return None


def _size(contents: Contents) -> str:
    return count(sum(contents.rows.values()), "row")


def _view(file: Path, contents: Contents) -> dict[str, Any]:
    header = contents.header
    return {
        "file": str(file),
        "created_at": iso_instant(header.created_at),
        "database": header.database,
        "schema": header.schema,
        "has_key": header.secret_key is not None,
        "rows": contents.rows,
    }
