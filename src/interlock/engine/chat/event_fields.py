"""Turns events into the fields that workflows read as `trigger` and as `event`."""

from typing import Any

from interlock.engine.kernel.work import Work
from interlock.formats.instants import iso_instant
from interlock.store.entities import EntityEventRow
from interlock.store.events import DIFF, EVENTS, MESSAGE, REACTION, EventRow
from interlock.store.members import MemberRow

TRIGGER_OF_KIND = {MESSAGE: "message_posted", REACTION: "reaction_added", DIFF: "diff_posted"}


def author_fields(author: MemberRow) -> dict[str, Any]:
    return {"author": author.id, "author_name": author.name}


def joining_fields(member: MemberRow, role: str, at_seconds: int) -> dict[str, Any]:
    """The member who joined is the author."""
    return {**author_fields(member), "role": role, "timestamp": str(at_seconds)}


def schedule_fields(slot_ms: int) -> dict[str, Any]:
    return {"timestamp": str(slot_ms // 1000), "scheduled_at": iso_instant(slot_ms)}


async def chat_fields(work: Work, author: MemberRow, event: EventRow) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "text": event.content,
        **author_fields(author),
        "channel_id": event.channel,
        "timestamp": str(event.created_at),
    }
    if event.kind == REACTION and event.parent:
        target = await EVENTS.require(work.tx, event.parent)
        about = {"message_author": target.author, "message_text": target.text}
        about |= {"text": event.text, "emoji": event.text, "message_id": target.id}
        return fields | about
    fields |= {"emoji": "", "message_id": event.id, "is_reply": event.parent is not None}
    fields |= {"reply_to": event.parent or "", "thread": event.root or event.id}
    if event.kind == DIFF:
        fields |= {"repo": event.repo or "", "commit": event.commit_hash or ""}
    return fields


def entity_fields(change: EntityEventRow) -> dict[str, Any]:
    return {
        "machine": change.machine,
        "entity_id": change.entity,
        "event": change.event,
        "from": change.from_state or "",
        "to": change.to_state,
        "timestamp": str(change.at // 1000),
    }
