"""Decides whether something that happened starts a run, and starts it or records why not.

A refusal is returned, not raised: its record must commit with the event that it is about.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from interlock.core.arguments import render_identifier
from interlock.core.inputs import inputs_from
from interlock.core.interpreter.messages import Proceed
from interlock.core.interpreter.state import RunState
from interlock.core.verifier import start_states
from interlock.definition.duration import format_duration
from interlock.definition.expression import ExpressionError
from interlock.definition.scope import Scope
from interlock.definition.template import Template
from interlock.definition.workflow import Workflow, reads_any
from interlock.engine import access, decisions, listeners, telemetry
from interlock.engine.catalog import Candidate
from interlock.engine.decisions import Declined
from interlock.engine.entities import guard
from interlock.engine.resume_urls import resume_url
from interlock.engine.runs import lineage, memory, slots
from interlock.engine.runs.driver import Driver
from interlock.engine.runs.finalizer import cancel
from interlock.engine.tasks import advance_soon
from interlock.engine.work import Work, digest_of
from interlock.errors import Conflict, InterlockError, Unavailable
from interlock.store.entities import ENTITIES
from interlock.store.intake import THROTTLE_HITS, ThrottleHit, count_throttle_hits
from interlock.store.runs import HELD, QUEUED, RUNS, RunRow, run_caused_by
from interlock.store.workflows import WORKFLOWS, WorkflowRow

_BUZZ_FIELDS = ("text", "author", "channel_id", "timestamp", "emoji", "message_id")
# How long a run counts against the first run of its workflow in its chain.
_DESCENDANT_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Occurrence:
    on: str
    # Names what happened. One cause starts one run of a workflow, ever.
    cause: str
    trigger: Mapping[str, Any] = field(default_factory=dict)
    payload: Any = None
    headers: Mapping[str, str] | None = None
    # Checked inputs, if somebody asked for this run; only a `manual` filter is then consulted.
    inputs: Mapping[str, Any] | None = None
    requester: str | None = None
    chain: tuple[str, ...] = ()
    # The chain was inferred from a mention, so it stops only the workflows that are in it.
    chain_is_inferred: bool = False
    may_repeat: bool = False
    parent_run: str | None = None
    parent_task: str | None = None
    # The scheduled time, if it has one.
    due_at: int | None = None


async def consider(work: Work, candidate: Candidate, occurrence: Occurrence) -> RunRow | Declined:
    row, definition = candidate.row, candidate.definition
    if occurrence.may_repeat and (first := await run_caused_by(work.tx, row.id, occurrence.cause)):
        declined = Declined("duplicate", f"the same cause started run {first.id} already", first)
        return await decisions.record(work, row.id, occurrence.cause, declined)
    try:
        _require_enabled(row)
        if isinstance(definition, InterlockError):
            raise Conflict(definition.message, code=definition.code)
        admission = _Admission(work, row, definition, occurrence)
        await admission.judge()
    except Unavailable:
        raise
    except InterlockError as error:
        return await decisions.record(
            work, row.id, occurrence.cause, Declined(error.code, error.message)
        )
    return await admission.start()


def _require_enabled(row: WorkflowRow) -> None:
    if row.deleted or not row.enabled:
        why = f": {row.disabled_reason}" if row.disabled_reason else ""
        raise Conflict(f"the workflow is switched off{why}", code="workflow_disabled")


class _Admission:
    """`judge` raises the reason for a refusal and changes nothing that matters; `start` acts."""

    def __init__(
        self, work: Work, row: WorkflowRow, definition: Workflow, occurrence: Occurrence
    ) -> None:
        self.work = work
        self.row = row
        self.definition = definition
        self.occurrence = occurrence
        self.roots = _roots(row, definition, occurrence)
        self.scope = Scope(self.roots)
        self.entity_is_new = False
        # The tallies that the run will count in, and for how many seconds.
        self.buckets: dict[str, int] = {}
        self.slot_key: str | None = None
        self.in_the_way: list[RunRow] = []

    async def judge(self) -> None:
        await self._check_filter()
        # The candidate may have come from a cache, and a cache grants nothing.
        row = await WORKFLOWS.require(self.work.tx, self.row.id)
        _require_enabled(row)
        outside = self.definition.calls_outside
        await access.require_standing(self.work, row.owner, row.channel, outside=outside)
        self._check_chain()
        await self._check_precondition()
        await self._check_descendants()
        await self._check_throttle()
        await self._check_concurrency()

    async def start(self) -> RunRow:
        work, row, occurrence = self.work, self.row, self.occurrence
        for bucket, seconds in self.buckets.items():
            hit = ThrottleHit(row.id, bucket, work.tx.next_seq(), work.now + seconds * 1000)
            THROTTLE_HITS.put(work.tx, hit)
        slot = await self._take_slot()
        run = RunRow(
            work.new_id(),
            work.tx.next_seq(),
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
            self.slot_key,
            slot,
        )
        RUNS.put(work.tx, run)
        telemetry.run_started(work, run, occurrence.due_at)
        state = RunState.start(await self._final_roots(run))
        memory.save_values(work, run.id, state.memory, [memory.START])
        await listeners.watch_for_cancellation(work, run, self.definition, state)
        run = await RUNS.require(work.tx, run.id)
        if slot == QUEUED or run.finished_at is not None:
            return run
        if occurrence.parent_run is not None or not work.take_turn():
            advance_soon(work, run.id)
            return run
        is_new = not self.definition.cancel_on
        return await Driver(work, run, self.definition, state, is_new=is_new).feed(Proceed())

    async def _check_filter(self) -> None:
        condition = self.definition.trigger.filter
        goes_round = self.occurrence.inputs is not None and self.definition.trigger.on != "manual"
        if condition is None or goes_round:
            return
        if reads_any(condition.reads, "entity"):
            await self._look_at_entity()
        try:
            passed = condition.test(self.scope)
        except ExpressionError as error:
            raise Conflict(f"the filter failed: {error.message}", code="filter_error") from None
        if not passed:
            raise Conflict(condition.explain(self.scope), code="filter_false")

    def _check_chain(self) -> None:
        chain, depth = self.occurrence.chain, self.work.limits.chain_depth
        if len(chain) < depth:
            return
        if not self.occurrence.chain_is_inferred:
            raise Conflict(
                f"{len(chain)} runs have set each other off in a chain, which is the limit"
                " (chain_depth)",
                code="chain_too_deep",
            )
        if self.row.id in chain:
            raise Conflict(
                f"this answers a workflow's message, as did the {depth - 1} before it; the loop"
                " is cut at that limit (chain_depth)",
                code="loop_cut",
            )

    async def _look_at_entity(self) -> None:
        declared = self.definition.entity
        if declared is None or "entity" in self.roots:
            return
        machine = await self.work.node.catalog.machine(self.work.tx, declared.machine)
        entity_id = render_identifier(declared.id, self.scope)
        if declared.create and await ENTITIES.get(self.work.tx, machine.name, entity_id) is None:
            guard.check_entity_id(entity_id)
            self.entity_is_new, state, seq = True, machine.rules.initial, 1
        else:
            entity = await guard.find_entity(self.work, machine.name, entity_id)
            state, seq = entity.state, entity.last_seq
        self.roots["entity"] = {
            "machine": machine.name,
            "id": entity_id,
            "state": state,
            "seq": seq,
        }

    async def _check_precondition(self) -> None:
        await self._look_at_entity()
        entity = self.roots.get("entity")
        if entity is None:
            return
        allowed = await self._starting_states(entity["machine"])
        if allowed is not None and entity["state"] not in allowed:
            wanted = " or ".join(f'"{state}"' for state in allowed)
            raise Conflict(
                f'{entity["machine"]} "{entity["id"]}" is "{entity["state"]}", and the workflow'
                f" starts only when it is {wanted}",
                code="precondition_failed",
            )

    async def _starting_states(self, machine_name: str) -> tuple[str, ...] | None:
        if self.occurrence.inputs is None:
            assert self.definition.entity is not None
            return self.definition.entity.states or None
        # The verifier took the trigger's word for the state, so a run by hand must keep it too.
        machine = await self.work.node.catalog.machine(self.work.tx, machine_name)
        return start_states(self.definition, machine.rules)

    async def _check_descendants(self) -> None:
        """A workflow that sets itself off in a loop multiplies at each link of its chain."""
        occurrence, most = self.occurrence, self.work.limits.loop_items
        if self.row.id not in occurrence.chain:
            return
        behind = lineage.runs_behind(self.work, occurrence.parent_run, occurrence.cause)
        own = [run.id async for run in behind if run.workflow == self.row.id]
        if own and not await self._has_room(own[-1], most, _DESCENDANT_SECONDS):
            raise Conflict(
                f"run {own[-1]} has led to {most} more runs of its own workflow, which is the"
                " limit (loop_items)",
                code="chain_too_wide",
            )

    async def _has_room(self, bucket: str, limit: int, seconds: int) -> bool:
        self.buckets[bucket] = seconds
        return await count_throttle_hits(self.work.tx, self.row.id, bucket) < limit

    async def _check_throttle(self) -> None:
        throttle = self.definition.throttle
        if throttle is None:
            return
        if not await self._has_room(self._key(throttle.key), throttle.limit, throttle.per):
            raise Conflict(
                f"it was throttled: {throttle.limit} runs{self._for_key(throttle.key)} have started"
                f" in the last {format_duration(throttle.per)}",
                code="throttled",
            )

    async def _check_concurrency(self) -> None:
        concurrency = self.definition.concurrency
        if concurrency is None:
            return
        self.slot_key = self._key(concurrency.key)
        holders = await slots.holders(self.work, self.row.id, self.slot_key)
        self.in_the_way = holders[: max(len(holders) - concurrency.limit + 1, 0)]
        if self.in_the_way and concurrency.overflow == "drop":
            raise Conflict(
                f"it was dropped: {len(holders)} runs{self._for_key(concurrency.key)} are under"
                " way, which is the concurrency limit",
                code="concurrency_dropped",
            )

    async def _take_slot(self) -> str | None:
        work, concurrency = self.work, self.definition.concurrency
        if concurrency is None or self.slot_key is None:
            return None
        if concurrency.overflow == "replace":
            for older in self.in_the_way:
                await cancel(work, older.id, "replaced", "a newer run took its place")
        holders = await slots.holders(work, self.row.id, self.slot_key)
        return HELD if len(holders) < concurrency.limit else QUEUED

    async def _final_roots(self, run: RunRow) -> dict[str, Any]:
        roots = {**self.roots, "run": {"id": run.id}}
        if self.definition.reads_part_of("run", "resume_url"):
            roots["run"]["resume_url"] = resume_url(self.work, run.id)
        if self.entity_is_new:
            entity = roots["entity"]
            machine = await self.work.node.catalog.machine(self.work.tx, entity["machine"])
            await guard.create(self.work, machine, entity["id"], guard.Actor(run.owner, run=run))
        return roots

    def _key(self, template: Template | None) -> str:
        return digest_of(template.render(self.scope))[:32] if template else ""

    def _for_key(self, template: Template | None) -> str:
        return f' for "{template.render(self.scope):.100}"' if template else ""


def _roots(row: WorkflowRow, definition: Workflow, occurrence: Occurrence) -> dict[str, Any]:
    # A field that is absent would be looked up in the body. Only in a run by hand may it be.
    blank = dict.fromkeys(_BUZZ_FIELDS, "")
    if occurrence.inputs is None:
        blank |= dict.fromkeys(definition.trigger.spec.variables, "")
    if (inputs := occurrence.inputs) is None:
        read = [name for name in definition.inputs if definition.reads_part_of("inputs", name)]
        inputs = inputs_from(definition.inputs, occurrence.payload, read)
    return {
        "trigger": {**blank, "is_reply": False, "channel_id": row.channel, **occurrence.trigger},
        "payload": {} if occurrence.payload is None else occurrence.payload,
        "headers": occurrence.headers or {},
        "inputs": inputs,
        "workflow": {"id": row.id, "name": row.name},
    }
