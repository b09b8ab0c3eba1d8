"""Shows errors and diagnostics, whether they were raised here or sent by a server."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from msgspec.structs import replace

from interlock.cli.output.terminal import RED, count, has_color, warn, write
from interlock.definition.diagnostics import Diagnostic, Span
from interlock.definition.report import render_diagnostic
from interlock.errors import InterlockError

_HINTS = {
    "breaking_change": "`interlock apply` and `interlock machines save` take --force",
    "mapping_required": "add --map OLD=NEW to --force",
}


def show_failure(
    error: InterlockError, sources: Mapping[str, str] | None = None, folder: Path | None = None
) -> None:
    """With `sources`, a refusal that points into these files is shown with its lines underlined."""
    if sources is not None and (found := diagnostics_in(error.details)):
        show_diagnostics(found, sources, folder, sys.stderr)
        warn(f"error: found {tally(found)}", RED)
        return
    warn(f"error: {error.message} [{error.code}]", RED)
    for each in error.details.get("diagnostics") or ():
        if each.get("line"):
            show_diagnostics([_diagnostic_from(each)], {}, stream=sys.stderr)
        elif each["message"] not in error.message:
            warn(f"  {each['message']}")
    if error.code in _HINTS:
        for line in impact_lines(error.details):
            warn(f"  {line}")
        warn(f"hint: {_HINTS[error.code]}")


@contextmanager
def showing_source(sources: Mapping[str, str], folder: Path | None = None) -> Iterator[None]:
    """End the command on an error, and show the lines of these files that it points to."""
    try:
        yield
    except InterlockError as error:
        show_failure(error, sources, folder)
        sys.exit(1)


def show_diagnostics(
    diagnostics: Iterable[Diagnostic],
    sources: Mapping[str, str],
    folder: Path | None = None,
    stream: TextIO | None = None,
) -> None:
    """With `folder`, files are named from the working directory, so that editors can open them."""
    for each in diagnostics:
        source = sources.get(each.file)
        if folder and source is not None:
            each = replace(each, file=str(folder / each.file))
        write(render_diagnostic(each, source, color=has_color(stream)) + "\n", stream)


def diagnostics_in(answer: Mapping[str, Any]) -> list[Diagnostic]:
    """The diagnostics that point into a file, from a server's answer or an error's details."""
    return [_diagnostic_from(each) for each in answer.get("diagnostics") or () if each.get("line")]


def _diagnostic_from(sent: Mapping[str, Any]) -> Diagnostic:
    span = Span(sent["line"], sent["column"], sent.get("length", 1))
    hint, notes = sent.get("hint"), tuple(sent.get("notes", ()))
    return Diagnostic(sent["file"], span, sent["level"], sent["code"], sent["message"], hint, notes)


def tally(diagnostics: Iterable[Diagnostic]) -> str:
    levels = [each.level for each in diagnostics]
    parts = [count(levels.count(level), level) for level in ("error", "warning") if level in levels]
    return " and ".join(parts) or "no problems"


def impact_lines(impact: Mapping[str, Any]) -> Iterator[str]:
    """One line for each thing that a change of machines breaks."""
    for workflow in impact.get("workflows", ()):
        yield f'workflow "{workflow["name"]}": {workflow["message"]}'
    for run in impact.get("runs", ()):
        yield f"run {run['id']}: {run['message']}"
    for group in impact.get("entities", ()):
        stranded = count(group["count"], "entity", "entities")
        some = ", ".join(group["ids"][:5]) + (", ..." if group["count"] > 5 else "")
        yield f'{stranded} of {group["machine"]} in "{group["state"]}": {some}'
