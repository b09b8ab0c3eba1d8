from interlock.actions.base import InsideAction, Result, StepContext
from interlock.definition.diagnostics import Finding, Findings
from interlock.definition.fields import ActionSpec, Field, Kind, Traits
from interlock.definition.shared_fields import CHANNEL, message_field
from interlock.definition.sites import ArgsSite


def _check(site: ArgsSite) -> Findings:
    trigger = site.position.names.trigger
    if site.value["reply_in_thread"] and trigger and not trigger.has_message:
        message = f"a {trigger.name} trigger has no message to reply to"
        hint = 'remove "reply_in_thread", and name a message with "reply_to" if there is one'
        is_error = trigger.name in ("schedule", "webhook")
        span = site.span("reply_in_thread")
        # Every release has refused this, so it may stop a stored text. A new rule must not.
        yield Finding(span, "no-message", message, hint, is_error, stops_stored=is_error)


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
            posts_message=True,
            content_field="text",
            is_published=True,
            target_field="channel",
            check=_check,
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
