from interlock.core.authority import Audience
from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.definition.actions import SEND_DM
from interlock.engine import access, posting
from interlock.engine.actions.base import InsideAction, StepContext
from interlock.errors import NotFound


class SendDirectMessage(InsideAction):
    spec = SEND_DM

    async def begin(self, context: StepContext) -> Outcome:
        work, to = context.work, context.args["to"]
        recipients = await access.members_in(work, Audience.of(to))
        if not recipients:
            raise NotFound(
                f'nobody has the name, role or key "{", ".join(to):.200}"', code="unknown_recipient"
            )
        voice, text = posting.Voice.of(context.run), context.args["text"]
        sent = [await posting.send_direct(work, voice, member.id, text) for member in recipients]
        ids = [member.id for member in recipients]
        return Succeeded({"sent": True, "event_id": sent[0].id, "recipients": ids})
