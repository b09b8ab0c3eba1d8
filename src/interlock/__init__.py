"""Durable YAML workflows for chat channels, checked against protected state machines.

Each name is imported when it is first used, so `import interlock` costs next to nothing.
"""

from importlib import import_module

# Type checkers take this name for true, and `typing` is slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from interlock.actions.base import Action as Action
    from interlock.actions.base import ActionCall as ActionCall
    from interlock.core.machine import AmbiguousTransition as AmbiguousTransition
    from interlock.core.machine import IllegalTransition as IllegalTransition
    from interlock.core.machine import Machine as Machine
    from interlock.core.machine import UnknownEvent as UnknownEvent
    from interlock.core.machine import UnknownState as UnknownState
    from interlock.definition.diagnostics import DefinitionError as DefinitionError
    from interlock.definition.expression import Expression as Expression
    from interlock.definition.expression import ExpressionError as ExpressionError
    from interlock.definition.fields import ActionSpec as ActionSpec
    from interlock.definition.fields import Field as Field
    from interlock.definition.fields import Kind as Kind
    from interlock.egress.messages import CallFailed as CallFailed
    from interlock.engine.entities.guard import Busy as Busy
    from interlock.errors import ActionError as ActionError
    from interlock.errors import Conflict as Conflict
    from interlock.errors import Forbidden as Forbidden
    from interlock.errors import InterlockError as InterlockError
    from interlock.errors import Invalid as Invalid
    from interlock.errors import NotFound as NotFound
    from interlock.errors import NothingHappened as NothingHappened
    from interlock.errors import Overloaded as Overloaded
    from interlock.errors import TooLarge as TooLarge
    from interlock.errors import Unauthenticated as Unauthenticated
    from interlock.errors import Unavailable as Unavailable
    from interlock.library.async_entities import AsyncEntities as AsyncEntities
    from interlock.library.entities import Entities as Entities
    from interlock.library.handlers import AmbiguousHandler as AmbiguousHandler
    from interlock.library.handlers import AsyncDispatcher as AsyncDispatcher
    from interlock.library.handlers import Context as Context
    from interlock.library.handlers import Dispatcher as Dispatcher
    from interlock.library.handlers import Handler as Handler
    from interlock.library.handlers import NoHandler as NoHandler
    from interlock.library.records import Change as Change
    from interlock.library.records import Entity as Entity
    from interlock.library.records import Reservation as Reservation

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "core.machine": "AmbiguousTransition IllegalTransition Machine UnknownEvent UnknownState",
    "definition.diagnostics": "DefinitionError",
    "definition.expression": "Expression ExpressionError",
    "definition.fields": "ActionSpec Field Kind",
    "egress.messages": "CallFailed",
    "actions.base": "Action ActionCall",
    "engine.entities.guard": "Busy",
    "errors": "ActionError Conflict Forbidden InterlockError Invalid NotFound NothingHappened"
    " Overloaded TooLarge Unauthenticated Unavailable",
    "library.async_entities": "AsyncEntities",
    "library.entities": "Entities",
    "library.handlers": "AmbiguousHandler AsyncDispatcher Context Dispatcher Handler NoHandler",
    "library.records": "Change Entity Reservation",
}


# This is hidden from type checkers, which would otherwise accept any mistyped name.
if not TYPE_CHECKING:
    __all__ = sorted(" ".join([*_NAMES_BY_MODULE.values(), "__version__"]).split())

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"interlock.{module}"), name)
                return value
        raise AttributeError(f"module 'interlock' has no attribute {name!r}")
