"""A webhook sent to one run's `resume_url`."""

import hmac
from collections.abc import Mapping
from typing import Any

from interlock.engine import listeners
from interlock.engine.listeners import Arrival
from interlock.engine.requests import kept_headers, read_payload
from interlock.engine.resume_urls import resume_token
from interlock.engine.topics import webhook_topic
from interlock.engine.work import Work
from interlock.errors import Conflict, NotFound, Overloaded
from interlock.store.runs import MAIL, RUNS, MailRow, RunRow, mail_of

MAIL_KEPT = 100


async def receive(
    work: Work, run_id: str, token: str, headers: Mapping[str, str], body: bytes
) -> RunRow:
    """`headers` has lower-case names. A call that comes before its wait is kept for it."""
    genuine = hmac.compare_digest(
        token.encode(errors="replace"), resume_token(work, run_id).encode()
    )
    run = await RUNS.get(work.tx, run_id) if genuine else None
    if run is None:
        raise NotFound("there is no such resume URL", code="unknown_run")
    if run.finished_at is not None:
        raise Conflict(f"the run is {run.status} already", code="run_finished")
    payload, seq = read_payload(headers, body, work.limits), work.tx.next_seq()
    fields: dict[str, Any] = {**payload} if isinstance(payload, dict) else {}
    fields |= {"payload": payload, "headers": kept_headers(headers)}
    if not await listeners.hear(work, webhook_topic(run.id), Arrival(str(seq), fields)):
        if len(await mail_of(work.tx, run.id)) >= MAIL_KEPT:
            raise Overloaded(f"the run has {MAIL_KEPT} calls that no wait has taken")
        MAIL.put(work.tx, MailRow(run.id, seq, fields))
    return await RUNS.require(work.tx, run.id)


async def mail_for(work: Work, run_id: str) -> list[Arrival]:
    return [Arrival(str(mail.seq), mail.fields) for mail in await mail_of(work.tx, run_id)]
