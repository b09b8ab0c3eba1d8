"""Decides which project a folder is, and refuses changes that may come from the wrong folder.

A client identifies a folder by marks, which are digests of its path, its git origin and its inode.
A folder that was applied before is still that project. Any other folder is named after itself, and
many are called `workflows`, so a folder may delete, rename or rewrite only the workflows that it
has applied before.
"""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from interlock.core.marks import WEAK_MARK
from interlock.engine.authority import access
from interlock.engine.commands.apply.matching import Placed, Tracked, record_of, tracked_workflows
from interlock.engine.kernel.catalog import Draft
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict
from interlock.store.channels import CHANNELS
from interlock.store.members import MEMBERS, MemberRow
from interlock.store.projects import FOLDERS, FileRecord, FolderRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow


class Source(Struct, frozen=True):
    """Who applies which project from where."""

    member: MemberRow
    project: str
    # The first mark belongs to this copy alone. Its clones share some of the others.
    marks: Sequence[str]
    # Whether the name decides: a person gave it, or the request has no marks.
    is_named: bool
    # The member's stored records of those marks, in the order of the marks.
    records: Sequence[FolderRow]

    @property
    def last_files(self) -> Mapping[str, FileRecord]:
        """The files that this copy of the folder held when it was last applied."""
        own = (r for r in self.records if r.mark == self.marks[0] or _is_weak(r.mark))
        return next((row.files for row in own if row.project == self.project), {})

    def did_not_apply(self, tracked: Tracked) -> bool:
        """Whether the workflow's last applied text is known to have come from another folder."""
        # Release 0.1.0 recorded neither the version nor the folder.
        is_known = bool(self.marks) and tracked.row.applied_version is not None
        return (
            is_known and record_of(tracked.source, tracked.row.id) not in self.last_files.values()
        )

    async def known_workflows(self, work: Work, project: str, member: str) -> set[str]:
        """The workflows that the folder held when that member last applied it as that project."""
        if member == self.member.id:
            return _ids(row for row in self.records if row.project == project)
        marks = [mark for mark in self.marks if not _is_weak(mark)]
        rows = [await FOLDERS.get(work.tx, project, member, mark) for mark in marks]
        return _ids(row for row in rows if row)

    async def record(self, work: Work, files: dict[str, FileRecord]) -> None:
        member, marks = self.member.id, tuple(self.marks)
        rows = [
            FolderRow(project=self.project, member=member, mark=mark, files=files, marks=marks)
            for mark in marks or [""]
        ]
        # Forget the path that the folder has moved from, since another may be created there.
        left = {mark for row in self.records if _is_weak(row.mark) for mark in row.marks}
        for old in await FOLDERS.find(work.tx, member=member):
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
    """`name` is used if `named` is set, or if the folder has never been applied."""
    marks, records, shared = list(dict.fromkeys(filter(None, marks))), [], []
    for mark in marks:
        for row in await FOLDERS.find(work.tx, mark=mark):
            if row.member != member.id:
                # A first mark or a weak one may come from an unrelated folder on another machine.
                shared += [] if mark == marks[0] or _is_weak(mark) else [row]
            elif not _is_weak(mark) or await _still_holds_a_workflow(work, row, drafts):
                records.append(row)
    if not named:
        name = next((row.project for row in (*records, *shared)), name)
    return Source(member, name, marks, named or not marks, records)


async def _still_holds_a_workflow(work: Work, row: FolderRow, drafts: Sequence[Draft]) -> bool:
    """Whether one of the files is evidently a workflow that the recorded folder held."""
    held = _ids([row])
    tracked = [e for e in await tracked_workflows(work, row.member, drafts) if e.row.id in held]
    return any(each.is_evidently(draft) for each in tracked for draft in drafts)


def _is_weak(mark: str) -> bool:
    return mark.startswith(WEAK_MARK)


async def require_same_folder(
    work: Work, source: Source, files: Sequence[Placed], gone: Sequence[Tracked]
) -> None:
    name, member = source.project, source.member.id
    known = await source.known_workflows(work, name, member)
    unknown = [file for file in files if file.row and file.row.id not in known]
    deleted = [each.row for each in gone if each.row.id not in known]
    has_folder = any(row.mark for row in await FOLDERS.find(work.tx, project=name, member=member))
    # Two teams' files from one template look like edits of each other. A true copy of the project
    # has at least one unchanged file.
    may_edit = not has_folder or any(file.is_as_applied for file in files)
    replaced = [
        file.row
        for file in unknown
        if file.row and not (file.changes_nothing or (may_edit and file.is_plain_edit))
    ]
    if not has_folder and files and all(file.tracked for file in files):
        # The project has no recorded folder, and this one holds only the project's workflows.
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
    """Files may take another project's workflows only if they are that project, renamed."""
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
    """Refuses if a colleague's workflow from the same project would keep running with no file."""
    actor, name = source.member, source.project
    here = {file.row.id for file in files if file.row}
    paths = {file.draft.file for file in files if not file.row and source.is_named}
    rows = await WORKFLOWS.find(work.tx, order_by="seq", project=name, deleted=False)
    for member in sorted({row.applied_by for row in rows if row.applied_by} - {actor.id}):
        theirs = [row for row in rows if row.applied_by == member]
        if not (left := [row for row in theirs if row.id not in here | spared]):
            continue
        held = _ids(await FOLDERS.find(work.tx, project=name, member=member))
        is_same = here & held or any(row.id in here or row.file in paths for row in theirs)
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
