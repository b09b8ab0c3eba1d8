"""Finding and reading the files that a command was pointed at."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from interlock.errors import Invalid

_SUFFIXES = (".yaml", ".yml", ".json")
_SCENARIO_SUFFIXES = tuple(f".test{suffix}" for suffix in _SUFFIXES)


def read_paths(paths: Iterable[Path]) -> dict[str, bytes]:
    """The definitions in these files and folders, each once, by the path that led to it."""
    return {str(file): read_file(file) for file in _definitions(paths)}


def read_folder(folder: Path) -> dict[str, bytes]:
    """A project's definitions, by their paths inside it."""
    return {file.relative_to(folder).as_posix(): read_file(file) for file in _definitions([folder])}


def project_name(folder: Path) -> str:
    # Links are not followed: a `current` that points at each new release stays one project.
    return Path(os.path.normpath(folder.absolute())).name or "project"


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise _unreadable(path, error) from None


def read_standard_input() -> str:
    """Without the line break that `echo` and editors put at the end."""
    try:
        text = sys.stdin.buffer.read().decode() if sys.stdin else ""
    except UnicodeDecodeError:
        raise Invalid("standard input is not UTF-8 text", code="invalid_encoding") from None
    return text.removesuffix("\n").removesuffix("\r")


def as_text(files: Mapping[str, bytes]) -> dict[str, str]:
    """Raises DefinitionError for a file that is not text."""
    from interlock.definition.document.encoding import decode_source

    return {name: decode_source(content, name) for name, content in files.items()}


def _definitions(paths: Iterable[Path]) -> Iterator[Path]:
    seen: set[str] = set()
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            from interlock.cli.options import wrong_usage

            raise wrong_usage(f'there is no file or folder "{path}"')
        yield from _walk(path, seen)


def _walk(path: Path, seen: set[str]) -> Iterator[Path]:
    if (real := os.path.realpath(path)) in seen:
        return
    seen.add(real)
    try:
        inside = sorted(filter(_is_wanted, path.iterdir())) if path.is_dir() else None
    except OSError as error:
        raise _unreadable(path, error) from None
    if inside is None and not _is_other_kind(path.name.lower()):
        yield path
    for each in inside or ():
        yield from _walk(each, seen)


def _is_other_kind(name: str) -> bool:
    """A scenario, or what `interlock schema` printed."""
    return name == "schema.json" or name.endswith((*_SCENARIO_SUFFIXES, ".schema.json"))


def _is_wanted(path: Path) -> bool:
    if path.name.startswith("."):
        return False
    if path.is_dir():
        is_data_folder = (path / "interlock.db").exists() or (path / "secret.key").exists()
        return not is_data_folder
    # A broken link is kept, and so reported: to pass over it would make `apply` delete a workflow.
    return path.name.lower().endswith(_SUFFIXES) and (path.is_file() or not path.exists())


def _unreadable(path: Path, error: OSError) -> Invalid:
    return Invalid(f'cannot read "{path}": {error.strerror}', code="unreadable_file")
