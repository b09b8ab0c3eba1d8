"""The channel or the workflow that a running step names. See `bindings` for how names are bound."""

from msgspec.structs import replace

from interlock.engine.authority import naming, owners
from interlock.engine.authority.bindings import Name
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, NotFound
from interlock.store.bindings import BINDINGS, BindingRow
from interlock.store.channels import CHANNELS, ChannelRow, channel_role
from interlock.store.runs import RunRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow


async def callee(work: Work, workflow: str, version: int, name: str) -> WorkflowRow:
    """The workflow that a `run_workflow` step of that version calls. Raises NotFound."""
    binding = await BINDINGS.get(work.tx, workflow, version, Name("workflow", name).key)
    if binding is None or binding.target is None:
        why = f'this channel had no workflow "{name}" when this one was saved'
    elif (row := await WORKFLOWS.require(work.tx, binding.target)).deleted:
        why = f'the workflow "{name}" has been deleted'
    else:
        return row
    raise NotFound(f"{why}; to call another, save this one again", code="unknown_workflow")


async def owners_channel(work: Work, run: RunRow, reference: str | None) -> ChannelRow:
    """The channel that a step acts in, which the run's owner must be a member of.

    A name that matched no channel when the workflow was saved is bound by its first use.
    """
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
    """The channel that the name is bound to, or else the only one that the name can mean."""
    binding = await _binding(work, run, reference)
    if binding is None or binding.target is None:
        return await _unbound_channel(work, run, reference, is_constant=binding is not None)
    channel = await CHANNELS.get(work.tx, binding.target)
    if channel is None or channel.deleted:
        raise NotFound(
            f'the channel "{reference}" has been deleted; to use another, save the workflow again',
            code="unknown_channel",
        )
    return channel


async def _unbound_channel(
    work: Work, run: RunRow, reference: str, *, is_constant: bool
) -> ChannelRow:
    """This is stricter than a save, because no person is there to check the choice."""
    called = await naming.channels_called(work, reference)
    if not called:
        raise NotFound(f'there is no channel "{reference:.100}"', code="unknown_channel")
    joined = await naming.joined_by(work, run.owner, called)
    channel = (joined or called)[0]
    # The channel got its name after the workflow was saved, or after another channel had it.
    was_named_later = is_constant or channel != called[0]
    # `named_by` is None for an attached host's channels: the host does not say who named them.
    is_untrusted = (
        was_named_later
        and channel.named_by is not None
        and not await owners.trusts(work, run.owner, run.channel, channel.named_by)
    )
    if is_constant and is_untrusted:
        raise NotFound(
            f'another member named a channel "{reference}" after this workflow was saved; if it'
            " is the right one, save the workflow again, or in a project write its id",
            code="unknown_channel",
        )
    # Archiving or leaving a channel must not redirect steps to a later one of the same name.
    if len(joined) > 1 or is_untrusted:
        raise Conflict(
            f'{len(called)} channels are called "{reference}"; name one by its id',
            code="ambiguous_channel",
        )
    return channel


async def _binding(work: Work, run: RunRow, reference: str) -> BindingRow | None:
    return await BINDINGS.get(work.tx, run.workflow, run.version, Name("channel", reference).key)
