"""Joins an engine to its host, and keeps it joined."""

import asyncio
import logging
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from interlock.core.mentions import Text
from interlock.definition.template.filters import npub
from interlock.engine.commands import apply
from interlock.engine.engine import Engine
from interlock.engine.kernel.host import Abilities, Host
from interlock.engine.startup import Folder, Startup
from interlock.errors import InterlockError, Unavailable
from interlock.hosts import binding, mirror
from interlock.hosts.buzz.client import Refused, RelayClient
from interlock.hosts.buzz.directory import Directory
from interlock.hosts.buzz.following import Following
from interlock.hosts.buzz.inbound import Inbound
from interlock.hosts.deployment import Deployment
from interlock.hosts.loop_guard import LoopGuard
from interlock.hosts.notices import Notices, Tell, how_to_add, why_unusable
from interlock.hosts.outbox import Outbox
from interlock.nostr import chat
from interlock.nostr.keys import Keys
from interlock.nostr.kinds import Kind
from interlock.store.channels import channel_owners, channel_role
from interlock.store.events import EventRow
from interlock.store.members import MEMBERS, MemberRow, has_token
from interlock.store.transaction import Transaction

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2
# A link that has lasted this long is tried again at once.
STEADY_SECONDS = 10
# Start-up waits this long for the host, and then goes on without it.
START_SECONDS = 10
_PROFILE = '{"name":"Interlock","display_name":"Interlock","about":"Runs workflows","bot":true}'

# Given what applying the project did, and this server's URL.
ShowApplied = Callable[[apply.Applied, str], None]

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Attachment:
    relay_url: str
    tell: Tell
    on_applied: ShowApplied
    # Whose standing on the host the workflows have; by default the bot's.
    owner: str | None = None
    # By default the key that comes from the secret key.
    keys: Keys | None = None


class BuzzHost(Host):
    """The host of an attached engine's first community."""

    abilities = Abilities(manages_channels=True, mirrors_rosters=True, approval_tokens=False)
    link: "Link"

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.own_id = keys.public

    def publish(self, tx: Transaction, draft: EventRow) -> EventRow:
        self.link.send(tx, row := chat.signed(self.keys, draft, as_guest=True))
        return row

    async def refresh_rosters(self) -> None:
        await self.link.refresh_rosters()

    async def mentioned_in(self, tx: Transaction, channel: str, text: Text) -> list[str]:
        return await mirror.mentioned_in(tx, channel, text)

    async def also_notified(self, tx: Transaction, owner: str, channel: str) -> list[str]:
        return await self.link.people_behind(tx, owner, channel)

    async def counts_as_present(self, tx: Transaction, channel: str, member: str) -> bool:
        """Anyone can react in an open channel of the host, so only its roster shows who belongs."""
        return bool(await channel_role(tx, channel, member)) or await has_token(tx, member)

    def borrows_role(self, member: MemberRow) -> bool:
        return member.is_operator


class Link:
    def __init__(self, engine: Engine, host: BuzzHost, attachment: Attachment) -> None:
        self.community = engine.first_community.id
        self._engine = engine
        self._attachment = attachment
        host.link, keys = self, host.keys
        self._client = RelayClient(attachment.relay_url, keys)
        self._notices = Notices(attachment.tell)
        owner = attachment.owner or keys.public
        self._directory = Directory(engine, self._client, owner, self._notices)
        guard = LoopGuard(engine.node.limits.host_turns)
        self._inbound = Inbound(engine, self._client, self._directory, guard, self._notices)
        self._outbox = Outbox(engine, self._client, self._directory, guard, self._notices)
        self._deployment: Deployment | None = None
        self._followed: set[str] = set()
        self._has_profile = False
        self._started_at = int(time.time())
        self._has_tried = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self, project: Folder | None = None) -> None:
        """Return after a first try at the host. Raises for what trying again would not mend."""
        await self._engine.write(self.community, binding.give_up_own_channels)
        if project is not None:
            parts = (self._engine, self._client, self._directory, self._notices)
            self._deployment = Deployment(*parts, await Startup.read(self._engine, project))
        bot = self._client.keys.public
        self._notices.news(f"The bot's key is {bot} ({npub(bot)}).")
        self._tasks = [asyncio.create_task(self._run()), asyncio.create_task(self._outbox.run())]
        with suppress(TimeoutError):
            async with asyncio.timeout(START_SECONDS):
                await self.run_until(self._has_tried)

    async def run_until(self, told: asyncio.Event) -> None:
        """Wait for an event, or raise the fault that has ended the link."""
        waiting = asyncio.create_task(told.wait())
        try:
            await asyncio.wait([waiting, *self._tasks], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiting.cancel()
        for task in self._tasks:
            if task.done():
                task.result()

    async def close(self) -> None:
        """What is still unsent goes out after the next start."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._client.close()

    def send(self, tx: Transaction, event: EventRow) -> None:
        self._outbox.add(tx, event)

    async def refresh_rosters(self) -> None:
        try:
            await self._directory.refresh()
        except Unavailable as error:
            why = f"the host relay's member lists cannot be read ({error.message}); try again"
            raise Unavailable(why, code="host_unavailable") from None

    async def people_behind(self, tx: Transaction, member: str, channel: str) -> list[str]:
        if not (await MEMBERS.require(tx, member)).is_operator:
            return []
        if await MEMBERS.get(tx, self._directory.owner):
            return [member, self._directory.owner]
        return [member, *(owner.member for owner in await channel_owners(tx, channel))]

    async def _run(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while True:
            await self._engine.database.outage.until_over()
            began = time.monotonic()
            try:
                await self._follow()
            except Unavailable as error:
                why = why_unusable(self._client, error)
                self._notices.trouble("link", f"{why}\nInterlock keeps trying.")
            except InterlockError:
                raise
            except Exception:
                log.exception("following the host failed")
            self._has_tried.set()
            lasted = time.monotonic() - began > STEADY_SECONDS
            pause = FIRST_PAUSE_SECONDS if lasted else min(pause * 1.5, LONGEST_PAUSE_SECONDS)
            await asyncio.sleep(pause * random.uniform(0.5, 1))

    async def _follow(self) -> None:
        await self._directory.identify()
        async with self._client.connect() as socket:
            await self._introduce()
            self._outbox.try_now()
            following = Following(socket, self._client.keys.public, self._directory, self._inbound)
            await following.run(self._on_directory)

    async def _introduce(self) -> None:
        """Give the bot a name, unless it has one."""
        own = {"kinds": [Kind.PROFILE], "authors": [self._client.keys.public]}
        if not (self._has_profile or await self._client.query(own)):
            try:
                await self._client.publish(self._client.sign(Kind.PROFILE, [], _PROFILE))
            except Refused as refusal:
                self._notices.warn(f"The host refused the bot's profile: {refusal.message}")
        self._has_profile = True

    async def _on_directory(self) -> None:
        self._notices.over("link", f"Connected to {self._client.url}.")
        if self._deployment is not None:
            await self._deployment.join_open_channels()
        channels = list(self._directory.rosters)
        waiting_since = self._started_at if self._has_tried.is_set() else None
        for channel in channels:
            await self._inbound.begin(channel, waiting_since)
            if channel not in self._followed:
                self._notices.news(f"Following {self._directory.name_of(channel)}.")
                self._followed.add(channel)
        self._followed.intersection_update(channels)
        if self._deployment is not None:
            if applied := await self._deployment.apply_if_ready():
                self._attachment.on_applied(applied, self._engine.node.public_url)
            if self._deployment.is_over:
                self._deployment = None
        elif not channels:
            advice = how_to_add(self._client.keys.public)
            self._notices.trouble("channels", f"The bot is in no channel. {advice}")
        self._has_tried.set()
