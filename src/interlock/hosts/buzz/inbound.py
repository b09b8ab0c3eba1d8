"""Takes the host's messages, diffs, reactions, edits and deletions, each exactly once.

An event is stored in the transaction that starts its runs, so its id tells that it was taken.
That makes it safe to read the same stretch again, which is how nothing is missed.
"""

import logging
import time
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from interlock.core.authority import is_key
from interlock.definition.jsontext import repair_text
from interlock.engine.approvals import answers
from interlock.engine.chat import loops
from interlock.engine.chat.event_fields import TRIGGER_OF_KIND
from interlock.engine.commands import chat
from interlock.engine.engine import Engine
from interlock.engine.intake.declining import decline
from interlock.engine.kernel.work import Work
from interlock.engine.waiting import listeners
from interlock.errors import Conflict, Invalid, Unavailable
from interlock.hosts.buzz import amendments
from interlock.hosts.buzz.backlog import Backlog
from interlock.hosts.buzz.client import Filter, RelayClient
from interlock.hosts.buzz.directory import Directory
from interlock.hosts.loop_guard import MUTE_SECONDS, WINDOW_SECONDS, LoopGuard
from interlock.hosts.notices import Notices
from interlock.nostr import tags
from interlock.nostr.chat import row_of
from interlock.nostr.event import Event, tag_value
from interlock.nostr.kinds import Kind
from interlock.store.attached import HOST_CHANNELS, HOST_IDS, HostId, id_here
from interlock.store.channels import CHANNELS
from interlock.store.events import EVENTS, REACTION, EventRow
from interlock.store.members import MemberRow, current_member

# The host takes events dated up to 900 s back, and needs a moment to commit them.
OVERLAP_SECONDS = 960
_CHAT_KINDS = (Kind.MESSAGE, Kind.REACTION, Kind.DIFF)
KINDS = (*_CHAT_KINDS, *amendments.KINDS)

log = logging.getLogger(__name__)


class Inbound:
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

    async def begin(self, channel: str, waiting_since: int | None = None) -> None:
        """In a channel that is new to the bot, pass over what was said before.

        If it was added while it ran (`waiting_since`), that is before it was added: someone who
        adds it and speaks at once expects an answer, however long it took to notice.
        """
        if await self._read(partial(_window_start, channel=channel)) is not None:
            return
        now = int(time.time())
        history = await self._client.query(_since(channel, now - OVERLAP_SECONDS, _CHAT_KINDS))
        if waiting_since and (added_at := await self._added_at(channel, waiting_since)):
            history = [event for event in history if event.created_at < added_at]

        async def job(work: Work) -> None:
            await _pass_over(work, history)
            await _move_cursor(work, channel, now)

        await self._write(job)

    async def catch_up(self, channel: str) -> None:
        # Our own clock: an event may be dated 900 s ahead.
        now, start = int(time.time()), await self._read(partial(_window_start, channel=channel))
        if start is None:
            await self.begin(channel)
            return
        backlog = Backlog(self._client)
        async for page in self._client.pages(_since(channel, start, KINDS)):
            backlog.add(await self._read(partial(_new_among, events=page)))
        async for event in backlog.oldest_first():
            await self.take(channel, event, backlog)
        await self._write(partial(_move_cursor, channel=channel, until=now))

    async def take(self, channel: str, event: Event, backlog: Backlog | None = None) -> None:
        """Take a live event, or one of a backlog. Raises Unavailable with nothing taken."""
        if self._is_automatic(event) or not _belongs(event, channel):
            return
        if not await self._read(partial(_new_among, events=[event])):
            return
        try:
            take = self._take_amendment if event.kind in amendments.KINDS else self._take_chat
            await take(channel, event, backlog or Backlog(self._client))
        except Unavailable:
            raise
        except Exception as error:
            # Left to be read again, it would hold up its channel for ever.
            log.debug("the event %s was passed over", event.id, exc_info=True)
            where = self._directory.name_of(channel)
            self._notices.warn(f"The event {event.id} in {where} was passed over: {error}")
            await self._write(partial(_pass_over, events=[event]))

    async def _take_chat(self, channel: str, event: Event, backlog: Backlog) -> None:
        await self._bring_parent(channel, event, backlog)
        author = self._author(event)
        await self._directory.meet(author)
        is_free = event.id in backlog or self._guard.admits(channel, author)
        cut = None if is_free else self._cut(channel, author)
        await self._write(partial(_take, channel=channel, event=event, author=author, cut=cut))

    async def _take_amendment(self, channel: str, event: Event, backlog: Backlog) -> None:
        wanted = amendments.target_of(event)
        is_to_come = wanted in backlog and not await self._read(partial(_stored, host_id=wanted))
        if is_to_come and (target := await backlog.find(wanted)):
            await self.take(channel, target, backlog)
        await self._write(partial(amendments.mirror, channel=channel, amendment=event))

    async def _added_at(self, channel: str, since: int) -> int | None:
        ours = {"kinds": [Kind.MEMBER_ADDED], "#p": [self._client.keys.public], "since": since}
        times = [
            event.created_at
            for event in await self._client.query(ours)
            if event.pubkey == self._directory.relay_key and tag_value(event.tags, "h") == channel
        ]
        return max(times, default=None)

    async def _bring_parent(self, channel: str, event: Event, backlog: Backlog) -> None:
        """What an event replies or reacts to comes first, even if it is history."""
        wanted = _parent_id(event)
        if wanted is None:
            return
        if await self._read(partial(_stored, host_id=wanted)) is not None:
            return
        parent = await backlog.find(wanted)
        if parent is None or _channel_named_by(parent) != channel:
            return
        start = await self._read(partial(_window_start, channel=channel))
        if start is not None and parent.created_at >= start:
            await self.take(channel, parent, backlog)
            if await self._read(partial(_stored, host_id=wanted)) is not None:
                return
        edits = await self._client.query({"kinds": [Kind.EDIT], "#h": [channel], "#e": [wanted]})
        author = self._author(parent)
        await self._write(partial(_keep, channel=channel, event=parent, author=author, edits=edits))

    def _is_automatic(self, event: Event) -> bool:
        """Ours, or from one of the host's own workflows. Anyone else could set that tag too."""
        if event.pubkey == self._directory.relay_key:
            return tag_value(event.tags, "buzz:workflow") is not None
        return event.pubkey == self._client.keys.public

    def _author(self, event: Event) -> str:
        actor = tag_value(event.tags, "actor") or ""
        is_vouched_for = event.pubkey == self._directory.relay_key and is_key(actor)
        return actor if is_vouched_for else event.pubkey

    def _cut(self, channel: str, author: str) -> str:
        why = (
            f"{author} has answered the bot in {self._directory.name_of(channel)} more than"
            f" {self._guard.most_turns} times in {WINDOW_SECONDS} s, which is the limit"
            f" (host_turns); for {MUTE_SECONDS} s they start no runs there"
        )
        self._notices.trouble("loop", f"A loop was cut: {why}.")
        return why


def _since(channel: str, start: int, kinds: Iterable[int]) -> Filter:
    return {"kinds": list(kinds), "#h": [channel], "since": start}


def _belongs(event: Event, channel: str) -> bool:
    """A reaction or deletion names no channel, and is placed by its target."""
    is_here = event.kind in (Kind.REACTION, Kind.DELETION) or _channel_named_by(event) == channel
    return event.kind in KINDS and is_here


def _channel_named_by(event: Event) -> str:
    return (tag_value(event.tags, "h") or "").lower()


def _parent_id(event: Event) -> str | None:
    return _thread(event)[1]


def _thread(event: Event) -> tuple[str | None, str | None]:
    try:
        if event.kind == Kind.REACTION:
            return None, tags.target_of(event)
        root, parent = tags.thread_of(event)
    except Invalid:
        return None, None
    return (root or parent, parent) if parent else (None, None)


async def _window_start(work: Work, channel: str) -> int | None:
    read_until = (await HOST_CHANNELS.require(work.tx, channel)).read_until
    return None if read_until is None else read_until - OVERLAP_SECONDS


async def _move_cursor(work: Work, channel: str, until: int) -> None:
    row = await HOST_CHANNELS.require(work.tx, channel)
    if row.joined:
        HOST_CHANNELS.put(work.tx, replace(row, read_until=max(until, row.read_until or 0)))


async def _new_among(work: Work, events: Iterable[Event]) -> list[Event]:
    return [
        event
        for event in events
        if not (await EVENTS.get(work.tx, event.id) or await HOST_IDS.get(work.tx, event.id))
    ]


async def _pass_over(work: Work, events: Iterable[Event]) -> None:
    for event in await _new_among(work, events):
        HOST_IDS.put(work.tx, HostId(event.id, work.tx.next_seq()))


async def _stored(work: Work, host_id: str) -> EventRow | None:
    return await EVENTS.get(work.tx, await id_here(work.tx, host_id))


async def _row(work: Work, channel: str, event: Event, author: str) -> EventRow:
    root, parent_id = _thread(event)
    parent = await _stored(work, parent_id) if parent_id else None
    parent = parent if parent and parent.channel == channel else None
    clean_tags = [list(map(repair_text, tag)) for tag in event.tags]
    clean = replace(event, tags=clean_tags, content=repair_text(event.content))
    return replace(
        row_of(clean, work.tx.next_seq(), channel, author),
        parent=parent.id if parent else None,
        root=root and await id_here(work.tx, root),
        depth=0 if root is None else parent.depth + 1 if parent else 1,
    )


async def _keep(work: Work, channel: str, event: Event, author: str, edits: list[Event]) -> None:
    if await _stored(work, event.id) is None:
        row = await _row(work, channel, event, author)
        EVENTS.put(work.tx, replace(row, context_only=True))
    for edit in edits:
        await amendments.mirror(work, channel, edit)


async def _take(work: Work, channel: str, event: Event, author: str, cut: str | None) -> None:
    if not await _new_among(work, [event]):
        return
    row, member = await _row(work, channel, event, author), await current_member(work.tx, author)
    if member is None or (row.kind == REACTION and row.parent is None):
        await _pass_over(work, [event])
    elif cut is None:
        EVENTS.put(work.tx, row)
        await chat.dispatch(work, member, await CHANNELS.require(work.tx, channel), row)
    else:
        await _take_without_runs(work, member, EVENTS.put(work.tx, row), cut)


async def _take_without_runs(work: Work, author: MemberRow, row: EventRow, cut: str) -> None:
    await answers.answer_from_chat(work, author, row)
    await listeners.hear_chat(work, author, row)
    channel = await CHANNELS.require(work.tx, row.channel)
    for each in await work.node.catalog.candidates(work.tx, channel, TRIGGER_OF_KIND[row.kind]):
        error, fields = Conflict(cut, code=loops.CUT), {"author": author.id}
        await decline(
            work, each.row.id, TRIGGER_OF_KIND[row.kind], f"event:{row.id}", error, fields
        )
