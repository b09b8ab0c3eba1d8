"""Makes connections only to the addresses that the policy allows."""

import asyncio
import socket
import ssl
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from typing import Any

from aiohttp import AddrInfoType, TCPConnector
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.connector import Connection
from msgspec import Struct

from interlock.egress.policy import EgressPolicy
from interlock.egress.urls import Target

# Takes a host name and a port, and gives IP addresses or raises OSError.
Resolver = Callable[[str, int], Awaitable[Sequence[str]]]

# Below the idle timeout of common servers (2 s and up). A request sent on a connection that the
# server is just closing fails in a way that cannot be told from a delivery.
_IDLE_SECONDS = 1.5


class Attempt(Struct):
    target: Target
    connected: bool = False  # until then, none of the request has been sent


# aiohttp tells neither its resolver nor its socket factory which request they serve.
current_attempt: ContextVar[Attempt] = ContextVar("current_attempt")


async def system_resolver(host: str, port: int) -> list[str]:
    answers = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


class GuardedConnector(TCPConnector):
    """Checks each DNS answer, and then the address of each socket before making it."""

    def __init__(
        self, policy: EgressPolicy, resolver: Resolver, ssl_context: ssl.SSLContext | None
    ) -> None:
        self._policy = policy
        super().__init__(
            resolver=_CheckedResolver(policy, resolver),
            socket_factory=self._checked_socket,
            ssl=ssl_context or True,
            keepalive_timeout=_IDLE_SECONDS,
            limit=0,  # the engine bounds calls; queueing here would eat into their deadlines
        )

    async def connect(self, *args: Any, **kwargs: Any) -> Connection:
        connection = await super().connect(*args, **kwargs)
        current_attempt.get().connected = True
        return connection

    def _checked_socket(self, address_info: AddrInfoType) -> socket.socket:
        family, kind, protocol, _, address = address_info
        self._policy.check_address(str(address[0]), current_attempt.get().target)
        return socket.socket(family, kind, protocol)


class _CheckedResolver(AbstractResolver):
    def __init__(self, policy: EgressPolicy, resolver: Resolver) -> None:
        self._policy = policy
        self._resolver = resolver

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        target = current_attempt.get().target
        addresses = self._policy.fixed_addresses(target)
        if addresses is None:
            addresses = list(dict.fromkeys(await self._resolver(host, port)))
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "no addresses")
        for address in addresses:
            self._policy.check_address(address, target)
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=socket.IPPROTO_TCP,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in addresses
        ]

    async def close(self) -> None:
        """There is nothing to release."""
