"""Shares a node's slots for outside calls among communities, services and runs."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

from interlock.store.tasks import DueTask

# Counted for each community, so that none can keep another from a service that both use.
Service = tuple[str, str | None]


class CallSlots:
    """Gives each free slot to the community, service and run that hold the fewest.

    A call may hold its slot for minutes, so the last slots are kept for callers that have hardly
    any. A run must leave more slots free than a service, and a service more than a community, so
    that other runs can still reach that service, and that community can reach other services.
    """

    def __init__(self, total: int) -> None:
        self.total = total
        self._spare = max(total // 10, 1)
        self._calls: dict[tuple[str, str], DueTask] = {}
        # How many slots each service holds, and each community and run, by its id.
        self._held: Counter[Service | str | None] = Counter()

    @property
    def taken(self) -> int:
        return len(self._calls)

    @property
    def free(self) -> int:
        return self.total - len(self._calls)

    def take(self, call: DueTask) -> None:
        self._calls[call.key] = call
        self._count(call, 1)

    def give_back(self, key: tuple[str, str]) -> None:
        if call := self._calls.pop(key, None):
            self._count(call, -1)

    def in_fair_order(
        self, calls: Iterable[DueTask], has_other_communities: bool
    ) -> Iterator[DueTask]:
        """Yield the calls that may start. Each is chosen from the slots taken at that moment."""
        queues: dict[Service, deque[DueTask]] = {}
        # The sort is stable: calls stay in order of arrival unless their run has slots already.
        for call in sorted(calls, key=self._of_run):
            queues.setdefault((call.community, call.service), deque()).append(call)
        while self.free and queues:
            name = min(queues, key=lambda each: self._load(queues[each][0]))
            queue = queues[name]
            call = queue[0]
            # A run that holds half of all slots lets any other run go first.
            if self._of_run(call) * 2 >= self.total:
                call = next((each for each in queue if each.run != call.run), call)
            queue.remove(call)
            if not queue:
                del queues[name]
            if self._has_room(call, has_other_communities):
                yield call

    def _load(self, call: DueTask) -> tuple[int, int]:
        of_service = self._held[call.community, call.service]
        return self._held[call.community], max(of_service, self._of_run(call))

    def _of_run(self, call: DueTask) -> int:
        return self._held[call.run] if call.run else 0

    def _has_room(self, call: DueTask, has_other_communities: bool) -> bool:
        free, spare = self.free, self._spare
        if has_other_communities and free <= min((spare + 1) // 2, self._held[call.community]):
            return False
        if free <= min(spare, self._held[call.community, call.service]):
            return False
        return free > min(2 * spare, self._of_run(call))

    def _count(self, call: DueTask, change: int) -> None:
        for holder in (call.community, (call.community, call.service), call.run):
            self._held[holder] += change
            if not self._held[holder]:
                del self._held[holder]
