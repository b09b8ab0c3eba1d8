"""What a campaign leaves behind: the load's notes, the service's log and the database's rows.

A `ref`, such as `call-17`, names one trigger or order. Its run begins every message with it.
"""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

import asyncpg


class Trigger(NamedTuple):
    ref: str
    workflow: str
    accepted: bool
    # The runs that the answers to it and to its copies named.
    run_ids: frozenset[str] = frozenset()
    concurrency_key: str = ""


class Move(NamedTuple):
    """A transition that the API said it had made."""

    order: str
    event: str


class Call(NamedTuple):
    number: int
    ref: str
    step: str
    key: str
    at: int
    succeeds: bool


class Run(NamedTuple):
    id: str
    workflow: str
    status: str
    error: str | None


class Post(NamedTuple):
    """A message, DM or reaction. A member's has no run."""

    run: str | None
    text: str


class Approval(NamedTuple):
    run: str
    status: str
    voters: list[str]


class OrderEvent(NamedTuple):
    order: str
    seq: int
    kind: str
    event: str
    source: str | None
    target: str
    run: str | None
    at: int


class Order(NamedTuple):
    id: str
    state: str
    hold: str | None


class LeaseWrite(NamedTuple):
    """A committed change to the task of an outside call, and the node that made it."""

    task: str
    node: str
    is_claim: bool


@dataclass
class Record:
    triggers: list[Trigger] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    # The first and the last second in which the schedule was certainly on.
    scheduled: tuple[int, int] = (0, -1)
    # Answers that no fault excuses, and nodes that exited or logged a traceback.
    surprises: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    approvals: list[Approval] = field(default_factory=list)
    order_events: list[OrderEvent] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    lease_writes: list[LeaseWrite] = field(default_factory=list)
    tasks: list[str] = field(default_factory=list)


# A finished run does not show who recorded its calls, so PostgreSQL notes that as it happens.
WITNESS = """
CREATE TABLE witness (
    n BIGSERIAL PRIMARY KEY, task TEXT, node TEXT, is_claim BOOLEAN, holder TEXT, was_held_by TEXT
);
CREATE FUNCTION witness() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO witness (task, node, is_claim, holder, was_held_by) VALUES (
        OLD.id, session_user, NEW.holder IS NOT NULL AND NEW.fence <> OLD.fence, NEW.holder,
        OLD.holder
    );
    RETURN NULL;
END $$;
CREATE TRIGGER witness AFTER UPDATE OR DELETE ON task
    FOR EACH ROW WHEN (OLD.outside) EXECUTE FUNCTION witness();
"""
# A notice keeps an owner from being told the same again, for up to a day.
UNFINISHED_TASKS = "SELECT id FROM task WHERE kind NOT IN ('schedule', 'notice')"

_RUNS = """
SELECT run.id, workflow.name, run.status, run.error::json ->> 'code'
FROM run JOIN workflow ON (workflow.community, workflow.id) = (run.community, run.workflow)"""
_ORDER_EVENTS = """
SELECT entity, seq, kind, event, from_state, to_state, run, at FROM entity_event ORDER BY position
"""


async def read_database(connection: asyncpg.Connection, record: Record) -> None:
    fetch = connection.fetch
    record.runs = [Run(*row) for row in await fetch(_RUNS)]
    posts = await fetch("SELECT run, content FROM event ORDER BY seq")
    record.posts = [Post(*row) for row in posts]
    record.approvals = [
        Approval(run, status, [answer["member"] for answer in json.loads(answers)])
        for run, status, answers in await fetch("SELECT run, status, answers FROM approval")
    ]
    record.order_events = [OrderEvent(*row) for row in await fetch(_ORDER_EVENTS)]
    record.orders = [Order(*row) for row in await fetch("SELECT id, state, hold FROM entity")]
    writes = await fetch("SELECT task, node, is_claim FROM witness ORDER BY n")
    record.lease_writes = [LeaseWrite(*row) for row in writes]
    record.tasks = [row[0] for row in await fetch(UNFINISHED_TASKS)]
