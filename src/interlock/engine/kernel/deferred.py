"""Keeps the verifier out of writing transactions, where other writers would wait for it.

A job asks for each proof by everything that it rests on. One that is not known yet is taken to
hold, and the job is undone. The proofs are then made, and the job is run again: if what they rest
on has changed meanwhile, it asks for others. So no job commits on an assumed or stale proof.
"""

import asyncio
from collections.abc import Callable, Hashable

from interlock.definition.diagnostics import Diagnostic
from interlock.errors import InterlockError

Check = Callable[[], list[Diagnostic]]


class Unproved(InterlockError):
    """`Engine.write` answers this by making the proofs and running the job again."""


class Deferred:
    def __init__(self) -> None:
        self._made: dict[Hashable, list[Diagnostic]] = {}
        self._assumed: dict[Hashable, Check] = {}

    def result(self, grounds: Hashable, check: Check) -> list[Diagnostic]:
        if grounds not in self._made:
            self._assumed[grounds] = check
        return list(self._made.get(grounds, ()))

    def require_made(self) -> None:
        if self._assumed:
            raise Unproved("the verifier must run first")

    async def make(self) -> None:
        while self._assumed:
            grounds, check = self._assumed.popitem()
            self._made[grounds] = await asyncio.to_thread(check)
