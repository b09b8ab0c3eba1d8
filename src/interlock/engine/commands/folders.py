"""Which project a folder is, and whether it is the one that it claims to be.

A folder on record is the project that it was last applied as. Any other is named after itself, and
many folders are called `workflows`. So a folder may delete, rename or rewrite only the workflows
that it has applied before.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from interlock.core.marks import WEAK_MARK
from interlock.engine.authority import access
from interlock.engine.commands.projects import Placed, Tracked, tracked_workflows
from interlock.engine.kernel.catalog import Draft
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict
from interlock.store.channels import CHANNELS
from interlock.store.members import MEMBERS, MemberRow
from interlock.store.projects import FOLDERS, FolderRow, Held
from interlock.store.workflows import WorkflowRow, workflows_of_project


@dataclass(frozen=True, slots=True)
class Source:
    """Who applies which project from where."""

    member: MemberRow
    project: str
    # The first is this copy's alone; its clones share some of the others.
    marks: Sequence[str]
    # Whether a person has said which project it is, or there is no folder to tell by.
    is_named: bool
    # What the member has on record under those marks, in their order.
    records: Sequence[FolderRow]

    @property
    def last_held(self) -> Mapping[str, Held]:
        """The files of this very copy, when it was last applied."""
        own = (r for r in self.records if r.mark == self.marks[0] or _is_weak(r.mark))
        return next((row.files for row in own if row.project == self.project), {})

    async def known_workflows(self, work: Work, project: str, member: str) -> set[str]:
        """Those that the folder held when that member last applied it as that project."""
        if member == self.member.id:
            return _ids(row for row in self.records if row.project == project)
        marks = [mark for mark in self.marks if not _is_weak(mark)]
        rows = [await FOLDERS.get(work.tx, project, member, mark) for mark in marks]
        return _ids(row for row in rows if row)

    async def record(self, work: Work, files: dict[str, Held]) -> None:
        member, marks = self.member.id, tuple(self.marks)
        rows = [FolderRow(self.project, member, mark, files, marks) for mark in marks or [""]]
        # Another folder may be made at the place that this one has moved from.
        left = {mark for row in self.records if _is_weak(row.mark) for mark in row.marks}
        for old in await FOLDERS.where(work.tx, "member = ?", member):
            if old in rows:
                rows.remove(old)
            elif old.mark in {*marks, *left}:
                FOLDERS.delete(work.tx, old.project, member, old.mark)
        for row in rows:
            FOLDERS.put(work.tx, row)


async def source_of(
    work: Work,
    member: MemberRow,
    name: str,
    marks: Sequence[str],
    drafts: Sequence[Draft],
    *,
    named: bool = False,
) -> Source:
    """`name` is the project's if it is `named`, or if the folder is not on record."""
    marks, records, shared = list(dict.fromkeys(filter(None, marks))), [], []
    for mark in marks:
        for row in await FOLDERS.where(work.tx, "mark = ?", mark):
            if row.member != member.id:
                # A colleague's own mark is a path, which may be of another machine.
                shared += [] if mark == marks[0] or _is_weak(mark) else [row]
            elif not _is_weak(mark) or await _is_still_held(work, row, drafts):
                records.append(row)
    if not named:
        name = next((row.project for row in (*records, *shared)), name)
    return Source(member, name, marks, named or not marks, records)


async def _is_still_held(work: Work, row: FolderRow, drafts: Sequence[Draft]) -> bool:
    """Whether one of the files is plainly a workflow that the folder on record held."""
    held = _ids([row])
    tracked = [e for e in await tracked_workflows(work, row.member, drafts) if e.row.id in held]
    return any(each.is_surely(draft) for each in tracked for draft in drafts)


def _is_weak(mark: str) -> bool:
    return mark.startswith(WEAK_MARK)


async def require_same_folder(
    work: Work, source: Source, files: Sequence[Placed], gone: Sequence[Tracked]
) -> None:
    name, member = source.project, source.member.id
    known = await source.known_workflows(work, name, member)
    strange = [file for file in files if file.row and file.row.id not in known]
    deleted = [each.row for each in gone if each.row.id not in known]
    clause = "project = ? AND member = ? AND mark <> ''"
    has_folder = bool((strange or deleted) and await FOLDERS.first(work.tx, clause, name, member))
    # Two teams' files from one template look like edits of each other. A copy has one unchanged.
    may_edit = not has_folder or any(file.is_as_applied for file in files)
    replaced = [
        file.row
        for file in strange
        if file.row and not (file.changes_nothing or (may_edit and file.is_plain_edit))
    ]
    if not has_folder and files and all(file.tracked for file in files):
        # Where no folder is on record, one that holds nothing else is taken for the project's.
        deleted = []
    if deleted or replaced:
        raise Conflict(
            f'the project "{name}" may be another folder\'s, and this one would'
            f" {'delete' if deleted else 'replace'} {_names(deleted or replaced)}. Say which"
            f" project this is: `interlock apply --project {name}` if it is the same, or another"
            " name",
            code="another_project",
        )


def require_something_in_common(
    name: str, files: Sequence[Placed], gone: Sequence[Tracked]
) -> None:
    is_related = any(file.tracked and file.tracked.project == name for file in files) or any(
        each.is_moved_or_renamed_as(file.draft) for file in files for each in gone
    )
    if files and gone and not is_related:
        raise Conflict(
            f'these files have nothing in common with the project "{name}", and would delete'
            f" {_names([each.row for each in gone])}. Apply them under another name with"
            " --project, or use --force",
            code="another_project",
        )


async def require_renamed_project(
    work: Work, source: Source, files: Sequence[Placed], theirs: list[Tracked]
) -> None:
    """Files may take another project's workflows only by being that project, under a new name."""
    name = theirs[0].project
    taking = {f.tracked.row.id: f for f in files if f.tracked and f.tracked.project == name}
    known = await source.known_workflows(work, name, source.member.id)
    is_same = all(id in known or file.is_as_applied for id, file in taking.items())
    if len(taking) < len(theirs) or not is_same:
        rows = [each.row for each in theirs if each.row.id in taking]
        raise Conflict(
            f'the project "{name}" has {_names(rows)} in the same channel already. If this is that'
            f" project, moved or copied, say so once with `interlock apply --project {name}`."
            " Otherwise choose another `name`, or use --force to take it over",
            code="another_project",
        )


async def require_nothing_left_behind(
    work: Work, source: Source, files: Sequence[Placed], spared: set[str]
) -> None:
    """What a colleague applied from the same project is theirs, and would run on with no file."""
    actor, name = source.member, source.project
    here = {file.row.id for file in files if file.row}
    paths = {f"{name}/{file.draft.file}" for file in files if not file.row and source.is_named}
    rows = [row for row in await workflows_of_project(work.tx, name) if row.applied_by != actor.id]
    for member in sorted({row.applied_by for row in rows if row.applied_by}):
        theirs = [row for row in rows if row.applied_by == member]
        if not (left := [row for row in theirs if row.id not in here | spared]):
            continue
        held = _ids(await FOLDERS.where(work.tx, "project = ? AND member = ?", name, member))
        is_same = here & held or any(row.id in here or row.origin in paths for row in theirs)
        if is_same or await source.known_workflows(work, name, member):
            row, who = left[0], (await MEMBERS.require(work.tx, member)).name
            can_see = await access.can_read(
                work, actor, await CHANNELS.require(work.tx, row.channel)
            )
            raise Conflict(
                f'{who} applied {_names([row]) if can_see else "a workflow"} as part of "{name}".'
                f" Its file is gone or renames it, and it would go on running. Have {who} apply"
                f" these files, or a channel admin run `interlock workflows delete {row.id}`. If"
                " this is another project, give it another name with --project",
                code="another_project",
            )


def _ids(rows: Iterable[FolderRow]) -> set[str]:
    return {each.workflow for row in rows for each in row.files.values() if each.workflow}


def _names(rows: Sequence[WorkflowRow]) -> str:
    more = f" and {len(rows) - 3} more" if len(rows) > 3 else ""
    return ", ".join(f'"{row.name}"' for row in rows[:3]) + more
