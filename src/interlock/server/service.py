"""The state that all requests to one server share."""

import math
import time
from dataclasses import dataclass, field
from functools import cached_property

from aiohttp import web

from interlock.engine.engine import Engine
from interlock.server.observability.metrics import Metrics
from interlock.server.overload.budgets import Budgets
from interlock.server.overload.idle import IdleConnections
from interlock.server.overload.rates import Rate
from interlock.server.overload.recent import Recent
from interlock.server.overload.shared_reads import SharedReads
from interlock.server.process.local_token import LocalToken


@dataclass
class Service:
    engine: Engine
    # Whether the operator gave the public URL. Signed requests must then name it.
    has_public_url: bool = False
    # The community of each token, by the token's hash.
    token_communities: Recent[str] = field(default_factory=Recent)
    # The results of `identity.authenticate_headers`.
    webhook_credentials: Recent[bool] = field(default_factory=Recent)
    # None for a server that has no data folder.
    local_token: LocalToken | None = None
    idle: IdleConnections = field(default_factory=IdleConnections)
    requests_in_flight: int = 0
    # On the monotonic clock: when requests that wait for something must give up.
    stop_by: float = math.inf

    def __post_init__(self) -> None:
        self.metrics = Metrics(self.engine)
        self.shared_reads = SharedReads(self.engine)

    @cached_property
    def budgets(self) -> Budgets:
        return Budgets(self.engine.node.limits)

    @cached_property
    def dry_runs(self) -> Rate:
        return Rate(self.engine.node.limits.dry_runs_per_minute, 60)

    @property
    def is_stopping(self) -> bool:
        return self.stop_by != math.inf

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self.stop_by


SERVICE = web.AppKey("service", Service)
