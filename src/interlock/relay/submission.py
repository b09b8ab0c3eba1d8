"""An event that a member has sent, and what the relay answers."""

from typing import Any

from msgspec import Struct

from interlock.engine.kernel.catalog import Draft
from interlock.engine.kernel.work import Work
from interlock.formats.jsontext import compact_json
from interlock.nostr.event import Event
from interlock.store.members import MemberRow
from interlock.store.relay_events import RELAY_EVENTS


class Submission(Struct, frozen=True):
    work: Work
    author: MemberRow
    event: Event
    # Whether the community is open, so that an unknown key which the event names is enrolled.
    is_open: bool = False
    # A workflow definition, parsed before the transaction began.
    draft: Draft | None = None

    async def is_older_than(self, slot: str) -> bool:
        """Within one second the later arrival wins, so that a quick second save is not lost."""
        stored = await RELAY_EVENTS.get(self.work.tx, slot)
        return stored is not None and self.event.created_at < stored.created_at


class Verdict(Struct, frozen=True):
    """Whether an event was accepted, and the message for its sender, as in an OK frame."""

    accepted: bool
    message: str = ""


STORED = Verdict(True)
DUPLICATE = Verdict(True, "duplicate: already processed")
SUPERSEDED = Verdict(True, "duplicate: a newer version is stored")


def response(**result: Any) -> Verdict:
    return Verdict(True, f"response:{compact_json(result)}")
