"""Messages, diffs, reactions and notices, kept as the signed Nostr events they are."""

from collections.abc import Sequence

from interlock.store.table import Page, Row, Table
from interlock.store.transaction import Transaction

_MESSAGE_KINDS = (9, 40008)
_IS_MESSAGE = f"kind IN {_MESSAGE_KINDS}"
_IS_REACTION = "kind = 7"


class EventRow(Row, frozen=True):
    id: str
    pubkey: str
    created_at: int
    kind: int
    tags: list[list[str]]
    content: str
    sig: str
    seq: int
    channel: str
    # Who it is from, which for a relay-signed event is not the signer.
    author: str
    workflow: str | None = None
    run: str | None = None
    # What it replies or reacts to.
    parent: str | None = None
    root: str | None = None
    depth: int = 0
    recipient: str | None = None

    @property
    def is_message(self) -> bool:
        return self.kind in _MESSAGE_KINDS

    @property
    def mentions(self) -> list[str]:
        # A workflow's owner is tagged first, which is no mention.
        tags = self.tags[1:] if self.workflow else self.tags
        return list(dict.fromkeys(tag[1] for tag in tags if len(tag) > 1 and tag[0] == "p"))


EVENTS = Table("event", EventRow, "id", append_only=True)


async def page_messages(tx: Transaction, page: Page, channel: str) -> list[EventRow]:
    return await EVENTS.page(tx, page, _IS_MESSAGE, channel=channel)


async def page_inbox(tx: Transaction, page: Page, recipient: str) -> list[EventRow]:
    return await EVENTS.page(tx, page, recipient=recipient)


async def reactions_to(tx: Transaction, messages: Sequence[str]) -> list[EventRow]:
    if not messages:
        return []
    marks = ", ".join("?" * len(messages))
    found = await EVENTS.where(tx, f"parent IN ({marks}) AND {_IS_REACTION}", *messages)
    return sorted(found, key=lambda reaction: reaction.seq)


async def latest_from_members(
    tx: Transaction, channel: str, kind: int, after: int, limit: int
) -> list[EventRow]:
    """The last events after a position that no workflow made, oldest first."""
    clause = "channel = ? AND seq > ? AND kind = ? AND workflow IS NULL ORDER BY seq DESC LIMIT ?"
    return (await EVENTS.where(tx, clause, channel, after, kind, limit))[::-1]
