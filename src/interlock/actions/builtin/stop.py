from interlock.actions.base import InsideAction, Result, StepContext
from interlock.definition.fields import ActionSpec, Field, Kind, Traits


class Stop(InsideAction):
    spec = ActionSpec(
        "stop",
        "End the run here.",
        {
            "status": Field(
                Kind.TEXT,
                "How the run ends.",
                default="completed",
                choices=("completed", "failed", "cancelled"),
            ),
            "reason": Field(Kind.TEMPLATE, "Why, for the trace."),
        },
        outputs=("status", "reason"),
        traits=Traits(ends_run=True),
    )

    async def run(self, step: StepContext) -> Result:
        return {"status": step.args["status"], "reason": step.args["reason"]}
