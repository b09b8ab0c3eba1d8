"""Turns an event that the engine has stored into a post for an adapter."""

from msgspec.structs import replace

from interlock.hosts.adapter import DiffSource, Post
from interlock.store.attached import id_on_host
from interlock.store.events import REACTION, EventRow
from interlock.store.transaction import Transaction


def post_of(event: EventRow) -> Post | None:
    """The post still has Interlock's ids. Of the notices, only a change of topic is posted."""
    text = event.notice.topic if event.notice else event.content
    if text is None:
        return None
    return Post(
        kind="topic" if event.notice else "reaction" if event.kind == REACTION else "message",
        channel=event.channel,
        at=event.created_at,
        text=text,
        parent=event.parent,
        root=event.root,
        mentions=event.mentions,
        written_mentions=event.written_mentions,
        diff=DiffSource(event.repo, event.commit_hash or "") if event.repo else None,
        run=event.run,
        workflow=event.workflow,
        approval=event.approval,
    )


async def with_host_ids(tx: Transaction, post: Post) -> Post:
    return replace(
        post,
        channel=await id_on_host(tx, post.channel),
        parent=post.parent and await id_on_host(tx, post.parent),
        root=post.root and await id_on_host(tx, post.root),
        mentions=tuple([await id_on_host(tx, each) for each in post.mentions]),
        written_mentions=tuple([await id_on_host(tx, each) for each in post.written_mentions]),
    )
