"""Communities, which only the operator sees."""

from functools import partial

from interlock.engine.commands import communities
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden
from interlock.server import shapes
from interlock.server.paging import Page
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Body, Routes
from interlock.store.communities import page_communities
from interlock.store.members import MemberRow

routes = Routes("communities")


class NewCommunity(Body, frozen=True):
    name: str
    host: str | None = None


@routes.job("POST /communities", "Found a community", status=201)
async def create(call: Call[NewCommunity], work: Work, actor: MemberRow) -> shapes.FoundedCommunity:
    founded = await communities.create_community(work, actor, call.body.name, call.body.host)
    admin = shapes.Member.of(founded.admin)
    return shapes.FoundedCommunity.of(founded.community, token=founded.token, admin=admin)


@routes.job("GET /communities", "List communities")
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.Community]:
    if not actor.is_operator:
        raise Forbidden("only the operator may list communities", code="operator_required")
    return await call.page(partial(page_communities, work.tx), shapes.Community.of)
