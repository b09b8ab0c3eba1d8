"""Gets a post onto a Buzz relay exactly once.

A Nostr event's id is the hash of its fields, and the relay stores each id once. So a post's key is
the signature and the tags of its event, and every attempt sends the same event.
"""

import time

import msgspec
from msgspec.structs import replace

from interlock.hosts.adapter import Key, Post, Refused, StaleKey
from interlock.hosts.buzz.client import RelayClient
from interlock.hosts.buzz.events import write_post
from interlock.nostr.event import Event, unsigned_event
from interlock.nostr.tags import Tags

# The relay refuses an event that is 900 s old by its clock. From this age, that may be the cause.
AGED_SECONDS = 600


class _Signed(msgspec.Struct):
    """A key. The API also reads a post's first key, as the envelope of `nostr.event`."""

    pubkey: str
    sig: str
    tags: Tags
    # It is absent from first keys that a migration made. Those have the post's own time.
    created_at: int | None = None


def new_key(client: RelayClient, post: Post) -> Key:
    event = client.sign(*write_post(post), at=post.created_at)
    signed = _Signed(event.pubkey, event.sig, event.tags, event.created_at)
    return Key(event.id, msgspec.json.encode(signed).decode())


async def deliver(client: RelayClient, post: Post, key: str) -> str:
    event = _signed_event(post, key)
    # The relay checks the time before it looks for a duplicate, so it may have a refused event.
    if not (await _publish(client, event) or await client.query({"ids": [event.id]})):
        raise StaleKey
    return event.id


def _signed_event(post: Post, key: str) -> Event:
    signed = msgspec.json.decode(key, type=_Signed)
    kind, tags, content = write_post(post)
    # A DM's channel, and the id of a parent that was signed again, are known only at delivery.
    # No attempt was made with this key, so the relay need not be asked.
    if _destination(signed.tags) != _destination(tags):
        raise StaleKey
    event = unsigned_event(
        signed.pubkey, kind, signed.tags, content, signed.created_at or post.created_at
    )
    return replace(event, sig=signed.sig)


def _destination(tags: Tags) -> Tags:
    return [tag for tag in tags if tag[0] in ("h", "e", "topic")]


async def _publish(client: RelayClient, event: Event) -> bool:
    """Return False if the event is kept out, and a new signature might get it in."""
    # The relay takes an event only from its signer, and the bot's key may have been changed.
    if event.pubkey != client.keys.public:
        return False
    try:
        await client.publish(event)
    except Refused:
        if abs(time.time() - event.created_at) < AGED_SECONDS:
            raise
        return False
    return True
