"""The audit log, and the proof that entities' logs are whole."""

from functools import partial

from interlock.engine.work import Work
from interlock.errors import Forbidden
from interlock.server import paging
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


@routes.job("GET /audit", "List who did what", query=[*_FILTERS, *PAGING])
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Json:
    _require_auditor(actor)
    action, author, subject = map(call.query.text, _FILTERS)
    fetch = partial(AUDIT.page, work.tx, action=action, actor=author, subject=subject)
    return (await paging.find(call.query.page(), fetch)).shown(views.audit_entry)


def _require_auditor(actor: MemberRow) -> None:
    if not (actor.is_admin or actor.is_keeper):
        raise Forbidden("only an admin or a keeper may audit", code="admin_required")
