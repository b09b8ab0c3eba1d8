"""What the engine needs from the relay that a community is attached to, its host."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from interlock.core.mentions import Text
from interlock.errors import Conflict, Unavailable

if TYPE_CHECKING:
    from interlock.engine.kernel.work import Work
    from interlock.store.events import EventRow

# The settings that name the host of a database's first community, once it has been reached.
HOST_URL = "host_url"
HOST_KEY = "host_key"


class Host(Protocol):
    community: str

    def send(self, work: Work, event: EventRow) -> None:
        """Have an event that our key signed reach the host, if this job commits."""

    async def read_standing(self) -> None:
        """Mirror member lists that are read after this call, or raise Unavailable."""

    async def mentioned_in(self, work: Work, channel: str, text: Text) -> list[str]: ...

    async def people_behind(self, work: Work, member: str, channel: str) -> list[str]:
        """Those on the host who should hear what a workflow's owner is told."""


class StandingUnread(Unavailable):
    """`Engine.write` answers this by reading the host's lists and running the job again."""


def require_fresh_standing(work: Work) -> None:
    """For a job that must not act on member lists which were read before it was asked for."""
    if work.host and not work.standing_is_fresh:
        raise StandingUnread("the host relay's member lists must be read first")


def require_standalone(work: Work, doing: str) -> None:
    if work.host:
        raise Conflict(
            f"this server is attached to a relay, which has the channels: {doing} there",
            code="managed_by_host",
        )
