"""Looks things up on a member's behalf, reading their standing afresh each time."""

from msgspec.structs import replace

from interlock.core.authority import (
    LABELS_OF_CHANNEL_ROLE,
    Audience,
    Person,
    name_key,
    runs_channel,
)
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, NotFound
from interlock.store.bindings import BINDINGS, BindingRow
from interlock.store.channels import (
    CHANNELS,
    DM,
    ChannelRow,
    channel_role,
    channels_named,
)
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import MemberRow, current_member, member_named, members_with_role
from interlock.store.runs import RUNS, RunRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow


def require_admin(actor: MemberRow, doing: str) -> None:
    if not actor.is_admin:
        raise Forbidden(f"only an admin may {doing}", code="admin_required")


def require_keeper(actor: MemberRow, doing: str) -> None:
    if not actor.is_keeper:
        raise Forbidden(f"only a keeper may {doing}", code="keeper_required")


async def can_read(work: Work, member: MemberRow, channel: ChannelRow) -> bool:
    """Whoever can read a channel can post in it too."""
    if channel.deleted:
        return False
    if not channel.private or (member.is_admin and channel.kind != DM):
        return True
    return await channel_role(work.tx, channel.id, member.id) is not None


async def can_manage(work: Work, member: MemberRow, channel_id: str) -> bool:
    return member.is_admin or runs_channel(await channel_role(work.tx, channel_id, member.id))


async def readable_channel(work: Work, actor: MemberRow, channel_id: str) -> ChannelRow:
    channel = await CHANNELS.get(work.tx, channel_id)
    if channel is None or channel.deleted:
        raise NotFound(f'there is no channel "{channel_id}"', code="unknown_channel")
    if not await can_read(work, actor, channel):
        raise Forbidden("you are not a member of that channel", code="not_a_channel_member")
    return channel


async def managed_channel(work: Work, actor: MemberRow, channel_id: str) -> ChannelRow:
    channel = await readable_channel(work, actor, channel_id)
    if channel.kind == DM or not await can_manage(work, actor, channel.id):
        raise Forbidden(
            f"only an owner or admin of #{channel.name} may do this", code="channel_admin_required"
        )
    return channel


def require_unarchived(channel: ChannelRow) -> None:
    if channel.archived:
        raise Conflict(f"#{channel.name} is archived", code="channel_archived")


async def readable_message(work: Work, actor: MemberRow, message_id: str) -> EventRow:
    message = await find_message(work, message_id)
    await readable_channel(work, actor, message.channel)
    return message


async def find_message(work: Work, message_id: str) -> EventRow:
    message = await EVENTS.get(work.tx, message_id)
    if message is None or not message.is_message or message.deleted:
        raise NotFound(f'there is no message "{message_id:.80}"', code="unknown_message")
    return message


async def readable_workflow(work: Work, actor: MemberRow, workflow_id: str) -> WorkflowRow:
    workflow = await WORKFLOWS.get(work.tx, workflow_id)
    if workflow is None or workflow.deleted:
        raise NotFound(f'there is no workflow "{workflow_id}"', code="unknown_workflow")
    await readable_channel(work, actor, workflow.channel)
    return workflow


async def readable_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    run = await RUNS.get(work.tx, run_id)
    if run is None:
        raise NotFound(f'there is no run "{run_id}"', code="unknown_run")
    await readable_channel(work, actor, run.channel)
    return run


async def replayable_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    """For what gives out a run's whole payload and headers, of which its trace shows a part."""
    run = await readable_run(work, actor, run_id)
    if run.owner != actor.id and not await can_manage(work, actor, run.channel):
        raise Forbidden(
            "only its owner or a channel admin may replay or export a run", code="owner_required"
        )
    return run


async def find_member(work: Work, member_id: str) -> MemberRow:
    member = await current_member(work.tx, member_id)
    if member is None:
        raise NotFound(f'there is no member "{member_id}"', code="unknown_member")
    return member


async def members_in(work: Work, audience: Audience) -> list[MemberRow]:
    """The present members whom an audience names, without repeats."""
    found = [await current_member(work.tx, key) for key in audience.keys]
    for label in audience.labels:
        named = await member_named(work.tx, label)
        found += [named] if named else await members_with_role(work.tx, label)
    return list({member.id: member for member in found if member}.values())


async def person_in(work: Work, member: MemberRow, channel_id: str) -> Person:
    """A member as an approver, whose role in the channel counts beside their other roles."""
    labels = LABELS_OF_CHANNEL_ROLE.get(
        await channel_role(work.tx, channel_id, member.id) or "", ()
    )
    return Person(member.id, member.name_key, (*member.roles, *labels))


async def require_authority(work: Work, owner: str, channel_id: str, *, outside: bool) -> None:
    """Raises unless a workflow's owner may, right now, have it act in this channel."""
    role = await channel_role(work.tx, channel_id, owner)
    if role is not None and (not outside or runs_channel(role)):
        return
    channel = await CHANNELS.require(work.tx, channel_id)
    lack = "a member of" if role is None else "an owner or admin of"
    need = "" if role is None else ", which outside calls need"
    raise Forbidden(
        f"the workflow's owner is not {lack} #{channel.name}{need}; restore that, or have a"
        " channel admin take the workflow over (a failed run then needs `runs retry --latest`)",
        code="owner_lost_authority",
    )


async def owners_channel(work: Work, run: RunRow, reference: str | None) -> ChannelRow:
    """The channel that a step names by id or name, which the run's owner must be in."""
    if reference is None:
        return await CHANNELS.require(work.tx, run.channel)
    channel = await channel_of_step(work, run, reference)
    if not await channel_role(work.tx, channel.id, run.owner):
        raise Forbidden(
            f'the workflow\'s owner is not a member of the channel "{reference}"; add them to it',
            code="not_a_channel_member",
        )
    if (binding := await _binding(work, run, reference)) and binding.target is None:
        BINDINGS.put(work.tx, replace(binding, target=channel.id))
    return channel


async def channel_of_step(work: Work, run: RunRow, reference: str) -> ChannelRow:
    """The one that the name was bound to on save. A name that was not must leave no doubt."""
    binding = await _binding(work, run, reference)
    if binding and binding.target:
        channel = await CHANNELS.get(work.tx, binding.target)
        if channel is None or channel.deleted:
            raise NotFound(
                f'the channel "{reference}" has been deleted; to use another, save the workflow'
                " again",
                code="unknown_channel",
            )
        return channel
    named = await channels_called(work, reference)
    if not named:
        raise NotFound(f'there is no channel "{reference:.100}"', code="unknown_channel")
    joined = await _joined(work, run.owner, named)
    channel = (joined or named)[0]
    # A host relay does not say who named a channel.
    namer = channel.named_by
    is_doubtful = bool(binding or channel != named[0]) and namer is not None
    is_doubtful = is_doubtful and not await trusts(work, run.owner, run.channel, namer)
    if binding and is_doubtful:
        raise NotFound(
            f'another member named a channel "{reference}" after this workflow was saved; if it'
            " is the right one, save the workflow again, or in a project write its id",
            code="unknown_channel",
        )
    # Neither archiving a channel nor leaving it may hand its name to a later namesake.
    if len(joined) > 1 or is_doubtful:
        raise Conflict(
            f'{len(named)} channels are called "{reference}"; name one by its id',
            code="ambiguous_channel",
        )
    return channel


async def channels_called(work: Work, reference: str) -> list[ChannelRow]:
    """The one with this id, or else all with this name."""
    by_id = await CHANNELS.get(work.tx, reference.strip().lower())
    return [by_id] if by_id else await channels_named(work.tx, channel_key(reference))


async def channels_meant(
    work: Work, member: str, home: str | None, reference: str
) -> list[ChannelRow]:
    """Those that a member could mean, writing this in the channel `home`."""
    named = await channels_called(work, reference)
    meant = await _joined(work, member, named) or (named if len(named) == 1 else [])
    at_home = [each for each in meant if each.id == home]
    return at_home or await without_superseded(work, member, home, meant)


async def without_superseded(
    work: Work, member: str, home: str | None, namesakes: list[ChannelRow]
) -> list[ChannelRow]:
    """An archived channel gives way to one that had the name first, or that a trusted one named."""
    in_order = sorted(namesakes, key=lambda each: max(each.seq, each.named_seq))
    live = [each for each in in_order if not each.archived]
    trusted = [await trusts(work, member, home or "", each.named_by) for each in live]
    return live if any(trusted) or in_order[:1] == live[:1] else [in_order[0], *live]


async def trusts(work: Work, owner: str, channel: str, member_id: str | None) -> bool:
    """Whether the member owns a workflow of `owner` in this channel, or could take it over."""
    if member_id == owner:
        return True
    member = await current_member(work.tx, member_id) if member_id else None
    return member is not None and await can_manage(work, member, channel)


async def _joined(work: Work, member: str, channels: list[ChannelRow]) -> list[ChannelRow]:
    return [each for each in channels if await channel_role(work.tx, each.id, member)]


async def _binding(work: Work, run: RunRow, reference: str) -> BindingRow | None:
    return await BINDINGS.get(work.tx, run.workflow, run.version, binding_key("channel", reference))


def binding_key(kind: str, name: str) -> str:
    return digest_of(f"{kind}:{channel_key(name) if kind == 'channel' else name}")


def channel_key(name: str) -> str:
    return name_key(name.strip().removeprefix("#"))
