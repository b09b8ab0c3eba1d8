"""`interlock machines`."""

import sys

import typer

from interlock.cli.client.api import Api, Item, route
from interlock.cli.commands.connected import MachineArgument, connected
from interlock.cli.commands.versions import (
    ExpectedVersionOption,
    SourceOption,
    VersionOption,
    show_versions,
)
from interlock.cli.options import (
    DryRunOption,
    FileArgument,
    ForceOption,
    FormatOption,
    LimitOption,
    MapOption,
    pairs,
)
from interlock.cli.output.changes import show_impact
from interlock.cli.output.failures import diagnostic_from, show_diagnostics, showing_source
from interlock.cli.output.tables import Columns, show_fields, show_list, show_table
from interlock.cli.output.terminal import Format, say, say_document, say_json
from interlock.cli.sources.files import as_text, read_file

app = typer.Typer(help="Inspect and change state machines.\n\nExample: interlock machines list")

_EDGE: Columns = {"event": "event", "from": "from", "to": "to"}


@app.command("list")
@connected
def list_machines(api: Api, limit: LimitOption = None, format: FormatOption = Format.TEXT) -> None:
    """List machines.

    Example: interlock machines list
    """
    columns: Columns = {"name": "name", "version": "version", "entities": _counts}
    show_list(api.items("machines", limit), columns, format, "No machines.")


@app.command()
@connected
def show(
    api: Api,
    machine: MachineArgument,
    source: SourceOption = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Show a machine's transitions, and where its entities are.

    Example: interlock machines show order
    """
    found = api.get(route("machines", machine))
    if format is Format.JSON:
        say_json(found)
    elif source:
        say_document(found["source"])
    else:
        facts = {key.capitalize(): found[key] for key in ("name", "version", "initial", "final")}
        show_fields({**facts, "Entities": _counts(found)})
        say()
        show_table(found["transitions"], {**_EDGE, "actors": "actors"})


@app.command()
@connected
def save(
    api: Api,
    file: FileArgument,
    dry_run: DryRunOption = False,
    force: ForceOption = False,
    map: MapOption = None,
    expected_version: ExpectedVersionOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Save a machine or a new version of it, as a keeper.

    Example: interlock machines save order.yaml --force --map held=initiated
    """
    from interlock.definition.load_machine import parse_machine

    mapping = [f"{old}={new}" for old, new in pairs(map, "--map").items()]
    sources = as_text({str(file): read_file(file)})
    with showing_source(sources):
        path = route("machines", parse_machine(sources[str(file)], str(file)).unwrap().name)
        source = sources[str(file)].encode()
        options = {"force": force, "map": mapping, "expected_version": expected_version}
        saved = api.send("PUT", path, source, file=str(file), dry_run=dry_run, **options)
    if format is Format.JSON:
        say_json(saved)
        return
    show_diagnostics([diagnostic_from(d) for d in saved["diagnostics"]], sources, sys.stdout)
    show_impact(saved["impact"])
    verb = "Dry run, so nothing was changed. It would be" if dry_run else "Saved"
    say(f'{verb} "{saved["name"]}", version {saved["version"]}.')


@app.command()
@connected
def versions(
    api: Api,
    machine: MachineArgument,
    source: VersionOption = None,
    limit: LimitOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """List a machine's versions, or print one.

    Example: interlock machines versions order --source 1
    """
    show_versions(api, route("machines", machine, "versions"), source, limit, format)


@app.command()
@connected
def coverage(api: Api, machine: MachineArgument, format: FormatOption = Format.TEXT) -> None:
    """List the transitions that no saved workflow takes.

    Example: interlock machines coverage order
    """
    report = api.get(route("machines", machine, "coverage"))
    if format is Format.JSON:
        say_json(report)
    elif report["uncovered"]:
        say("No workflow takes these transitions:")
        show_table(report["uncovered"], _EDGE)
    else:
        say("Workflows cover every transition.")


def _counts(machine: Item) -> list[str]:
    return [f"{number} {state}" for state, number in machine["counts"].items() if number]
