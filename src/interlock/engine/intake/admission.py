"""An event's admission: filter, owner, chain, entity and quotas, in that order."""

from typing import Any

from interlock.core.arguments import render_identifier
from interlock.core.inputs import check_body
from interlock.core.interpreter.messages import Proceed
from interlock.core.run_state import RunState
from interlock.definition.duration import format_duration
from interlock.definition.scope import Scope
from interlock.definition.workflow import Workflow
from interlock.engine.authority import owners
from interlock.engine.chat import loops
from interlock.engine.entities import guard, lineage, waitlists
from interlock.engine.intake import decisions, filters, readiness
from interlock.engine.intake.decisions import Declined
from interlock.engine.intake.declining import decline, fail_unstarted
from interlock.engine.intake.occurrence import Occurrence, roots_of
from interlock.engine.intake.quotas import KeyMissing, Quotas
from interlock.engine.intake.readiness import MovedOn, NotReady, Readiness, Timing
from interlock.engine.kernel import telemetry
from interlock.engine.kernel.catalog import Candidate
from interlock.engine.kernel.resume_urls import resume_url
from interlock.engine.kernel.tasks import advance_soon
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory
from interlock.engine.runs.driver import Driver
from interlock.engine.waiting import cancel_on
from interlock.errors import Conflict, Refusal
from interlock.store.runs import QUEUED, RUNS, RunRow, run_caused_by
from interlock.store.workflows import WORKFLOWS, WorkflowRow


async def consider(work: Work, candidate: Candidate, occurrence: Occurrence) -> RunRow | Declined:
    """The run may be `pending`: queued for a slot, or in line for its entity."""
    row, definition = candidate.row, candidate.definition
    if occurrence.may_repeat and (first := await run_caused_by(work.tx, row.id, occurrence.cause)):
        declined = Declined("duplicate", f"the same cause started run {first.id} already", first)
        return await decisions.record(work, row.id, occurrence.cause, declined)
    try:
        _require_enabled(row)
        if isinstance(definition, Refusal):
            raise Conflict(definition.message, code=definition.code)
        admission = _Admission(work, row, definition, occurrence)
        may_start = await admission.judge()
    except (KeyMissing, MovedOn) as error:
        return await fail_unstarted(work, admission.record(), error)
    except Refusal as error:
        on, cause = occurrence.on, occurrence.cause
        return await decline(work, row.id, on, cause, error, occurrence.trigger)
    return await (admission.start() if may_start else admission.put_in_line())


async def begin(
    work: Work,
    run: RunRow,
    definition: Workflow,
    roots: dict[str, Any],
    entity: Readiness | None,
    *,
    at_once: bool,
    is_new: bool = False,
) -> RunRow:
    """Set an admitted run going. It is stored already, with these `roots`."""
    if entity and entity.is_new:
        machine = await work.node.catalog.machine(work.tx, entity.machine)
        await guard.create(work, machine, entity.id, guard.Actor(run.owner, run=run))
    state = RunState.start(roots)
    after = lineage.triggering_seq(run, roots.get("entity"))
    await cancel_on.watch(work, run, definition, state, after=after)
    run = await RUNS.require(work.tx, run.id)
    if run.slot == QUEUED or run.finished_at is not None:
        return run
    if not at_once or run.parent_run is not None or not work.spend_step():
        advance_soon(work, run.id)
        return run
    is_new = is_new and not definition.cancel_on
    return await Driver(work, run, definition, state, is_new=is_new).feed(Proceed())


def save_roots(work: Work, run: RunRow, roots: dict[str, Any]) -> None:
    memory.save_values(work, run.id, RunState.start(roots).memory, [memory.START])


def _require_enabled(row: WorkflowRow) -> None:
    if row.deleted or not row.enabled:
        why = f": {row.disabled_reason}" if row.disabled_reason else ""
        raise Conflict(f"the workflow is switched off{why}", code="workflow_disabled")


class _Admission:
    """`judge` raises the reason for a refusal and changes nothing that matters."""

    def __init__(
        self, work: Work, row: WorkflowRow, definition: Workflow, occurrence: Occurrence
    ) -> None:
        self.work = work
        self.row = row
        self.definition = definition
        self.occurrence = occurrence
        self.roots = roots_of(occurrence, row, definition, work.now)
        self.scope = Scope(self.roots)
        self.quotas = Quotas(work, row, definition, self.scope)
        self.entity: Readiness | None = None

    async def judge(self) -> bool:
        """False if the run must wait for its entity before the rest can be judged."""
        work, definition, on = self.work, self.definition, self.occurrence.on
        filters.check_event(definition, on, self.scope)
        # After the filter, so that events of another kind alarm nobody.
        if self.occurrence.inputs is None:
            check_body(definition, self.occurrence.payload, is_webhook=on == "webhook")
        # The candidate may have come from a cache, and a cache grants nothing.
        row = await WORKFLOWS.require(work.tx, self.row.id)
        _require_enabled(row)
        outside = definition.calls_outside
        await owners.require_authority(work, row.owner, row.channel, outside=outside)
        self._check_chain()
        if definition.entity is not None:
            entity_id = render_identifier(definition.entity.id, self.scope)
            guard.check_entity_id(entity_id)
            self.entity = await readiness.look(
                work, definition, on, self.occurrence.cause, entity_id
            )
            if await self._must_wait(self.entity):
                return False
            readiness.check(self.entity, definition, on, self.roots)
        await self.quotas.check(self.occurrence)
        return True

    async def start(self) -> RunRow:
        slot = await self.quotas.take()
        run, at_once = self.record(self.quotas.slot_key, slot), not self.quotas.has_runs_ahead
        return await begin(
            self.work, run, self.definition, self.roots, self.entity, at_once=at_once, is_new=True
        )

    async def put_in_line(self) -> RunRow:
        work, definition, entity = self.work, self.definition, self.entity
        assert entity is not None
        self.roots["entity"] = entity.root
        run = self.record()
        passing = []
        if entity.state is None:
            # The entity may be created in a state that comes before the one that the filter wants.
            rules = (await work.node.catalog.machine(work.tx, entity.machine)).rules
            states = entity.wanted or rules.states
            passing = filters.passing_states(definition, run.trigger_on, self.roots, states)
        waitlists.join(work, run, entity.machine, entity.id, states=tuple(passing))
        if seconds := readiness.seconds_to_wait(definition, run.trigger_on):
            waitlists.set_deadline(work, run, entity.machine, entity.id, work.now + seconds * 1000)
        await cancel_on.watch(work, run, definition, RunState.start(self.roots), is_early=True)
        return await RUNS.require(work.tx, run.id)

    def record(self, slot_key: str | None = None, slot: str | None = None) -> RunRow:
        work, row, occurrence = self.work, self.row, self.occurrence
        seq = work.tx.next_seq()
        run = RunRow(
            work.new_id(seq),
            seq,
            row.id,
            row.version,
            row.digest,
            row.channel,
            row.owner,
            occurrence.cause,
            occurrence.on,
            "pending",
            work.now,
            occurrence.requester,
            occurrence.chain,
            occurrence.parent_run,
            occurrence.parent_task,
            slot_key,
            slot,
        )
        RUNS.put(work.tx, run)
        telemetry.run_started(work, run, occurrence.due_at)
        self.roots["run"] = {"id": run.id}
        if self.definition.reads_part_of("run", "resume_url"):
            self.roots["run"]["resume_url"] = resume_url(work, run.id)
        save_roots(work, run, self.roots)
        return run

    def _check_chain(self) -> None:
        chain, cut = self.occurrence.chain, self.occurrence.loop_cut
        if cut and self.row.id in chain:
            raise Conflict(cut, code=loops.CUT)
        if (depth := loops.depth_of(chain)) >= self.work.limits.chain_depth:
            raise Conflict(
                f"{depth} runs have set each other off in a chain, which is the limit"
                " (chain_depth)",
                code="chain_too_deep",
            )

    async def _must_wait(self, entity: Readiness) -> bool:
        seconds = readiness.seconds_to_wait(self.definition, self.occurrence.on)
        is_early = entity.timing is Timing.EARLY and seconds > 0
        if self.occurrence.may_wait:
            return (
                is_early
                or entity.is_held
                or await readiness.next_in_line(self.work, entity.machine, entity.id) is not None
            )
        if is_early:
            raise NotReady(entity, f"; a real run would wait up to {format_duration(seconds)}")
        return False
