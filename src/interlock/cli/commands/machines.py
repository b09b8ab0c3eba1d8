"""`interlock machines`."""

from functools import partial

import typer

from interlock.cli.client.api import Api, Item, route
from interlock.cli.commands import versions
from interlock.cli.options import (
    DryRunOption,
    FileArgument,
    ForceOption,
    FormatOption,
    LimitOption,
    MachineArgument,
    MapOption,
    pairs,
)
from interlock.cli.output.changes import show_impact
from interlock.cli.output.failures import diagnostics_in, show_diagnostics, showing_source
from interlock.cli.output.tables import Columns, listing, show_fields, show_table
from interlock.cli.output.terminal import Format, Output, say, say_document
from interlock.cli.sources.files import as_text, read_file

app = typer.Typer(help="Inspect and change state machines.\n\nExample: interlock machines list")

_EDGE: Columns = {"event": "event", "from": "from", "to": "to"}


@app.command("list")
def list_machines(api: Api, limit: LimitOption = None) -> Output:
    """List machines.

    Example: interlock machines list
    """
    columns: Columns = {"name": "name", "version": "version", "entities": _counts}
    return listing(api.items("machines", limit), columns, "No machines.")


@app.command()
def show(api: Api, machine: MachineArgument, source: versions.SourceOption = False) -> Output:
    """Show a machine's transitions, and where its entities are.

    Example: interlock machines show order
    """
    found = api.get(route("machines", machine))

    def show_text() -> None:
        facts = {key.capitalize(): found[key] for key in ("name", "version", "initial", "final")}
        show_fields({**facts, "Entities": _counts(found)})
        say()
        show_table(found["transitions"], {**_EDGE, "actors": "actors"})

    return Output(found, partial(say_document, found["source"]) if source else show_text)


@app.command()
def save(
    api: Api,
    file: FileArgument,
    dry_run: DryRunOption = False,
    force: ForceOption = False,
    map: MapOption = None,
    expected_version: versions.ExpectedVersionOption = None,
) -> Output:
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

    def show_text() -> None:
        show_diagnostics(diagnostics_in(saved), sources)
        show_impact(saved["impact"])
        verb = "Dry run, so nothing was changed. It would be" if dry_run else "Saved"
        say(f'{verb} "{saved["name"]}", version {saved["version"]}.')

    return Output(saved, show_text)


@app.command("versions")
def list_versions(
    api: Api,
    machine: MachineArgument,
    source: versions.VersionOption = None,
    limit: LimitOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """List a machine's versions, or print one.

    Example: interlock machines versions order --source 1
    """
    versions.show(api, route("machines", machine, "versions"), source, limit, format)


@app.command()
def coverage(api: Api, machine: MachineArgument) -> Output:
    """List the transitions that no saved workflow takes.

    Example: interlock machines coverage order
    """
    report = api.get(route("machines", machine, "coverage"))

    def show_text() -> None:
        say("No workflow takes these transitions:")
        show_table(report["uncovered"], _EDGE)

    return Output(report, show_text if report["uncovered"] else "Workflows cover every transition.")


def _counts(machine: Item) -> list[str]:
    return [f"{number} {state}" for state, number in machine["counts"].items() if number]
