"""`message_posted`, `reaction_added` and `diff_posted`."""

from interlock.definition.emoji import same_emoji
from interlock.definition.workflow import Workflow
from interlock.engine import decisions, happenings, loops
from interlock.engine.decisions import Declined
from interlock.engine.intake import Occurrence, consider
from interlock.engine.work import Work
from interlock.store.channels import ChannelRow
from interlock.store.events import EventRow
from interlock.store.members import MemberRow


async def fire(work: Work, author: MemberRow, channel: ChannelRow, event: EventRow) -> None:
    on = happenings.TRIGGER_OF_KIND[event.kind]
    candidates = await work.node.catalog.candidates(work.tx, channel, on)
    if not candidates:
        return
    occurrence = Occurrence(
        on,
        f"event:{event.id}",
        await happenings.chat_fields(work, author, event),
        requester=author.id,
        chain=await loops.chain_behind(work, event),
        chain_is_inferred=True,
    )
    for candidate in candidates:
        definition = candidate.definition
        wanted = definition.trigger.args.get("emoji") if isinstance(definition, Workflow) else None
        if wanted and not same_emoji(wanted, event.content):
            why = f"the reaction was {event.content}, and the workflow waits for {wanted}"
            await decisions.record(
                work, candidate.row.id, occurrence.cause, Declined("other_emoji", why)
            )
        else:
            await consider(work, candidate, occurrence)
