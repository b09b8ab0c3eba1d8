from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.definition.actions import ADD_REACTION
from interlock.definition.emoji import to_glyph
from interlock.engine.authority import access, step_targets
from interlock.engine.chat import posting
from interlock.engine.runs.action import InsideAction, StepContext
from interlock.errors import Invalid


class AddReaction(InsideAction):
    spec = ADD_REACTION

    async def begin(self, context: StepContext) -> Outcome:
        work, run = context.work, context.run
        message_id = context.args["message"] or context.scope.roots["trigger"]["message_id"]
        if not message_id:
            raise Invalid(
                "no message set this run off, so name the one to react to with `message`",
                code="no_message",
            )
        target = await access.find_message(work, message_id)
        await step_targets.owners_channel(work, run, target.channel)
        emoji = to_glyph(context.args["emoji"])
        reaction, _ = await posting.react(work, posting.Voice.of(run), target, emoji)
        # `status` and `response` are there because Buzz's files may read them.
        response = {"id": reaction.id, "emoji": reaction.content}
        return Succeeded(
            {"added": True, "status": 200, "response": response, "event_id": reaction.id}
        )
