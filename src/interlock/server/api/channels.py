"""Channels and who is in them."""

from functools import partial

from msgspec.structs import asdict

from interlock.engine.authority import access
from interlock.engine.commands import channels
from interlock.engine.kernel.work import Work
from interlock.server import shapes
from interlock.server.paging import Page
from interlock.server.requests.answers import Answer, saved
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Body, Routes
from interlock.store.channels import MEMBERSHIPS, channel_role, page_channels
from interlock.store.members import MemberRow

routes = Routes("channels")


class NewChannel(Body, frozen=True):
    name: str
    private: bool = True


class ChannelChange(Body, frozen=True):
    name: str | None = None
    topic: str | None = None
    archived: bool | None = None
    private: bool | None = None


class Membership(Body, frozen=True):
    role: str | None = None


@routes.job("POST /channels", "Create a channel", status=201)
async def create(call: Call[NewChannel], work: Work, actor: MemberRow) -> shapes.Channel:
    body = call.body
    channel = await channels.create_channel(work, actor, body.name, private=body.private)
    return shapes.Channel.of(channel)


@routes.job("GET /channels", "List the channels that the caller can read")
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.Channel]:
    return await call.page(partial(page_channels, work.tx, reader=actor), shapes.Channel.of)


@routes.job("GET /channels/{id}", "Read a channel")
async def get(call: Call[Body], work: Work, actor: MemberRow) -> shapes.Channel:
    return shapes.Channel.of(await access.readable_channel(work, actor, call["id"]))


@routes.job("PATCH /channels/{id}", "Change a channel")
async def change(call: Call[ChannelChange], work: Work, actor: MemberRow) -> shapes.Channel:
    changes = asdict(call.body)
    return shapes.Channel.of(await channels.change_channel(work, actor, call["id"], **changes))


@routes.job("GET /channels/{id}/members", "List a channel's members")
async def list_members(
    call: Call[Body], work: Work, actor: MemberRow
) -> Page[shapes.ChannelMember]:
    channel = await access.readable_channel(work, actor, call["id"])
    fetch = partial(MEMBERSHIPS.page, work.tx, channel=channel.id)
    return await call.page(fetch, partial(shapes.ChannelMember.read, work))


@routes.job("PUT /channels/{id}/members/{member}", "Add a member or set their role", also=201)
async def put_member(
    call: Call[Membership], work: Work, actor: MemberRow
) -> Answer[shapes.ChannelMember]:
    is_new = await channel_role(work.tx, call["id"], call["member"]) is None
    row = await channels.put_member(work, actor, call["id"], call["member"], call.body.role)
    return saved(await shapes.ChannelMember.read(work, row), is_new=is_new)


@routes.job("DELETE /channels/{id}/members/{member}", "Take a member out", status=204)
async def remove_member(call: Call[Body], work: Work, actor: MemberRow) -> None:
    await channels.remove_member(work, actor, call["id"], call["member"])
