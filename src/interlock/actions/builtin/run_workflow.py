from interlock.actions.base import InsideAction
from interlock.definition.fields import ActionSpec, Field, Kind, Traits


class RunWorkflow(InsideAction):
    spec = ActionSpec(
        "run_workflow",
        "Run another workflow.",
        {
            "workflow": Field(Kind.TEXT, "Its name in this channel, or its id.", required=True),
            "inputs": Field(Kind.JSON_MAP, "Its inputs."),
            "wait": Field(Kind.BOOLEAN, "Wait for it, and fail if it fails.", default=True),
        },
        outputs=("run_id", "status", "vars"),
        traits=Traits(
            waits=True,
            calls_workflow=True,
            content_field="inputs",
            returns_content=True,
            label_fields=("workflow",),
        ),
    )
