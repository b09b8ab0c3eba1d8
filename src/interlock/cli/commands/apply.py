"""`interlock apply`."""

from pathlib import Path
from typing import Annotated

import typer

from interlock.cli.client.api import Api, Item
from interlock.cli.options import DryRunOption, MapOption, pairs
from interlock.cli.output.changes import show_applied, summary
from interlock.cli.output.failures import showing_source
from interlock.cli.output.terminal import Output, count, say, working
from interlock.cli.sources.files import as_text, project_name, read_folder
from interlock.cli.sources.folder_marks import folder_marks
from interlock.errors import Conflict


def apply(
    api: Api,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", exists=True, file_okay=False, help="The project.")
    ],
    dry_run: DryRunOption = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Even if that cancels runs, drops a webhook or undoes another's change."
        ),
    ] = False,
    map: MapOption = None,
    project: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Its name; default: as last time, or the folder's."),
    ] = None,
) -> Output:
    """Make the server match a folder, all or nothing.

    A workflow that you applied under this project's name, and whose file is gone, is deleted.
    That takes --force if it has unfinished runs or a webhook, or if the folder is empty.

    Example: interlock apply demo --dry-run
    """
    with showing_source({}):
        sources = as_text(read_folder(folder))
    request = {"project": project or project_name(folder), "files": sources, "dry_run": dry_run}
    request |= {"folder": folder_marks(folder), "named": bool(project)}
    if not (sources or force or dry_run):
        _refuse_to_delete_all(api, folder, request)
    with showing_source(sources, folder), working(f"Applying {folder}"):
        applied = api.post("apply", {**request, "force": force, "map": pairs(map, "--map")})

    def show_text() -> None:
        show_applied(applied, sources, folder, api.webhook_url)
        done = "Dry run, so nothing was changed. It would be" if dry_run else f"Applied {folder}"
        say(f"{done}: {summary(applied)}.")

    return Output(applied, show_text)


def _refuse_to_delete_all(api: Api, folder: Path, request: Item) -> None:
    """An empty folder is usually the wrong folder, or a volume that is not mounted."""
    if deleted := api.post("apply", {**request, "dry_run": True, "force": True})["changes"]:
        raise Conflict(
            f'"{folder}" holds no workflow or machine files, so applying it would delete'
            f" {count(len(deleted), 'workflow')} of its project and cancel"
            " their runs; add --force if you mean that",
            code="empty_project",
        )
