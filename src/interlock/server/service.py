"""The state that all requests to one server share."""

import math
import time
from functools import cached_property

from aiohttp import web

from interlock.engine.engine import Engine
from interlock.server.observability.metrics import Metrics
from interlock.server.overload.budgets import Budgets
from interlock.server.overload.idle import IdleConnections
from interlock.server.overload.lookups import Recent, SharedReads
from interlock.server.overload.rates import Rate
from interlock.server.process.local_token import LocalToken


class Service:
    def __init__(self, engine: Engine, has_public_url: bool) -> None:
        self.engine = engine
        # Whether the operator gave the public URL. Signed requests must then name it.
        self.has_public_url = has_public_url
        self.metrics = Metrics(engine)
        self.budgets = Budgets(engine.node.limits)
        self.idle = IdleConnections()
        self.shared_reads = SharedReads(engine)
        # The community of each token, by the token's hash.
        self.token_communities = Recent[str]()
        # Whether the URL and headers of a recent webhook were enough to authenticate it.
        self.webhook_credentials = Recent[bool]()
        # None for a server that has no data folder.
        self.local_token: LocalToken | None = None
        self.requests_in_flight = 0
        # On the monotonic clock: when requests that wait for something must give up.
        self.stop_by = math.inf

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
