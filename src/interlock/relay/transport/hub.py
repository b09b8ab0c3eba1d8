"""Live delivery for one community. One task reads new events for all subscribers on this node.

A subscription is registered before its stored events are read, and then skips the live events
that those covered. So no event is missed, and none is sent twice.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import chain
from operator import attrgetter

from aiohttp import WSCloseCode
from msgspec import Struct

from interlock.engine.kernel.feed import POLL_SECONDS
from interlock.engine.kernel.work import Work
from interlock.errors import Unavailable
from interlock.nostr.kinds import Kind
from interlock.relay import run_events
from interlock.relay.host import relay_keys
from interlock.relay.transport.peer import Peer, Subscription
from interlock.relay.visibility import Outgoing, Visibility, visibility_of
from interlock.server.service import Service
from interlock.store.audit import members_changed_since
from interlock.store.relay_events import events_after, head_of

# This pause lets the commits of a busy community share one read.
_REST_SECONDS = 0.005
# A node that is further behind than this tells its clients to reconnect, and skips the events.
_MOST_BEHIND = 500_000
# These are stored, but as in Buzz they are never pushed to subscribers.
_COMMANDS = frozenset({Kind.OPEN_DM, Kind.WORKFLOW, Kind.START_RUN, Kind.GRANT, Kind.DENY})
_ABOUT_ACCESS = frozenset({Kind.CHANNEL, Kind.CHANNEL_MEMBERS})
_seq = attrgetter("seq")

log = logging.getLogger(__name__)


class _Part(Struct, frozen=True):
    """All stored events in a range of `seq`, which is small enough to hold in memory."""

    after: int
    until: int
    events: list[Outgoing] = []


class _Snapshot(Struct):
    """What one pass reads in its first job."""

    head: int
    subscribers: list[tuple[Peer, list[Subscription]]]
    # None if the node is too far behind.
    first_part: _Part | None
    moments: list[run_events.Moment] = []
    visibility: dict[str, Visibility | None] = {}


class Hub:
    def __init__(self, service: Service, community: str) -> None:
        self.peers: set[Peer] = set()
        self._service = service
        self._engine = service.engine
        self._community = community
        self._cursor = 0
        self._visibility: dict[str, Visibility | None] = {}
        self._task: asyncio.Task[None] | None = None

    def join(self, peer: Peer, head: int) -> None:
        """`head` comes from the job that admitted the peer."""
        self.peers.add(peer)
        if self._task is None:
            self._cursor, self._visibility = head, {}
            self._task = asyncio.create_task(self._follow())

    async def leave(self, peer: Peer) -> None:
        self.peers.discard(peer)
        if not self.peers and (task := self._task):
            self._task = None
            task.cancel()
            await asyncio.wait([task])

    async def _follow(self) -> None:
        feed = self._engine.feed
        while not self._service.is_stopping:
            mark = feed.mark(self._community)
            try:
                await self._pass()
            except Unavailable:
                await asyncio.sleep(POLL_SECONDS)
            except Exception:
                log.exception("live delivery failed")
                self._end_all("error: live delivery failed; connect again")
            for peer in self.peers:
                peer.ping_or_drop()
            await asyncio.sleep(_REST_SECONDS)
            await feed.wait(mark)
        self._end_all("error: the server is shutting down; connect again")

    async def _pass(self) -> None:
        # The snapshot may be too old to show the membership of a peer that joins after this line.
        earlier = list(self.peers)
        snapshot = await self._engine.read(self._community, self._read_snapshot)
        self._cursor, self._visibility = snapshot.head, snapshot.visibility
        if (part := snapshot.first_part) is None:
            self._end_all("error: this node fell behind; connect again")
            return
        try:
            await self._deliver(snapshot, part)
            while part.until < snapshot.head:
                job = partial(_read_part, after=part.until, head=snapshot.head)
                part = await self._engine.read(self._community, job)
                await self._deliver(snapshot, part)
        except Unavailable:
            # The cursor has moved, so going on would leave a gap.
            self._end_all("error: live delivery failed; connect again")
        for peer in earlier:
            if peer.key in snapshot.visibility:
                _end_revoked(peer, snapshot.visibility[peer.key], snapshot.head)

    async def _read_snapshot(self, work: Work) -> _Snapshot:
        head, cursor, known = await head_of(work.tx), self._cursor, self._visibility
        # A subscription that begins after this line reads stored events up to `head` at least.
        subscribers = [(peer, list(peer.subscriptions.values())) for peer in self.peers]
        if head - cursor > _MOST_BEHIND:
            return _Snapshot(head, subscribers, None)
        snapshot = _Snapshot(head, subscribers, _Part(cursor, head))
        if head > cursor:
            snapshot.first_part = part = await _read_part(work, cursor, head)
            filters = (wanted for _, each in subscribers for one in each for wanted in one.filters)
            if any(map(run_events.are_wanted, filters)):
                snapshot.moments = await run_events.since(work, cursor)
            if await _may_change_access(work, part, head):
                known = {}
        keys = {peer.key for peer, _ in subscribers}
        kept = {key: known[key] for key in keys & known.keys()}
        snapshot.visibility = kept | await visibility_of(work.tx, keys - kept.keys())
        return snapshot

    async def _deliver(self, snapshot: _Snapshot, part: _Part) -> None:
        keys = relay_keys(self._engine.node.host_of(self._community))
        derived = [
            Outgoing(moment.seq, run_events.signed(keys, moment.unsigned(keys)), moment.run.channel)
            for moment in snapshot.moments
            if part.after < moment.seq <= part.until
        ]
        everything = sorted(chain(part.events, derived), key=_seq)
        by_channel: defaultdict[str | None, list[Outgoing]] = defaultdict(list)
        for each in everything:
            by_channel[each.channel].append(each)
        for peer, subscriptions in snapshot.subscribers if everything else ():
            if (visibility := snapshot.visibility[peer.key]) is None:
                continue
            for subscription in subscriptions:
                candidates: Iterable[Outgoing] = everything
                if subscription.channels is not None:
                    named = subscription.channels & by_channel.keys()
                    candidates = sorted(chain(*(by_channel[each] for each in named)), key=_seq)
                for each in candidates:
                    if visibility.can_read(each) and _wants(peer, subscription, each):
                        peer.offer(subscription, each)
            await asyncio.sleep(0)

    def _end_all(self, why: str) -> None:
        for peer in self.peers:
            peer.end(why, WSCloseCode.GOING_AWAY)


async def _read_part(work: Work, after: int, head: int) -> _Part:
    rows, until = await events_after(work.tx, after, head, work.limits.relay_answer_bytes)
    return _Part(after, until, [Outgoing.of(row) for row in rows if row.kind not in _COMMANDS])


async def _may_change_access(work: Work, first_part: _Part, head: int) -> bool:
    return (
        any(each.event.kind in _ABOUT_ACCESS for each in first_part.events)
        # Reading the visibility again is cheaper than looking through the later parts.
        or first_part.until < head
        or await members_changed_since(work.tx, first_part.after)
    )


def _wants(peer: Peer, subscription: Subscription, outgoing: Outgoing) -> bool:
    is_derived = outgoing.event.kind in run_events.KINDS
    return peer.has(subscription) and any(
        wanted.matches(outgoing.event, outgoing.channel)
        for wanted in subscription.filters
        if wanted.kinds is not None or not is_derived
    )


def _end_revoked(peer: Peer, visibility: Visibility | None, head: int) -> None:
    """Close the connection of a former member, and subscriptions to channels that were lost."""
    if visibility is None:
        peer.end("restricted: not a relay member", WSCloseCode.POLICY_VIOLATION)
        return
    for subscription in list(peer.subscriptions.values()):
        channels, after = subscription.channels, subscription.after
        is_older = after is not None and after < head
        if channels and is_older and not any(map(visibility.can_read_channel, channels)):
            peer.unsubscribe(subscription, "restricted: channel access revoked")
