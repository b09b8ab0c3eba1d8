"""`member_joined`. The member who joined is the trigger's author."""

from interlock.engine.intake.admission import admit
from interlock.engine.intake.occurrence import Occurrence
from interlock.engine.kernel.work import Work
from interlock.store.causes import Cause
from interlock.store.channels import ChannelRow
from interlock.store.events import EventRow
from interlock.store.members import MemberRow


async def fire(
    work: Work, channel: ChannelRow, member: MemberRow, role: str, notice: EventRow
) -> None:
    trigger = {
        "author": member.id,
        "author_name": member.name,
        "role": role,
        "timestamp": str(notice.created_at),
    }
    cause = Cause.in_chat("member_joined", notice.id)
    occurrence = Occurrence(cause, trigger, requester=member.id)
    for candidate in await work.node.catalog.candidates(work.tx, channel, cause.on):
        await admit(work, candidate, occurrence)
