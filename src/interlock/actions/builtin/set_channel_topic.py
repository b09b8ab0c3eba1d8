from interlock.actions.base import InsideAction, Result, StepContext
from interlock.definition.fields import ActionSpec, Traits
from interlock.definition.shared_fields import CHANNEL, message_field


class SetChannelTopic(InsideAction):
    spec = ActionSpec(
        "set_channel_topic",
        "Change a channel's topic.",
        {"topic": message_field("The new topic."), "channel": CHANNEL},
        outputs=("topic", "previous"),
        traits=Traits(
            sets_topic=True,
            content_field="topic",
            is_published=True,
            target_field="channel",
            returns_content=True,
        ),
    )

    async def run(self, step: StepContext) -> Result:
        channel, topic = await step.channel(step.args["channel"]), step.args["topic"]
        await step.set_topic(channel, topic)
        return {"topic": topic, "previous": channel.topic}
