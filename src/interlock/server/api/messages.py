"""Messages, diffs, reactions and direct messages."""

from functools import partial

from interlock.engine.authority import access
from interlock.engine.commands import chat
from interlock.engine.kernel.work import Work
from interlock.nostr.chat import as_event
from interlock.nostr.event import Event
from interlock.server import paging, shapes
from interlock.server.paging import Page
from interlock.server.requests.answers import Answer, saved
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Body, Routes
from interlock.store.events import page_inbox, page_messages
from interlock.store.members import MemberRow

routes = Routes("messages")


class NewMessage(Body, frozen=True):
    text: str
    reply_to: str | None = None


class NewDiff(Body, frozen=True):
    diff: str
    repo: str
    commit: str


class NewReaction(Body, frozen=True):
    emoji: str


@routes.job("POST /channels/{id}/messages", "Post a message", status=201)
async def post(call: Call[NewMessage], work: Work, actor: MemberRow) -> shapes.Message:
    message = await chat.post_message(work, actor, call["id"], call.body.text, call.body.reply_to)
    return await shapes.Message.read(work, message)


@routes.job("GET /channels/{id}/messages", "List a channel's messages")
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.Message]:
    channel = await access.readable_channel(work, actor, call["id"])
    fetch = partial(page_messages, work.tx, channel=channel.id)
    found = await paging.find(call.query.page(), fetch)
    return Page(await shapes.Message.with_reactions(work, found.items), found.next)


@routes.job("POST /channels/{id}/diffs", "Post a diff", status=201)
async def post_diff(call: Call[NewDiff], work: Work, actor: MemberRow) -> shapes.Message:
    diff_of = (call.body.repo, call.body.commit)
    message = await chat.post_message(work, actor, call["id"], call.body.diff, diff_of=diff_of)
    return await shapes.Message.read(work, message)


@routes.job("GET /messages/{id}", "Read a message")
async def get(call: Call[Body], work: Work, actor: MemberRow) -> shapes.Message:
    message = await access.readable_message(work, actor, call["id"])
    return (await shapes.Message.with_reactions(work, [message]))[0]


@routes.job("GET /messages/{id}/event", "A message as its signed Nostr event")
async def get_event(call: Call[Body], work: Work, actor: MemberRow) -> Event:
    return as_event(await access.readable_message(work, actor, call["id"]))


@routes.job("POST /messages/{id}/reactions", "React to a message", status=201, also=200)
async def react(call: Call[NewReaction], work: Work, actor: MemberRow) -> Answer[shapes.Reaction]:
    reaction, is_new = await chat.add_reaction(work, actor, call["id"], call.body.emoji)
    return saved(await shapes.Reaction.read(work, reaction), is_new=is_new)


@routes.job("GET /dms", "List the messages sent to the caller")
async def list_direct(call: Call[Body], work: Work, actor: MemberRow) -> Page[shapes.Message]:
    found = await paging.find(call.query.page(), partial(page_inbox, work.tx, recipient=actor.id))
    return Page(await shapes.Message.with_reactions(work, found.items), found.next)
