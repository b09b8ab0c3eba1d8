"""`interlock audit`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from interlock.cli.client.api import Api, Item
from interlock.cli.client.discovery import NO_SERVER, find_server
from interlock.cli.client.lookup import member_id, names_by_id
from interlock.cli.options import DataOption, FormatOption, LimitOption, wrong_usage
from interlock.cli.output.tables import Columns, listing, show_table, when
from interlock.cli.output.terminal import GREEN, RED, Format, Output, count, say, working
from interlock.cli.sources.files import read_file
from interlock.errors import Invalid, Unavailable

app = typer.Typer(
    help="Read the audit trail and verify the entity log.\n\nExample: interlock audit verify"
)


@app.command("list")
def list_entries(
    api: Api,
    action: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as workflow.saved.")
    ] = None,
    actor: Annotated[str | None, typer.Option(metavar="MEMBER", help="Who did it.")] = None,
    subject: Annotated[str | None, typer.Option(metavar="ID", help="To what.")] = None,
    limit: LimitOption = None,
) -> Output:
    """List who did what, oldest first.

    Example: interlock audit list --action machine.saved --limit 20
    """
    who = actor and member_id(api, actor)
    entries = api.items("audit", limit, action=action, actor=who, subject=subject)
    member = names_by_id(api, "members")
    columns: Columns = {
        "at": lambda each: when(each["at"]),
        "actor": lambda each: member(each["actor"]),
        "action": "action",
        "subject": "subject",
        "detail": "detail",
    }
    hint = " --subject must be whole, as this list shows it." if subject else ""
    return listing(entries, columns, f"No such entries.{hint}")


@app.command()
def heads(
    api: Api,
    format: Annotated[Format, typer.Option(help="`verify` reads the JSON.")] = Format.JSON,
) -> None:
    """Export the end of each entity's hash chain, to keep somewhere else.

    Example: interlock audit heads > heads.json
    """
    columns = {name: name for name in ("machine", "entity", "seq", "hash")}
    listing(api.items("audit/heads"), columns, "No entities.").show(format)


@app.command()
def verify(
    heads: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", exists=True, dir_okay=False, help="From an earlier `audit heads`."
        ),
    ] = None,
    data: DataOption = None,
    db: Annotated[
        str | None, typer.Option(metavar="URL", help="Read this database, and ask no server.")
    ] = None,
    community: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --data or --db; default: the first.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Look for edited, removed and illegal rows in the entity log. Exits 1 if there is one.

    With --data and no server running there, or with --db, it reads the database itself.

    Example: interlock audit verify --heads heads.json
    """
    if community and not (data or db):
        raise wrong_usage("it goes with --data or --db; a token names its own", "--community")
    earlier = _read_heads(heads) if heads else []
    with working("Verifying the entity log"):
        report = None if db or community else _ask_server(data, earlier)
        if report is None:
            from interlock.cli.commands.direct import verify_directly

            report = verify_directly(data, db, community, earlier)
    Output(report, partial(_show_report, report)).show(format)
    raise typer.Exit(int(not report["ok"]))


def _ask_server(data: Path | None, earlier: list[Item]) -> Item | None:
    """None if no server runs in the data folder that was named."""
    try:
        report: Item = Api(find_server(data)).post("audit/verify", {"heads": earlier})
    except Unavailable as error:
        if data and error.code == NO_SERVER:
            return None
        raise
    return report


def _read_heads(file: Path) -> list[Item]:
    try:
        written = json.loads(read_file(file))
    except (ValueError, RecursionError):
        written = None
    found = written.get("items") if isinstance(written, dict) else written
    if not isinstance(found, list):
        raise Invalid(f"{file} is not the JSON of `interlock audit heads`", code="invalid_heads")
    return found


def _show_report(report: Item) -> None:
    problems = report["problems"]
    if problems:
        show_table(problems, {n: n for n in ("machine", "entity", "seq", "code", "message")})
    read = (
        f"{count(report['events'], 'event')} of {count(report['entities'], 'entity', 'entities')}"
    )
    found = count(len(problems), "problem") if problems else "no problems"
    say(f"Checked {read}: {found}.", RED if problems else GREEN)
