"""`member_joined`: the one who joined is the trigger's author."""

from interlock.engine.intake.admission import consider
from interlock.engine.intake.occurrence import Occurrence
from interlock.engine.kernel.work import Work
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
    occurrence = Occurrence("member_joined", f"event:{notice.id}", trigger, requester=member.id)
    for candidate in await work.node.catalog.candidates(work.tx, channel, occurrence.on):
        await consider(work, candidate, occurrence)
