from interlock.core.interpreter.messages import Outcome, Stopped
from interlock.definition.actions import STOP
from interlock.engine.runs.action import InsideAction, StepContext


class Stop(InsideAction):
    spec = STOP

    async def begin(self, context: StepContext) -> Outcome:
        return Stopped(context.args["status"], context.args["reason"])
