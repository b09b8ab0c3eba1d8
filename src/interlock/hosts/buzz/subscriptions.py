"""The subscriptions of one WebSocket to a Buzz relay, and the updates that they push."""

import math
import time
from collections.abc import Set

from interlock.hosts.adapter import Gap, RostersChanged, Update
from interlock.hosts.buzz.client import Filter, Frame, RelayClient, Socket, verified_event
from interlock.hosts.buzz.events import CHAT_KINDS, read_channel, read_event, read_profile
from interlock.nostr.event import Event
from interlock.nostr.kinds import Kind

RESUBSCRIBE_SECONDS = 2
# Buzz does not push a change that repeats another of the same second, so rosters are read twice.
SECOND_READ_SECONDS = 1.5
_CHANNEL_KINDS = [*CHAT_KINDS, Kind.CHANNEL, Kind.CHANNEL_MEMBERS, Kind.NOTICE]


class Subscriptions:
    """A `Connection`. The subscription for a channel is named by the channel's id."""

    def __init__(self, client: RelayClient, socket: Socket) -> None:
        self._client = client
        self._socket = socket
        bot = client.keys.public
        self._general: dict[str, Filter] = {
            "memberships": {"kinds": [Kind.MEMBER_ADDED, Kind.MEMBER_REMOVED], "#p": [bot]},
            "profiles": {"kinds": [Kind.PROFILE]},
        }
        self._channels: Set[str] = set()
        # The channels whose subscription the relay has confirmed.
        self._live: set[str] = set()
        # When to open each subscription that is not open.
        self._subscribe_at: dict[str, float] = dict.fromkeys(self._general, 0)
        self._second_read_at = math.inf

    async def follow(self, channels: Set[str]) -> None:
        self._subscribe_at |= dict.fromkeys(channels - self._channels, 0)
        for channel in self._channels - channels:
            self._subscribe_at.pop(channel, None)
            self._live.discard(channel)
            await self._socket.unsubscribe(channel)
        self._channels = channels

    async def next_update(self, within_seconds: float) -> Update | None:
        now = time.monotonic()
        for name in [name for name, at in self._subscribe_at.items() if at <= now]:
            del self._subscribe_at[name]
            # The relay pushes a channel's events only to a subscription for that one channel.
            wanted = self._general.get(name) or {"kinds": _CHANNEL_KINDS, "#h": [name]}
            await self._socket.subscribe(name, wanted)
        if now >= self._second_read_at:
            self._second_read_at = math.inf
            return RostersChanged()
        frame = await self._socket.next_frame(within_seconds)
        if frame and (frame.subject in self._general or frame.subject in self._channels):
            return self._read_frame(frame)
        return None

    def _read_frame(self, frame: Frame) -> Update | None:
        name = frame.subject
        if frame.verb == "CLOSED":
            self._live.discard(name)
            self._subscribe_at[name] = time.monotonic() + RESUBSCRIBE_SECONDS
            return RostersChanged() if frame.read(str).startswith("restricted") else None
        if frame.verb == "EOSE" and name in self._channels:
            self._live.add(name)
            return Gap(name)
        if frame.verb == "EOSE":
            return RostersChanged() if name == "memberships" else None
        event = verified_event(frame.value)
        return self._read_event(name, event) if event else None

    def _read_event(self, name: str, event: Event) -> Update | None:
        if event.kind in CHAT_KINDS:
            # An event that comes before the Gap is left to the catch-up, which keeps the order.
            return read_event(event, name, self._client.relay_key) if name in self._live else None
        if event.kind == Kind.PROFILE:
            return read_profile(event)
        if event.pubkey != self._client.relay_key:
            return None
        if event.kind == Kind.CHANNEL:
            return read_channel(event)
        self._second_read_at = time.monotonic() + SECOND_READ_SECONDS
        return RostersChanged()
