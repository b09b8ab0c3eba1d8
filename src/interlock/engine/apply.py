"""Makes a community match a project's files, all or nothing."""

import asyncio
import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import structs

from interlock.core.machine import Machine
from interlock.core.project import DEFAULT_CHANNEL, DUPLICATE_MACHINE, Project, read_project
from interlock.definition.diagnostics import DefinitionError, Diagnostic, errors_in
from interlock.definition.workflow import Workflow
from interlock.engine import access, channels, machines, workflows
from interlock.engine.catalog import Draft
from interlock.engine.work import Node, Work, digest_of
from interlock.errors import Conflict, Forbidden, InterlockError
from interlock.store.channels import CHANNELS, ChannelRow, channel_role, channels_named
from interlock.store.communities import get_setting, put_setting
from interlock.store.members import MemberRow
from interlock.store.runs import unfinished_runs
from interlock.store.workflows import VERSIONS, WORKFLOWS, WorkflowRow, all_workflows


@dataclass(frozen=True, slots=True)
class Change:
    kind: Literal["machine", "channel", "workflow"]
    name: str
    action: Literal["created", "updated", "unchanged", "deleted"]
    file: str | None = None
    id: str | None = None
    diff: str = ""
    webhook_secret: str | None = None
    # What else a person should know of it.
    note: str | None = None


@dataclass
class Applied:
    changes: list[Change] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    impact: machines.Impact = field(default_factory=machines.Impact)


class DryRun(InterlockError):
    """Carries the result of a dry run out of its transaction, which is thereby undone."""

    def __init__(self, applied: Applied) -> None:
        super().__init__("nothing was changed")
        unsaved = [replace(change, webhook_secret=None) for change in applied.changes]
        self.applied = replace(applied, changes=unsaved)


async def read_files(node: Node, files: Mapping[str, str | bytes]) -> Project:
    """Parse a project's files, which is too slow to do inside a transaction."""
    return await asyncio.to_thread(read_project, files, node.limits, node.actions.find_spec)


async def apply(
    work: Work,
    actor: MemberRow,
    name: str,
    project: Project,
    *,
    dry_run: bool = False,
    force: bool = False,
    mapping: Mapping[str, str] | None = None,
) -> Applied:
    """Workflows that this member applied under this project's name, and that are gone, are deleted.

    Machines and channels are never deleted. With `dry_run`, raises DryRun.
    """
    if errors_in(project.diagnostics):
        raise DefinitionError(project.check())
    if twice := [each for each in project.diagnostics if each.code == DUPLICATE_MACHINE]:
        raise DefinitionError(replace(each, level="error") for each in twice)
    applying = _Applying(work, actor, name)
    before = await work.node.catalog.sound_machines(work.tx)
    changed = [m for m in project.machines.values() if await applying.put_machine(m, before, force)]
    await applying.put_workflows(project, force)
    applied = applying.applied
    applied.diagnostics += project.machine_diagnostics
    if errors_in(applied.diagnostics):
        raise DefinitionError(applied.diagnostics)
    if changed:
        applied.impact = await machines.impact_of(work, before, changed)
        machines.check_forced(applied.impact, project.machines, force, mapping or {})
        await machines.bear(work, actor, applied.impact, mapping or {})
    if dry_run:
        raise DryRun(applied)
    for machine in project.machines.values():
        key, digest = _last_applied_key(work, actor, name, machine), digest_of(machine.source)
        if await get_setting(work.tx, key) != digest:
            await put_setting(work.tx, key, digest)
    return applied


async def apply_at_start(
    work: Work, actor: MemberRow, name: str, project: Project
) -> tuple[Applied | None, list[str]]:
    """What was applied; or None, with the `overtaken_machines` for whose sake nothing was."""
    overtaken = await overtaken_machines(work, actor, name, project)
    return None if overtaken else await apply(work, actor, name, project), overtaken


async def overtaken_machines(
    work: Work, actor: MemberRow, name: str, project: Project
) -> list[str]:
    """Those whose rules a keeper has changed, while their files are as they were last applied.

    A restart must not apply them: it would undo a protection with nobody watching.
    """
    stored, overtaken = await work.node.catalog.sound_machines(work.tx), []
    for machine in project.machines.values():
        if machine.name in stored and not stored[machine.name].same_rules(machine):
            last = await get_setting(work.tx, _last_applied_key(work, actor, name, machine))
            if last == digest_of(machine.source):
                overtaken.append(machine.name)
    return overtaken


def _last_applied_key(work: Work, actor: MemberRow, project: str, machine: Machine) -> str:
    return "applied:" + digest_of(f"{work.tx.community}/{actor.id}/{project}/{machine.name}")


class _Applying:
    def __init__(self, work: Work, actor: MemberRow, project_name: str) -> None:
        self.work = work
        self.actor = actor
        self.prefix = f"{project_name}/"
        self.applied = Applied()

    async def put_machine(
        self, machine: Machine, before: Mapping[str, Machine], force: bool
    ) -> bool:
        stored, file = before.get(machine.name), machine.definition.file
        # Someone who is no keeper may still apply a project that holds a true copy of its machines.
        if stored and (
            stored.source == machine.source
            or (stored.same_rules(machine) and not self.actor.is_keeper)
        ):
            self.applied.changes.append(Change("machine", machine.name, "unchanged", file))
            return False
        access.require_keeper(
            self.actor, f"change a machine, and {file} differs from the stored one"
        )
        await machines.store_machine(self.work, self.actor.id, machine, forced=force)
        diff = _diff(stored.source, machine.source, file) if stored else ""
        action: Literal["created", "updated"] = "updated" if stored else "created"
        self.applied.changes.append(Change("machine", machine.name, action, file, diff=diff))
        return True

    async def put_workflows(self, project: Project, force: bool) -> None:
        """All are stored before any is proved, since they may call each other."""
        drafts = [
            Draft(project.sources[file], file, parsed) for file, parsed in project.workflows.items()
        ]
        places = [
            await self._channel(draft.parsed.unwrap().channel or DEFAULT_CHANNEL)
            for draft in drafts
        ]
        stored = await all_workflows(self.work.tx)
        matches = _match(stored, drafts, places, self.prefix, self.actor.id)
        rows = [await self._put(*each) for each in zip(drafts, places, matches, strict=True)]
        kept = {row.id for row in rows}
        files = {self.prefix + draft.file for draft in drafts}
        for row in stored:
            if self._is_ours(row) and row.id not in kept:
                await self._delete(row, may_cancel=force or row.origin not in files)
        for draft, row in zip(drafts, rows, strict=True):
            self.applied.diagnostics += await workflows.diagnose(
                self.work, row.owner, row.channel, row, draft
            )

    def _is_ours(self, row: WorkflowRow) -> bool:
        return row.owner == self.actor.id and (row.origin or "").startswith(self.prefix)

    async def _delete(self, row: WorkflowRow, *, may_cancel: bool) -> None:
        channel = await CHANNELS.require(self.work.tx, row.channel)
        note = f"from #{channel.name}"
        if runs := len(await unfinished_runs(self.work.tx, row.id)):
            note += f", cancelling {runs} unfinished run(s)"
            if not may_cancel:
                raise Conflict(
                    f"{row.origin} now names another channel or workflow, which would delete"
                    f' "{row.name}" {note}. Undo that, or use `interlock apply --force`, if need'
                    " be on a server that is started without the folder",
                    code="runs_would_be_cancelled",
                )
        await workflows.delete_workflow(self.work, self.actor, row.id)
        self.applied.changes.append(Change("workflow", row.name, "deleted", id=row.id, note=note))

    async def _put(
        self, draft: Draft, channel: ChannelRow, before: WorkflowRow | None
    ) -> WorkflowRow:
        work, name = self.work, draft.parsed.unwrap().name
        earlier = before and (await VERSIONS.require(work.tx, before.id, before.version)).source
        if before and earlier == draft.source:
            row, change = before, Change("workflow", name, "unchanged", draft.file, before.id)
        else:
            if before:
                workflows.require_owner(self.actor, before)
            await workflows.require_may_save(work, self.actor, channel, draft.parsed.value)
            saved = await workflows.store_version(work, self.actor, channel.id, before, draft)
            row, diff = saved.row, _diff(earlier, draft.source, draft.file) if earlier else ""
            action: Literal["created", "updated"] = "updated" if before else "created"
            change = Change(
                "workflow", name, action, draft.file, row.id, diff, saved.webhook_secret
            )
        if row.owner == self.actor.id and row.origin and not self._is_ours(row):
            change = replace(change, note=f'taken from the project "{row.origin.split("/")[0]}"')
        self.applied.changes.append(change)
        origin = self.prefix + draft.file
        if row.owner == self.actor.id and row.origin != origin:
            row = WORKFLOWS.put(work.tx, structs.replace(row, origin=origin))
        return row

    async def _channel(self, reference: str) -> ChannelRow:
        tx = self.work.tx
        by_id = await CHANNELS.get(tx, reference)
        named = [by_id] if by_id else await channels_named(tx, access.channel_key(reference))
        joined = [each for each in named if await channel_role(tx, each.id, self.actor.id)]
        if len(joined) == 1:
            return joined[0]
        if joined:
            in_use = {row.channel for row in await all_workflows(tx) if self._is_ours(row)}
            return access.one_namesake(
                joined,
                reference,
                lambda each: not each.archived,
                lambda each: each.id in in_use,
                lambda each: each.named_by == self.actor.id,
            )
        if named:
            raise Forbidden(
                f"join #{named[0].name} to save workflows there", code="not_a_channel_member"
            )
        if renamed := await self._formerly_called(reference):
            note = f'the files still call it "{reference}"'
            change = Change("channel", renamed.name, "unchanged", id=renamed.id, note=note)
            if change not in self.applied.changes:
                self.applied.changes.append(change)
            return renamed
        channel = channels.create_channel(self.work, self.actor, reference, private=False)
        self.applied.changes.append(Change("channel", channel.name, "created", id=channel.id))
        return channel

    async def _formerly_called(self, reference: str) -> ChannelRow | None:
        """Where this project's workflows with that `channel:` are, so that they stay there."""
        tx, key = self.work.tx, access.channel_key(reference)
        for row in filter(self._is_ours, await all_workflows(tx)):
            definition = (await self.work.node.catalog.candidate(tx, row)).definition
            if not isinstance(definition, Workflow):
                continue
            if access.channel_key(definition.channel or DEFAULT_CHANNEL) == key:
                channel = await CHANNELS.require(tx, row.channel)
                if not channel.deleted:
                    return channel
        return None


def _match(
    stored: list[WorkflowRow],
    drafts: list[Draft],
    places: list[ChannelRow],
    prefix: str,
    actor: str,
) -> list[WorkflowRow | None]:
    """Each file's stored workflow: the one with its name, else the one that came from that file.

    So a workflow keeps its id, runs and webhook URL when either it or its file is renamed.
    """
    free = sorted(stored, key=lambda row: row.owner != actor)
    matches: list[WorkflowRow | None] = [None] * len(drafts)
    for same_name, same_file in ((True, True), (True, False), (False, True)):
        for index, (draft, channel) in enumerate(zip(drafts, places, strict=True)):
            name, origin = draft.parsed.unwrap().name, prefix + draft.file
            for row in free if matches[index] is None else ():
                is_it = (not same_name or row.name == name) and (
                    not same_file or row.origin == origin
                )
                if row.channel == channel.id and is_it:
                    matches[index] = row
                    free.remove(row)
                    break
    return matches


def _diff(before: str, after: str, file: str) -> str:
    lines = difflib.unified_diff(
        before.splitlines(), after.splitlines(), "stored", file, lineterm=""
    )
    return "\n".join(lines)
