"""The library for code that is not async."""

from collections.abc import Callable, Coroutine
from functools import wraps
from os import PathLike
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from interlock.core.machine import Machine
from interlock.library import background
from interlock.library.async_entities import AsyncEntities, BaseEntities

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Entities", P], T]:
    """Turn a method of `AsyncEntities` into a plain one, with the same signature and docstring.

    It needs no event loop: `Entities._in_background` blocks, so the coroutine never suspends.
    """

    @wraps(method, assigned=("__name__", "__doc__", "__annotations__"))
    def call(self: "Entities", /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            method(self, *args, **kwargs).send(None)
        except StopIteration as finished:
            result: T = finished.value
            return result
        raise AssertionError(f"{method.__name__} has awaited something that suspends")

    return call


class Entities(BaseEntities):
    """One machine's entities, in SQLite, PostgreSQL or, with no URL, memory. Thread-safe."""

    def __init__(
        self,
        machine: Machine | str | PathLike[str],
        url: str | None = None,
        *,
        secret_key: str | None = None,
        community: str | None = None,
    ) -> None:
        super().__init__(machine, url, secret_key=secret_key, community=community)
        background.result(self._connection.open())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        closing = background.submit(self._connection.close())
        if background.can_wait():
            closing.result()

    create = _blocking(AsyncEntities.create)
    move = _blocking(AsyncEntities.move)
    resolve = _blocking(AsyncEntities.resolve)
    get = _blocking(AsyncEntities.get)
    state = _blocking(AsyncEntities.state)
    history = _blocking(AsyncEntities.history)
    list = _blocking(AsyncEntities.list)
    verify = _blocking(AsyncEntities.verify)
    heads = _blocking(AsyncEntities.heads)

    async def _in_background(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return background.result(coroutine)
