"""Finds an action by its name: a file in `builtin/`, or else another package's entry point.

Only the actions that are asked for are imported.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from interlock.actions import builtin
from interlock.actions.base import Action, InsideAction
from interlock.definition.fields import NO_TRAITS, ActionCatalog, ActionSpec, Traits
from interlock.errors import Invalid, NotFound

ENTRY_POINT_GROUP = "interlock.actions"

BUILT_IN_NAMES = sorted(file.stem for file in Path(builtin.__file__).parent.glob("[a-z]*.py"))


def traits_of(name: str | None) -> Traits:
    """A group, whose name is None, and a plug-in's action have the default traits."""
    return _built_in(name).spec.traits if name in BUILT_IN_NAMES else NO_TRAITS


def is_outside(name: str | None) -> bool:
    """An action that is not built in is a plug-in's, even if that is no longer installed."""
    return _built_in(name).spec.outside if name in BUILT_IN_NAMES else name is not None


@cache
def _built_in(name: str) -> Action | InsideAction:
    module = import_module(f"{builtin.__name__}.{name}")
    (action,) = (
        each()
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Action | InsideAction)
        if each.__module__ == module.__name__
    )
    return action


class Actions:
    """The built-in actions, those given to the constructor, and those of installed plug-ins."""

    def __init__(self, more: Iterable[Action | InsideAction] = ()) -> None:
        self._others = {action.spec.name: action for action in more}

    def __getitem__(self, name: str) -> Action | InsideAction:
        """A plug-in's action is here only after `find_spec` has loaded it."""
        action = _built_in(name) if name in BUILT_IN_NAMES else self._others.get(name)
        if action is None:
            raise NotFound(
                f'the action "{name}" is not installed on this server; install its package,'
                " restart, and retry the run",
                code="unknown_action",
            )
        return action

    @property
    def catalog(self) -> ActionCatalog:
        return ActionCatalog(self.find_spec, BUILT_IN_NAMES)

    def find_spec(self, name: str) -> ActionSpec | None:
        if name in BUILT_IN_NAMES:
            return _built_in(name).spec
        if (action := self._others.get(name) or self._load_plug_in(name)) is None:
            return None
        return replace(action.spec, name=name, outside=isinstance(action, Action), traits=NO_TRAITS)

    def _load_plug_in(self, name: str) -> Action | None:
        # This is slow to import, and most projects use no plug-in.
        from importlib.metadata import entry_points

        for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
            try:
                action = entry.load()()
                if not isinstance(action, Action) or not isinstance(action.spec, ActionSpec):
                    raise TypeError("it is not a subclass of interlock.Action with a spec")
            except Exception as error:
                message = f'the action "{name}" ({entry.value}) could not be loaded: {error}'
                raise Invalid(message, code="broken_action") from error
            self._others[name] = action
            return action
        return None
