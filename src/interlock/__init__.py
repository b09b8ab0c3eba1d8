"""Durable YAML workflows for chat channels, checked against protected state machines.

Each name is imported when it is first used, so `import interlock` costs next to nothing.
"""

from importlib import import_module

# Type checkers take this name for true, and `typing` is slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from interlock.actions.base import Action, ActionCall, ActionError
    from interlock.core.machine import (
        AmbiguousTransition,
        IllegalTransition,
        Machine,
        UnknownEvent,
        UnknownState,
    )
    from interlock.definition.diagnostics import DefinitionError
    from interlock.definition.expression import Expression, ExpressionError
    from interlock.definition.fields import ActionSpec, Field, Kind
    from interlock.egress.messages import CallFailed
    from interlock.engine.entities.guard import Busy
    from interlock.errors import (
        Conflict,
        Forbidden,
        InterlockError,
        Invalid,
        NotFound,
        NothingHappened,
        Overloaded,
        TooLarge,
        Unauthenticated,
        Unavailable,
    )
    from interlock.library.async_entities import AsyncEntities
    from interlock.library.entities import Entities
    from interlock.library.handlers import (
        AmbiguousHandler,
        AsyncDispatcher,
        Context,
        Dispatcher,
        Handler,
        NoHandler,
    )
    from interlock.library.records import Change, Entity, Reservation

__version__ = "0.1.0"

__all__ = [
    "Action",
    "ActionCall",
    "ActionError",
    "ActionSpec",
    "AmbiguousHandler",
    "AmbiguousTransition",
    "AsyncDispatcher",
    "AsyncEntities",
    "Busy",
    "CallFailed",
    "Change",
    "Conflict",
    "Context",
    "DefinitionError",
    "Dispatcher",
    "Entities",
    "Entity",
    "Expression",
    "ExpressionError",
    "Field",
    "Forbidden",
    "Handler",
    "IllegalTransition",
    "InterlockError",
    "Invalid",
    "Kind",
    "Machine",
    "NoHandler",
    "NotFound",
    "NothingHappened",
    "Overloaded",
    "Reservation",
    "TooLarge",
    "Unauthenticated",
    "Unavailable",
    "UnknownEvent",
    "UnknownState",
    "__version__",
]

_NAMES_BY_MODULE = {
    "core.machine": "AmbiguousTransition IllegalTransition Machine UnknownEvent UnknownState",
    "definition.diagnostics": "DefinitionError",
    "definition.expression": "Expression ExpressionError",
    "definition.fields": "ActionSpec Field Kind",
    "egress.messages": "CallFailed",
    "actions.base": "Action ActionCall ActionError",
    "engine.entities.guard": "Busy",
    "errors": "Conflict Forbidden InterlockError Invalid NotFound NothingHappened Overloaded"
    " TooLarge Unauthenticated Unavailable",
    "library.async_entities": "AsyncEntities",
    "library.entities": "Entities",
    "library.handlers": "AmbiguousHandler AsyncDispatcher Context Dispatcher Handler NoHandler",
    "library.records": "Change Entity Reservation",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# Hidden from type checkers, which would otherwise accept any mistyped name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"interlock.{module}"), name)
                return value
        raise AttributeError(f"module 'interlock' has no attribute {name!r}")
