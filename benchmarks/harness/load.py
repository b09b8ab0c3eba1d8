"""An HTTP load generator for loopback, kept bare because it shares the cores with the server."""

import asyncio
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import uvloop

from benchmarks.harness.processes import BenchmarkError

LONGEST_LOAD_SECONDS = 120
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    port: int
    method: str
    path: str
    headers: Mapping[str, str]
    body: str = ""

    def encode(self) -> bytes:
        body = self.body.encode()
        headers = {"Host": f"127.0.0.1:{self.port}", "Content-Length": len(body), **self.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"{self.method} {self.path} HTTP/1.1\r\n{lines}\r\n".encode() + body


def send(requests: Sequence[Request], count: int, in_flight: int = 1) -> list[float]:
    """Send `count` in all, each connection repeating one of them. Returns each one's seconds."""
    turns = iter(range(count))
    shares = [(each.port, _repeated(each, turns)) for each in requests]
    return _run([shares[number % len(shares)] for number in range(in_flight)])


def send_each(requests: Sequence[Request], in_flight: int) -> list[float]:
    return _run([(requests[0].port, map(Request.encode, requests))] * in_flight)


async def read_message(reader: asyncio.StreamReader) -> tuple[bytes, bytes]:
    head = await reader.readuntil(b"\r\n\r\n")
    length = _LENGTH.search(head)
    return head, await reader.readexactly(int(length[1]) if length else 0)


def _repeated(request: Request, turns: Iterator) -> Iterator[bytes]:
    encoded = request.encode()
    return (encoded for _ in turns)


def _run(connections: Sequence[tuple[int, Iterator[bytes]]]) -> list[float]:
    seconds: list[float] = []

    async def converse(port: int, requests: Iterator[bytes]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with closing(writer):
            for request in requests:
                began = time.perf_counter()
                writer.write(request)
                head, body = await read_message(reader)
                seconds.append(time.perf_counter() - began)
                if not head.startswith(b"HTTP/1.1 2"):
                    raise BenchmarkError(f"a request was refused: {body.decode()}")

    async def converse_on_all() -> None:
        async with asyncio.timeout(LONGEST_LOAD_SECONDS):
            await asyncio.gather(*(converse(*connection) for connection in connections))

    uvloop.run(converse_on_all())
    return seconds
