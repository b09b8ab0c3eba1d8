from interlock.actions.base import InsideAction
from interlock.definition.checks.waits import require_entity
from interlock.definition.fields import ActionSpec, Field, Kind, Traits


class Transition(InsideAction):
    spec = ActionSpec(
        "transition",
        "Move an entity along its state machine.",
        {
            "event": Field(Kind.TEXT, "The machine's event."),
            "to": Field(Kind.TEXT, "The state to reach, in place of `event`."),
            "data": Field(Kind.JSON_MAP, "Values to record with the event."),
        },
        outputs=("id", "event", "from", "to", "state", "seq"),
        exactly_one=(("event", "to"),),
        traits=Traits(
            moves_entity=True,
            content_field="data",
            is_published=True,
            entity_output="id",
            label_fields=("event", "to"),
            check=lambda site: require_entity(site, "action", "a transition"),
        ),
    )
