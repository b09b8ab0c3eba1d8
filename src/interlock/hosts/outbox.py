"""Sends saved posts until the host has them, in order within each channel.

A post's key is stored before the post is sent, and every attempt uses the stored key, so that the
adapter can tell a repeat from a new post. The key is replaced only if the adapter finds it stale.
"""

import asyncio
import logging
import secrets
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from interlock.actions.registry import traits_of
from interlock.async_tools import wait_at_most
from interlock.engine.chat import notifications
from interlock.engine.kernel.work import Work
from interlock.engine.runs import trace
from interlock.errors import Unavailable
from interlock.hosts.adapter import Post, Refused, StaleKey
from interlock.hosts.context import Context
from interlock.hosts.directory import Directory
from interlock.hosts.ids import remember
from interlock.store import audit
from interlock.store.attached import HOST_PROFILES, OUTBOX, OutboxRow, id_on_host, next_to_send
from interlock.store.channels import CHANNELS, DM
from interlock.store.events import EVENTS, NOTICE, REACTION, EventRow
from interlock.store.members import MEMBERS, has_token
from interlock.store.runs import trace_of
from interlock.store.transaction import Transaction
from interlock.store.workflows import WORKFLOWS

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 10
# Nothing wakes this node for a post that another node has saved.
_POLL_SECONDS = 1.0
# Fewer failures in a row than this are not reported.
_FAILURES_REPORTED = 4
_WHAT = {REACTION: "a reaction", NOTICE: "a topic"}

log = logging.getLogger(__name__)


class _Backoff(NamedTuple):
    failures: int = 0
    retry_at: float = 0


class Outbox:
    def __init__(self, context: Context, directory: Directory) -> None:
        self._context = context
        self._directory = directory
        self._adapter = context.adapter
        self._has_posts = asyncio.Event()
        # The host's id of each DM channel, by the host's id of the recipient.
        self._direct_channels: dict[str, str] = {}
        # By channel, while its oldest post cannot be sent.
        self._backoffs: dict[str, _Backoff] = {}

    def add(self, tx: Transaction, draft: EventRow) -> EventRow:
        """Return the event with its id, and with its first key as `host_data`."""
        post = _post_of(draft)
        if post is None:
            return replace(draft, id=secrets.token_hex(32))
        key = self._adapter.new_key(post)
        event = replace(draft, id=self._context.ids.derive(key.id), host_data=key.value)
        OUTBOX.put(tx, OutboxRow(seq=event.seq, channel=event.channel, event=event.id))
        tx.after_commit.append(self._has_posts.set)
        return event

    def retry_now(self) -> None:
        self._backoffs = {key: _Backoff(each.failures) for key, each in self._backoffs.items()}
        self._has_posts.set()

    async def run(self) -> None:
        while True:
            self._has_posts.clear()
            pause = _POLL_SECONDS
            # Nothing is sent before the host is known to be the one that the posts were made for.
            if self._directory.host_id is not None:
                with suppress(Unavailable):
                    pause = await self._send_round()
            await wait_at_most(pause, self._has_posts)

    async def _send_round(self) -> float:
        """Try one post of each channel, so that none blocks another. Return how long to pause."""
        shortest = _POLL_SECONDS
        for row in await self._context.read(lambda work: next_to_send(work.tx)):
            pause = self._backoffs.get(row.channel, _Backoff()).retry_at - time.monotonic()
            shortest = min(shortest, max(pause, 0))
            if pause <= 0:
                await self._attempt(row)
        return shortest

    async def _attempt(self, row: OutboxRow) -> None:
        try:
            await self._send(row)
        except Unavailable as error:
            self._back_off(row.channel, self._adapter.explain(error))
        except Exception:
            log.exception("sending the event %s failed", row.event)
            self._back_off(row.channel, "Interlock itself failed; its log has the cause")
        else:
            if self._backoffs.pop(row.channel, None) and not self._backoffs:
                self._context.report_solved("outbox", "Posts are going out again.")

    def _back_off(self, channel: str, why: str) -> None:
        failures = self._backoffs.get(channel, _Backoff()).failures + 1
        pause = min(FIRST_PAUSE_SECONDS * 2 ** min(failures - 1, 16), LONGEST_PAUSE_SECONDS)
        self._backoffs[channel] = _Backoff(failures, time.monotonic() + pause)
        if failures >= _FAILURES_REPORTED:
            self._context.report_problem("outbox", f"Posts are kept until they can be sent. {why}")

    async def _send(self, row: OutboxRow) -> None:
        """Remove the row once its post is delivered, refused, or found not to need sending."""
        event = await self._context.read(lambda work: EVENTS.require(work.tx, row.event))
        host_id = None
        try:
            if post := await self._addressed(event):
                host_id = await self._deliver(row, post, row.send_key or event.host_data)
        except Refused as refusal:
            job = partial(_record_refusal, row=row, event=event, reason=refusal.message)
            if report := await self._context.write(job):
                self._context.warn(report)
        else:
            await self._context.write(partial(_remove, row=row, host_id=host_id))

    async def _addressed(self, event: EventRow) -> Post | None:
        """The post with the host's ids, or None if there is nothing to send."""
        post, recipient = await self._context.read(partial(_prepare, event=event))
        if post is None or recipient is None:
            return post
        if recipient not in self._direct_channels:
            self._direct_channels[recipient] = await self._adapter.direct_channel(recipient)
        return replace(post, channel=self._direct_channels[recipient])

    async def _deliver(self, row: OutboxRow, post: Post, key: str) -> str:
        self._context.loop_guard.count_post(post.channel)
        with suppress(StaleKey):
            return await self._adapter.deliver(post, key)
        new_key = self._adapter.new_key(replace(post, created_at=int(time.time())))

        async def save(work: Work) -> None:
            if await OUTBOX.get(work.tx, row.seq) != row:
                raise Unavailable("another node is sending this event")
            OUTBOX.put(work.tx, replace(row, send_key=new_key.value))
            # Recorded first, because a reply may arrive before the delivery is acknowledged.
            await remember(work.tx, new_key.id, row.event)

        await self._context.write(save)
        return await self._adapter.deliver(post, new_key.value)


def _post_of(event: EventRow) -> Post | None:
    """The post still has Interlock's ids. Of the notices, only a change of topic is posted."""
    if event.notice is None:
        return msgspec.convert(event, Post, from_attributes=True)
    if (topic := event.notice.topic) is None:
        return None
    return Post(kind="topic", channel=event.channel, created_at=event.created_at, content=topic)


async def _prepare(work: Work, event: EventRow) -> tuple[Post | None, str | None]:
    """Return the post, if one is to be sent, and for a DM the host's id of its recipient."""
    tx, post = work.tx, _post_of(event)
    if post is None or event.deleted:
        return None, None
    post = replace(
        post,
        channel=await id_on_host(tx, post.channel),
        parent=post.parent and await id_on_host(tx, post.parent),
        root=post.root and await id_on_host(tx, post.root),
        mentions=tuple([await id_on_host(tx, each) for each in post.mentions]),
        written_mentions=tuple([await id_on_host(tx, each) for each in post.written_mentions]),
    )
    if (await CHANNELS.require(tx, event.channel)).kind != DM:
        return post, None
    # A reply or reaction in a DM goes to the recipient of the message that it refers to.
    while event.recipient is None and event.parent is not None:
        event = await EVENTS.require(tx, event.parent)
    if event.recipient is None or not await _is_on_host(work, event.recipient):
        return None, None
    return post, await id_on_host(tx, event.recipient)


async def _is_on_host(work: Work, member_id: str) -> bool:
    """The operator, and a member who has only a token, read their DMs through Interlock's API."""
    member = await MEMBERS.get(work.tx, member_id)
    if member is None or member.is_operator:
        return False
    has_profile = await HOST_PROFILES.get(work.tx, member_id) is not None
    return has_profile or not await has_token(work.tx, member_id)


async def _remove(work: Work, row: OutboxRow, host_id: str | None) -> None:
    OUTBOX.delete(work.tx, row.seq)
    if host_id is not None:
        await remember(work.tx, host_id, row.event)


async def _record_refusal(work: Work, row: OutboxRow, event: EventRow, reason: str) -> str | None:
    """Report a refused post and return a line to print. Its step has succeeded, so no run fails."""
    if await OUTBOX.get(work.tx, row.seq) is None:
        # Another node has sent it. The refusal may be only that a later topic has replaced it.
        return None
    OUTBOX.delete(work.tx, row.seq)
    channel = await CHANNELS.require(work.tx, event.channel)
    where = f"to {event.recipient}" if event.recipient else f"in #{channel.name}"
    report = f"host refused {_WHAT.get(event.kind, 'a message')} {where}: {reason}"
    audit.record(work.tx, None, "host.refused", event.id, run=event.run, reason=reason)
    if event.run and event.workflow:
        await _note_in_trace(work, event.run, event, f"the {report} [refused_by_host]")
        await _notify_owner(work, event.workflow, f"lost a post, since the {report}")
    return f"The {report}" + (f" (run {event.run})" if event.run else "")


async def _note_in_trace(work: Work, run: str, event: EventRow, note: str) -> None:
    steps = await trace_of(work.tx, run)
    named = [step for step in steps if (step.output or {}).get("event_id") == event.id]
    topics = [s for s in steps if traits_of(s.action).sets_topic and event.kind == NOTICE]
    if likely := named or topics or steps:
        await trace.update(work, run, likely[-1].seq, [note])


async def _notify_owner(work: Work, workflow_id: str, report: str) -> None:
    workflow = await WORKFLOWS.require(work.tx, workflow_id)
    told_at = workflow.owner_told_at
    if told_at is None or work.now - told_at >= notifications.QUIET_MS:
        WORKFLOWS.put(work.tx, replace(workflow, owner_told_at=work.now))
        await notifications.send_to_owner(work, workflow, report)
