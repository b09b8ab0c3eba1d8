"""Which of a run's steps and values are out of one reader's sight, and for what reason.

They are a DM to another, what is posted to or heard in a private channel that the reader is not
in, credentials, and what a caller or a called run keeps private.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from interlock.core.privacy import EVENT, Taint, content_of, find_taint, returned_by, revealed_by
from interlock.definition.template import Template
from interlock.definition.workflow import Path, Step, Workflow
from interlock.engine.authority import access, step_targets
from interlock.engine.entities import lineage
from interlock.engine.kernel.resume_urls import resume_token
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, NotFound
from interlock.store.causes import Cause, EntityChange
from interlock.store.channels import CHANNELS
from interlock.store.events import EVENTS
from interlock.store.members import MemberRow
from interlock.store.runs import RUNS, STEPS, RunRow, StepRow, children_of, steps_that_did
from interlock.store.workflows import WorkflowRow

# What these have done is there for every reader of the run to see, in the channel or the log.
PUBLISHES = ("send_message", "set_channel_topic", "add_reaction", "request_approval", "transition")
# The field with which each action can reach a channel other than the run's.
_REACHES = {
    "send_message": "channel",
    "set_channel_topic": "channel",
    "wait_for": "channel",
    "add_reaction": "message",
}
# Any other trigger's event is in the channel or an entity's log.
_UNSEEN_EVENTS = ("webhook", "manual", "run_workflow")


@dataclass
class Visibility:
    """One run as one member may read it. With no reader: as any reader of its channel may."""

    work: Work
    run: RunRow
    reader: MemberRow | None
    # None if it cannot be compiled here. Nothing is then known to be safe to show.
    workflow: Workflow | None = None
    private: Taint = field(default_factory=Taint)
    resume_tokens: list[str] = field(default_factory=list)
    # Whether `cancel_on` listens to a channel that the reader cannot read.
    cancels_in_private: bool = False

    @property
    def is_owners(self) -> bool:
        return self.reader is not None and self.reader.id == self.run.owner

    async def followed(self) -> Self:
        if self.is_owners or (workflow := await self._load()) is None:
            return self
        steps, (given, opened) = await self._private_steps(workflow, {}), await self._passed_in()
        self.private = find_taint(workflow, steps, given, opened)
        if self.private.touches(EVENT) and (posted := await self._posted(workflow)):
            self.private = find_taint(workflow, steps, given, opened := opened | posted)
        if self.private.steps and workflow.reads_part_of("error"):
            failed = {row.step for row in await failures_of(self.work, self.run)}
            if failed & (self.private.steps | self.private.testers):
                self.private = find_taint(workflow, steps, {*given, ("error", "message")}, opened)
        for rule in workflow.cancel_on:
            self.cancels_in_private |= await self._is_private_place(rule.args["channel"])
        return self

    async def reads_target(self, row: StepRow) -> bool:
        """The event tells where it went. Its channel's name may have passed to another since."""
        if (target := target_of(row)) is None:
            return True
        tx, event_id = self.work.tx, (row.output or {}).get("event_id")
        event = await EVENTS.get(tx, event_id) if event_id else None
        if row.action == "set_channel_topic" and row.status == "completed":
            between = (row.started_seq, row.finished_seq, row.run)
            event = await EVENTS.first(tx, "seq > ? AND seq < ? AND run = ?", *between)
        return await (self._reads(event.channel) if event else self._reads_named(target))

    async def _load(self) -> Workflow | None:
        with suppress(NoLongerLoads):
            self.workflow = await self.work.node.catalog.definition(self.work.tx, self.run)
            if self.workflow.reads_part_of("run", "resume_url"):
                self.resume_tokens.append(resume_token(self.work, self.run.id))
        return self.workflow

    async def _reads(self, channel_id: str) -> bool:
        channel = await CHANNELS.get(self.work.tx, channel_id)
        if channel is None or channel.id == self.run.channel:
            return channel is not None
        if self.reader is None:
            return not channel.private
        return await access.can_read(self.work, self.reader, channel)

    async def _reads_named(self, name: str) -> bool:
        with suppress(NotFound, Forbidden, Conflict):
            return await self._reads(
                (await step_targets.channel_of_step(self.work, self.run, name)).id
            )
        return False

    async def _is_private_place(self, channel: Template | None) -> bool:
        """One that a placeholder names may be any channel."""
        if channel is None or not channel.source:
            return False
        return not (channel.is_constant and await self._reads_named(channel.source))

    async def _speaks_in_private(self, step: Step) -> bool:
        if step.action == "send_dm":
            return True
        return step.action in _REACHES and await self._is_private_place(step.args.get("channel"))

    async def _private_steps(self, workflow: Workflow, known: dict[str, bool]) -> set[str]:
        """Those that say or hear something out of sight, or call a workflow that does."""
        found = {s.id for s in workflow.all_steps.values() if await self._speaks_in_private(s)}
        found |= await self._failed_private_replies(workflow)
        for step, called in await self._called(workflow):
            if (key := called.id or called.workflow) not in known:
                # A workflow may call itself.
                known[key] = False
                theirs = Visibility(
                    self.work, called, self.reader, resume_tokens=self.resume_tokens
                )
                definition = await theirs._load()
                known[key] = not theirs.is_owners and bool(
                    definition is None
                    or await theirs._private_steps(definition, known)
                    or find_taint(definition, ()).values
                )
            found |= {step} if known[key] else set()
        return found

    async def _failed_private_replies(self, workflow: Workflow) -> set[str]:
        """A reply to a message in another channel fails, but was meant for that channel."""
        steps = workflow.all_steps.values()
        replies = {s.id for s in steps if s.action == "send_message" and s.args.get("reply_to")}
        found = set()
        for row in await failures_of(self.work, self.run) if replies else ():
            parent_id = row.step in replies and (row.input or {}).get("reply_to")
            parent = await EVENTS.get(self.work.tx, parent_id) if parent_id else None
            if parent and not await self._reads(parent.channel):
                found.add(row.step)
        return found

    async def _called(self, workflow: Workflow) -> list[tuple[str, RunRow]]:
        """A run of each version that a step has called, or else the one that it would call."""
        work, run = self.work, self.run
        steps = {s.id: s for s in workflow.all_steps.values() if s.action == "run_workflow"}
        if not steps:
            return []
        rows = {row.seq: row.step for row in await steps_that_did(work.tx, run.id, "run_workflow")}
        called = {
            (rows.get(lineage.calling_entry(child) or 0, ""), child.digest): child
            for child in await children_of(work.tx, run.id)
        }
        for id in steps.keys() - {step for step, _ in called}:
            with suppress(NotFound):
                name = steps[id].args["workflow"]
                row = await step_targets.callee(work, run.workflow, run.version, name)
                called[id, row.digest] = unbegun(row)
        return [(step, child) for (step, _), child in called.items() if step in steps]

    async def _passed_in(self) -> tuple[set[Path], set[Path]]:
        """What the run behind this one makes private here, and what is open of the event."""
        work, run = self.work, self.run
        behind_id = await lineage.predecessor(work, run.source, run.parent_run)
        behind = await RUNS.get(work.tx, behind_id) if behind_id else None
        if behind_id and not (behind and await self._reads(behind.channel)):
            # It is in a private channel, or is gone and nothing says that what it gave was open.
            return set(EVENT), set()
        if behind is None or isinstance(run.source, EntityChange):
            return set(), set() if run.trigger_on in _UNSEEN_EVENTS else set(EVENT)
        caller = await Visibility(work, behind, self.reader).followed()
        if caller.is_owners:
            return set(), set(EVENT)
        self.resume_tokens += caller.resume_tokens
        entry = await STEPS.get(work.tx, behind.id, lineage.calling_entry(run))
        if not (entry and caller.workflow and entry.step in caller.workflow.all_steps):
            return {*EVENT, ("vars",)} if caller.private.steps else set(), set()
        given = set(EVENT) if entry.step in caller.private.readers else set()
        return given | returned_by(entry.step, caller.private.quoted), set()

    async def _posted(self, workflow: Workflow) -> set[Path]:
        """The parts of the event that the run has shown to the reader."""
        found: set[Path] = set()
        clause = "run = ? AND step = ? AND attempts > 0 AND status <> 'failed'"
        for step in workflow.all_steps.values():
            if step.action in PUBLISHES and (paths := revealed_by(workflow, content_of(step))):
                row = await STEPS.first(self.work.tx, clause, self.run.id, step.id)
                found |= paths if row and row.output and await self.reads_target(row) else set()
        return found


def unbegun(row: WorkflowRow) -> RunRow:
    """Stands for any run of a workflow's current version."""
    return RunRow.of(row, Cause("manual", ""), id="", seq=0, created_at=0)


def target_of(row: StepRow) -> str | None:
    return (row.input or {}).get(_REACHES.get(row.action or "")) or None


async def failures_of(work: Work, run: RunRow) -> list[StepRow]:
    """The entries that the run's error may quote."""
    clause = "run = ? AND (status = 'failed' OR action IN ('stop', 'request_approval'))"
    return await STEPS.where(work.tx, clause, run.id)
