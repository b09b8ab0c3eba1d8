from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.definition.actions import SET_CHANNEL_TOPIC
from interlock.engine.authority import step_targets
from interlock.engine.chat import posting
from interlock.engine.runs.action import InsideAction, StepContext


class SetChannelTopic(InsideAction):
    spec = SET_CHANNEL_TOPIC

    async def begin(self, context: StepContext) -> Outcome:
        work, run, topic = context.work, context.run, context.args["topic"]
        channel = await step_targets.owners_channel(work, run, context.args["channel"] or None)
        await posting.set_topic(work, channel, posting.Voice.of(run), topic)
        return Succeeded({"topic": topic, "previous": channel.topic})
