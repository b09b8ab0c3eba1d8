"""Converts between chat events as the engine stores them and Buzz's signed Nostr events."""

import os

from msgspec.structs import asdict, replace

from interlock.core.authority import is_key
from interlock.definition.jsontext import compact_json
from interlock.nostr.event import (
    Event,
    envelope_of,
    from_envelope,
    sign_event,
    tag_value,
    tag_values,
)
from interlock.nostr.keys import Keys
from interlock.nostr.kinds import Kind
from interlock.store.events import DIFF, MESSAGE, NOTICE, REACTION, EventRow, Received

Tags = list[list[str]]

# The Nostr kind of each kind of chat event.
KINDS = {MESSAGE: Kind.MESSAGE, DIFF: Kind.DIFF, REACTION: Kind.REACTION, NOTICE: Kind.NOTICE}
_KIND_NAMES: dict[int, str] = {number: name for name, number in KINDS.items()}


def signed(keys: Keys, draft: EventRow, *, as_guest: bool = False) -> EventRow:
    """Sign an event for its author. `as_guest` is for a relay that these keys do not belong to."""
    # Without the nonce, equal text in the same second would have the same id.
    nonce = ["nonce", os.urandom(8).hex()]
    tags = [*_origin_tags(draft, as_guest), *_content_tags(draft), nonce]
    content = compact_json(draft.notice) if draft.notice else draft.content
    event = sign_event(keys, KINDS[draft.kind], tags, content, draft.created_at)
    return replace(draft, id=event.id, host_data=envelope_of(event, draft.content))


def as_event(row: EventRow) -> Event:
    """The signed event that a row was stored from. It does not reflect edits."""
    return from_envelope(row.host_data, row.id, row.created_at, KINDS[row.kind], row.content)


def text_of(event: Event) -> str:
    # NIP-25: an empty reaction is a like.
    return event.content or ("+" if event.kind == Kind.REACTION else "")


def diff_source(event: Event) -> tuple[str, str]:
    """The repository and the commit of a diff."""
    return tag_value(event.tags, "repo") or "", tag_value(event.tags, "commit") or ""


def received(event: Event) -> Received:
    mentions = tuple(dict.fromkeys(filter(is_key, tag_values(event.tags, "p"))))
    return Received(event.id, event.created_at, mentions, envelope_of(event, text_of(event)))


def row_of(event: Event, seq: int, channel: str, author: str) -> EventRow:
    """The row of a message, diff or reaction from another relay, without its place in a thread."""
    repo, commit = diff_source(event) if event.kind == Kind.DIFF else (None, None)
    return EventRow(
        **asdict(received(event)),
        seq=seq,
        kind=_KIND_NAMES[event.kind],
        channel=channel,
        author=author,
        content=text_of(event),
        repo=repo,
        commit_hash=commit,
    )


def _origin_tags(draft: EventRow, as_guest: bool) -> Tags:
    channel = ["h", draft.channel]
    run = [["interlock:run", draft.run, draft.workflow]] if draft.run and draft.workflow else []
    if as_guest:
        # A relay trusts only its own key to name an author, and would read a `p` as a mention.
        return [channel, *run]
    if not run:
        return [channel, ["actor", draft.author]]
    # Buzz's clients show the first `p` of a relay-signed message as its author.
    owner = ["p", draft.author, "", "owner"]
    return [owner, channel, ["buzz:workflow", "true"], ["buzz:workflow-owner", draft.author], *run]


def _content_tags(draft: EventRow) -> Tags:
    tags: Tags = []
    if draft.root and draft.root != draft.parent:
        tags.append(["e", draft.root, "", "root"])
    if draft.parent:
        is_reaction = draft.kind == REACTION
        tags.append(["e", draft.parent] if is_reaction else ["e", draft.parent, "", "reply"])
    tags += (["p", member] for member in draft.mentions)
    if draft.repo and draft.commit_hash:
        tags += (["repo", draft.repo], ["commit", draft.commit_hash])
    if draft.approval:
        tags.append(["interlock:approval", draft.approval])
    # Buzz's agents accept the owner's authority only for a mention that has this tag.
    tags += (["buzz:workflow-mention", member] for member in draft.written_mentions)
    return tags
