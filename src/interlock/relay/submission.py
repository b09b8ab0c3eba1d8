"""An event that a member has sent, and what the relay answers."""

from dataclasses import dataclass
from typing import Any

from interlock.definition.jsontext import compact_json
from interlock.engine.kernel.catalog import Draft
from interlock.engine.kernel.work import Work
from interlock.nostr.event import Event
from interlock.store.members import MemberRow
from interlock.store.relay_events import RELAY_EVENTS


@dataclass(frozen=True, slots=True)
class Submission:
    work: Work
    author: MemberRow
    event: Event
    # Whether keys that it names are enrolled by being named.
    is_open: bool = False
    # A definition, parsed before the transaction began.
    draft: Draft | None = None

    async def is_older_than(self, slot: str) -> bool:
        """Of two in one second the later to arrive wins: a quick second save must not be lost."""
        stored = await RELAY_EVENTS.get(self.work.tx, slot)
        return stored is not None and self.event.created_at < stored.created_at


@dataclass(frozen=True, slots=True)
class Verdict:
    """The last two parts of an OK frame."""

    accepted: bool
    message: str = ""


STORED = Verdict(True)
DUPLICATE = Verdict(True, "duplicate: already processed")
SUPERSEDED = Verdict(True, "duplicate: a newer version is stored")


def response(**result: Any) -> Verdict:
    return Verdict(True, f"response:{compact_json(result)}")
