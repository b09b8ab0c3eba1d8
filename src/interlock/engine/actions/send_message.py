from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.core.mentions import has_at_sign
from interlock.definition.actions import SEND_MESSAGE
from interlock.definition.scope import MISSING, Scope
from interlock.definition.template import Place, Template
from interlock.definition.template.filters import as_text
from interlock.engine.authority import access, step_targets
from interlock.engine.chat import loops, posting
from interlock.engine.runs.action import InsideAction, StepContext
from interlock.store.channels import ChannelRow
from interlock.store.events import EventRow


class SendMessage(InsideAction):
    spec = SEND_MESSAGE

    async def begin(self, context: StepContext) -> Outcome:
        work, run, text = context.work, context.run, context.args["text"]
        channel = await step_targets.owners_channel(work, run, context.args["channel"] or None)
        parent = await _parent(context, channel)
        mentions, written = await mentions_in(context, "text", channel)
        message = posting.post(
            work,
            channel,
            posting.Voice.of(run),
            text,
            parent=parent,
            mentions=mentions,
            written_mentions=written,
        )
        loops.note_mentions(work, run, mentions)
        return Succeeded({"sent": True, "event_id": message.id})


async def mentions_in(
    context: StepContext, field: str, channel: ChannelRow
) -> tuple[list[str], list[str]]:
    """All whom the field mentions, and those of them whose names the author wrote."""
    if not has_at_sign(context.args[field]):
        return [], []
    work, template = context.work, context.step.args[field]
    mentions = await posting.mentioned_in(work, channel, _parts(template, context.scope))
    written = await posting.mentioned_in(work, channel, template.source) if mentions else []
    return mentions, [key for key in mentions if key in written]


def _parts(template: Template, scope: Scope) -> tuple[str, ...]:
    """What the author wrote and the values put into it, in turn."""
    parts: list[str] = []
    at = 0
    for each in template.placeholders:
        if (value := each.value(scope, Place.MESSAGE)) is not MISSING:
            parts += (template.source[at : each.start], as_text(value))
            at = each.end
    return (*parts, template.source[at:])


async def _parent(context: StepContext, channel: ChannelRow) -> EventRow | None:
    if reply_to := context.args["reply_to"]:
        return await access.find_message(context.work, reply_to)
    if not context.args["reply_in_thread"]:
        return None
    # A manual run has no message to reply to, and posts at the top level.
    trigger_message = context.scope.roots["trigger"]["message_id"]
    parent = trigger_message and await access.find_message(context.work, trigger_message)
    return parent if parent and parent.channel == channel.id else None
