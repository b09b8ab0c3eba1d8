from interlock.core.authority import Audience
from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.definition.actions import SEND_DM
from interlock.engine.authority import audiences
from interlock.engine.chat import notices, posting
from interlock.engine.runs import trace
from interlock.engine.runs.action import InsideAction, StepContext
from interlock.errors import NotFound


class SendDirectMessage(InsideAction):
    spec = SEND_DM

    async def begin(self, context: StepContext) -> Outcome:
        work, to = context.work, context.args["to"]
        found = {name: await audiences.members_in(work, Audience.of([name])) for name in to}
        recipients = list(
            {member.id: member for each in found.values() for member in each}.values()
        )
        if not recipients:
            raise NotFound(
                f'nobody has the name, role or key "{", ".join(to):.200}"', code="unknown_recipient"
            )
        if unknown := [name for name in found if not found[name]]:
            # The others are still sent theirs, since an alert must go out.
            news = f'sent no DM to "{", ".join(unknown):.200}": nobody has that name, role or key'
            await trace.update(work, context.run.id, context.open.entry, [f"it {news}"])
            await notices.tell_owner(work, context.run.workflow, "unknown_recipient", news)
        voice, text = posting.Voice.of(context.run), context.args["text"]
        sent = [await posting.send_direct(work, voice, member.id, text) for member in recipients]
        ids = [member.id for member in recipients]
        return Succeeded({"sent": True, "event_id": sent[0].id, "recipients": ids})
