"""Which files in a folder are definitions or scenarios. Every command goes by these rules."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from interlock.definition.triggers import TRIGGERS
from interlock.errors import Invalid, file_errors
from interlock.limits import MIB

# No file is read past this, whatever the limits are set to.
LARGEST_FILE = 64 * MIB

_SUFFIXES = (".yaml", ".yml", ".json")
_SCENARIO_SUFFIXES = tuple(f".test{suffix}" for suffix in _SUFFIXES)
# A folder with one of these is a server's data or a Python environment.
_FOREIGN_FOLDER_MARKS = ("interlock.db", "secret.key", "pyvenv.cfg")
_OTHER_TOOLS = ("compose", "docker-compose", "mkdocs", "openapi", "pnpm-lock", "prometheus")
_OUR_KEY = re.compile(rb"""\b(?:trigger|steps|machine|transitions)["']?\s*:""", re.IGNORECASE)
# At the top level of a file. No scenario has either.
_DEFINITION_KEY = re.compile(rb"^(?:trigger|transitions):", re.MULTILINE)


def is_scenario(file: Path) -> bool:
    return file.name.lower().endswith(_SCENARIO_SUFFIXES)


def files_under(path: Path, seen: set[str]) -> Iterator[Path]:
    """A file itself, or a folder's YAML and JSON files in order. `seen` gathers their real paths.

    Raises Invalid (`unreadable_file`) for a folder that cannot be listed.
    """
    if (real := os.path.realpath(path)) in seen:
        return
    seen.add(real)
    with read_errors(path):
        inside = sorted(filter(_is_wanted, path.iterdir())) if path.is_dir() else None
    if inside is None:
        yield path
    for each in inside or ():
        yield from files_under(each, seen)


def definitions_under(path: Path, seen: set[str]) -> Iterator[tuple[Path, bytes]]:
    """The workflow and machine files among `files_under`, with their content.

    Raises Invalid (`misnamed_file`) for a definition that is named like a scenario.
    """
    for file in files_under(path, seen):
        name = file.name.lower()
        if name == "schema.json" or name.endswith(".schema.json"):
            continue
        content = _first_bytes(file)
        if is_scenario(file):
            if _DEFINITION_KEY.search(content):
                why = f'"{file}" is a workflow or a machine, but ".test" in a name marks a scenario'
                raise Invalid(f'{why}; rename it, as with "-test"', code="misnamed_file")
        elif file == path or not _is_of_another_tool(name, content):
            yield file, _refuse_if_cut(file, content)


def definitions_among(files: Iterable[Path], actions: Sequence[str]) -> list[Path]:
    """The definitions among all the files of a repository, given by their relative paths.

    Most YAML in a repository belongs to other tools, so a file counts only if it reads like a
    definition. In a project's folder it is the other way round: see `_is_of_another_tool`.
    """
    return [
        file
        for file in files
        if file.name.lower().endswith(_SUFFIXES) and not is_scenario(file)
        if file.is_file() and all(map(_is_wanted, (file, *file.parents[:-1])))
        if reads_like_definition(_first_bytes(file), actions)
    ]


def reads_like_definition(content: bytes, actions: Sequence[str]) -> bool:
    """Judged by its words and not by parsing, because a file with broken syntax must be checked."""
    text = _ascii_in(content).replace(b"\r", b"\n").decode("ascii", "ignore")

    def has(key: str, value: str = "") -> bool:
        pattern = rf"""(?:^|[{{,-])[ \t]*["']?{key}["']?\s*:\s*["']?{value}"""
        return re.search(pattern, text, re.MULTILINE) is not None

    has_trigger = has("trigger") and has("on", rf"(?:{'|'.join(TRIGGERS)})\b")
    has_action = has("action", rf"(?:{'|'.join(actions)})\b")
    if has_trigger + has_action + has("steps") >= 2:
        return True
    return has("machine", r"\w") and (has("initial") or has("transitions"))


def read_source(file: Path) -> bytes:
    """Raises Invalid (`unreadable_file`, `too_large`)."""
    return _refuse_if_cut(file, _first_bytes(file))


def storable_name(name: str) -> str:
    """A path as text that can be stored and sent, whatever the locale and the path's bytes."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def read_errors(path: Path) -> AbstractContextManager[None]:
    return file_errors(f'cannot read "{path}"', "unreadable_file")


def _first_bytes(file: Path) -> bytes:
    with read_errors(file), file.open("rb") as stream:
        return stream.read(LARGEST_FILE + 1)


def _refuse_if_cut(file: Path, content: bytes) -> bytes:
    if len(content) > LARGEST_FILE:
        size = f"{LARGEST_FILE // MIB} MiB"
        message = f'"{file}" is larger than {size}, the most that definition_bytes can allow'
        raise Invalid(message, code="too_large")
    return content


def _is_wanted(path: Path) -> bool:
    if path.name.startswith(".") or path.name == "node_modules":
        return False
    if path.is_dir():
        return not any((path / mark).exists() for mark in _FOREIGN_FOLDER_MARKS)
    # A broken link is kept, and so reported: to pass over it would make `apply` delete a workflow.
    return path.name.lower().endswith(_SUFFIXES) and (path.is_file() or not path.exists())


def _is_of_another_tool(name: str, content: bytes) -> bool:
    """Any other YAML, and an empty file, may be a broken definition, and so is reported."""
    if not name.endswith(".json") and name.partition(".")[0] not in _OTHER_TOOLS:
        return False
    text = _ascii_in(content)
    return bool(text.strip()) and not _OUR_KEY.search(text)


def _ascii_in(content: bytes) -> bytes:
    """Without its zero bytes, a key in UTF-16 or UTF-32 can be searched for as ASCII."""
    return content.replace(b"\0", b"")
