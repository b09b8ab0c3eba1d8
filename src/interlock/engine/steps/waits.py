"""A step that waits for an event: a message, a reaction, a webhook or a change of its entity."""

from collections.abc import AsyncIterator, Mapping
from typing import Any

from msgspec.structs import replace

from interlock.actions.context import Waiting
from interlock.core.awaited_states import transition_relies_on
from interlock.core.interpreter.messages import Failed, Outcome, Succeeded
from interlock.engine.chat import notices
from interlock.engine.entities import lineage
from interlock.engine.runs import memory, trace
from interlock.engine.runs.inside_step import InsideStep
from interlock.engine.triggers.resume import mail_for
from interlock.engine.waiting import dead_ends, listeners, look_back
from interlock.engine.waiting.listeners import Arrival, Interest
from interlock.store.entities import ENTITIES, page_log
from interlock.store.events import MESSAGE, REACTION, latest_from_members
from interlock.store.intake import last_arrival_in
from interlock.store.members import current_member
from interlock.store.runs import MAIL, STEPS, steps_that_did
from interlock.store.signals import EventArrived
from interlock.store.table import Page
from interlock.store.tasks import TaskRow

# How far back a wait looks for an answer that came before it began.
LOOK_BACK_EVENTS = 2000


async def begin(context: InsideStep) -> Outcome | Waiting:
    return await _wait(context, context.work.now)


async def resume(context: InsideStep, wait: TaskRow) -> Outcome | Waiting:
    signal = wait.signal
    work, run, entry = context.work, context.run, context.open.entry
    if isinstance(signal, EventArrived):
        if await _needs_other_state(context):
            return await _wait(context, (await STEPS.require(work.tx, run.id, entry)).started_at)
        return await _heard(context, signal.id, signal.event)
    listeners.stop_listening(work, run.id, entry)
    # A change may have been committed and not yet announced.
    is_for_entity = context.args["on"] == "entity_changed"
    if is_for_entity and (late := await _earlier_arrival(context, await _interest(context))):
        return await _heard(context, late.id, late.fields)
    return await _give_up(context, is_dead_end=signal is not None)


async def _wait(context: InsideStep, since: int) -> Outcome | Waiting:
    work, entity, match = context.work, context.open.entity, context.step.args["match"]
    interest = await _interest(context)
    if early := await _earlier_arrival(context, interest):
        if interest.on == "webhook":
            MAIL.delete(work.tx, context.run.id, int(early.id))
        return await _heard(context, early.id, early.fields)
    if entity and interest.on == "entity_changed":
        key = (entity["machine"], entity["id"])
        if await dead_ends.is_dead_end(work, *key, interest.states):
            return await _give_up(context, is_dead_end=True)
        interest = replace(interest, after=(await ENTITIES.require(work.tx, *key)).last_seq)
    await listeners.check(work, context.run, interest, match, context.scope)
    listeners.listen(work, context.run.id, interest, match, context.scope)
    timeout = context.args["timeout"]
    seconds = work.limits.wait_seconds if timeout is None else timeout
    return Waiting(since + seconds * 1000, f"waiting for {interest.on}")


async def _needs_other_state(context: InsideStep) -> bool:
    """Whether the entity is outside `to`, and a later transition counts on its being there."""
    tx, entity = context.work.tx, context.open.entity
    if entity is None or context.args["on"] != "entity_changed" or not context.args["to"]:
        return False
    if (await ENTITIES.require(tx, entity["machine"], entity["id"])).state in context.args["to"]:
        return False
    return transition_relies_on(context.workflow, context.step)


async def _give_up(context: InsideStep, *, is_dead_end: bool) -> Outcome:
    work, entity = context.work, context.open.entity
    if passed := await _passed_milestone(context):
        change = passed.fields
        why = (
            f'{change["machine"]} "{change["entity_id"]}" has been "{change["to"]}" already, and'
            " has moved on for good; list the later states in `to` as well"
        )
        return Failed("state_passed", why)
    why = "nothing came within the limit (wait_seconds) on waiting"
    if is_dead_end and entity:
        now = await ENTITIES.require(work.tx, entity["machine"], entity["id"])
        wanted = " or ".join(f'"{state}"' for state in context.args["to"])
        hope = f"become {wanted}" if wanted else "change"
        why = f'{now.machine} "{now.id}" is "{now.state}", and can no longer {hope}'
        await trace.update(work, context.run.id, context.open.entry, [why])
    if context.args["timeout"] is None:
        return Failed("wait_expired", why)
    return Succeeded({"timed_out": True})


async def _passed_milestone(context: InsideStep) -> Arrival | None:
    """What the wait is for, if it has happened and cannot again. A timeout would say it had not."""
    work, entity = context.work, context.open.entity
    if entity is None or context.args["on"] != "entity_changed":
        return None

    async def arrivals() -> AsyncIterator[tuple[Arrival, bool]]:
        for state in await dead_ends.milestones(work, entity["machine"], context.args["to"]):
            if change := await last_arrival_in(work.tx, entity["machine"], entity["id"], [state]):
                yield listeners.entity_arrival(change), False

    return await _first_match(context, await _interest(context), arrivals())


async def _heard(context: InsideStep, event_id: str, event: Mapping[str, Any]) -> Outcome:
    if context.args["on"] == "webhook" and (name := _ambiguous_field(context, event)):
        why = (
            f'the body has a field "{name}", and the step has an output of that name too;'
            f" read the sender's as steps.{context.step.id}.output.payload.{name}"
        )
        if context.step.continue_on_error:
            news = f'could not take a callback at step "{context.step.id}"'
            await notices.tell_of_run(context.work, context.run, "ambiguous_output", news, why)
        return Failed("ambiguous_output", why)
    # An entity's change has a field called "event" of its own, which wins.
    return Succeeded({"event": event, **event, "event_id": event_id, "timed_out": False})


def _ambiguous_field(context: InsideStep, body: Mapping[str, Any]) -> str | None:
    """A field that the workflow reads, where the step's own output would replace the sender's.

    A workflow that also reads the field under `payload` tells the two apart.
    """
    step = context.step
    flags = ("timed_out", "failed") if step.continue_on_error else ("timed_out",)
    others = ("event_id",) if step.for_each is None else ("event_id", "count", "results")
    replaced = [name for name in flags if body.get(name, False) is not False]
    replaced += [name for name in others if name in body]
    read = [path[3:] for path in context.workflow.reads if path[:2] == ("steps", step.id)]
    for name in replaced:
        if any(p[:1] == (name,) for p in read) and all(p[:2] != ("payload", name) for p in read):
            return name
    return None


async def _interest(context: InsideStep) -> Interest:
    interest = await listeners.interest_in(
        context.work, context.run, context.args, context.open.entity
    )
    return replace(interest, entry=context.open.entry)


async def _earlier_arrival(context: InsideStep, interest: Interest) -> Arrival | None:
    """The first match since the run began that none of its earlier waits has taken."""
    return await _first_match(context, interest, _history(context, interest))


async def _first_match(
    context: InsideStep, interest: Interest, arrivals: AsyncIterator[tuple[Arrival, bool]]
) -> Arrival | None:
    work, run, match = context.work, context.run, context.step.args["match"]
    taken: set[str] | None = None
    async for arrival, may_repeat in arrivals:
        if not interest.admits(arrival):
            continue
        if taken is None:
            # Read only when needed, since a wait in a long loop has many before it.
            earlier = await steps_that_did(work.tx, run.id, context.step.action or "")
            taken = {wait.output.get("event_id") for wait in earlier if wait.output}
        if (may_repeat or arrival.id not in taken) and await listeners.matches(
            work, run.id, interest.entry, match, context.scope, arrival
        ):
            return arrival
    return None


async def _history(context: InsideStep, interest: Interest) -> AsyncIterator[tuple[Arrival, bool]]:
    work, run, entity = context.work, context.run, context.open.entity
    if interest.on == "webhook":
        for arrival in await mail_for(work, run.id):
            yield arrival, False
    elif interest.channel is not None:
        kind = MESSAGE if interest.on == "message_posted" else REACTION
        period = await look_back.period_of(work, run, context.workflow)
        # An answer to the run's own message is meant for this run, whoever's turn it was.
        is_own = run.trigger_on == "message_posted"
        asked = context.scope.lookup(("trigger", "message_id")) if is_own else None
        start = run.seq if asked else period.start
        events = await latest_from_members(work.tx, interest.channel, kind, start, LOOK_BACK_EVENTS)
        for event in events:
            counts = period.has(event.seq) or (asked and event.parent == asked)
            if counts and (author := await current_member(work.tx, event.author)):
                yield await listeners.chat_arrival(work, author, event), False
    elif entity is not None and not await _needs_other_state(context):
        key = (entity["machine"], entity["id"])
        state = (await ENTITIES.require(work.tx, *key)).state
        if state in interest.states and (latest := await last_arrival_in(work.tx, *key, [state])):
            # A wait for a state is over whenever the entity is in it, however it got there.
            yield listeners.entity_arrival(latest), True
        # A run that was early began after the changes that it waited for.
        own = (await memory.load_state(work, run)).roots.get("entity")
        seen = own["seq"] if own and (own["machine"], own["id"]) == key else 0
        period = await look_back.period_of(work, run, context.workflow)
        cause = lineage.triggering_seq(run, entity) or seen
        page = Page(LOOK_BACK_EVENTS, newest_first=True)
        for change in reversed(await page_log(work.tx, page, *key, changes_only=True)):
            counts = period.has(change.position) if change.seq > seen else change.seq > cause
            if counts and change.run != run.id:
                yield listeners.entity_arrival(change), False
