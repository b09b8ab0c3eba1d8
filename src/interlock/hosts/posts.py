"""Turns an event that the engine has stored into a post for an adapter."""

from msgspec.structs import replace

from interlock.hosts.adapter import DiffSource, NewMessage, NewReaction, NewTopic, Post
from interlock.store.attached import id_on_host
from interlock.store.events import NOTICE, REACTION, EventRow
from interlock.store.transaction import Transaction


def post_of(event: EventRow) -> Post | None:
    """The post still has Interlock's ids. Of the notices, only a change of topic is posted."""
    post: Post
    channel, at = event.channel, event.created_at
    if event.kind == NOTICE:
        topic = event.notice.topic if event.notice else None
        return None if topic is None else NewTopic(channel=channel, at=at, topic=topic)
    if event.kind == REACTION and event.parent:
        post = NewReaction(channel=channel, at=at, parent=event.parent, emoji=event.content)
    else:
        post = NewMessage(
            channel=channel,
            at=at,
            text=event.content,
            mentions=event.mentions,
            written_mentions=event.written_mentions,
            parent=event.parent,
            root=event.root,
            diff=DiffSource(event.repo, event.commit_hash or "") if event.repo else None,
            approval=event.approval,
        )
    return replace(post, run=event.run, workflow=event.workflow)


async def with_host_ids(tx: Transaction, post: Post) -> Post:
    post = replace(post, channel=await id_on_host(tx, post.channel))
    if not isinstance(post, NewTopic) and post.parent:
        post = replace(post, parent=await id_on_host(tx, post.parent))
    if isinstance(post, NewMessage):
        post = replace(
            post,
            root=post.root and await id_on_host(tx, post.root),
            mentions=tuple([await id_on_host(tx, each) for each in post.mentions]),
            written_mentions=tuple([await id_on_host(tx, each) for each in post.written_mentions]),
        )
    return post
