"""Channels and what is said in them."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from interlock.engine.kernel.work import Work
from interlock.nostr.event import Event, tag_value
from interlock.nostr.kinds import Kind
from interlock.server.views.common import Json, iso
from interlock.store.channels import ChannelRow, MembershipRow
from interlock.store.events import EventRow, reactions_to
from interlock.store.members import MEMBERS

OWN_NAME = "Interlock"


def channel(row: ChannelRow) -> Json:
    return {
        "id": row.id,
        "name": row.name,
        "topic": row.topic,
        "archived": row.archived,
        "private": row.private,
        "created_at": iso(row.created_at),
    }


async def membership(work: Work, row: MembershipRow) -> Json:
    return {"id": row.member, "name": await _name_of(work, row.member), "role": row.role}


async def messages(work: Work, rows: Sequence[EventRow]) -> list[Json]:
    reactions: defaultdict[str | None, list[Json]] = defaultdict(list)
    for each in await reactions_to(work.tx, [row.id for row in rows]):
        reactions[each.parent].append({"emoji": each.text, "author": each.author})
    return [await message(work, row, reactions[row.id]) for row in rows]


async def message(work: Work, row: EventRow, reactions: Sequence[Json] = ()) -> Json:
    view = await _event(work, row) | {
        "kind": "diff" if row.kind == Kind.DIFF else "message",
        "text": row.text,
        "mentions": row.mentions,
        "reply_to": row.parent,
        "reactions": reactions,
    }
    if row.kind == Kind.DIFF:
        view |= {name: tag_value(row.tags, name) for name in ("repo", "commit")}
    return view


async def reaction(work: Work, row: EventRow) -> Json:
    return await _event(work, row) | {"message_id": row.parent, "emoji": row.text}


async def notice(work: Work, row: EventRow) -> Json:
    return msgspec.json.decode(row.content, type=Json) | await _event(work, row)


def signed_event(row: EventRow) -> Event:
    return msgspec.convert(row, Event, from_attributes=True)


async def _event(work: Work, row: EventRow) -> Json:
    return {
        "id": row.id,
        "channel": row.channel,
        "author": row.author,
        "author_name": await _name_of(work, row.author),
        "workflow": row.workflow,
        "run": row.run,
        "created_at": iso(row.created_at * 1000),
    }


async def _name_of(work: Work, member_id: str) -> str:
    found = await MEMBERS.get(work.tx, member_id)
    return found.name if found else OWN_NAME
