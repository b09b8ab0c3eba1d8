"""Which stored workflow each file of a project is, and whether the files are that project at all.

A project's name is only its folder's, and many folders are called `workflows`. So before files
delete or replace anything, they must show that they are the ones that it came from.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from interlock.core.project import DEFAULT_CHANNEL
from interlock.engine.access import channel_key
from interlock.engine.catalog import Draft
from interlock.engine.stored_text import NoLongerLoads
from interlock.engine.work import Work, digest_of
from interlock.errors import Conflict
from interlock.store.projects import PROJECTS
from interlock.store.workflows import (
    VERSIONS,
    WorkflowRow,
    version_with_digest,
    workflows_applied_by,
)


@dataclass(frozen=True, slots=True)
class Tracked:
    """A workflow that came from a file, with that file as it was last applied."""

    row: WorkflowRow
    project: str
    file: str
    version: int
    source: str
    # As the file has them. The channel is None if the text no longer loads.
    name: str
    channel_key: str | None


@dataclass(slots=True)
class Placed:
    """A file, the channel that it belongs in, and the stored workflow that it is."""

    draft: Draft
    channel: str
    row: WorkflowRow | None = None
    # Set if that workflow came from a project of this member's.
    tracked: Tracked | None = None

    @property
    def is_as_applied(self) -> bool:
        return self.tracked is not None and self.tracked.source == self.draft.source


async def tracked_workflows(work: Work, member: str, drafts: Sequence[Draft]) -> list[Tracked]:
    """Of all the member's projects, with those that have been deleted by other means."""
    sources, found = {draft.file: draft.source for draft in drafts}, []
    for row in await workflows_applied_by(work.tx, member):
        project, _, file = (row.origin or "").partition("/")
        version = row.applied_version
        if version is None and file in sources:
            # Release 0.1.0 did not record which version came from the file.
            version = await version_with_digest(work.tx, row.id, digest_of(sources[file]))
        stored = await VERSIONS.require(work.tx, row.id, version or row.version)
        try:
            definition = await work.node.catalog.version(work.tx, row.id, stored.seq)
            name, channel = definition.name, channel_key(definition.channel or DEFAULT_CHANNEL)
        except NoLongerLoads:
            name, channel = row.name, None
        found.append(Tracked(row, project, file, stored.seq, stored.source, name, channel))
    return found


def channel_bound_to(
    reference: str, project: str, tracked: Sequence[Tracked], file: str = ""
) -> str | None:
    """Where the project's files with this `channel:` have been put, whatever it is called today."""
    key = channel_key(reference)
    alike = [each for each in tracked if each.project == project and each.channel_key == key]
    best = min(alike, key=lambda each: (each.row.deleted, each.file != file), default=None)
    return best.row.channel if best else None


def match(files: Sequence[Placed], own: Sequence[Tracked]) -> list[Tracked]:
    """Give each file the project's workflow that it is. Returns those that no file is.

    A workflow keeps its id, runs and webhook URL when either it or its file is renamed.
    """

    def same_name(draft: Draft, each: Tracked) -> bool:
        return draft.parsed.unwrap().name == each.name

    likenesses: list[Callable[[Draft, Tracked], bool]] = [
        lambda draft, each: draft.file == each.file and same_name(draft, each),
        same_name,
        lambda draft, each: draft.file == each.file,
    ]
    free = list(own)
    for is_like in likenesses:
        for file in (file for file in files if file.row is None):
            here = (each for each in free if each.row.channel == file.channel)
            if found := next((each for each in here if is_like(file.draft, each)), None):
                file.row, file.tracked = found.row, found
                free.remove(found)
    return free


async def is_known_folder(work: Work, member: str, name: str, folder: Sequence[str]) -> bool | None:
    """Whether the project was last applied from there; None if either side does not say."""
    project = await PROJECTS.get(work.tx, member, name)
    return not set(folder).isdisjoint(project.folder) if project and folder else None


def require_same_project(
    name: str,
    files: Sequence[Placed],
    gone: Sequence[Tracked],
    *,
    known_folder: bool | None,
    force: bool,
) -> None:
    """From another folder, files may delete nothing, and change only beside one that is as it was.

    From an unknown one, they may not replace the whole project without `force`.
    """
    kept = [file for file in files if file.tracked and file.tracked.project == name]
    if known_folder is False and (gone or (kept and not any(f.is_as_applied for f in kept))):
        verb, rows = ("delete", [g.row for g in gone]) if gone else ("replace", _rows(kept))
        raise Conflict(
            f'the project "{name}" was applied from another folder, and this one would {verb}'
            f" {_names(rows)}. Say which project this is: `interlock apply --project {name}` if it"
            " is the same, or another name",
            code="another_project",
        )
    is_related = kept or any(_is_related(file.draft, each) for file in files for each in gone)
    if known_folder is None and files and gone and not (is_related or force):
        raise Conflict(
            f'these files have nothing in common with the project "{name}", and would delete'
            f" {_names([each.row for each in gone])}. Apply them under another name with"
            " --project, or use --force",
            code="another_project",
        )


async def require_renamed_project(
    work: Work, member: str, files: Sequence[Placed], theirs: list[Tracked], folder: Sequence[str]
) -> None:
    """Files may take another project's workflows only by being that project, under a new name."""
    name = theirs[0].project
    taking = [file for file in files if file.tracked and file.tracked.project == name]
    is_same = await is_known_folder(work, member, name, folder)
    if len(taking) < len(theirs) or not (is_same or all(file.is_as_applied for file in taking)):
        raise Conflict(
            f'the project "{name}" has {_names(_rows(taking))} in the same channel already. Choose'
            f" another `name`, or `interlock apply --project {name}` if this is that project, or"
            " use --force to take it over",
            code="another_project",
        )


def _is_related(draft: Draft, gone: Tracked) -> bool:
    """Whether the file is that workflow, moved to another channel or renamed."""
    name, was = draft.parsed.unwrap().name, gone.name
    is_renamed = gone.source.replace(was, name, 1) == draft.source
    return is_renamed or name == was or draft.file == gone.file


def _rows(files: Sequence[Placed]) -> list[WorkflowRow]:
    return [file.row for file in files if file.row]


def _names(rows: Sequence[WorkflowRow]) -> str:
    more = f" and {len(rows) - 3} more" if len(rows) > 3 else ""
    return ", ".join(f'"{row.name}"' for row in rows[:3]) + more
