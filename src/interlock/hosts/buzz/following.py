"""One connection's subscriptions, and when to read what they may have missed.

Live events only make things prompt. A channel's cursor moves by queries alone, each made after
its subscription began, so nothing is lost when the relay fails to push an event.
"""

import math
import time
from collections.abc import Awaitable, Callable

from interlock.hosts.buzz.client import Filter, Frame, Socket
from interlock.hosts.buzz.directory import Directory
from interlock.hosts.buzz.inbound import KINDS, Inbound
from interlock.nostr.event import Event
from interlock.nostr.kinds import Kind

DIRECTORY_SECONDS = 30
SWEEP_SECONDS = 120
# With many channels, sweeps are spread so that they use a tenth of the rate limit.
SWEEP_SECONDS_PER_CHANNEL = 2
RESUBSCRIBE_SECONDS = 2
# Buzz does not push a change that repeats another of the same second, so lists are read twice.
SECOND_LOOK_SECONDS = 1.5
_IDLE_SECONDS = 0.5
_CHANNEL_KINDS = [*KINDS, Kind.CHANNEL, Kind.CHANNEL_MEMBERS, Kind.NOTICE]


class Following:
    def __init__(self, socket: Socket, bot: str, directory: Directory, inbound: Inbound) -> None:
        self._socket = socket
        self._directory = directory
        self._inbound = inbound
        self._general: dict[str, Filter] = {
            "memberships": {"kinds": [Kind.MEMBER_ADDED, Kind.MEMBER_REMOVED], "#p": [bot]},
            "profiles": {"kinds": [Kind.PROFILE]},
        }
        # By subscription, which for a channel is named by its id.
        self._subscribe_at: dict[str, float] = dict.fromkeys(self._general, 0)
        self._sweep_at: dict[str, float] = {}
        self._caught_up: set[str] = set()
        self._details_at = 0.0
        self._lists_are_stale = False
        self._second_look_at = math.inf

    async def run(self, on_directory: Callable[[], Awaitable[None]]) -> None:
        """Follow until the link fails. `on_directory` is called before a change is acted on."""
        version = -1
        while True:
            await self._refresh()
            if version != self._directory.version:
                version = self._directory.version
                await on_directory()
                await self._match_channels()
            await self._do_due()
            if frame := await self._socket.next_frame(_IDLE_SECONDS):
                await self._handle(frame)

    async def _refresh(self) -> None:
        details = time.monotonic() >= self._details_at
        if time.monotonic() >= self._second_look_at:
            self._lists_are_stale, self._second_look_at = True, math.inf
        if details or self._lists_are_stale:
            await self._directory.refresh(details=details)
            self._lists_are_stale = False
        if details:
            self._details_at = time.monotonic() + DIRECTORY_SECONDS

    async def _match_channels(self) -> None:
        wanted = set(self._directory.rosters)
        for channel in wanted - self._sweep_at.keys():
            self._subscribe_at[channel] = 0
            self._put_off_sweep(channel)
        for channel in self._sweep_at.keys() - wanted:
            del self._sweep_at[channel]
            self._subscribe_at.pop(channel, None)
            self._caught_up.discard(channel)
            await self._socket.unsubscribe(channel)

    async def _do_due(self) -> None:
        for name in _due(self._subscribe_at):
            del self._subscribe_at[name]
            # The relay pushes a channel's events only to a subscription for that one channel.
            wanted = self._general.get(name) or {"kinds": _CHANNEL_KINDS, "#h": [name]}
            await self._socket.subscribe(name, wanted)
        for channel in _due(self._sweep_at)[:1]:
            await self._sweep(channel)

    async def _sweep(self, channel: str) -> None:
        await self._inbound.catch_up(channel)
        self._put_off_sweep(channel)

    def _put_off_sweep(self, channel: str) -> None:
        spread = SWEEP_SECONDS_PER_CHANNEL * len(self._directory.rosters)
        self._sweep_at[channel] = time.monotonic() + max(SWEEP_SECONDS, spread)

    async def _handle(self, frame: Frame) -> None:
        name, event = frame.subscription, frame.event
        if name not in self._general and name not in self._sweep_at:
            return
        if frame.type == "CLOSED":
            self._caught_up.discard(name)
            self._subscribe_at[name] = time.monotonic() + RESUBSCRIBE_SECONDS
            self._lists_are_stale |= frame.reason.startswith("restricted")
        elif frame.type == "EOSE" and name in self._general:
            self._lists_are_stale |= name == "memberships"
        elif frame.type == "EOSE":
            await self._sweep(name)
            self._caught_up.add(name)
        elif event is None:
            return
        elif event.kind in KINDS:
            # One that comes earlier is among what the sweep reads, and keeps its place there.
            if name in self._caught_up:
                await self._inbound.take(name, event)
        elif event.kind == Kind.PROFILE:
            await self._directory.rename(event)
        elif event.pubkey == self._directory.relay_key:
            await self._hear_relay(event)

    async def _hear_relay(self, event: Event) -> None:
        if event.kind == Kind.CHANNEL:
            await self._directory.redescribe(event)
        else:
            self._lists_are_stale = True
            self._second_look_at = time.monotonic() + SECOND_LOOK_SECONDS


def _due(times: dict[str, float]) -> list[str]:
    now = time.monotonic()
    return [name for name, at in times.items() if at <= now]
