"""Declares `interlock check` for the help and the completions. `cli.checking` does the work."""

import os
from pathlib import Path
from typing import Annotated

import typer

from interlock.cli.checking import Report, check_files
from interlock.cli.options import wrong_usage
from interlock.cli.sources.files import read_paths


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List the transitions that no workflow takes.")
    ] = False,
    format: Annotated[
        Report, typer.Option(help="For people, for programs or as GitHub annotations.")
    ] = Report.TEXT,
) -> None:
    """Check workflow and machine files against each other. Needs no server.

    Example: interlock check workflows/ order.yaml --strict
    """
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            raise wrong_usage(f'there is no file or folder "{path}"')
    files = read_paths(paths)
    if not files:
        raise wrong_usage(
            "found no workflow or machine files (.yaml, .yml or .json) there; "
            "a *.test.yaml is for `interlock test`"
        )
    raise typer.Exit(check_files(files, format, strict, coverage))
