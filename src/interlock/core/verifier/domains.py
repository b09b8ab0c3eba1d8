"""What each name under `trigger`, `payload`, `inputs` and the other roots can hold."""

from interlock.core.inputs import INPUT_TYPES
from interlock.core.verifier.logic import any_of
from interlock.core.verifier.unknowns import ANY_VALUE, SCALAR_TYPES, Kinds, Special, Unknown
from interlock.definition.expression import nodes
from interlock.definition.scope import MISSING, Scope
from interlock.definition.triggers import TRIGGER_FIELDS
from interlock.definition.workflow import Input, Path, Workflow

_ANY_FIELD = (*ANY_VALUE, MISSING)
# The value that holds the field may turn out to be text, a list or a number.
_ANY_INNER_FIELD = (*_ANY_FIELD, Special.UNREADABLE)


def unknown_at(path: Path, workflow: Workflow) -> Unknown:
    """`item` and `index` stand under ("loop", the id of their step)."""
    match path:
        case ("trigger", _) if (always := Scope({"trigger": {}}).lookup(path)) is not MISSING:
            return Unknown((type(always),))
        case ("trigger", key) if key in workflow.inputs and not workflow.inputs[key].required:
            return Unknown((str, None))
        case ("trigger" | "headers", _):
            return Unknown((str, None, MISSING))
        case ("trigger" | "headers", _, *_):
            return Unknown((str, None, MISSING, Special.UNREADABLE))
        case ("inputs", key) if key in workflow.inputs:
            return _input(workflow, workflow.inputs[key])
        case ("vars", key):
            variable = Unknown(_ANY_FIELD)
            variable.initial = variable.equals(MISSING)
            if not _may_be_unset(key, workflow):
                variable.renewed = variable.is_present()
            return variable
        case ("loop", _, "index"):
            return Unknown((int,))
        case ("payload" | "inputs" | "vars",) | ("loop", _, "item"):
            return Unknown(ANY_VALUE)
        case ("payload", _) if _body_may_be_no_object(workflow):
            return Unknown(_ANY_INNER_FIELD)
        case ("payload" | "inputs", _):
            return Unknown(_ANY_FIELD)
        case ("payload" | "inputs" | "vars" | "loop", *_) | ("steps", _, "output", _, _, *_):
            return Unknown(_ANY_INNER_FIELD)
    return Unknown(assumes_type=True)


def _may_be_unset(name: str, workflow: Workflow) -> bool:
    """A `compute` that passes on an absent field leaves its variable absent."""
    sets = (step for step in workflow.all_steps.values() if step.traits.sets_variables)
    computed = filter(None, ((step.args["compute"] or {}).get(name) for step in sets))
    return any(
        each.reads and not isinstance(each.tree, nodes.Binary | nodes.Unary | nodes.Tuple)
        for each in computed
    )


def _body_may_be_no_object(workflow: Workflow) -> bool:
    """A request's body is any JSON value, but no run starts without its entity's id."""
    parts = workflow.entity.id.placeholders if workflow.entity else ()
    for each in parts:
        match each.path:
            case ("payload", key, *_) if not each.filter and not key.isdigit():
                return False
            case ("trigger", key, *_) if not each.filter and not key.isdigit():
                if key not in (*TRIGGER_FIELDS, *workflow.inputs):
                    return False
    return workflow.trigger.on == "webhook"


def _input(workflow: Workflow, declared: Input) -> Unknown:
    absent: Kinds = ()
    if declared.default is None and not declared.required:
        absent = (None,)
    elif declared.default is None and workflow.trigger.on != "manual":
        absent = (MISSING,)
    kinds = (t if t in SCALAR_TYPES else Special.COMPOUND for t in INPUT_TYPES[declared.type])
    unknown = Unknown((*kinds, *absent))
    if declared.choices and all(type(choice) in SCALAR_TYPES for choice in declared.choices):
        unknown.initial = any_of(*map(unknown.equals, [*declared.choices, *absent]))
    return unknown
