"""`interlock init`."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Annotated, get_args

import typer

from interlock.cli.commands.schema import Subject, schema_of
from interlock.cli.options import DEFAULT_DATA
from interlock.cli.output.invocation import command_line
from interlock.cli.output.terminal import GREEN, say
from interlock.errors import file_errors

_GITIGNORE = f"# The server's database and keys.\n{DEFAULT_DATA}/\n"
# Hidden, so that nothing takes these files for workflows.
_SCHEMAS = ".schemas"


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", file_okay=False, help="Made if it is missing.")
    ] = Path(),
) -> None:
    """Write a small working project, with schemas for editors.

    Files that are there already are left as they are.

    Example: interlock init demo
    """
    samples = files("interlock.cli").joinpath("quickstart").iterdir()
    contents = {
        each.name: _with_schema(each.name, each.read_bytes())
        for each in samples
        if each.name.endswith(".yaml")
    }
    for subject in get_args(Subject):
        schema = json.dumps(schema_of(subject, strict=True), indent=2)
        contents[_schema_file(subject)] = f"{schema}\n".encode()
    contents[".gitignore"] = _GITIGNORE.encode()
    for name in sorted(contents):
        with file_errors(f'cannot write in "{folder}"', "unwritable_folder"):
            is_new = _write_new(folder / name, contents[name])
        if is_new:
            say(f"created {folder / name}", GREEN)
        else:
            say(f"kept    {folder / name} (it exists)")
    word = f"./{folder}" if str(folder).startswith("-") else str(folder)
    say(f"\nNext:\n  {command_line('check', word)}\n  {command_line('serve', word)}")


def _schema_file(subject: Subject) -> str:
    return f"{_SCHEMAS}/{subject}.schema.json"


def _with_schema(name: str, content: bytes) -> bytes:
    """Editors that use the YAML language server find the schema by this comment."""
    if name.endswith(".test.yaml"):
        return content
    subject: Subject = "machine" if b"\ntransitions:" in content else "workflow"
    return f"# yaml-language-server: $schema={_schema_file(subject)}\n".encode() + content


def _write_new(path: Path, content: bytes) -> bool:
    """False if it exists. A partly written file is removed, or a retry would keep it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()
        raise
    return True
