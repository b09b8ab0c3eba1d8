"""What a run shows to one reader. Every way of reading a run asks here.

Whoever reads a channel reads its runs, but for what they could not read where it was said: a DM
to another, and what was posted to or heard in a private channel that they are not in. It is worked
out when the run is read, so it follows the channels' members and costs a run nothing.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from interlock.core.interpreter.outcomes import HANDLER_FAILED
from interlock.core.interpreter.state import Failure
from interlock.core.privacy import PUBLIC_OUTPUTS, Spread, spread
from interlock.core.redaction import Redactor
from interlock.definition.template import Template
from interlock.definition.workflow import Path, Step, Workflow
from interlock.engine import access
from interlock.engine.resume_urls import resume_token
from interlock.engine.runs import lineage
from interlock.engine.stored_text import NoLongerLoads
from interlock.engine.work import Work
from interlock.errors import Conflict, Forbidden, NotFound
from interlock.store.channels import CHANNELS
from interlock.store.events import EVENTS
from interlock.store.members import MEMBERS, MemberRow
from interlock.store.runs import RUNS, STEPS, RunRow, StepRow, steps_that_did, trace_of

PRIVATE = "[private]"

# The field with which each action can reach a channel other than the run's.
_REACHES = {
    "send_message": "channel",
    "set_channel_topic": "channel",
    "wait_for": "channel",
    "add_reaction": "message",
}
# What these have done is there for every reader of the run to see, in the channel or the log.
_PUBLISHES = ("send_message", "set_channel_topic", "add_reaction", "request_approval", "transition")
# These errors say why a step could not be tried or was cut short, and quote none of its text.
_PUBLIC_ERRORS = frozenset(
    {
        "ambiguous_channel",
        "cancelled",
        "cancelled_by_event",
        "channel_archived",
        "not_a_channel_member",
        "owner_lost_authority",
        "replaced",
        "unknown_channel",
        "workflow_deleted",
    }
)


@dataclass
class RunView:
    """One run as one member may read it. With no reader: as any reader of its channel may."""

    work: Work
    run: RunRow
    reader: MemberRow | None
    # None if it cannot be compiled here. Nothing is then known to be safe to show.
    workflow: Workflow | None = None
    private: Spread = field(default_factory=Spread)
    resume_tokens: list[str] = field(default_factory=list)
    # Whether `cancel_on` listens to a channel that the reader cannot read.
    cancels_in_private: bool = False

    @property
    def is_owners(self) -> bool:
        return self.reader is not None and self.reader.id == self.run.owner

    async def entry(self, row: StepRow) -> StepRow:
        if self.is_owners:
            return row
        if await self.hides(row):
            return _masked(row)
        if self.cancels_in_private:
            row = replace(row, notes=tuple(n for n in row.notes if not n.startswith("`match`")))
        if not self.resume_tokens:
            return row
        hide = Redactor(self.resume_tokens)
        given = {"input": hide.value(row.input), "output": hide.value(row.output)}
        notes = tuple(map(hide.text, row.notes))
        return replace(row, **given, notes=notes, error=self._without_tokens(row.error))

    async def error(self) -> Failure | None:
        """The run's own. It may quote the errors of two steps: one that failed, and a handler."""
        error = self.run.error
        if error is None or self.is_owners:
            return error
        if self.workflow is None or self.private.steps:
            for row in await _failures(self.work, self.run):
                is_quoted = row.error is not None and row.error.message[:100] in error.message
                if (is_quoted or row.step == error.step) and await self.hides(row):
                    if HANDLER_FAILED in error.message:
                        return replace(error, message=PRIVATE)
                    return _masked_error(error)
        return self._without_tokens(error)

    async def hides(self, row: StepRow) -> bool:
        if self.is_owners:
            return False
        if self.workflow is None:
            return True
        step, output = self.workflow.all_steps.get(row.step), row.output or {}
        if row.action == "send_dm":
            return self.reader is None or self.reader.id not in output.get("recipients", ())
        if row.status == "skipped" and not row.attempts:
            return self.private.touches(step.condition_reads) if step else bool(self.private.steps)
        if target := (row.input or {}).get(_REACHES.get(row.action or "")):
            return not await self._reads_target(row, target) or (
                row.status != "completed" and row.step in self.private.steps
            )
        if row.action in _PUBLISHES and row.output is not None:
            return False
        return row.step in self.private.steps if step else bool(self.private.steps)

    async def reads(self, channel_id: str) -> bool:
        channel = await CHANNELS.get(self.work.tx, channel_id)
        if channel is None or channel.id == self.run.channel:
            return channel is not None
        if self.reader is None:
            return not channel.private
        return await access.can_read(self.work, self.reader, channel)

    async def reads_named(self, name: str) -> bool:
        with suppress(NotFound, Forbidden, Conflict):
            return await self.reads((await access.channel_of_step(self.work, self.run, name)).id)
        return False

    async def _reads_target(self, row: StepRow, target: str) -> bool:
        """The event tells where it went. Its channel's name may have passed to another since."""
        tx, event_id = self.work.tx, (row.output or {}).get("event_id")
        event = await EVENTS.get(tx, event_id) if event_id else None
        if row.action == "set_channel_topic" and row.status == "completed":
            between = (row.started_seq, row.finished_seq, row.run)
            event = await EVENTS.first(tx, "seq > ? AND seq < ? AND run = ?", *between)
        return await (self.reads(event.channel) if event else self.reads_named(target))

    def _without_tokens(self, error: Failure | None) -> Failure | None:
        return error and replace(error, message=Redactor(self.resume_tokens).text(error.message))


async def view_of(work: Work, run: RunRow, reader: MemberRow | None) -> RunView:
    view = RunView(work, run, reader)
    return view if view.is_owners else await _followed(view)


async def error_of(work: Work, run: RunRow, reader: MemberRow | None) -> Failure | None:
    return run.error and await (await view_of(work, run, reader)).error()


async def report_to(work: Work, caller: RunRow, report: dict[str, Any]) -> dict[str, Any]:
    """A called run's variables and error, as the owner of its caller may read them."""
    called = await RUNS.get(work.tx, report["run_id"])
    if called is None or called.owner == caller.owner:
        return report
    view = await view_of(work, called, await MEMBERS.require(work.tx, caller.owner))
    error, variables = await view.error(), report["vars"]
    shown = {
        name: variables[name] for name in variables if not view.private.touches([("vars", name)])
    }
    return {**report, "vars": shown, "error": error.to_json() if error else report["error"]}


async def hides_any(work: Work, run: RunRow, reader: MemberRow) -> bool:
    """Whether the run, or one that it called, has or may yet have what this member cannot read."""
    for each in await lineage.family(work, run):
        view = await view_of(work, each, reader)
        if view.private.steps and each.finished_at is None:
            return True
        for row in () if view.is_owners else await trace_of(work.tx, each.id):
            if await view.hides(row):
                return True
    return False


async def replayable_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    """For an export or a dry run: from a run's event, everything that it said can be made again."""
    run = await access.replayable_run(work, actor, run_id)
    if await hides_any(work, run, actor):
        raise Forbidden(
            "this run has a DM or a private channel's text that you cannot read, so you cannot"
            " replay or export it",
            code="owner_required",
        )
    return run


async def _followed(view: RunView) -> RunView:
    work, run = view.work, view.run
    try:
        workflow = view.workflow = await work.node.catalog.definition(work.tx, run)
    except NoLongerLoads:
        return view
    private, given = await _private_steps(view, workflow), await _private_values(view, workflow)
    view.private = spread(workflow, private, given)
    may_quote_error = view.private.steps and workflow.reads_part_of("error")
    if may_quote_error and any(
        row.step in view.private.steps for row in await _failures(work, run)
    ):
        view.private = spread(workflow, private, {*given, ("error", "message")})
    if workflow.reads_part_of("run", "resume_url"):
        view.resume_tokens.append(resume_token(work, run.id))
    for rule in workflow.cancel_on:
        view.cancels_in_private |= await _is_private_place(view, rule.args["channel"])
    return view


async def _private_steps(view: RunView, workflow: Workflow) -> set[str]:
    """Those that say or hear something out of the reader's sight, or call a workflow that does."""
    steps = workflow.all_steps.values()
    found = {step.id for step in steps if await _speaks_in_private(view, step)}
    if not any(step.action == "run_workflow" for step in steps):
        return found
    work = view.work
    calling = {
        row.seq: row.step for row in await steps_that_did(work.tx, view.run.id, "run_workflow")
    }
    called = {
        (calling.get(lineage.calling_entry(child) or 0, ""), child.digest): child
        for child in await lineage.children(work, view.run)
    }
    for (step, _), child in called.items():
        theirs = RunView(work, child, view.reader)
        with suppress(NoLongerLoads):
            definition = await work.node.catalog.definition(work.tx, child)
            if definition.reads_part_of("run", "resume_url"):
                view.resume_tokens.append(resume_token(work, child.id))
            if theirs.is_owners or not await _private_steps(theirs, definition):
                continue
        found |= {step} & workflow.all_steps.keys()
    return found


async def _speaks_in_private(view: RunView, step: Step) -> bool:
    if step.action == "send_dm":
        return True
    return step.action in _REACHES and await _is_private_place(view, step.args.get("channel"))


async def _is_private_place(view: RunView, channel: Template | None) -> bool:
    """One that a placeholder names may be any channel."""
    if channel is None or not channel.source:
        return False
    return not (channel.is_constant and await view.reads_named(channel.source))


async def _private_values(view: RunView, workflow: Workflow) -> set[Path]:
    """What came into the run from its caller, or from a run in a private channel."""
    work, run = view.work, view.run
    change = await lineage.change_behind(work, run.cause)
    behind_id = change.run if change else run.parent_run
    if behind_id is None:
        return set()
    own = (*workflow.trigger.spec.variables, "author", "author_name", "channel_id", "timestamp")
    # `trigger.x` is another spelling of `payload.x`.
    fields = (path[:2] for path in workflow.reads if path[0] == "trigger")
    given = {("inputs",), ("payload",), *(path for path in fields if path[-1] not in own)}
    given.discard(("trigger",))
    behind = await RUNS.get(work.tx, behind_id)
    if behind is None:
        # It has been removed for its age, and nothing says that what it gave was open.
        return given
    if change:
        return set() if await view.reads(behind.channel) else given
    caller = await view_of(work, behind, view.reader)
    view.resume_tokens += caller.resume_tokens
    entry = await STEPS.get(work.tx, behind.id, lineage.calling_entry(run))
    step = caller.workflow and entry and caller.workflow.all_steps.get(entry.step)
    is_private = step.id in caller.private.readers if step else bool(caller.private.steps)
    return given if is_private else set()


async def _failures(work: Work, run: RunRow) -> list[StepRow]:
    return await STEPS.where(work.tx, "run = ? AND (status = 'failed' OR action = 'stop')", run.id)


def _masked(row: StepRow) -> StepRow:
    """It keeps the names of the fields, and how the step went."""
    given = row.input and dict.fromkeys(row.input, PRIVATE)
    output = row.output and {
        name: value if _tells_outcome(row, name, value) else PRIVATE
        for name, value in row.output.items()
    }
    notes = (PRIVATE,) if row.notes else ()
    return replace(row, input=given, output=output, error=_masked_error(row.error), notes=notes)


def _tells_outcome(row: StepRow, name: str, value: Any) -> bool:
    is_plain = isinstance(value, int) or row.action == "run_workflow"
    return name in PUBLIC_OUTPUTS and is_plain and row.action != "set"


def _masked_error(error: Failure | None) -> Failure | None:
    if error is None or error.code in _PUBLIC_ERRORS:
        return error
    return replace(error, message=PRIVATE)
