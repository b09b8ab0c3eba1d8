"""A workflow's `cancel_on`: the listeners that end a run when an event comes."""

from msgspec.structs import replace

from interlock.core.arguments import render_arguments
from interlock.core.interpreter.view import scope_of
from interlock.core.run_state import RunState
from interlock.definition.actions import EVENT_FIELDS
from interlock.definition.workflow import Workflow
from interlock.engine.kernel.work import Work
from interlock.engine.runs.finalizer import abort
from interlock.engine.waiting import listeners
from interlock.engine.waiting.listeners import Interest
from interlock.errors import Conflict, Forbidden, Invalid, NotFound
from interlock.limits import NO_LIMIT
from interlock.store.entities import ENTITIES, page_log
from interlock.store.runs import RUNS, RunRow
from interlock.store.table import Page
from interlock.store.tasks import LISTENERS


async def watch(
    work: Work,
    run: RunRow,
    workflow: Workflow,
    state: RunState,
    *,
    after: int | None = None,
    is_early: bool = False,
) -> None:
    """The entity's changes count from now, or `after` that one.

    A run that `is_early` is not cancelled by the changes that it waits for.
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
            await listeners.check(work, run, interest, cancel_on.args["match"], scope)
        listeners.listen(work, run.id, interest, cancel_on.args["match"], scope)
    if after:
        await catch_up(work, run, workflow)


async def catch_up(work: Work, run: RunRow, workflow: Workflow) -> bool:
    """Hear the changes that are committed and not yet announced. Says whether the run has ended.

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
