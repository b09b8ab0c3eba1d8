"""Bounds the requests in flight and their bodies, so that overload is refused and not queued.

Unauthenticated requests have a budget of their own, so they cannot use up the members' budget. A
signed request is unauthenticated until its whole body has arrived. When that budget is full, the
request that has been silent for longest is therefore dropped, and not the new one.

One community may use half of the members' budget, so that it cannot shut the others out.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aiohttp import web
from msgspec import Struct

from interlock.errors import Overloaded
from interlock.limits import Limits
from interlock.server.process.listening import open_files_allowed

# A body this small counts only as a request, so large bodies cannot shut it out.
SMALL_BODY_BYTES = 16 * 1024


class _Ticket(Struct, eq=False):
    """One request's place in the budgets."""

    # None while the request is unauthenticated.
    community: str | None = None
    body_bytes: int = 0
    # Set while the request waits for its sender. Calling it ends that wait.
    drop: Callable[[], object] | None = None
    dropped_from: "_Budget | None" = None


_TICKET = web.RequestKey("ticket", _Ticket)


class _Budget:
    def __init__(self, limit_name: str, most: int) -> None:
        self._limit_name = limit_name
        self._most = most
        # The request that has been silent for longest comes first.
        self.held: OrderedDict[_Ticket, int] = OrderedDict()
        self._by_community: Counter[str | None] = Counter()
        self._total = 0

    def has_room(self, amount: int, community: str | None = None) -> bool:
        """An empty budget has room for any amount."""
        theirs = self._by_community[community] if community else 0
        is_full = self._total and self._total + amount > self._most
        return not (is_full or (theirs and theirs + amount > self._most // 2))

    def hold(self, ticket: _Ticket, amount: int) -> None:
        self.held[ticket] = amount
        self._by_community[ticket.community] += amount
        self._total += amount

    def release(self, ticket: _Ticket) -> None:
        if amount := self.held.pop(ticket, 0):
            self._by_community[ticket.community] -= amount
            self._total -= amount

    def refusal(self) -> Overloaded:
        return Overloaded(
            f"too much is under way, which is the limit ({self._limit_name}); try again shortly"
        )


class Budgets:
    """Every method except `leave` may raise Overloaded."""

    def __init__(self, limits: Limits) -> None:
        self._requests = _Budget("open_requests", limits.open_requests)
        self._bytes = _Budget("buffered_bytes", limits.buffered_bytes)
        # By default this is less than a community's queue of writes can hold.
        self._unauthenticated_requests = _Budget(
            "a quarter of open_requests, for requests not yet authenticated",
            min(limits.open_requests, open_files_allowed()) // 4,
        )
        self._unauthenticated_bytes = _Budget(
            "half of buffered_bytes, for requests not yet authenticated", limits.buffered_bytes // 2
        )

    def enter(self, request: web.Request, community: str | None = None) -> None:
        """Count a request as unauthenticated, or move it to the budget of its community."""
        ticket = request.setdefault(_TICKET, _Ticket())
        self._release(ticket)
        ticket.community = community
        self._hold(ticket)

    def count_body(self, request: web.Request, size: int) -> None:
        """Count the size of a request's body as it arrives, and later the size of its answer."""
        ticket = request.get(_TICKET)
        if ticket and (ticket.community is None or max(size, ticket.body_bytes) > SMALL_BODY_BYTES):
            self._release(ticket)
            ticket.body_bytes = size
            self._hold(ticket)

    def require_room(self) -> None:
        """Raises unless there is room for one more authenticated request."""
        if not self._requests.has_room(1):
            raise self._requests.refusal()

    @contextmanager
    def waiting(self, request: web.Request, drop: Callable[[], object]) -> Iterator[None]:
        """Mark a request as waiting for its sender. An unauthenticated one may be dropped."""
        ticket = request.get(_TICKET) or _Ticket()
        ticket.drop = drop
        try:
            yield
        finally:
            ticket.drop = None

    def require_not_dropped(self, request: web.Request) -> None:
        if (ticket := request.get(_TICKET)) and ticket.dropped_from:
            raise ticket.dropped_from.refusal()

    def leave(self, request: web.Request) -> None:
        if ticket := request.pop(_TICKET, None):
            self._release(ticket)

    def _budgets(self, ticket: _Ticket) -> tuple[_Budget, _Budget]:
        if ticket.community is None:
            return self._unauthenticated_requests, self._unauthenticated_bytes
        return self._requests, self._bytes

    def _hold(self, ticket: _Ticket) -> None:
        requests, buffers = self._budgets(ticket)
        self._take(requests, ticket, 1)
        if ticket.body_bytes > SMALL_BODY_BYTES:
            self._take(buffers, ticket, ticket.body_bytes)

    def _take(self, budget: _Budget, ticket: _Ticket, amount: int) -> None:
        while not budget.has_room(amount, ticket.community):
            if ticket.community or not self._drop_one(budget):
                raise budget.refusal()
        budget.hold(ticket, amount)

    def _drop_one(self, budget: _Budget) -> bool:
        for ticket in budget.held:
            if drop := ticket.drop:
                self._release(ticket)
                ticket.drop, ticket.dropped_from = None, budget
                drop()
                return True
        return False

    def _release(self, ticket: _Ticket) -> None:
        for budget in self._budgets(ticket):
            budget.release(ticket)
