"""What is known of the host relay, and what is still to be sent to it."""

from typing import Any

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class HostChannel(Row, frozen=True):
    id: str
    joined: bool
    # The time of the member list that was last applied.
    listed_at: int
    # All that the host had by this time has been taken. None until its history is passed over.
    read_until: int | None = None


class HostProfile(Row, frozen=True):
    id: str
    name: str


class HostId(Row, frozen=True):
    id: str
    seq: int
    # Our event that was signed anew under this id. None marks one that must trigger nothing.
    event: str | None = None


class OutboxRow(Row, frozen=True):
    seq: int
    channel: str
    event: str
    # The event as it is sent, where that differs from the stored one.
    signed: dict[str, Any] | None = None


HOST_CHANNELS = Table("host_channel", HostChannel, "id")
HOST_PROFILES = Table("host_profile", HostProfile, "id")
HOST_IDS = Table("host_id", HostId, "id")
OUTBOX = Table("outbox", OutboxRow, "seq")


async def joined_channels(tx: Transaction) -> list[HostChannel]:
    return await HOST_CHANNELS.where(tx, "joined ORDER BY id")


async def profiles_in(tx: Transaction, channel: str) -> list[HostProfile]:
    inside = "id IN (SELECT member FROM membership WHERE community = ? AND channel = ?)"
    return await HOST_PROFILES.where(tx, inside, tx.community, channel)


async def id_on_host(tx: Transaction, event: str) -> str:
    latest = await HOST_IDS.first(tx, "event = ? ORDER BY seq DESC", event)
    return latest.id if latest else event


async def id_here(tx: Transaction, host_id: str) -> str:
    known = await HOST_IDS.get(tx, host_id)
    return known.event if known and known.event else host_id


async def next_to_send(tx: Transaction) -> list[OutboxRow]:
    """The oldest row of each channel, oldest first."""
    heads = "seq IN (SELECT min(seq) FROM outbox WHERE community = ? GROUP BY channel)"
    return await OUTBOX.where(tx, f"{heads} ORDER BY seq", tx.community)
