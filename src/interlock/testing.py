"""For a program's own unit tests: checks its handlers against a machine, with no database."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from interlock.core.machine import IllegalTransition, Machine
from interlock.library.arguments import role_list
from interlock.library.handlers import Context, Handler, blocking_result, checked_handlers, name_of

__all__ = ["assert_handlers_comply"]


def assert_handlers_comply(
    machine: Machine,
    handlers: Iterable[Handler],
    requests: Iterable[Any] = (None,),
    *,
    actor: str | None = None,
    roles: Iterable[str] = (),
    data: Mapping[str, Any] | None = None,
) -> None:
    """Try every handler's `validate` in every state, with each of the sample `requests`.

    Raises AssertionError if one accepts a state that its event cannot leave, or accepts nothing
    at all, in which case the samples have proved nothing about it.
    """
    __tracebackhide__ = True
    sample = Context(
        f"{machine.name}-1", machine.initial, None, data or {}, actor, role_list(roles)
    )
    samples = [replace(sample, request=request) for request in requests]
    faults = [
        fault
        for handler in checked_handlers(machine, handlers)
        for fault in _faults(machine, handler, samples)
    ]
    if faults:
        heading = f'handlers do not comply with the machine "{machine.name}":'
        raise AssertionError("\n- ".join([heading, *faults]))


def _faults(machine: Machine, handler: Handler, samples: Sequence[Context]) -> Iterator[str]:
    name, accepts_any = name_of(handler), False
    for state in machine.states:
        accepted = [each for each in samples if _accepts(handler, replace(each, state=state))]
        if not accepted:
            continue
        accepts_any = True
        try:
            machine.edge(state, event=handler.event)
        except IllegalTransition as refusal:
            request = accepted[0].request
            given = "" if request is None else f" for the request {request!r}"
            yield f'{name} accepts "{state}"{given}, but {refusal}'
    if not accepts_any:
        yield f"{name} accepts no state; add a request that it handles to `requests`"


def _accepts(handler: Handler, context: Context) -> bool:
    try:
        return bool(blocking_result(handler.validate(context)))
    except Exception as error:
        error.add_note(f"while trying {name_of(handler)}.validate with {context}")
        raise
