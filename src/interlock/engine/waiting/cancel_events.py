"""Finds the events that would have cancelled a run, had it not failed first.

A failed run listens to nothing. Chat and entities keep their own history, which is searched when
a retry is asked for. Only a call to the resume URL has to be kept as it comes.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress

from interlock.core.arguments import render_arguments
from interlock.core.interpreter.view import scope_of
from interlock.core.run_state import RunState
from interlock.definition.actions import EVENT_FIELDS
from interlock.definition.workflow import CancelOn, Workflow
from interlock.engine.entities import lineage
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory
from interlock.engine.waiting import listeners
from interlock.engine.waiting.listeners import Arrival, Interest
from interlock.errors import Conflict
from interlock.limits import NO_LIMIT
from interlock.store.entities import page_log
from interlock.store.events import MESSAGE, REACTION, latest_from_members
from interlock.store.members import MEMBERS
from interlock.store.runs import MAIL, MailRow, RunRow, mail_of
from interlock.store.table import Page

# The community's other writers wait while these are searched.
MOST_CHAT_EVENTS = 20_000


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


async def keep_late_call(work: Work, run: RunRow, mail: MailRow) -> bool:
    """Keep a call to a failed run's resume URL if it meets `cancel_on`, and say whether it does."""
    if run.status != "failed" or run.progress.retry_from is None:
        return False
    with suppress(NoLongerLoads):
        workflow = await work.node.catalog.definition(work.tx, run)
        scope, arrival = scope_of(workflow, await memory.load_state(work, run)), _arrival(mail)
        for rule in _on_webhook(workflow):
            if await listeners.matches(work, run.id, None, rule.args["match"], scope, arrival):
                # One is enough to refuse a retry, so a repeat takes the place of the last.
                MAIL.put(work.tx, MailRow(run=run.id, seq=run.seq, fields=mail.fields))
                return True
    return False


def _on_webhook(workflow: Workflow) -> Iterator[CancelOn]:
    return (rule for rule in workflow.cancel_on if rule.args["on"] == "webhook")


def _reads_text(rule: CancelOn) -> bool:
    """Of an event that has been deleted, all is known but its text."""
    reads = rule.args["match"].reads if rule.args["match"] else ()
    return any(path[:2] in (("event",), ("event", "text"), ("event", "emoji")) for path in reads)


def _arrival(mail: MailRow) -> Arrival:
    return Arrival(str(mail.seq), mail.fields)


async def _history(
    work: Work, run: RunRow, state: RunState, rule: CancelOn, interest: Interest, after: int
) -> AsyncIterator[Arrival]:
    if interest.on == "webhook":
        for mail in await mail_of(work.tx, run.id):
            yield _arrival(mail)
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
