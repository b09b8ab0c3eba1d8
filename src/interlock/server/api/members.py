"""Members, their roles and their tokens."""

from functools import partial

from interlock.core.authority import runs_channel
from interlock.engine.authority import access
from interlock.engine.commands import members
from interlock.engine.kernel.work import Work
from interlock.server import shapes
from interlock.server.api.sessions import refuse_session
from interlock.server.paging import Page
from interlock.server.requests.answers import Answer
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Body, Routes
from interlock.store.channels import MEMBERSHIPS
from interlock.store.communities import community_by_id
from interlock.store.members import MemberRow, page_members

routes = Routes("members")


class NewMember(Body, frozen=True):
    name: str
    roles: tuple[str, ...] | None = None
    pubkey: str | None = None


class MemberChange(Body, frozen=True):
    roles: tuple[str, ...]


@routes.job("GET /me", "The caller and their community")
async def me(call: Call[Body], work: Work, actor: MemberRow) -> shapes.Me:
    community = await community_by_id(work.tx, work.tx.community)
    assert community is not None
    joined = await MEMBERSHIPS.find(work.tx, member=actor.id)
    managed = [each.channel for each in joined if runs_channel(each.role)]
    return shapes.Me.of(actor, community=shapes.CommunityName.of(community), runs_channels=managed)


@routes.job("POST /members", "Add a member", status=201)
async def add(call: Call[NewMember], work: Work, actor: MemberRow) -> shapes.AddedMember:
    body = call.body
    member, token = await members.add_member(work, actor, body.name, body.roles or (), body.pubkey)
    return shapes.AddedMember.of(member, token=token)


@routes.job("GET /members", "List members")
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.Member]:
    return await call.page(partial(page_members, work.tx), shapes.Member.of)


@routes.job("GET /members/{id}", "Read a member")
async def get(call: Call[Body], work: Work, actor: MemberRow) -> shapes.Member:
    return shapes.Member.of(await access.find_member(work, call["id"]))


@routes.job("PATCH /members/{id}", "Set a member's roles")
async def change(call: Call[MemberChange], work: Work, actor: MemberRow) -> shapes.Member:
    return shapes.Member.of(await members.set_roles(work, actor, call["id"], call.body.roles))


@routes.job("DELETE /members/{id}", "Remove a member", status=204)
async def remove(call: Call[Body], work: Work, actor: MemberRow) -> None:
    await members.remove_member(work, actor, call["id"])


@routes.job("POST /members/{id}/tokens", "Issue another token", status=201)
async def issue_token(call: Call[Body], work: Work, actor: MemberRow) -> shapes.IssuedToken:
    if call["id"] == actor.id:
        refuse_session(call, "issue its own member a token")
    return shapes.IssuedToken(call["id"], await members.issue_token(work, actor, call["id"]))


@routes.call("DELETE /members/{id}/tokens", "Revoke all of a member's tokens", status=204)
async def revoke_tokens(call: Call[Body]) -> Answer[None]:
    answer = await call.write(
        lambda work, actor: members.revoke_all_tokens(work, actor, call["id"])
    )
    if local_token := call.service.local_token:
        await local_token.renew_if_revoked()
    return answer
