"""The audit log, and the proof that entities' logs are whole."""

from functools import partial
from typing import Any

from interlock.engine.entities import verification
from interlock.engine.work import Work
from interlock.errors import Forbidden
from interlock.server import paging, shapes
from interlock.server.bodies import Body
from interlock.server.call import Call
from interlock.server.query import PAGING
from interlock.server.routing import Routes
from interlock.server.views import people as views
from interlock.server.views.common import Json
from interlock.store.audit import AUDIT
from interlock.store.members import MemberRow

_FILTERS = ("action", "actor", "subject")

routes = Routes("audit")


class EarlierHeads(Body, frozen=True):
    heads: tuple[dict[str, Any], ...] | None = None


@routes.job(
    "GET /audit",
    "List who did what",
    query=[*_FILTERS, *PAGING],
    answer=shapes.Page[shapes.AuditEntry],
)
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Json:
    _require_auditor(actor)
    action, author, subject = map(call.query.text, _FILTERS)
    fetch = partial(AUDIT.page, work.tx, action=action, actor=author, subject=subject)
    return (await paging.find(call.query.page(), fetch)).shown(views.audit_entry)


@routes.call(
    "GET /audit/heads",
    "The end of every entity's hash chain, as one page",
    answer=shapes.Page[shapes.Head],
)
async def list_heads(call: Call[Body]) -> Json:
    _require_auditor(await call.authenticate())
    heads = await verification.export_heads(call.engine, call.claim.community)
    return {"items": heads, "next": None}


@routes.call(
    "POST /audit/verify",
    "Verify the entity log",
    body=EarlierHeads,
    size_factor=32,
    answer=shapes.Verification,
)
async def verify(call: Call[EarlierHeads]) -> Json:
    _require_auditor(await call.authenticate())
    report = await verification.verify_log(call.engine, call.claim.community, call.body.heads or ())
    return report.to_json()


def _require_auditor(actor: MemberRow) -> None:
    if not (actor.is_admin or actor.is_keeper):
        raise Forbidden("only an admin or a keeper may audit", code="admin_required")
