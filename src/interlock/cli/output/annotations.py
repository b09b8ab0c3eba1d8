"""Diagnostics as GitHub Actions commands, which show on a pull request's lines."""

import os
from pathlib import Path

from interlock.definition.diagnostics import Diagnostic

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(diagnostic: Diagnostic) -> str:
    """One line, whatever the file is called or holds, so that neither can start a command."""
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
