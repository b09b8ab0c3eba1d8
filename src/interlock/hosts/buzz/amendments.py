"""Mirrors the host's edits and deletions. They start no run, and undo none.

The host stores one only if its signer may make it, by rules that know more than we do, such as who
owns an agent. So its word is taken, within the channel that the event came from.
"""

from msgspec.structs import replace

from interlock.core.authority import is_key
from interlock.definition.jsontext import repair_text
from interlock.engine.commands import chat
from interlock.engine.kernel.work import Work
from interlock.nostr.event import Event, tag_values
from interlock.nostr.kinds import Kind
from interlock.store.attached import HOST_IDS, HostId, id_here
from interlock.store.events import EVENTS

KINDS = (Kind.EDIT, Kind.DELETION, Kind.DELETE_MESSAGE)


def target_of(amendment: Event) -> str:
    """Empty if it names no event, as when it deletes a definition."""
    return next(filter(is_key, map(str.lower, tag_values(amendment.tags, "e"))), "")


async def mirror(work: Work, channel: str, amendment: Event) -> None:
    """One whose target is not here is left untaken, so that it can follow if the target comes."""
    tx = work.tx
    target = await EVENTS.get(tx, await id_here(tx, target_of(amendment)))
    if target is None or target.channel != channel or await HOST_IDS.get(tx, amendment.id):
        return
    HOST_IDS.put(tx, HostId(amendment.id, tx.next_seq()))
    if amendment.kind != Kind.EDIT:
        await chat.amend(work, target, replace(target, content="", edited=None, deleted=True))
    elif (
        target.is_message and not target.deleted and (target.edited_at or 0) <= amendment.created_at
    ):
        text = repair_text(amendment.content)
        await chat.amend(work, target, replace(target, edited=text, edited_at=amendment.created_at))
