from interlock.actions.base import InsideAction, Result, StepContext, Waiting
from interlock.definition.fields import ActionSpec, Field, Kind, Traits


class Delay(InsideAction):
    spec = ActionSpec(
        "delay",
        "Wait for a length of time.",
        {"duration": Field(Kind.DURATION, "How long, up to a year.", required=True)},
        outputs=("slept_secs",),
        traits=Traits(waits=True, never_fails=True),
    )

    async def run(self, step: StepContext) -> Result:
        seconds = step.args["duration"]
        return {"slept_secs": seconds} if step.is_resumed else Waiting(step.now + seconds * 1000)
