"""Finds or creates the channel that a workflow's file names."""

from interlock.core.project import DEFAULT_CHANNEL
from interlock.engine.authority import naming
from interlock.engine.commands.apply.changes import Applying, Change
from interlock.engine.commands.apply.matching import Tracked, channel_bound_to
from interlock.engine.commands.channels import create_channel, was_private_name
from interlock.engine.kernel.catalog import Draft
from interlock.errors import Conflict, Forbidden
from interlock.store.channels import CHANNELS, ChannelRow


async def channel_of_file(applying: Applying, draft: Draft, tracked: list[Tracked]) -> ChannelRow:
    """The name keeps the meaning that it had in the project before, even after a rename."""
    work, actor = applying.work, applying.source.member
    reference = draft.parsed.unwrap().channel or DEFAULT_CHANNEL
    called = await naming.channels_called(work, reference)
    bound_id = channel_bound_to(reference, applying.source.project, tracked, draft.file)
    if bound_id and not (bound := await CHANNELS.require(work.tx, bound_id)).deleted:
        note = f'the files still call it "{reference}"'
        renamed = Change("channel", bound.name, "unchanged", id=bound.id, note=note)
        if bound not in called and renamed not in applying.result.changes:
            applying.report(renamed)
        return bound
    meant = await naming.channels_meant(work, actor.id, None, reference)
    if len(meant) > 1:
        raise Conflict(
            f'{draft.file}: {len(meant)} channels are called "{reference}"; name one by its id',
            code="ambiguous_channel",
        )
    if await naming.joined_by(work, actor.id, meant):
        return meant[0]
    if called:
        raise Forbidden(
            f"join #{called[0].name} to save workflows there", code="not_a_channel_member"
        )
    private = await was_private_name(work, reference)
    channel = await create_channel(work, actor, reference, private=private)
    note = "private, like the channel that had this name" if private else "open to all"
    applying.report(Change("channel", channel.name, "created", id=channel.id, note=note))
    return channel
