"""Finds and reads the files that a command was given, and reports those that it cannot use."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from interlock.definition.files import definitions_under, read_errors, storable_name
from interlock.errors import Invalid


def read_paths(paths: Iterable[Path]) -> dict[str, bytes]:
    """The definitions in these files and folders, each once, by the path that led to it."""
    seen: set[str] = set()
    return {str(file): content for path in paths for file, content in definitions_under(path, seen)}


def read_folder(folder: Path) -> dict[str, bytes]:
    """A project's definitions, by their paths inside it."""
    return {
        storable_name(file.relative_to(folder).as_posix()): content
        for file, content in definitions_under(folder, set())
    }


def project_name(folder: Path) -> str:
    # Links are not followed: a `current` that points at each new release stays one project.
    return storable_name(Path(os.path.normpath(folder.absolute())).name) or "project"


def read_file(path: Path) -> bytes:
    with read_errors(path):
        return path.read_bytes()


def read_standard_input() -> str:
    """Without the line break that `echo` and editors put at the end."""
    try:
        text = sys.stdin.buffer.read().decode() if sys.stdin else ""
    except UnicodeDecodeError:
        raise Invalid("standard input is not UTF-8 text", code="invalid_encoding") from None
    return text.removesuffix("\n").removesuffix("\r")


def as_text(files: Mapping[str, bytes]) -> dict[str, str]:
    """Raises DefinitionError for a file that is not text."""
    from interlock.definition.document.source import decode_source

    return {name: decode_source(content, name) for name, content in files.items()}
