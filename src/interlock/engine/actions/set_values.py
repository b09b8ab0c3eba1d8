from interlock.core.interpreter.messages import Outcome, Succeeded
from interlock.definition.actions import SET
from interlock.definition.jsontext import compact_json, parse_json
from interlock.engine.runs.action import InsideAction, StepContext
from interlock.errors import TooLarge


class SetValues(InsideAction):
    spec = SET

    async def begin(self, context: StepContext) -> Outcome:
        values = {**(context.args["values"] or {}), **(context.args["compute"] or {})}
        # In a loop, a value built from itself could otherwise grow or nest without end.
        limits, text = context.work.limits, compact_json(values)
        if len(text) > limits.body_bytes:
            raise TooLarge(
                f"the values are larger than the limit (body_bytes) of {limits.body_bytes}"
            )
        values = parse_json(text, limits)
        return Succeeded(values)
