"""The audit log, and the verification of the entity log."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from interlock.engine.authority import access
from interlock.engine.entities import verification
from interlock.engine.entities.verification import Head
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden
from interlock.server import shapes
from interlock.server.paging import Page
from interlock.server.requests.call import Call
from interlock.server.requests.query import LARGEST_PAGE, wrong_parameter
from interlock.server.requests.routing import Body, Routes
from interlock.store.audit import AUDIT, AuditRow
from interlock.store.channels import CHANNELS
from interlock.store.entities import scan_heads
from interlock.store.members import MemberRow
from interlock.store.transaction import Key
from interlock.store.workflows import WORKFLOWS

# A head is about a kilobyte at most.
HEADS_AT_ONCE = 10_000
_FILTERS = ("action", "actor", "subject")

routes = Routes("audit")


class EarlierHeads(Body, frozen=True):
    heads: tuple[dict[str, Any], ...] | None = None


@routes.job("GET /audit", "List who did what", query=_FILTERS)
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.AuditEntry]:
    _require_auditor(actor)
    action, author, subject = map(call.query.text, _FILTERS)
    fetch = partial(AUDIT.page, work.tx, action=action, actor=author, subject=subject)
    return await call.page(fetch, partial(_entry_for, work, actor))


@routes.job(
    "GET /audit/heads",
    f"The end of every entity's hash chain; without a limit, {HEADS_AT_ONCE:,} at a time",
    query=["limit", "after"],
)
async def list_heads(call: Call[Body], work: Work, actor: MemberRow) -> Page[Head]:
    _require_auditor(actor)
    limit = call.query.number("limit", 1, LARGEST_PAGE) or HEADS_AT_ONCE
    found = await scan_heads(work.tx, _key_of(call.query.text("after")), limit + 1)
    heads = [Head(*each) for each in found[:limit]]
    return Page(heads, _cursor_of(heads[-1]) if len(found) > limit else None)


@routes.call("POST /audit/verify", "Verify the entity log", size_factor=32)
async def verify(call: Call[EarlierHeads]) -> shapes.Verification:
    _require_auditor(await call.authenticate())
    report = await verification.verify_log(call.engine, call.claim.community, call.body.heads or ())
    return shapes.Verification.of(report, problems=list(map(shapes.LogProblem.of, report.problems)))


async def _entry_for(work: Work, reader: MemberRow, entry: AuditRow) -> shapes.AuditEntry:
    """A keeper sees that something happened in a private channel, but sees no name or text."""
    kind, channel_id = entry.action.partition(".")[0], None
    if kind == "channel" and not reader.is_admin:
        channel_id = entry.subject
    elif kind == "workflow" and not reader.is_admin:
        workflow = await WORKFLOWS.get(work.tx, entry.subject)
        channel_id = workflow.channel if workflow else None
    channel = await CHANNELS.get(work.tx, channel_id) if channel_id else None
    if channel and channel.private and not await access.can_read(work, reader, channel):
        entry = replace(entry, detail={})
    return shapes.AuditEntry.of(entry)


def _cursor_of(head: Head) -> str:
    """The cursor is in hexadecimal, so that it needs no escaping in a URL."""
    return f"{head.machine.encode().hex()}.{head.entity.encode().hex()}"


def _key_of(cursor: str | None) -> Key | None:
    if cursor is None:
        return None
    try:
        machine, entity = (bytes.fromhex(part).decode() for part in cursor.split("."))
    except ValueError:
        raise wrong_parameter("after", 'is the "next" of an earlier page') from None
    return machine, entity


def _require_auditor(actor: MemberRow) -> None:
    if not (actor.is_admin or actor.is_keeper):
        raise Forbidden("only an admin or a keeper may audit", code="admin_required")
