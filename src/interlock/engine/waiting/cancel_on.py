"""A workflow's `cancel_on`: the listeners that end a run when a matching event arrives.

A failed run has no listeners. When it is retried, the history of chat and entities is searched for
the events that it has missed. Only a call to its resume URL has to be stored as it arrives.
"""

from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec.structs import replace

from interlock.core.arguments import render_arguments
from interlock.core.interpreter.view import scope_of
from interlock.core.run_state import RunState
from interlock.definition.shared_fields import EVENT_FIELDS
from interlock.definition.workflow import CancelOn, Workflow
from interlock.engine.entities import lineage
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory
from interlock.engine.runs.finalizer import abort
from interlock.engine.waiting import listeners
from interlock.engine.waiting.listeners import Arrival, Interest
from interlock.errors import Conflict, Forbidden, Invalid, NotFound
from interlock.limits import NO_LIMIT
from interlock.store.entities import ENTITIES, page_log
from interlock.store.events import MESSAGE, REACTION, latest_from_members
from interlock.store.members import MEMBERS
from interlock.store.runs import MAIL, RUNS, MailRow, RunRow
from interlock.store.table import Page
from interlock.store.tasks import LISTENERS

# A retry is refused if it would have to search this many, since it holds the write lock.
MOST_CHAT_EVENTS = 20_000


async def watch(
    work: Work,
    run: RunRow,
    workflow: Workflow,
    state: RunState,
    *,
    after: int | None = None,
    is_early: bool = False,
) -> None:
    """Add the run's listeners. Changes of its entity count from now, or from the `seq` `after`.

    A run that `is_early` is on a waitlist, and is not cancelled by the changes that it waits for.
    """
    entity = state.roots.get("entity")
    for rule, cancel_on in enumerate(workflow.cancel_on):
        scope = scope_of(workflow, state)
        try:
            args = render_arguments(EVENT_FIELDS, cancel_on.args, scope)
            interest = await listeners.interest_in(work, run, args, entity)
        except (NotFound, Forbidden, Conflict, Invalid) as error:
            # Without its way of being stopped, the run must not go ahead.
            await abort(work, run.id, error.code, f"cancel_on cannot be set up: {error.message}")
            return
        if is_early and interest.on == "entity_changed":
            assert workflow.entity is not None
            states = tuple(each for each in interest.states if each not in workflow.entity.states)
            if not states:
                continue
            interest = replace(interest, states=states)
        now = entity and await ENTITIES.get(work.tx, entity["machine"], entity["id"])
        # The first event of an entity is its creation.
        interest = replace(interest, rule=rule, after=after or (now.last_seq if now else 1))
        # An early run comes here again when it starts.
        if not is_early:
            await listeners.warn_if_impossible(work, run, interest, cancel_on.args["match"], scope)
        listeners.listen(work, run.id, interest, cancel_on.args["match"], scope)
    if after:
        await catch_up(work, run, workflow)


async def catch_up(work: Work, run: RunRow, workflow: Workflow) -> bool:
    """Check the changes that are committed and not yet announced. Returns whether the run ended.

    Otherwise a timer that is due sooner than the announcement would let a cancelled order ship.
    """
    rules = {
        listeners.rule_listener_id(number)
        for number, rule in enumerate(workflow.cancel_on)
        if rule.args["on"] == "entity_changed"
    }
    if not rules:
        return False
    for listener in await LISTENERS.group(work.tx, run.id):
        if listener.id not in rules:
            continue
        interest = Interest.of(listener)
        _, machine, entity_id = interest.topic.split("/", 2)
        page = Page(NO_LIMIT, after=interest.after)
        if changes := await page_log(work.tx, page, machine, entity_id, changes_only=True):
            data = replace(interest, after=changes[-1].seq).encoded()
            LISTENERS.put(work.tx, replace(listener, data=data))
        for change in changes:
            await listeners.offer(work, listener, listeners.entity_arrival(change))
        if (await RUNS.require(work.tx, run.id)).finished_at is not None:
            return True
    return False


async def first_met(
    work: Work, run: RunRow, workflow: Workflow, state: RunState, after: int
) -> str | None:
    """The kind of the first event that meets `cancel_on`. Chat counts from the position `after`."""
    scope = scope_of(workflow, state)
    for rule in workflow.cancel_on:
        args = render_arguments(EVENT_FIELDS, rule.args, scope)
        interest = await listeners.interest_in(work, run, args, state.roots.get("entity"))
        async for arrival in _history(work, run, state, rule, interest, after):
            if interest.admits(arrival) and await listeners.matches(
                work, run.id, None, rule.args["match"], scope, arrival
            ):
                return interest.on
    return None


async def keep_late_call(work: Work, run: RunRow, call: Arrival) -> bool:
    """Keep a call to a failed run's resume URL if it meets `cancel_on`, and say whether it does."""
    if run.status != "failed" or run.progress.retry_from is None:
        return False
    with suppress(NoLongerLoads):
        workflow = await work.node.catalog.definition(work.tx, run)
        scope = scope_of(workflow, await memory.load_state(work, run))
        for rule in workflow.cancel_on:
            if rule.args["on"] == "webhook" and await listeners.matches(
                work, run.id, None, rule.args["match"], scope, call
            ):
                # One call is enough to refuse a retry, so a later one replaces the earlier.
                MAIL.put(work.tx, MailRow(run=run.id, seq=run.seq, fields=dict(call.fields)))
                return True
    return False


def _reads_text(rule: CancelOn) -> bool:
    """A deleted event has lost its text, but its other fields can still be matched."""
    reads = rule.args["match"].reads if rule.args["match"] else ()
    return any(path[:2] in (("event",), ("event", "text"), ("event", "emoji")) for path in reads)


async def _history(
    work: Work, run: RunRow, state: RunState, rule: CancelOn, interest: Interest, after: int
) -> AsyncIterator[Arrival]:
    if interest.on == "webhook":
        for call in await listeners.kept_calls(work, run.id):
            yield call
    elif interest.channel is None:
        entity = state.roots["entity"]
        # From the run's start: a change just before the failure may not have been announced.
        page, key = Page(NO_LIMIT, entity["seq"]), (entity["machine"], entity["id"])
        for change in await page_log(work.tx, page, *key, changes_only=True):
            if not await lineage.acts_for(work, change.run, run.id):
                yield listeners.entity_arrival(change)
    else:
        kind = MESSAGE if interest.on == "message_posted" else REACTION
        events = await latest_from_members(
            work.tx,
            interest.channel,
            kind,
            after,
            MOST_CHAT_EVENTS,
            deleted_too=not _reads_text(rule),
        )
        if len(events) == MOST_CHAT_EVENTS:
            raise Conflict(f"its channel has had {MOST_CHAT_EVENTS:,} events since")
        for event in events:
            if author := await MEMBERS.get(work.tx, event.author):
                yield await listeners.chat_arrival(work, author, event)
