"""`interlock check`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from interlock.cli.definitions import parse_files
from interlock.cli.failures import show_diagnostics, tally
from interlock.cli.files import read_paths
from interlock.cli.options import Format, FormatOption, wrong_usage
from interlock.cli.terminal import GREEN, RED, count, say, say_json
from interlock.core.coverage import uncovered_edges
from interlock.core.project import Project
from interlock.definition.diagnostics import Diagnostic, errors_in


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List the transitions that no workflow takes.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Check workflow and machine files against each other. Needs no server.

    Example: interlock check workflows/ order.yaml --strict
    """
    files = read_paths(paths)
    if not files:
        raise wrong_usage("found no workflow or machine files (.yaml, .yml or .json) there")
    project = parse_files(files)
    found = [_with_command_line_hint(each) for each in project.check()]
    failed = bool(found if strict else errors_in(found))
    covered = _coverage(project) if coverage else []
    if format is Format.JSON:
        report = {"diagnostics": [each.to_json() for each in found]}
        say_json({**report, "coverage": covered} if coverage else report)
    else:
        show_diagnostics(found, project.sources, sys.stdout)
        for machine in covered:
            _show_coverage(machine)
        say(f"Checked {count(len(files), 'file')}: {tally(found)}.", RED if failed else GREEN)
    raise typer.Exit(int(failed))


def _with_command_line_hint(diagnostic: Diagnostic) -> Diagnostic:
    if diagnostic.code != "unknown-machine":
        return diagnostic
    hint = "pass the machine's file to `interlock check` too"
    if diagnostic.hint and diagnostic.hint.startswith("did you mean"):
        hint = f"{diagnostic.hint} If not, {hint}"
    return replace(diagnostic, hint=hint)


def _coverage(project: Project) -> list[dict[str, Any]]:
    sound = [parsed.value for parsed in project.workflows.values() if parsed.value is not None]
    return [
        {
            "machine": name,
            "transitions": len(machine.edges),
            "uncovered": [
                {"event": edge.event, "from": edge.source, "to": edge.target}
                for edge in uncovered_edges(machine, sound, project.machines)
            ],
        }
        for name, machine in project.machines.items()
    ]


def _show_coverage(report: dict[str, Any]) -> None:
    total, uncovered = report["transitions"], report["uncovered"]
    taken = f"{total - len(uncovered)} of {count(total, 'transition')}"
    say(f"{report['machine']}: workflows cover {taken}")
    for edge in uncovered:
        say(f"  not covered: {edge['from']} -{edge['event']}-> {edge['to']}")
