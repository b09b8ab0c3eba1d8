from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.definition.actions import STOP
from interlock.engine.runs.action import InsideAction, StepContext


class Stop(InsideAction):
    spec = STOP

    async def begin(self, context: StepContext) -> Outcome:
        return Succeeded({"status": context.args["status"], "reason": context.args["reason"]})
