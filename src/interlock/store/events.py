"""Messages, diffs, reactions and notices, kept as the signed Nostr events they are."""

from collections.abc import Sequence

from interlock.core.authority import is_key
from interlock.store.table import Page, Row, Table
from interlock.store.transaction import Transaction

_MESSAGE_KINDS = (9, 40008)
_REACTION_KIND = 7
_IS_MESSAGE = f"kind IN {_MESSAGE_KINDS} AND NOT deleted"
_IS_REACTION = f"kind = {_REACTION_KIND} AND NOT deleted"


class SignedRow(Row, frozen=True):
    """A Nostr event, and its place in the community."""

    id: str
    pubkey: str
    created_at: int
    kind: int
    tags: list[list[str]]
    content: str
    sig: str
    seq: int


class EventRow(SignedRow, frozen=True):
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
    # The text of its latest edit. `content` stays as it was signed.
    edited: str | None = None
    # The row stays, without its text, so that sending the event again brings nothing back.
    deleted: bool = False

    @property
    def text(self) -> str:
        if self.kind == _REACTION_KIND and not self.deleted:
            # NIP-25: an empty reaction is a like.
            return self.content or "+"
        return self.content if self.edited is None else self.edited

    @property
    def is_message(self) -> bool:
        return self.kind in _MESSAGE_KINDS

    @property
    def mentions(self) -> list[str]:
        # A workflow's owner is tagged first, which is no mention.
        tags = self.tags[1:] if self.workflow else self.tags
        named = (tag[1] for tag in tags if len(tag) > 1 and tag[0] == "p")
        return list(dict.fromkeys(filter(is_key, named)))


EVENTS = Table("event", EventRow, "id")


async def page_messages(tx: Transaction, page: Page, channel: str) -> list[EventRow]:
    return await EVENTS.page(tx, page, _IS_MESSAGE, channel=channel)


async def page_inbox(tx: Transaction, page: Page, recipient: str) -> list[EventRow]:
    """What workflows and Interlock sent to a member, and what others said in their DMs."""
    theirs = (
        "channel IN (SELECT m.channel FROM membership m JOIN channel c"
        " ON c.community = m.community AND c.id = m.channel"
        " WHERE m.community = ? AND m.member = ? AND c.kind = 'dm')"
    )
    clause = f"{_IS_MESSAGE} AND recipient IS NULL AND author <> ? AND {theirs}"
    found = await EVENTS.page(tx, page, clause, recipient, tx.community, recipient)
    found += await EVENTS.page(tx, page, _IS_MESSAGE, recipient=recipient)
    return sorted(found, key=lambda row: row.seq, reverse=page.newest_first)[: page.limit]


async def reactions_to(tx: Transaction, messages: Sequence[str]) -> list[EventRow]:
    if not messages:
        return []
    marks = ", ".join("?" * len(messages))
    found = await EVENTS.where(tx, f"parent IN ({marks}) AND {_IS_REACTION}", *messages)
    return sorted(found, key=lambda reaction: reaction.seq)


async def latest_from_members(
    tx: Transaction, channel: str, kind: int, after: int, limit: int, *, deleted_too: bool = False
) -> list[EventRow]:
    """The last events after a position that no workflow made, oldest first."""
    clause = "channel = ? AND seq > ? AND kind = ? AND workflow IS NULL"
    clause += "" if deleted_too else " AND NOT deleted"
    clause += " ORDER BY seq DESC LIMIT ?"
    return (await EVENTS.where(tx, clause, channel, after, kind, limit))[::-1]
