"""Handlers, and the dispatchers that pick one and run it inside the guard."""

from __future__ import annotations

import asyncio
import contextvars
import inspect
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol

from interlock.core.machine import Machine, UnknownEvent
from interlock.errors import Conflict, Invalid
from interlock.library.arguments import role_list

# A unit test of handlers needs no database, nor the fork hooks that these modules install.
if TYPE_CHECKING:
    from interlock.library.async_entities import AsyncEntities, BaseEntities
    from interlock.library.entities import Entities
    from interlock.library.transition import Transition


@dataclass(frozen=True, slots=True)
class Context:
    """The argument of a handler's methods. A unit test can make one by hand."""

    id: str
    state: str
    # Anything that the caller wants its handlers to see. Unlike `data`, it is not recorded.
    request: Any = None
    data: Mapping[str, Any] = field(default_factory=dict)
    actor: str | None = None
    roles: tuple[str, ...] = ()
    # None in `validate`, since nothing is reserved yet.
    idempotency_key: str | None = None


class Handler(Protocol):
    """Either method may be async."""

    @property
    def event(self) -> str: ...

    def validate(self, context: Context, /) -> bool | Awaitable[bool]:
        """Whether this is the handler for the case. It must change nothing."""

    def run(self, context: Context, /) -> Any:
        """The effect. Any exception but NothingHappened leaves the entity in doubt."""


class NoHandler(Conflict):
    code = "no_handler"


class AmbiguousHandler(Conflict):
    code = "ambiguous_handler"


class Dispatcher:
    def __init__(self, entities: Entities, handlers: Iterable[Handler]) -> None:
        self._entities = entities
        self._handlers = checked_handlers(entities.machine, handlers)

    def dispatch(
        self,
        entity_id: str,
        request: Any = None,
        *,
        actor: str | None = None,
        roles: Iterable[str] = (),
        data: Mapping[str, Any] | None = None,
    ) -> Any:
        """Run the one handler whose `validate` holds, and return what it returns.

        Before `run`, raises NoHandler, AmbiguousHandler, any of the guard's refusals, or Conflict
        if the entity has changed since it was validated.
        """
        entity = self._entities.get(entity_id)
        context = Context(entity.id, entity.state, request, data or {}, actor, role_list(roles))
        accepting = [each for each in self._handlers if blocking_result(each.validate(context))]
        handler = _only_handler(self._entities.machine, accepting, context)
        with _transition_for(self._entities, handler, context, entity.seq) as held:
            return blocking_result(
                handler.run(replace(context, idempotency_key=held.idempotency_key))
            )


class AsyncDispatcher:
    def __init__(self, entities: AsyncEntities, handlers: Iterable[Handler]) -> None:
        self._entities = entities
        self._handlers = checked_handlers(entities.machine, handlers)

    async def dispatch(
        self,
        entity_id: str,
        request: Any = None,
        *,
        actor: str | None = None,
        roles: Iterable[str] = (),
        data: Mapping[str, Any] | None = None,
    ) -> Any:
        """As `Dispatcher.dispatch`. A method that is not async is called on the caller's loop."""
        entity = await self._entities.get(entity_id)
        context = Context(entity.id, entity.state, request, data or {}, actor, role_list(roles))
        accepting = [each for each in self._handlers if await _awaited(each.validate(context))]
        handler = _only_handler(self._entities.machine, accepting, context)
        async with _transition_for(self._entities, handler, context, entity.seq) as held:
            reserved = replace(context, idempotency_key=held.idempotency_key)
            return await _awaited(handler.run(reserved))


def checked_handlers(machine: Machine, handlers: Iterable[Handler]) -> tuple[Handler, ...]:
    """Raises Invalid for an object that is no handler, and UnknownEvent for an unknown event."""
    handlers = tuple(handlers)
    for handler in handlers:
        methods = (getattr(handler, name, None) for name in ("validate", "run"))
        if not isinstance(getattr(handler, "event", None), str) or not all(map(callable, methods)):
            raise Invalid(
                f"{name_of(handler)} needs an `event`, `validate(context)` and `run(context)`",
                code="invalid_handler",
            )
        if handler.event not in machine.events:
            problem, hint = machine.no_such_event(handler.event)
            raise UnknownEvent(f"{name_of(handler)}: {problem}", machine.name, hint=hint)
    return handlers


def name_of(handler: object) -> str:
    return getattr(handler, "__name__", type(handler).__name__)


def blocking_result(result: Any) -> Any:
    """Return a method's result. If it is awaitable, block until it has been awaited."""
    if not inspect.isawaitable(result):
        return _refuse_generator(result)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # This thread's loop is waiting for us, and a thread can run only one.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(contextvars.copy_context().run, blocking_result, result).result()
    return asyncio.run(_awaited(result))


async def _awaited(result: Any) -> Any:
    """An async method may return a call that it did not await. Some objects await to themselves."""
    last = None
    while inspect.isawaitable(result) and result is not last:
        last, result = result, await result
    return _refuse_generator(result)


def _refuse_generator(result: Any) -> Any:
    if inspect.isgenerator(result) or inspect.isasyncgen(result):
        message = "a handler returned a generator, whose work is not done; return a list instead"
        raise Invalid(message, code="invalid_handler")
    return result


def _only_handler(machine: Machine, accepting: Sequence[Handler], context: Context) -> Handler:
    case = f'the {machine.name} "{context.id}" in "{context.state}"'
    if not accepting:
        raise NoHandler(f"no handler accepts this request for {case}", state=context.state)
    if len(accepting) > 1:
        names = [name_of(handler) for handler in accepting]
        raise AmbiguousHandler(
            f"{' and '.join(names)} each accept this request for {case}; only one may",
            handlers=names,
        )
    return accepting[0]


def _transition_for(
    entities: BaseEntities, handler: Handler, context: Context, seq: int
) -> Transition:
    if inspect.isgeneratorfunction(handler.run) or inspect.isasyncgenfunction(handler.run):
        message = f"{name_of(handler)}.run has a `yield`, so calling it would do nothing"
        raise Invalid(message, code="invalid_handler")
    return entities.transition(
        context.id,
        handler.event,
        actor=context.actor,
        roles=context.roles,
        data=context.data,
        expected_seq=seq,
    ).for_request(context.request)
