"""Live delivery for one community: one reader follows a cursor, for every subscriber here.

A subscription is registered before its stored events are read, and skips whatever those covered.
So nothing falls between the two, and nothing comes twice.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain

from aiohttp import WSCloseCode

from interlock.engine.kernel.feed import POLL_SECONDS
from interlock.engine.kernel.work import Work
from interlock.errors import Unavailable
from interlock.relay import run_events
from interlock.relay.changes import (
    Change,
    Changes,
    Part,
    Standing,
    changes_after,
    part_after,
    standings,
)
from interlock.relay.host import relay_keys
from interlock.relay.transport.peer import Peer, Subscription
from interlock.server.service import Service
from interlock.store.relay_events import head_of

# Lets the commits of a busy community share one read.
_REST_SECONDS = 0.005
# A node that is further behind than this has its clients reconnect, rather than read it all.
_MOST_BEHIND = 500_000

log = logging.getLogger(__name__)

Listening = list[tuple[Peer, list[Subscription]]]


@dataclass(frozen=True, slots=True)
class _Reading:
    head: int
    # None if there was too much.
    changes: Changes | None
    listening: Listening
    standings: dict[str, Standing | None]


class Hub:
    def __init__(self, service: Service, community: str) -> None:
        self.peers: set[Peer] = set()
        self._service = service
        self._engine = service.engine
        self._community = community
        self._dialect = service.engine.database.driver.dialect
        self._cursor: int | None = None
        self._standings: dict[str, Standing | None] = {}
        self._task: asyncio.Task[None] | None = None

    def join(self, peer: Peer, head: int) -> None:
        """`head` is from the job that admitted the peer."""
        self.peers.add(peer)
        if self._task is None:
            self._cursor, self._standings = head, {}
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
                peer.check_pulse()
            await asyncio.sleep(_REST_SECONDS)
            await feed.wait(mark)
        self._end_all("error: the server is shutting down; connect again")

    async def _pass(self) -> None:
        # Only those who were admitted before the snapshot can be judged by it.
        earlier = list(self.peers)
        reading = await self._engine.read(self._community, self._read)
        self._cursor, self._standings = reading.head, reading.standings
        if reading.changes is None:
            self._end_all("error: this node fell behind; connect again")
            return
        try:
            await self._deliver_in_parts(reading, reading.changes)
        except Unavailable:
            # The cursor has moved, so going on would leave a gap.
            self._end_all("error: live delivery failed; connect again")
        for peer in earlier:
            if peer.key in reading.standings:
                _enforce(peer, reading.standings[peer.key], reading.head)

    async def _read(self, work: Work) -> _Reading:
        head, cursor = await head_of(work.tx), self._cursor or 0
        # Whoever subscribes after this line reads stored events up to `head` at least.
        listening = self._listening()
        if head - cursor > _MOST_BEHIND:
            return _Reading(head, None, listening, {})
        filters = (wanted for _, each in listening for one in each for wanted in one.filters)
        changes = Changes(Part(cursor, head))
        if head > cursor:
            with_runs = any(map(run_events.are_wanted, filters))
            changes = await changes_after(work, cursor, head, self._dialect, with_runs=with_runs)
        keys = {peer.key for peer, _ in listening}
        known = {} if changes.affect_access else self._standings
        kept = {key: known[key] for key in keys & known.keys()}
        return _Reading(head, changes, listening, kept | await standings(work, keys - kept.keys()))

    async def _deliver_in_parts(self, reading: _Reading, changes: Changes) -> None:
        part = changes.first_part
        await self._deliver(reading, part, changes.moments)
        while part.until < reading.head:
            job = partial(part_after, after=part.until, head=reading.head, dialect=self._dialect)
            part = await self._engine.read(self._community, job)
            await self._deliver(reading, part, changes.moments)

    async def _deliver(
        self, reading: _Reading, part: Part, moments: list[run_events.Moment]
    ) -> None:
        keys = relay_keys(self._engine.node.host_of(self._community))
        derived = [
            Change(moment.seq, run_events.signed(keys, moment.unsigned(keys)), moment.run.channel)
            for moment in moments
            if part.after < moment.seq <= part.until
        ]
        everything = sorted(chain(part.events, derived), key=_seq)
        by_channel: defaultdict[str | None, list[Change]] = defaultdict(list)
        for change in everything:
            by_channel[change.channel].append(change)
        for peer, subscriptions in reading.listening if everything else ():
            standing = reading.standings[peer.key]
            for subscription in subscriptions if standing else ():
                likely: Iterable[Change] = everything
                if subscription.channels is not None:
                    named = subscription.channels & by_channel.keys()
                    likely = sorted(chain(*(by_channel[each] for each in named)), key=_seq)
                for change in likely:
                    if standing and standing.sees(change) and _wants(peer, subscription, change):
                        peer.offer(subscription, change)
            await asyncio.sleep(0)

    def _listening(self) -> Listening:
        return [(peer, list(peer.subscriptions.values())) for peer in self.peers]

    def _end_all(self, why: str) -> None:
        for peer in self.peers:
            peer.end(why, WSCloseCode.GOING_AWAY)


def _seq(change: Change) -> int:
    return change.seq


def _wants(peer: Peer, subscription: Subscription, change: Change) -> bool:
    is_derived = change.event.kind in run_events.KINDS
    return peer.has(subscription) and any(
        wanted.matches(change.event, change.channel)
        for wanted in subscription.filters
        if wanted.kinds is not None or not is_derived
    )


def _enforce(peer: Peer, standing: Standing | None, head: int) -> None:
    if standing is None:
        peer.end("restricted: not a relay member", WSCloseCode.POLICY_VIOLATION)
        return
    for subscription in list(peer.subscriptions.values()):
        channels, after = subscription.channels, subscription.after
        if (
            channels
            and after is not None
            and after < head
            and not any(map(standing.reads, channels))
        ):
            peer.unsubscribe(subscription, "restricted: channel access revoked")
