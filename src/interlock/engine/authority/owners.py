"""The authority of a workflow's owner, which is read again each time that the workflow acts."""

from interlock.core.authority import runs_channel
from interlock.engine.authority import access
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden
from interlock.store.channels import CHANNELS, channel_role
from interlock.store.members import current_member


async def require_authority(work: Work, owner: str, channel_id: str, *, outside: bool) -> None:
    """Raises Forbidden unless the owner is in the channel, as an admin if it calls `outside`."""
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


async def trusts(work: Work, owner: str, channel: str, member_id: str | None) -> bool:
    """Whether the member is `owner`, or could take over a workflow of `owner` in this channel."""
    if member_id == owner:
        return True
    member = await current_member(work.tx, member_id) if member_id else None
    return member is not None and await access.can_manage(work, member, channel)
