from interlock.actions.base import InsideAction
from interlock.actions.context import Result, StepContext
from interlock.definition.actions import (
    CHANNEL,
    message_field,
)
from interlock.definition.fields import ActionSpec, Field, Kind, Traits


class SendMessage(InsideAction):
    spec = ActionSpec(
        "send_message",
        "Post a message in a channel.",
        {
            "text": message_field("What to post; @Name mentions a member."),
            "channel": CHANNEL,
            "reply_in_thread": Field(
                Kind.BOOLEAN, "Reply to the triggering message.", default=False
            ),
            "reply_to": Field(Kind.TEMPLATE, "The id of the message to reply to."),
        },
        outputs=("sent", "event_id"),
        traits=Traits(
            posts_message=True, content_field="text", is_published=True, target_field="channel"
        ),
    )

    async def run(self, step: StepContext) -> Result:
        channel, parent = await step.channel(step.args["channel"]), None
        if step.args["reply_to"]:
            parent = await step.find_message(step.args["reply_to"])
        # A manual run has no message to reply to, and posts at the top level.
        elif step.args["reply_in_thread"] and step.trigger_message:
            trigger = await step.find_message(step.trigger_message)
            parent = trigger if trigger.channel == channel.id else None
        message = await step.post(channel, "text", parent)
        return {"sent": True, "event_id": message.id}
