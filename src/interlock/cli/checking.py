"""The work of `interlock check`. Editors run it on every save, so it avoids loading Typer."""

import os
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from interlock.cli.output.failures import show_diagnostics, tally
from interlock.cli.output.terminal import GREEN, RED, count, say, say_json, working
from interlock.cli.sources.definitions import parse_files
from interlock.cli.sources.files import read_paths
from interlock.core.project import Project
from interlock.core.verifier import uncovered_edges
from interlock.definition.diagnostics import Diagnostic, errors_in

# Checking fewer files takes less time than loading a spinner.
_MANY_FILES = 50
# What GitHub needs escaped in the parts of an annotation.
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


class Report(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def check_without_typer(arguments: Sequence[str]) -> int | None:
    """Run `check` and return its exit status, or None if Typer must show help or an error."""
    words, paths, flags, format = iter(arguments), [], set(), "text"
    for word in words:
        if word in ("--strict", "--coverage"):
            flags.add(word)
        elif word == "--format":
            format = next(words, "")
        elif word.startswith("--format="):
            format = word.removeprefix("--format=")
        elif word.startswith("-") or not os.access(word, os.R_OK):
            return None
        else:
            paths.append(Path(word))
    if format not in tuple(Report) or not (files := read_paths(paths)):
        return None
    return check_files(files, Report(format), "--strict" in flags, "--coverage" in flags)


def check_files(files: Mapping[str, bytes], format: Report, strict: bool, coverage: bool) -> int:
    """Print the report, and return the exit status."""
    with working(f"Checking {len(files)} files", wanted=len(files) >= _MANY_FILES):
        project = parse_files(files)
        found = [_with_command_line_hint(each) for each in project.check()]
        covered = _coverage(project) if coverage else []
    failed = bool(found if strict else errors_in(found))
    if format is Report.JSON:
        report = {"diagnostics": [each.to_json() for each in found]}
        say_json({**report, "coverage": covered} if coverage else report)
        return int(failed)
    if format is Report.GITHUB:
        for each in found:
            say(annotation(each))
    else:
        show_diagnostics(found, project.sources)
    for machine in covered:
        _show_coverage(machine)
    say(f"Checked {count(len(files), 'file')}: {tally(found)}.", RED if failed else GREEN)
    return int(failed)


def _with_command_line_hint(diagnostic: Diagnostic) -> Diagnostic:
    if diagnostic.code != "unknown-machine":
        return diagnostic
    hint = "pass the machine's file to `interlock check` too"
    if diagnostic.hint and diagnostic.hint.startswith("did you mean"):
        hint = f"{diagnostic.hint} If not, {hint}"
    return replace(diagnostic, hint=hint)


def _coverage(project: Project) -> list[dict[str, Any]]:
    valid = [parsed.value for parsed in project.workflows.values() if parsed.value is not None]
    return [
        {
            "machine": name,
            "transitions": len(machine.edges),
            "uncovered": [
                {"event": edge.event, "from": edge.source, "to": edge.target}
                for edge in uncovered_edges(machine, valid, project.machines)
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


def annotation(diagnostic: Diagnostic) -> str:
    """The diagnostic as a GitHub Actions command, which shows on a pull request's line.

    It is always one line, so that neither a file's name nor its text can start another command.
    """
    span = diagnostic.span
    properties = {
        "file": _in_repository(diagnostic.file),
        "line": span.line,
        "endLine": span.line,
        "col": span.column,
        "endColumn": span.column + max(span.length, 1) - 1,
        "title": diagnostic.code,
    }
    place = ",".join(f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    hint = [f"hint: {diagnostic.hint}"] if diagnostic.hint else []
    message = "\n".join([diagnostic.message, *diagnostic.notes, *hint])
    return f"::{diagnostic.level} {place}::{message.translate(_IN_MESSAGE)}"


def _in_repository(file: str) -> str:
    """GitHub reads paths from the repository's root, wherever the step was run."""
    root, whole = os.environ.get("GITHUB_WORKSPACE"), Path(os.path.normpath(Path(file).absolute()))
    return whole.relative_to(root).as_posix() if root and whole.is_relative_to(root) else file
