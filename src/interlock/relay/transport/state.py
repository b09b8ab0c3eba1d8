"""What the relay's connections and requests share on one node."""

from interlock.relay.transport.hub import Hub
from interlock.relay.transport.peer import Peer
from interlock.server.overload.rates import Rate
from interlock.server.service import Service


class Relay:
    def __init__(self, service: Service, *, is_open: bool) -> None:
        self.service = service
        self.engine = service.engine
        self.limits = limits = service.engine.node.limits
        self.is_open = is_open
        self.frames = Rate(limits.relay_frames_per_5_seconds, 5)
        self.events = Rate(limits.relay_events_per_minute, 60)
        self.calls = Rate(limits.relay_calls_per_minute, 60)
        # The authenticated connections. Until then a socket counts as an unauthenticated request.
        self.connections: set[Peer] = set()
        self._hubs: dict[str, Hub] = {}

    def hub(self, community: str) -> Hub:
        if community not in self._hubs:
            self._hubs[community] = Hub(self.service, community)
        return self._hubs[community]
