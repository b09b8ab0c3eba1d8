"""Makes a community match a project's files, all or nothing."""

import asyncio
import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import structs

from interlock.core.machine import Machine
from interlock.core.project import DEFAULT_CHANNEL, DUPLICATE_MACHINE, Project, read_project
from interlock.definition.diagnostics import DefinitionError, Diagnostic, errors_in
from interlock.engine.authority import access, bindings, naming
from interlock.engine.commands import channels, folders, machines, projects, workflows
from interlock.engine.commands.machine_impact import impact_of
from interlock.engine.commands.projects import Placed, Tracked, digests_of, plain
from interlock.engine.entities.machine_versions import Impact
from interlock.engine.kernel.catalog import Draft
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Node, Work
from interlock.errors import Conflict, Forbidden
from interlock.store.channels import CHANNELS, ChannelRow, channel_role
from interlock.store.communities import get_setting, put_setting
from interlock.store.members import MemberRow
from interlock.store.projects import Held
from interlock.store.runs import unfinished_runs
from interlock.store.workflows import (
    VERSIONS,
    WORKFLOWS,
    WorkflowRow,
    workflows_called,
    workflows_of_project,
)

_KEPT = "kept until its file changes; `apply --force` restores it"
_OVERTAKEN = f"changed since this folder was applied, and {_KEPT}"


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
    # Whether it has a webhook address that it did not have.
    new_webhook: bool = False


@dataclass
class Applied:
    changes: list[Change] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    impact: Impact = field(default_factory=Impact)

    def without_webhooks(self) -> "Applied":
        """For a dry run, whose addresses and secrets were never saved."""
        changes = [replace(each, webhook_secret=None, new_webhook=False) for each in self.changes]
        return replace(self, changes=changes)


async def read_files(node: Node, files: Mapping[str, str | bytes]) -> Project:
    """Parse a project's files, which is too slow to do inside a transaction."""
    return await asyncio.to_thread(read_project, files, node.limits, node.actions.find_spec)


async def apply(
    work: Work,
    actor: MemberRow,
    name: str,
    project: Project,
    *,
    folder: Sequence[str] = (),
    named: bool = False,
    only_changes: bool = False,
    force: bool = False,
    mapping: Mapping[str, str] | None = None,
) -> Applied:
    """Workflows that this member applied under this project's name, and that are gone, are deleted.

    Machines and channels are never deleted. `folder` holds marks that identify the files' folder.
    One that is on record stays the project that it was, unless this one is `named`. With
    `only_changes`, what that folder held when it was last applied undoes nothing that came after.
    """
    _require_sound(project)
    drafts = projects.drafts_of(project)
    source = await folders.source_of(work, actor, name, folder, drafts, named=named)
    applying = _Applying(work, source, force, only_changes)
    before = await work.node.catalog.loadable_machines(work.tx)
    changed = [m for m in project.machines.values() if await applying.put_machine(m, before)]
    await applying.put_workflows(drafts)
    applied = applying.applied
    applied.diagnostics += project.machine_diagnostics
    if errors_in(applied.diagnostics):
        raise DefinitionError(applied.diagnostics)
    if changed:
        applied.impact = await impact_of(work, before, changed)
        await machines.check_forced(work, applied.impact, project.machines, force, mapping or {})
        await machines.apply_forced_change(work, actor, applied.impact, mapping or {})
    await source.record(work, applying.held)
    return applied


def _require_sound(project: Project) -> None:
    """Raises for the errors that the files show by themselves."""
    if errors_in(project.diagnostics):
        raise DefinitionError(project.check())
    if twice := [each for each in project.diagnostics if each.code == DUPLICATE_MACHINE]:
        raise DefinitionError(replace(each, level="error") for each in twice)


class _Applying:
    def __init__(self, work: Work, source: folders.Source, force: bool, only_changes: bool) -> None:
        self.work = work
        self.source = source
        self.actor = source.member
        self.name = source.project
        self.last_held = source.last_held
        self.force = force
        self.only_changes = only_changes and bool(self.last_held)
        self.applied = Applied()
        self.held: dict[str, Held] = {}

    async def put_machine(self, machine: Machine, before: Mapping[str, Machine]) -> bool:
        tx, stored, file = self.work.tx, before.get(machine.name), machine.definition.file
        self.held[file] = _held(machine.source)
        has_same_text = stored is not None and plain(stored.source) == plain(machine.source)
        is_unedited = self.only_changes and self.last_held.get(file) == self.held[file]
        if is_unedited and stored and not has_same_text:
            kept = Change("machine", machine.name, "unchanged", file, note=_OVERTAKEN)
            self.applied.changes.append(kept)
            return False
        key = "applied:" + digest_of(f"{tx.community}/{self.actor.id}/{self.name}/{machine.name}")
        last_seen = await get_setting(tx, key)
        # Someone who is no keeper may still apply a project that holds a true copy of its machines.
        is_same = stored is not None and (
            has_same_text or (stored.same_rules(machine) and not self.actor.is_keeper)
        )
        if stored and is_same:
            self.applied.changes.append(Change("machine", machine.name, "unchanged", file))
        else:
            access.require_keeper(
                self.actor, f"change a machine, and {file} differs from the stored one"
            )
            is_stale = stored is not None and last_seen not in (None, digest_of(stored.source))
            if stored and is_stale and not (self.force or stored.same_rules(machine)):
                raise Conflict(
                    f'a keeper has changed the machine "{machine.name}" since {file} was last'
                    " applied, and this would undo that. Bring the file up to date (`interlock"
                    f" machines show {machine.name} --source`), or use `interlock apply --force`",
                    code="machine_changed",
                )
            await machines.store_machine(self.work, self.actor.id, machine, forced=self.force)
            diff = _diff(stored.source, machine.source, file) if stored else ""
            action: Literal["created", "updated"] = "updated" if stored else "created"
            self.applied.changes.append(Change("machine", machine.name, action, file, diff=diff))
        if (seen := digest_of((stored if stored and is_same else machine).source)) != last_seen:
            await put_setting(tx, key, seen)
        return not is_same

    async def put_workflows(self, drafts: list[Draft]) -> None:
        """All are stored before any is bound or proved, since they may call each other."""
        work = self.work
        files, gone = await self._match(drafts)
        saved = [(file, row) for file in files if (row := await self._put(file, gone))]
        for each in gone:
            await self._delete(each)
        for file, row in saved:
            if row.owner == self.actor.id:
                is_edit = file.row is None or file.row.version != row.version
                definition = file.draft.parsed.unwrap()
                await bindings.bind(work, row, definition, file.row, is_edit=is_edit)
        for file, row in saved:
            replaced = file.row if file.row and file.row.version != row.version else None
            found = await workflows.diagnose_stored(work, row, file.draft, replaced)
            self.applied.diagnostics += found

    async def _match(self, drafts: list[Draft]) -> tuple[list[Placed], list[Tracked]]:
        """Each file with its stored workflow, and the project's workflows whose files are gone."""
        work, member = self.work, self.actor.id
        tracked = await projects.tracked_workflows(work, member, drafts)
        live = {each.row.id: each for each in tracked if not each.row.deleted}
        drafts, spared = await self._without_overtaken(drafts, tracked)
        kept = {each.workflow for each in self.held.values()}
        own = [e for e in live.values() if e.project == self.name and e.row.id not in kept]
        deleted = [each for each in tracked if each.project == self.name and each.row.deleted]
        drafts = self._without_deleted(drafts, deleted, own)
        files = [Placed(draft, (await self._channel(draft, tracked)).id) for draft in drafts]
        gone = projects.match(files, own)
        gone = [each for each in gone if each.row.id not in spared]
        if not self.source.is_named:
            await folders.require_same_folder(work, self.source, files, gone)
        elif not self.force:
            folders.require_something_in_common(self.name, files, gone)
        taken = {each.row.id for each in live.values() if each.project == self.name}
        for file in (file for file in files if file.row is None):
            rows = await workflows_called(work.tx, file.channel, file.draft.parsed.unwrap().name)
            if free := [row for row in rows if row.id not in taken]:
                file.row = min(free, key=lambda row: row.owner != member)
                file.tracked = live.get(file.row.id)
                taken.add(file.row.id)
        others = {file.tracked.project for file in files if file.tracked} - {self.name}
        for other in () if self.force else sorted(others):
            theirs = [each for each in live.values() if each.project == other]
            await folders.require_renamed_project(work, self.source, files, theirs)
        await folders.require_nothing_left_behind(work, self.source, files, spared)
        return files, gone

    async def _without_overtaken(
        self, drafts: list[Draft], tracked: list[Tracked]
    ) -> tuple[list[Draft], set[str]]:
        """The files to apply, and the workflows that stay although none of those is theirs."""
        if not self.only_changes:
            return drafts, set()
        sources, left = {each.row.id: plain(each.source) for each in tracked}, []
        for draft in drafts:
            last = self.last_held.get(draft.file)
            if last and last.workflow and last == _held(draft.source, last.workflow):
                row = await WORKFLOWS.require(self.work.tx, last.workflow)
                stands = not row.deleted and row.digest in digests_of(draft.source)
                if not stands and sources.get(row.id) != plain(draft.source):
                    self.held[draft.file] = last
                    kept = Change("workflow", row.name, "unchanged", draft.file, note=_OVERTAKEN)
                    self.applied.changes.append(kept)
                    continue
            left.append(draft)
        ours = {each.workflow for file, each in self.last_held.items() if file not in self.held}
        return left, {row.id for row in await workflows_of_project(self.work.tx, self.name)} - ours

    def _without_deleted(
        self, drafts: list[Draft], deleted: list[Tracked], own: list[Tracked]
    ) -> list[Draft]:
        """A workflow that a person has deleted stays so while its file is as it was."""
        left, live_files = list(drafts), {each.file for each in own}
        for each in deleted:
            same = (d for d in left if each.has_text_of(d) and d.file not in live_files)
            if self.force or (draft := next(same, None)) is None:
                self._release(each.row)
                continue
            left.remove(draft)
            self.held[draft.file] = _held(draft.source, each.row.id)
            note = f"deleted outside the project, and {_KEPT}"
            change = Change("workflow", each.row.name, "unchanged", draft.file, note=note)
            self.applied.changes.append(change)
        return left

    async def _put(self, file: Placed, gone: list[Tracked]) -> WorkflowRow | None:
        """None if what is stored is kept in place of the file."""
        work, draft, before, tracked = self.work, file.draft, file.row, file.tracked
        change = Change("workflow", draft.parsed.unwrap().name, "unchanged", draft.file)
        is_edited = tracked is not None and tracked.version != tracked.row.version
        if before and before.digest in digests_of(draft.source):
            row, version = before, before.version
        elif tracked and file.is_as_applied and not self.force:
            row, version = tracked.row, tracked.version
            change = replace(change, note=f"edited outside the project, and {_KEPT}")
        else:
            row, change = await self._save(file, change)
            version = row.version
            if before and before.enabled and not row.enabled:
                change = replace(change, note='switched off, as its file has "enabled: false"')
            elif tracked and is_edited:
                note = f"replaces version {tracked.row.version}, an edit from outside the project"
                change = replace(change, note=note)
            elif tracked and self._came_from_elsewhere(tracked):
                change = replace(change, note="replaces a version that this folder did not apply")
            elif before is None and (off := await self._switched_off_before(row, gone)):
                row = await workflows.change(
                    work, row, enabled=False, off_by_admin=off.off_by_admin
                )
                change = replace(change, note="switched off, as it was before its file went")
        self.held[draft.file] = _held(draft.source, row.id)
        if tracked and tracked.project != self.name:
            change = replace(change, note=f'taken from the project "{tracked.project}"')
        self.applied.changes.append(replace(change, id=row.id))
        if tracked or row.owner == self.actor.id:
            origin = f"{self.name}/{draft.file}"
            ours = structs.replace(
                row, origin=origin, applied_by=self.actor.id, applied_version=version
            )
            row = row if ours == row else WORKFLOWS.put(work.tx, ours)
        return row if version == row.version else None

    def _came_from_elsewhere(self, tracked: Tracked) -> bool:
        # Release 0.1.0 recorded neither the version nor the folder.
        is_known = bool(self.source.marks) and tracked.row.applied_version is not None
        return is_known and _held(tracked.source, tracked.row.id) not in self.last_held.values()

    async def _switched_off_before(
        self, new: WorkflowRow, gone: list[Tracked]
    ) -> WorkflowRow | None:
        """The workflow that this one brings back, if a person had switched it off."""
        earlier = await workflows_of_project(self.work.tx, self.name, deleted=True)
        rows = [row for row in earlier if row.channel == new.channel] + [each.row for each in gone]
        last = next((row for row in reversed(rows) if row.name == new.name), None)
        return last if last and await workflows.is_off_by_hand(self.work, last) else None

    async def _save(self, file: Placed, change: Change) -> tuple[WorkflowRow, Change]:
        work, draft, before = self.work, file.draft, file.row
        if before:
            workflows.require_owner(self.actor, before)
        channel = await CHANNELS.require(work.tx, file.channel)
        await workflows.require_may_save(work, self.actor, channel, draft.parsed.value)
        saved = await workflows.store_version(work, self.actor, channel.id, before, draft)
        if before:
            earlier = (await VERSIONS.require(work.tx, before.id, before.version)).source
            change = replace(change, diff=_diff(earlier, draft.source, draft.file))
        had_webhook = before is not None and before.trigger_on == "webhook"
        return saved.row, replace(
            change,
            action="updated" if before else "created",
            webhook_secret=saved.webhook_secret,
            new_webhook=saved.row.trigger_on == "webhook" and not had_webhook,
        )

    async def _delete(self, gone: Tracked) -> None:
        work, row = self.work, gone.row
        if row.owner != self.actor.id:
            self._release(row)  # It has been taken over.
            return
        note = f"from #{(await CHANNELS.require(work.tx, row.channel)).name}"
        if has_webhook := row.trigger_on == "webhook":
            note += ", with its webhook address"
        if runs := len(await unfinished_runs(work.tx, row.id)):
            note += f", cancelling {runs} unfinished run(s)"
        refusal = (
            f'{row.origin} is gone or names another channel, which would delete "{row.name}"'
            f" {note}. To rename both a file and its workflow, apply one change at a time; to"
            " delete it, use `interlock apply --force`"
        )
        if runs and not self.force:
            raise Conflict(refusal, code="runs_would_be_cancelled")
        if has_webhook and not self.force:
            raise Conflict(refusal, code="webhook_would_be_lost")
        await workflows.delete_workflow(work, self.actor, row.id)
        self._release(await WORKFLOWS.require(work.tx, row.id))
        self.applied.changes.append(Change("workflow", row.name, "deleted", id=row.id, note=note))

    def _release(self, row: WorkflowRow) -> None:
        origin = row.origin if row.deleted else None
        free = structs.replace(row, origin=origin, applied_by=None, applied_version=None)
        WORKFLOWS.put(self.work.tx, free)

    async def _channel(self, draft: Draft, tracked: list[Tracked]) -> ChannelRow:
        work, reference = self.work, draft.parsed.unwrap().channel or DEFAULT_CHANNEL
        if bound := await self._bound_channel(draft, reference, tracked):
            if bound not in await naming.channels_called(work, reference):
                note = f'the files still call it "{reference}"'
                change = Change("channel", bound.name, "unchanged", id=bound.id, note=note)
                if change not in self.applied.changes:
                    self.applied.changes.append(change)
            return bound
        meant = await naming.channels_meant(work, self.actor.id, None, reference)
        if len(meant) > 1:
            raise Conflict(
                f'{draft.file}: {len(meant)} channels are called "{reference}"; name one by its id',
                code="ambiguous_channel",
            )
        if meant and await channel_role(work.tx, meant[0].id, self.actor.id):
            return meant[0]
        if named := await naming.channels_called(work, reference):
            raise Forbidden(
                f"join #{named[0].name} to save workflows there", code="not_a_channel_member"
            )
        private = await channels.was_private_name(work, reference)
        channel = await channels.create_channel(work, self.actor, reference, private=private)
        note = "private, like the channel that had this name" if private else "open to all"
        change = Change("channel", channel.name, "created", id=channel.id, note=note)
        self.applied.changes.append(change)
        return channel

    async def _bound_channel(
        self, draft: Draft, reference: str, tracked: list[Tracked]
    ) -> ChannelRow | None:
        found = projects.channel_bound_to(reference, self.name, tracked, draft.file)
        channel = await CHANNELS.require(self.work.tx, found) if found else None
        return channel if channel and not channel.deleted else None


def _held(source: str, workflow: str | None = None) -> Held:
    return Held(digest_of(plain(source)), workflow)


def _diff(before: str, after: str, file: str) -> str:
    lines = difflib.unified_diff(
        before.splitlines(), after.splitlines(), "stored", file, lineterm=""
    )
    return "\n".join(lines)
