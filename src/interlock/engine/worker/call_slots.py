"""Shares a node's slots for outside calls among communities, services and runs."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from interlock.store.tasks import DueTask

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
    """Gives each free slot to the community, service and run that hold the fewest.

    A call may hold its slot for minutes, so the last slots are kept for callers that have hardly
    any. A run must leave more slots free than a service, and a service more than a community, so
    that other runs can still reach that service, and that community can reach other services.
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

    def in_fair_order(
        self, calls: Iterable[Call], *, has_other_communities: bool
    ) -> Iterator[Call]:
        """Yield the calls that may start. Each is chosen from the slots taken at that moment."""
        queues: dict[Service, deque[Call]] = {}
        # The sort is stable: calls stay in order of arrival unless their run has slots already.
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
            if self._has_room(call, has_other_communities):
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

    def _has_room(self, call: Call, has_other_communities: bool) -> bool:
        free, spare = self.free, self._spare
        if has_other_communities and free <= min(
            (spare + 1) // 2, self._communities[call.community]
        ):
            return False
        if free <= min(spare, self._services[call.service]):
            return False
        return free > min(2 * spare, self._of_run(call))

    def _count(self, call: Call, change: int) -> None:
        _adjust(self._communities, call.community, change)
        _adjust(self._services, call.service, change)
        _adjust(self._runs, call.task.run, change)


def _adjust(counter: Counter[Any], name: object, change: int) -> None:
    counter[name] += change
    if not counter[name]:
        del counter[name]
