"""What members do in a channel, and everything that it sets off in the same transaction."""

import re

from interlock.definition.jsontext import require_clean
from interlock.engine import access, answers, listeners, posting
from interlock.engine.posting import Voice
from interlock.engine.triggers import chat_events
from interlock.engine.work import Work
from interlock.errors import Invalid, TooLarge
from interlock.nostr.kinds import Kind
from interlock.store.channels import CHANNELS, ChannelRow
from interlock.store.events import EventRow
from interlock.store.members import MemberRow

DIFF_BYTES = 61_440
_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")
_REPOSITORY = re.compile(r"https?://\S{1,2000}")


async def post_message(
    work: Work, actor: MemberRow, channel_id: str, text: str, reply_to: str | None = None
) -> EventRow:
    channel = await access.readable_channel(work, actor, channel_id)
    parent = None if reply_to is None else await access.find_message(work, reply_to)
    posting.check_text(work, text)
    mentions = await posting.mentioned_in(work, channel, text)
    message = posting.post(work, channel, Voice(actor.id), text, parent=parent, mentions=mentions)
    await _set_off(work, actor, channel, message)
    return message


async def post_diff(
    work: Work, actor: MemberRow, channel_id: str, diff: str, repo: str, commit: str
) -> EventRow:
    channel = await access.readable_channel(work, actor, channel_id)
    posting.check_text(work, diff, "the diff")
    require_clean(repo, "repo")
    if len(diff.encode()) > DIFF_BYTES:
        raise TooLarge(f"a diff has at most {DIFF_BYTES} bytes", code="message_too_large")
    if not _REPOSITORY.fullmatch(repo):
        raise Invalid("repo must be an http or https URL", code="invalid_diff")
    if not _COMMIT.fullmatch(commit):
        raise Invalid("commit must be 7 to 64 hex digits", code="invalid_diff")
    tags = [["repo", repo], ["commit", commit]]
    message = posting.post(work, channel, Voice(actor.id), diff, kind=Kind.DIFF, more_tags=tags)
    await _set_off(work, actor, channel, message)
    return message


async def add_reaction(
    work: Work, actor: MemberRow, message_id: str, emoji: str
) -> tuple[EventRow, bool]:
    """The reaction, and whether it is new. A repeated one sets nothing off."""
    target = await access.readable_message(work, actor, message_id)
    reaction, is_new = await posting.react(work, Voice(actor.id), target, emoji)
    if is_new:
        await _set_off(work, actor, await CHANNELS.require(work.tx, target.channel), reaction)
    return reaction, is_new


async def _set_off(work: Work, actor: MemberRow, channel: ChannelRow, event: EventRow) -> None:
    await answers.answer_from_chat(work, actor, event)
    # Listeners come first, so that a run never hears the event that started it.
    await listeners.hear_chat(work, actor, event)
    await chat_events.fire(work, actor, channel, event)
