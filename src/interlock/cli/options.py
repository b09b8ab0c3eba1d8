"""Options and kinds of value that several commands take. A bad value is wrong usage."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from interlock.cli.output.terminal import Format, one_line
from interlock.errors import InterlockError
from interlock.formats.jsontext import parse_json

DEFAULT_DATA = Path(".interlock")


FormatOption = Annotated[Format, typer.Option("--format", help="For people or for programs.")]
LimitOption = Annotated[
    int | None, typer.Option("--limit", min=1, metavar="N", help="Show only the latest N.")
]
FileArgument = Annotated[
    Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="A YAML or JSON file.")
]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Change a machine even if that breaks what depends on it.")
]
MapOption = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="OLD=NEW", help="Where entities in a removed state go."),
]
DbOption = Annotated[
    str | None,
    typer.Option(
        envvar="INTERLOCK_DB",
        metavar="URL",
        help="sqlite:///FILE or postgresql://...; default: SQLite in the data folder.",
    ),
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")]
DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="DIR", exists=True, file_okay=False, help="A local server's data folder."
    ),
]
ChannelArgument = Annotated[str, typer.Argument(metavar="CHANNEL", help="Its name or id.")]
MemberArgument = Annotated[str, typer.Argument(metavar="MEMBER", help="Their name or id.")]
WorkflowArgument = Annotated[
    str, typer.Argument(metavar="WORKFLOW", help="Its name, CHANNEL/NAME or its id.")
]
MachineArgument = Annotated[str, typer.Argument(metavar="MACHINE", help="Its name.")]


def wrong_usage(message: str, option: str | None = None) -> typer.BadParameter:
    return typer.BadParameter(one_line(message), param_hint=option)


@contextmanager
def usage_of(option: str) -> Iterator[None]:
    """Report an error in reading this option's value as wrong usage."""
    try:
        yield
    except InterlockError as error:
        raise wrong_usage(error.message, option) from None


def pairs(written: Iterable[str] | None, option: str, *, last_wins: bool = False) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in written or ():
        name, equals, value = each.partition("=")
        if not (name and equals):
            raise wrong_usage(f'"{each}" is not of the form NAME=VALUE', option)
        if found.get(name, value) != value and not last_wins:
            raise wrong_usage(f'"{name}" is given twice, with different values', option)
        found[name] = value
    return found


def listed(written: Iterable[str] | None) -> list[str]:
    """The values of an option that may be repeated, or hold several with commas between."""
    return [part.strip() for each in written or () for part in each.split(",") if part.strip()]


def instant(written: str, option: str) -> datetime:
    """An ISO 8601 time, in UTC. One that names no offset is taken to be in UTC."""
    try:
        moment = datetime.fromisoformat(written.strip().upper())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        message = f'"{written}" is not a time such as 2027-01-01T09:00:00Z'
        raise wrong_usage(message, option) from None


def json_object(written: str | None, option: str) -> dict[str, Any]:
    with usage_of(option):
        value = {} if written is None else parse_json(written)
    if not isinstance(value, dict):
        raise wrong_usage('it must be a JSON object, such as {"size": 2}', option)
    return value
