"""Takes each of the host's chat events exactly once, whether it is pushed or read from history.

Taking an event twice does nothing, so it is safe to read the same history again, and that is how
no event is missed. Each channel has a cursor: the time at which its last complete catch-up began.
Pushed events only reduce the delay and never move the cursor, so a lost push loses nothing.
"""

import logging
import time
from functools import partial

from msgspec.structs import replace

from interlock.engine.kernel.work import Work
from interlock.errors import Unavailable
from interlock.hosts.adapter import ChatEvent, Deletion, Edit, Message, Reaction
from interlock.hosts.backlog import Backlog
from interlock.hosts.context import Context
from interlock.hosts.directory import Directory
from interlock.hosts.loop_guard import MUTE_SECONDS, WINDOW_SECONDS
from interlock.hosts.mirror import messages as mirror
from interlock.store.attached import HOST_CHANNELS

log = logging.getLogger(__name__)


class Inbound:
    """All ids here are the host's. A method that raises Unavailable can be called again."""

    def __init__(self, context: Context, directory: Directory) -> None:
        self._context = context
        self._adapter = context.adapter
        self._ids = context.ids
        self._directory = directory

    async def begin(self, channel: str, running_since: int | None = None) -> None:
        """Give a channel that is new to the bot a cursor, and skip the channel's earlier history.

        If the bot was added after `running_since`, only the history before that moment is skipped:
        someone who adds the bot and writes at once expects an answer, however late it notices.
        """
        if await self._window_start(channel) is not None:
            return
        now = int(time.time())
        pages = self._adapter.history(channel, now - self._adapter.abilities.backdating_seconds)
        earlier = {
            event.id: event.at
            async for page in pages
            for event in page
            if isinstance(event, Message | Reaction)
        }
        if running_since and (added_at := await self._adapter.joined_at(channel, running_since)):
            earlier = {event_id: at for event_id, at in earlier.items() if at < added_at}

        async def job(work: Work) -> None:
            await mirror.skip(work, earlier)
            await _move_cursor(work, self._ids.channel(channel), now)

        await self._context.write(job)

    async def catch_up(self, channel: str) -> None:
        """Take every event since the cursor that has not been taken, and then move the cursor."""
        # The cursor comes from our own clock, because an event may be dated in the future.
        now, start = int(time.time()), await self._window_start(channel)
        if start is None:
            await self.begin(channel)
            return
        backlog = Backlog(self._adapter, channel)
        async for page in self._adapter.history(channel, start):
            backlog.add(await self._context.read(partial(mirror.not_taken, events=page)))
        async for event in backlog.oldest_first():
            await self.take(event, backlog)
        await self._context.write(lambda w: _move_cursor(w, self._ids.channel(channel), now))

    async def take(self, event: ChatEvent, backlog: Backlog | None = None) -> None:
        """Take an event that was pushed, or one that belongs to a backlog."""
        if event.context_only or event.author == self._adapter.bot:
            return
        if await self._context.read(lambda work: mirror.is_taken(work, event.id)):
            return
        backlog = backlog or Backlog(self._adapter, event.channel)
        try:
            if isinstance(event, Edit | Deletion):
                await self._take_change(event, backlog)
            else:
                await self._take_post(event, backlog)
        except Unavailable:
            raise
        except Exception as error:
            # If it were left to be read again, it would block its channel for ever.
            log.debug("the event %s was passed over", event.id, exc_info=True)
            where = self._directory.name_of(event.channel)
            self._context.notices.warn(f"The event {event.id} in {where} was passed over: {error}")
            await self._context.write(lambda work: mirror.skip(work, [event.id]))

    async def _take_post(self, event: Message | Reaction, backlog: Backlog) -> None:
        if event.parent and not await self._is_stored(event.parent):
            parent = await backlog.find(event.parent)
            if isinstance(parent, Message):
                await self._take_parent(parent, backlog)
        await self._directory.add_user(event.author)
        # A backlog arrives all at once, but it is not a loop.
        loop_cut = None if event.id in backlog else self._check_for_loop(event)
        await self._context.write(lambda work: mirror.take(work, self._ids, event, loop_cut))

    async def _take_parent(self, parent: Message, backlog: Backlog) -> None:
        """Store the message that an event replies or reacts to. An old one triggers nothing."""
        start = await self._window_start(parent.channel)
        if start is not None and parent.at >= start:
            await self.take(parent, backlog)
        if not await self._is_stored(parent.id):
            edits = await self._adapter.edits(parent)
            await self._context.write(lambda w: mirror.keep_as_context(w, self._ids, parent, edits))

    async def _take_change(self, change: Edit | Deletion, backlog: Backlog) -> None:
        # A change can be dated before its target, and so come before it in a backlog.
        is_early = change.target in backlog and not await self._is_stored(change.target)
        if is_early and (target := await backlog.find(change.target)):
            await self.take(target, backlog)
        await self._context.write(lambda work: mirror.amend(work, self._ids, change))

    def _check_for_loop(self, event: Message | Reaction) -> str | None:
        """Return the reason, if the event must start no runs."""
        most_turns = self._context.engine.node.limits.host_turns
        if self._context.loop_guard.admits(event.channel, event.author, most_turns):
            return None
        why = (
            f"{event.author} has answered the bot in {self._directory.name_of(event.channel)} more"
            f" than {most_turns} times in {WINDOW_SECONDS} s, which is the limit"
            f" (host_turns); for {MUTE_SECONDS} s they start no runs there"
        )
        self._context.notices.problem("loop", f"A loop was cut: {why}.")
        return why

    async def _is_stored(self, event_id: str) -> bool:
        return await self._context.read(lambda w: mirror.stored(w, self._ids, event_id)) is not None

    async def _window_start(self, channel: str) -> int | None:
        """The earliest time that an event can have if it reached the host after the cursor."""
        channel_id = self._ids.channel(channel)
        row = await self._context.read(lambda work: HOST_CHANNELS.require(work.tx, channel_id))
        if row.read_until is None:
            return None
        return row.read_until - self._adapter.abilities.backdating_seconds


async def _move_cursor(work: Work, channel_id: str, until: int) -> None:
    row = await HOST_CHANNELS.require(work.tx, channel_id)
    if row.joined:
        HOST_CHANNELS.put(work.tx, replace(row, read_until=max(until, row.read_until or 0)))
