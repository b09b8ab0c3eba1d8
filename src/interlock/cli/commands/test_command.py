"""`interlock test`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from interlock.cli.options import FormatOption
from interlock.cli.output.terminal import Format, Output, working
from interlock.errors import file_errors
from interlock.scenarios.report import as_json, as_junit, as_text
from interlock.scenarios.runner import run_scenarios


def test(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    keyword: Annotated[
        str | None,
        typer.Option("-k", metavar="TEXT", help="Only scenarios with this in their name or file."),
    ] = None,  # noqa: PT028
    junit: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML there.")
    ] = None,  # noqa: PT028
    format: FormatOption = Format.TEXT,  # noqa: PT028
) -> None:
    """Run *.test.yaml scenarios on the real engine, with a virtual clock and no network.

    Example: interlock test workflows/ -k refund --junit report.xml
    """
    with working("Running scenarios"):
        report = asyncio.run(run_scenarios(paths, keyword))
    Output(as_json(report), as_text(report)).show(format)
    if junit is not None:
        with file_errors(f'cannot write "{junit}"', "unwritable_file"):
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.write_bytes(as_junit(report))
    raise typer.Exit(int(bool(report.failed)))
