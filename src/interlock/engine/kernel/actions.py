"""What is known of an action from its name alone, as a trace has it."""

from interlock.definition.actions import BUILT_IN_ACTIONS
from interlock.definition.fields import NO_TRAITS, Traits


def is_built_in(name: str | None) -> bool:
    return name in BUILT_IN_ACTIONS


def traits_of(name: str | None) -> Traits:
    """A group, whose name is None, and a plug-in's action have the default traits."""
    spec = BUILT_IN_ACTIONS.get(name or "")
    return spec.traits if spec else NO_TRAITS


def is_outside(name: str | None) -> bool:
    """An action that is not built in is a plug-in's, even if that is no longer installed."""
    spec = BUILT_IN_ACTIONS.get(name or "")
    return spec.outside if spec else name is not None
