"""Buzz's implementation of `hosts.adapter.Adapter`."""

from collections.abc import AsyncIterator, Collection, Iterable, Set
from contextlib import asynccontextmanager

from interlock.definition.template.filters import npub
from interlock.errors import Unavailable
from interlock.hosts.adapter import (
    Abilities,
    Channel,
    ChatEvent,
    Edit,
    Key,
    Message,
    Post,
    Profile,
    Refused,
    Roster,
)
from interlock.hosts.buzz import delivery, listings
from interlock.hosts.buzz.client import RelayClient
from interlock.hosts.buzz.events import CHAT_KINDS, read_event
from interlock.hosts.buzz.subscriptions import Subscriptions
from interlock.hosts.notices import Print
from interlock.nostr.event import Event, tag_value
from interlock.nostr.keys import Keys
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import MENTION_PATTERN, is_uuid

_PROFILE = '{"name":"Interlock","display_name":"Interlock","about":"Runs workflows","bot":true}'


class BuzzAdapter:
    name = "buzz"
    abilities = Abilities(
        compatible_ids=True,
        mention_pattern=MENTION_PATTERN,
        # The relay accepts events dated up to 900 s back, and needs a moment to commit them.
        backdating_seconds=960,
        directory_seconds=30,
        sweep_seconds=120,
        # Sweeps then use about a tenth of the rate limit.
        sweep_seconds_per_channel=2,
    )

    def __init__(self, url: str, keys: Keys, warn: Print) -> None:
        self._client = RelayClient(url, keys)
        self._warn = warn
        self._has_profile = False
        self.url = self._client.url
        self.bot = keys.public

    async def identify(self) -> str:
        return await self._client.identify()

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Subscriptions]:
        async with self._client.connect() as socket:
            await self._publish_profile()
            yield Subscriptions(self._client, socket)

    async def close(self) -> None:
        await self._client.close()

    async def rosters(self, expected: Set[str]) -> dict[str, Roster]:
        return await listings.read_rosters(self._client, expected)

    async def channels(self, ids: Collection[str] | None = None) -> list[Channel]:
        return await listings.read_channels(self._client, ids)

    async def profiles(self, users: Collection[str]) -> list[Profile]:
        return await listings.read_profiles(self._client, users)

    async def join(self, channel: str) -> None:
        tags = [["h", channel], ["p", self.bot], ["role", "bot"]]
        await self._client.publish(self._client.sign(Kind.ADD_MEMBER, tags))

    async def joined_at(self, channel: str, since: int) -> int | None:
        wanted = {"kinds": [Kind.MEMBER_ADDED], "#p": [self.bot], "since": since}
        times = [
            event.created_at
            for event in await self._client.query(wanted)
            if event.pubkey == self._client.relay_key and tag_value(event.tags, "h") == channel
        ]
        return max(times, default=None)

    async def history(self, channel: str, since: int) -> AsyncIterator[list[ChatEvent]]:
        async for page in self._client.pages(
            {"kinds": CHAT_KINDS, "#h": [channel], "since": since}
        ):
            yield self._read(channel, page)

    async def fetch(self, channel: str, ids: Collection[str]) -> list[ChatEvent]:
        return self._read(channel, await self._client.query({"ids": list(ids)}))

    async def edits(self, message: Message) -> list[Edit]:
        wanted = {"kinds": [Kind.EDIT], "#h": [message.channel], "#e": [message.id]}
        found = self._read(message.channel, await self._client.query(wanted))
        return [each for each in found if isinstance(each, Edit)]

    async def direct_channel(self, user: str) -> str:
        # This is always a new event, because the relay answers a repeat without the channel's id.
        result = await self._client.publish(self._client.sign(Kind.OPEN_DM, [["p", user]]))
        if not isinstance(channel := result.get("channel_id"), str) or not is_uuid(channel):
            raise Refused("it opened no DM channel")
        return channel

    def new_key(self, post: Post) -> Key:
        return delivery.new_key(self._client, post)

    async def deliver(self, post: Post, key: str) -> str:
        return await delivery.deliver(self._client, post, key)

    def introduction(self) -> str:
        return f"The bot's key is {self.bot} ({npub(self.bot)})."

    def how_to_add(self, channel: str = "") -> str:
        channel = channel if is_uuid(channel) else "CHANNEL_ID"
        command = f"buzz channels add-member --channel {channel} --pubkey {self.bot} --role bot"
        return f"Have a channel admin add it in Buzz, or run: {command}"

    def explain(self, error: Unavailable) -> str:
        return self._client.explain(error)

    def _read(self, channel: str, events: Iterable[Event]) -> list[ChatEvent]:
        translated = (read_event(event, channel, self._client.relay_key) for event in events)
        return [each for each in translated if each is not None]

    async def _publish_profile(self) -> None:
        """Give the bot a name, unless it has one."""
        own = {"kinds": [Kind.PROFILE], "authors": [self.bot]}
        if not (self._has_profile or await self._client.query(own)):
            try:
                await self._client.publish(self._client.sign(Kind.PROFILE, [], _PROFILE))
            except Refused as refusal:
                self._warn(f"The host refused the bot's profile: {refusal.message}")
        self._has_profile = True
