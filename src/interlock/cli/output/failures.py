"""Shows errors and diagnostics, whether they were raised here or sent by a server."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from interlock.cli.output.terminal import RED, count, has_color, warn, write
from interlock.definition.diagnostics import Diagnostic, Span
from interlock.definition.report import render_diagnostic
from interlock.errors import InterlockError

_HINTS = {
    "breaking_change": "`interlock apply` and `interlock machines save` take --force",
    "mapping_required": "add --map OLD=NEW to --force",
}


def show_failure(error: InterlockError) -> None:
    warn(f"error: {error.message} [{error.code}]", RED)
    for each in error.details.get("diagnostics") or ():
        if each.get("line"):
            show_diagnostics([diagnostic_from(each)], {}, sys.stderr)
        elif each["message"] not in error.message:
            warn(f"  {each['message']}")
    if error.code in _HINTS:
        for line in impact_lines(error.details):
            warn(f"  {line}")
        warn(f"hint: {_HINTS[error.code]}")


@contextmanager
def showing_source(sources: Mapping[str, str], folder: Path | None = None) -> Iterator[None]:
    """End the command on a refusal that points into these files, with their lines underlined."""
    try:
        yield
    except InterlockError as error:
        if not show_in_source(error, sources, folder):
            raise
        sys.exit(1)


def show_in_source(error: InterlockError, sources: Mapping[str, str], folder: Path | None) -> bool:
    """False, with nothing shown, if the refusal points into no file."""
    sent = error.details.get("diagnostics") or ()
    found = [diagnostic_from(each) for each in sent if each.get("line")]
    if found:
        show_diagnostics(found, sources, sys.stderr, folder)
        warn(f"error: found {tally(found)}", RED)
    return bool(found)


def show_diagnostics(
    diagnostics: Iterable[Diagnostic],
    sources: Mapping[str, str],
    stream: TextIO,
    folder: Path | None = None,
) -> None:
    """With `folder`, files are named from the working directory, so that editors can open them."""
    for each in diagnostics:
        source = sources.get(each.file)
        shown = (
            replace(each, file=str(folder / each.file)) if folder and source is not None else each
        )
        write(render_diagnostic(shown, source, color=has_color(stream)) + "\n", stream)


def diagnostic_from(sent: Mapping[str, Any]) -> Diagnostic:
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
