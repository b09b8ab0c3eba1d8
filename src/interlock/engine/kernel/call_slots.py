"""Shares a node's slots for outside calls among communities, services and runs."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from interlock.definition.fields import Kind
from interlock.definition.scope import Scope
from interlock.definition.template import Place, Template, TemplateError
from interlock.definition.workflow import Step
from interlock.store.tasks import DueTask

_ORIGIN = re.compile(r"\s*(?:(\w+)://)?(?:[^/?#]*@)?([^/?#]*?)(:\d+)?\s*(?:[/?#]|$)", re.DOTALL)
_LONGEST_SERVICE = 300


def service_at(url: Template, scope: Scope | None = None) -> str:
    """The host and port. A secret that gives them is not read, and its name stands for them."""
    text = url.source
    if scope is not None and url.picks_host:
        # A URL that cannot be rendered fails its step as soon as it has a slot.
        with suppress(TemplateError):
            text = url.render(scope, Place.URL)
    origin = _ORIGIN.match(text[:_LONGEST_SERVICE].lower())
    assert origin is not None
    scheme, host, port = origin.groups()
    return host.removesuffix(".") + (port or (":80" if scheme == "http" else ":443"))


def service_of(step: Step, scope: Scope) -> str:
    """A plug-in with no URL among its fields counts as one service."""
    assert step.spec is not None
    for name, field in step.spec.fields.items():
        if field.kind is Kind.URL and step.args[name] is not None:
            return service_at(step.args[name], scope)
    return step.spec.name


# Counted for each community, so that none can keep another from a service that both use.
Service = tuple[str, str | None]


class Call(NamedTuple):
    community: str
    task: DueTask

    @property
    def key(self) -> tuple[str, str]:
        return self.community, self.task.id

    @property
    def service(self) -> Service:
        return self.community, self.task.service


class CallSlots:
    """A free slot goes to whoever has the fewest.

    A call may hold its slot for minutes, so the last slots are kept for those who have hardly any.
    A run leaves more than a service, and a service more than a community, so that other runs can
    still reach that service, and other services be reached from that community.
    """

    def __init__(self, total: int) -> None:
        self.total = total
        self._spare = max(total // 10, 1)
        self._holders: dict[tuple[str, str], Call] = {}
        self._communities: Counter[str] = Counter()
        self._services: Counter[Service] = Counter()
        self._runs: Counter[str | None] = Counter()

    @property
    def taken(self) -> int:
        return len(self._holders)

    @property
    def free(self) -> int:
        return self.total - len(self._holders)

    def take(self, call: Call) -> None:
        self._holders[call.key] = call
        self._count(call, 1)

    def give_back(self, key: tuple[str, str]) -> None:
        if call := self._holders.pop(key, None):
            self._count(call, -1)

    def in_turn(self, calls: Iterable[Call], *, has_neighbours: bool) -> Iterator[Call]:
        """Those that may start, each judged by the slots that are taken when it is asked for."""
        queues: dict[Service, deque[Call]] = {}
        # Stable, so that calls stay in order of arrival unless their run has slots already.
        for call in sorted(calls, key=self._of_run):
            queues.setdefault(call.service, deque()).append(call)
        while self.free and queues:
            name = min(queues, key=lambda each: self._load(queues[each][0]))
            call = queues[name].popleft()
            if self._is_past_half(call) and (other := self._other_run(queues[name], call)):
                queues[name].remove(other)
                queues[name].appendleft(call)
                call = other
            if not queues[name]:
                del queues[name]
            if self._has_room(call, has_neighbours):
                yield call

    def _load(self, call: Call) -> tuple[int, int]:
        of_service = self._services[call.service]
        return self._communities[call.community], max(of_service, self._of_run(call))

    def _of_run(self, call: Call) -> int:
        return self._runs[call.task.run] if call.task.run else 0

    def _is_past_half(self, call: Call) -> bool:
        return self._of_run(call) * 2 >= self.total

    def _other_run(self, queue: Iterable[Call], call: Call) -> Call | None:
        return next((each for each in queue if each.task.run != call.task.run), None)

    def _has_room(self, call: Call, has_neighbours: bool) -> bool:
        free, spare = self.free, self._spare
        if has_neighbours and free <= min((spare + 1) // 2, self._communities[call.community]):
            return False
        if free <= min(spare, self._services[call.service]):
            return False
        return free > min(2 * spare, self._of_run(call))

    def _count(self, call: Call, change: int) -> None:
        _add(self._communities, call.community, change)
        _add(self._services, call.service, change)
        _add(self._runs, call.task.run, change)


def _add(counter: Counter[Any], name: object, change: int) -> None:
    counter[name] += change
    if not counter[name]:
        del counter[name]
