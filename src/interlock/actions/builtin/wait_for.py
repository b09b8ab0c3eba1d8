from interlock.actions.base import InsideAction
from interlock.definition.checks.waits import check_event_fields
from interlock.definition.fields import ActionSpec, Field, Kind, Traits
from interlock.definition.shared_fields import EVENT_FIELDS


class WaitFor(InsideAction):
    spec = ActionSpec(
        "wait_for",
        "Wait for a message, a reaction, a webhook or a change of the entity.",
        {**EVENT_FIELDS, "timeout": Field(Kind.DURATION, "When to give up; default: a year.")},
        traits=Traits(
            waits=True,
            awaits_event=True,
            target_field="channel",
            returns_content=True,
            output_types={"timed_out": bool},
            entity_output="entity_id",
            label_fields=("on",),
            check=check_event_fields,
        ),
    )
