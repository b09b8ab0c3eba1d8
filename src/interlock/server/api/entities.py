"""Entities: their state, their log and their transitions."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any

import msgspec

from interlock.engine.commands import entities
from interlock.engine.entities import guard, log
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, NotFound
from interlock.limits import NO_LIMIT
from interlock.server import shapes
from interlock.server.paging import Page
from interlock.server.requests.answers import Answer, refusal
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Body, Routes
from interlock.store.entities import (
    ENTITIES,
    IN_DOUBT,
    RESERVED,
    EntityRow,
    last_change_by,
    page_log,
)
from interlock.store.members import MemberRow

# How long a request waits for a transition's effect before it answers 202.
EFFECT_WAIT_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 0.5

routes = Routes("entities")


class NewEntity(Body, frozen=True):
    id: str
    data: dict[str, Any] | None = None


class Transition(Body, frozen=True):
    event: str | None = None
    to: str | None = None
    data: dict[str, Any] | None = None
    expected_seq: Annotated[int, msgspec.Meta(ge=0, le=NO_LIMIT)] | None = None


class Resolution(Body, frozen=True):
    outcome: str


@routes.job("POST /entities/{machine}", "Create an entity", status=201)
async def create(call: Call[NewEntity], work: Work, actor: MemberRow) -> shapes.Entity:
    row = await entities.create_entity(work, actor, call["machine"], call.body.id, call.body.data)
    return await shapes.Entity.read(work, row)


@routes.job("GET /entities/{machine}", "List entities", query=["state", "hold"])
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.EntitySummary]:
    machine = (await work.node.catalog.machine(work.tx, call["machine"])).rules
    state = call.query.choice("state", machine.states)
    hold = call.query.choice("hold", (RESERVED, IN_DOUBT))
    fetch = partial(ENTITIES.page, work.tx, machine=machine.name, state=state, hold=hold)
    return await call.page(fetch, shapes.EntitySummary.from_row)


@routes.job("GET /entities/{machine}/{id}", "Read an entity, now or as of a time", query=["as_of"])
async def get(call: Call[Body], work: Work, actor: MemberRow) -> shapes.Entity:
    row = await _find(call, work)
    if (instant := call.query.instant("as_of")) is not None:
        change = await last_change_by(work.tx, row.machine, row.id, instant)
        if change is None:
            raise NotFound(
                f'the {row.machine} "{row.id}" did not exist then', code="unknown_entity"
            )
        row = log.after(None, change)
    return await shapes.Entity.read(work, row)


@routes.job("GET /entities/{machine}/{id}/events", "List an entity's whole log")
async def list_events(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.EntityEvent]:
    row = await _find(call, work)
    fetch = partial(page_log, work.tx, machine=row.machine, entity=row.id)
    return await call.page(fetch, shapes.EntityEvent.of)


@routes.call("POST /entities/{machine}/{id}/events", "Make a transition", also=202)
async def transition(call: Call[Transition]) -> Answer[shapes.Entity]:
    return await _change(call, entities.transition)


@routes.call("POST /entities/{machine}/{id}/resolve", "Settle an entity in doubt", also=202)
async def resolve(call: Call[Resolution]) -> Answer[shapes.Entity]:
    return await _change(call, entities.resolve)


async def _find(call: Call[Any], work: Work) -> EntityRow:
    machine = await work.node.catalog.machine(work.tx, call["machine"])
    return await guard.find_entity(work, machine.name, call["id"])


async def _change(
    call: Call[Any], command: Callable[..., Awaitable[EntityRow]]
) -> Answer[shapes.Entity]:
    """Run a command whose keyword arguments are the body's fields. It may reserve the entity."""

    async def job(work: Work, actor: MemberRow) -> Answer[shapes.Entity]:
        asked = msgspec.structs.asdict(call.body)
        row = await command(work, actor, call["machine"], call["id"], **asked)
        return Answer(202 if row.hold else 200, await shapes.Entity.read(work, row))

    first = await call.write(job)
    return await _wait_for_effect(call, first) if first.status == 202 else first


async def _wait_for_effect(call: Call[Any], first: Answer[shapes.Entity]) -> Answer[shapes.Entity]:
    """Wait for an effect's outcome. A repeated request waits for the same reservation."""
    # A replayed answer is plain JSON, and a fresh one is a struct.
    reserved_at = msgspec.to_builtins(first.body)["seq"]
    feed, began = call.engine.feed, time.monotonic()
    while True:
        mark = feed.mark(call.claim.community)
        if final := await call.read(partial(_outcome, call, reserved_at)):
            return await call.conclude(final)
        waited, caller_left = time.monotonic() - began, call.request.transport is None
        if waited >= EFFECT_WAIT_SECONDS or caller_left or call.service.is_out_of_time:
            return first
        # A busy community changes with every commit. If every waiting request read after each
        # one, the reads would slow down the calls that they are waiting for.
        await asyncio.sleep(min(waited / 2, _LONGEST_PAUSE_SECONDS))
        await feed.wait(mark)


async def _outcome(
    call: Call[Any], reserved_at: int, work: Work, actor: MemberRow
) -> Answer[shapes.Entity] | None:
    try:
        row = await entities.outcome(work, call["machine"], call["id"], reserved_at)
    except Conflict as error:
        return refusal(error)
    return None if row is None else Answer(200, await shapes.Entity.read(work, row))
