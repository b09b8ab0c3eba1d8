from typing import Any

from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.definition.actions import DELAY
from interlock.engine.runs.action import StepContext, Waiting, WaitingAction
from interlock.store.signals import Signal


class Delay(WaitingAction):
    spec = DELAY

    async def begin(self, context: StepContext) -> Waiting:
        return Waiting(context.work.now + context.args["duration"] * 1000)

    async def resume(
        self, context: StepContext, data: dict[str, Any], signal: Signal | None
    ) -> Outcome:
        return Succeeded({"slept_secs": context.args["duration"]})
