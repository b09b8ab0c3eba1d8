from typing import Any

from interlock.actions.base import InsideAction
from interlock.actions.context import Result, StepContext
from interlock.definition.fields import ActionSpec, Field, Kind, Traits
from interlock.definition.jsontext import compact_json, parse_json
from interlock.errors import TooLarge


class Set(InsideAction):
    spec = ActionSpec(
        "set",
        "Name values, which later steps read as `vars.NAME`.",
        {
            "values": Field(Kind.JSON_MAP, "Names with their values or templates."),
            "compute": Field(
                Kind.EXPRESSIONS, "Names with the expressions that give their values."
            ),
        },
        traits=Traits(sets_variables=True),
    )

    async def run(self, step: StepContext) -> Result:
        values = {**(step.args["values"] or {}), **(step.args["compute"] or {})}
        # In a loop, a value built from itself could otherwise grow or nest without end.
        limits, text = step.limits, compact_json(values)
        if len(text) > limits.body_bytes:
            raise TooLarge(
                f"the values are larger than the limit (body_bytes) of {limits.body_bytes}"
            )
        checked: dict[str, Any] = parse_json(text, limits)
        return checked
