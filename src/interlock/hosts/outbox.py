"""Sends what our key has signed until the host has it, in order within each channel.

An event is saved before it is sent, and only ever sent as saved, so a repeat is the same event.
It is signed anew only once the host has refused it and is seen not to have it.
"""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.errors import Unavailable
from interlock.hosts import refusals
from interlock.hosts.buzz import listings
from interlock.hosts.buzz.client import Refused, RelayClient
from interlock.hosts.buzz.directory import Directory
from interlock.hosts.loop_guard import LoopGuard
from interlock.hosts.notices import Notices, why_unusable
from interlock.nostr.chat import as_event
from interlock.nostr.event import Event
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import is_uuid
from interlock.store.attached import (
    HOST_IDS,
    HOST_PROFILES,
    OUTBOX,
    HostId,
    OutboxRow,
    id_on_host,
    next_to_send,
)
from interlock.store.channels import CHANNELS, DM
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import MEMBERS, has_token
from interlock.store.transaction import Transaction

# The host refuses what is 900 s old by its clock. From this age, a refusal may mean just that.
AGED_SECONDS = 600
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 10
_POLL_SECONDS = 1.0
# A slip or two is not worth a word.
_FAILURES_TOLD = 4

log = logging.getLogger(__name__)


class Outbox:
    def __init__(
        self,
        engine: Engine,
        client: RelayClient,
        directory: Directory,
        guard: LoopGuard,
        notices: Notices,
    ) -> None:
        self._read = partial(engine.read, engine.first_community.id)
        self._write = partial(engine.write, engine.first_community.id)
        self._client = client
        self._directory = directory
        self._guard = guard
        self._notices = notices
        self._wake = asyncio.Event()
        self._direct_channels: dict[str, str] = {}
        # By channel: failures in a row, and when to try again.
        self._stalled: dict[str, tuple[int, float]] = {}

    def add(self, tx: Transaction, event: EventRow) -> None:
        if event.notice is None or _topic(event) is not None:
            OUTBOX.put(tx, OutboxRow(event.seq, event.channel, event.id))
            tx.after_commit.append(self._wake.set)

    def try_now(self) -> None:
        self._stalled = {channel: (tries, 0) for channel, (tries, _) in self._stalled.items()}
        self._wake.set()

    async def run(self) -> None:
        while True:
            self._wake.clear()
            pause = _POLL_SECONDS
            with suppress(Unavailable):
                pause = await self._send_round() if self._directory.relay_key else pause
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._wake.wait()

    async def _send_round(self) -> float:
        """One event of each channel, so that none holds up another. Returns how long to rest."""
        rest = _POLL_SECONDS
        for row in await self._read(lambda work: next_to_send(work.tx)):
            pause = self._stalled.get(row.channel, (0, 0))[1] - time.monotonic()
            rest = min(rest, max(pause, 0))
            if pause <= 0:
                await self._try(row)
        return rest

    async def _try(self, row: OutboxRow) -> None:
        try:
            await self._settle(row)
        except Unavailable as error:
            self._stall(row.channel, why_unusable(self._client, error))
        except Exception:
            log.exception("sending the event %s failed", row.event)
            self._stall(row.channel, "Interlock itself failed; its log has the cause")
        else:
            if self._stalled.pop(row.channel, None) and not self._stalled:
                self._notices.over("outbox", "Posts are going out again.")

    def _stall(self, channel: str, why: str) -> None:
        tries = self._stalled.get(channel, (0, 0))[0] + 1
        pause = min(FIRST_PAUSE_SECONDS * 2 ** min(tries - 1, 16), LONGEST_PAUSE_SECONDS)
        self._stalled[channel] = (tries, time.monotonic() + pause)
        if tries >= _FAILURES_TOLD:
            self._notices.trouble("outbox", f"Posts are kept until they can be sent. {why}")

    async def _settle(self, row: OutboxRow) -> None:
        event = await self._read(lambda work: EVENTS.require(work.tx, row.event))
        try:
            if not (event.deleted or await self._read(partial(_stays_here, event=event))):
                await self._deliver(row, await self._as_sent(row, event))
                await self._confirm_topic(event)
        except Refused as refusal:
            job = partial(refusals.record, row=row, event=event, reason=refusal.message)
            if news := await self._write(job):
                self._notices.warn(news)
        else:
            await self._write(partial(_remove, row=row))

    async def _deliver(self, row: OutboxRow, sent: Event) -> None:
        self._guard.note_sending(row.channel)
        # The host takes an event only from its signer, and the bot's key may have been changed.
        if sent.pubkey == self._client.keys.public:
            try:
                await self._client.publish(sent)
            except Refused:
                if abs(time.time() - sent.created_at) < AGED_SECONDS:
                    raise
            else:
                return
        # The host checks the time before it looks for a duplicate, so it may have this one.
        if not await self._client.query({"ids": [sent.id]}):
            await self._client.publish(await self._sign(row, sent.kind, sent.tags, sent.content))

    async def _as_sent(self, row: OutboxRow, event: EventRow) -> Event:
        if row.signed is not None:
            return msgspec.convert(row.signed, Event)
        if (topic := _topic(event)) is not None:
            tags = [["h", event.channel], ["topic", topic]]
            return await self._sign(row, Kind.EDIT_CHANNEL, tags, "")
        stored = as_event(event)
        tags = await self._read(partial(_with_host_ids, tags=stored.tags))
        if recipient := await self._read(partial(_recipient, event=event)):
            channel = await self._direct_channel(recipient)
            tags = [["h", channel] if tag[0] == "h" else tag for tag in tags]
        if tags == stored.tags:
            return stored
        return await self._sign(row, stored.kind, tags, stored.content)

    async def _sign(self, row: OutboxRow, kind: int, tags: list[list[str]], content: str) -> Event:
        event = self._client.sign(kind, tags, content)

        async def save(work: Work) -> None:
            if await OUTBOX.get(work.tx, row.seq) != row:
                raise Unavailable("another node is sending this event")
            OUTBOX.put(work.tx, replace(row, signed=msgspec.to_builtins(event)))
            HOST_IDS.put(work.tx, HostId(event.id, work.tx.next_seq(), row.event))

        await self._write(save)
        return event

    async def _direct_channel(self, recipient: str) -> str:
        if recipient not in self._direct_channels:
            # Always a new event: the host answers a repeated one without the channel's id.
            result = await self._client.publish(self._client.sign(Kind.OPEN_DM, [["p", recipient]]))
            if not isinstance(channel := result.get("channel_id"), str) or not is_uuid(channel):
                raise Refused("it opened no DM channel")
            self._direct_channels[recipient] = channel
        return self._direct_channels[recipient]

    async def _confirm_topic(self, event: EventRow) -> None:
        """The host may accept a command and then not carry it out."""
        if (topic := _topic(event)) is None:
            return
        for pause in (0, 0.2, 1):
            await asyncio.sleep(pause)
            relay_key = self._directory.relay_key
            found = await listings.read_descriptions(self._client, relay_key, [event.channel])
            if any(each.topic.strip() == topic.strip() for each in found.values()):
                return
        raise Refused("it accepted the change, but the channel does not have that topic")


def _topic(event: EventRow) -> str | None:
    return event.notice.topic if event.notice else None


async def _recipient(work: Work, event: EventRow) -> str | None:
    """Whom a direct message is for, or the one that this reacts or replies to."""
    while event.recipient is None and event.parent is not None:
        if (await CHANNELS.require(work.tx, event.channel)).kind != DM:
            return None
        event = await EVENTS.require(work.tx, event.parent)
    return event.recipient


async def _stays_here(work: Work, event: EventRow) -> bool:
    """A member who has only a token reads their DMs here, and has no key to read them there."""
    if (await CHANNELS.require(work.tx, event.channel)).kind != DM:
        return False
    recipient = await _recipient(work, event)
    member = recipient and await MEMBERS.get(work.tx, recipient)
    if not member or member.is_operator:
        return True
    return not await HOST_PROFILES.get(work.tx, member.id) and await has_token(work.tx, member.id)


async def _with_host_ids(work: Work, tags: list[list[str]]) -> list[list[str]]:
    return [
        ["e", await id_on_host(work.tx, tag[1]), *tag[2:]] if tag[0] == "e" else tag for tag in tags
    ]


async def _remove(work: Work, row: OutboxRow) -> None:
    OUTBOX.delete(work.tx, row.seq)
