"""What the engine needs from the relay that a community is attached to, its host."""

from typing import Protocol

from interlock.core.mentions import Text
from interlock.store.events import EventRow
from interlock.store.transaction import Transaction

# The settings that name the host of a database's first community, once it has been reached.
HOST_URL = "host_url"
HOST_KEY = "host_key"


class Host(Protocol):
    community: str

    def send(self, tx: Transaction, event: EventRow) -> None:
        """Have an event that our key signed reach the host, if this job commits."""

    async def refresh_rosters(self) -> None:
        """Mirror member lists that are read after this call, or raise Unavailable."""

    async def mentioned_in(self, tx: Transaction, channel: str, text: Text) -> list[str]: ...

    async def people_behind(self, tx: Transaction, member: str, channel: str) -> list[str]:
        """Those on the host who should hear what a workflow's owner is told."""
