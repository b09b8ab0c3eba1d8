"""Reads who is in which of the bot's channels, and has it mirrored.

One read is under way at a time, so an older answer never overwrites a newer one, and all who ask
while it lasts share the next.
"""

import asyncio
import time
from collections.abc import Mapping
from functools import partial

from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.errors import Unavailable
from interlock.hosts import binding, mirror
from interlock.hosts.buzz import listings
from interlock.hosts.buzz.client import RelayClient
from interlock.hosts.buzz.listings import Description, Roster
from interlock.hosts.notices import Notices, how_to_add
from interlock.nostr.event import Event, tag_value
from interlock.store.attached import joined_channels
from interlock.store.channels import ChannelRow

# After a failed read, those who ask within this long get that failure.
FAILURE_SECONDS = 0.5


class Directory:
    def __init__(self, engine: Engine, client: RelayClient, owner: str, notices: Notices) -> None:
        self.owner = owner
        self.relay_key = ""
        # The channels that the bot is in, without its DMs.
        self.rosters: dict[str, Roster] = {}
        self.descriptions: dict[str, Description] = {}
        self.names: dict[str, str] = {}
        # Rises whenever the mirror has been brought up to date.
        self.version = 0
        self._write = partial(engine.write, engine.first_community.id)
        self._look = partial(engine.read, engine.first_community.id)
        self._client = client
        self._notices = notices
        self._turns = asyncio.Lock()
        self._begun = self._finished = 0
        self._wants_details = True
        self._failure: tuple[float, Unavailable] | None = None

    async def identify(self) -> None:
        """Learn the host's key. Raises Conflict if the database belongs to another host."""
        key = await self._client.relay_key()
        if key != self.relay_key:
            await self._write(partial(binding.bind, url=self._client.url, relay_key=key))
            self.relay_key = key

    async def refresh(self, *, details: bool = False) -> None:
        """Return after a read that began after this call. `details` reads names and topics too."""
        begun_before = self._begun
        self._wants_details |= details
        async with self._turns:
            if self._finished > begun_before:
                return
            if self._failure and time.monotonic() < self._failure[0]:
                raise type(self._failure[1])(self._failure[1].message)
            self._begun += 1
            details, self._wants_details = self._wants_details, False
            try:
                await self._read(details)
            except Unavailable as error:
                self._wants_details |= details
                self._failure = (time.monotonic() + FAILURE_SECONDS, error)
                raise
            self._finished = self._begun

    async def meet(self, key: str) -> None:
        """Make a member of someone who speaks, though they may be in no channel."""
        if key not in self.names:
            names = await listings.read_names(self._client, [key])
            await self._write(partial(mirror.put_names, names=names))
            self.names |= names

    async def rename(self, profile: Event) -> None:
        if profile.pubkey in self.names:
            names = {profile.pubkey: listings.profile_name(profile)}
            await self._write(partial(mirror.put_names, names=names))
            self.names |= names

    async def redescribe(self, event: Event) -> None:
        """Take a description that the relay has pushed. One out of order lasts until a refresh."""
        described = listings.description(tag_value(event.tags, "d") or "", event)
        async with self._turns:
            if described.id in self.rosters and described != self.descriptions[described.id]:
                await self._write(partial(mirror.put_description, described=described))
                self.descriptions[described.id] = described
                self.version += 1

    def name_of(self, channel_id: str) -> str:
        described = self.descriptions.get(channel_id)
        return f"#{described.name}" if described else channel_id

    async def _read(self, details: bool) -> None:
        if not self.relay_key:
            raise Unavailable("the host relay has not been reached yet", code="link_lost")
        joined = await self._look(lambda work: joined_channels(work.tx))
        were_in = {channel.id for channel in joined}
        listed = await listings.read_rosters(self._client, self.relay_key, were_in)
        described = await self._describe(listed, details)
        known = self.descriptions | described
        rosters = {key: listed[key] for key in listed if key in known and not known[key].is_direct}
        if rosters == self.rosters and rosters.keys() == were_in and not details:
            self.descriptions = known
            return
        people = {key for roster in rosters.values() for key in roster.roles}
        people -= {self._client.keys.public, *(() if details else self.names)}
        names = await listings.read_names(self._client, people)

        async def job(work: Work) -> list[ChannelRow]:
            await mirror.put_names(work, names)
            for channel_id, roster in rosters.items():
                if channel_id in described:
                    await mirror.put_description(work, described[channel_id])
                await mirror.put_roster(work, channel_id, roster, self.owner)
            # Not one that another node has joined since this read began.
            return await mirror.leave(work, were_in - rosters.keys())

        left = await self._write(job)
        self.rosters, self.descriptions = rosters, known
        self.names |= names
        self.version += 1
        for channel in left:
            self._notices.warn(
                f"The bot is no longer in #{channel.name}, so its workflows there have stopped."
                f" {how_to_add(self._client.keys.public, channel.id)}"
            )

    async def _describe(self, listed: Mapping[str, Roster], again: bool) -> dict[str, Description]:
        direct = {key for key, each in self.descriptions.items() if each.is_direct}
        wanted = listed.keys() - direct - (set() if again else self.rosters.keys())
        return await listings.read_descriptions(self._client, self.relay_key, wanted)
