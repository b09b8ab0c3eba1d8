"""What the requests to one server share."""

import math
import time
from dataclasses import dataclass, field
from functools import cached_property

from aiohttp import web

from interlock.engine.engine import Engine
from interlock.server.observability.metrics import Metrics
from interlock.server.overload.budgets import Admission
from interlock.server.overload.idle import IdleConnections
from interlock.server.overload.rates import Rate
from interlock.server.overload.recent import Recent
from interlock.server.overload.shared_reads import SharedReads
from interlock.server.process.local_token import LocalToken


@dataclass
class Service:
    engine: Engine
    # Whether the operator named the public URL. Signed requests are then held to it.
    has_public_url: bool = False
    # By a token's hash: its community.
    token_homes: Recent[str] = field(default_factory=Recent)
    # By a webhook's address, with or without a hash of its credentials: what its head proves.
    judged_heads: Recent[bool] = field(default_factory=Recent)
    # When each community's expired receipts were last dropped.
    swept_at: dict[str, int] = field(default_factory=dict)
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
    def admission(self) -> Admission:
        return Admission(self.engine.node.limits)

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
