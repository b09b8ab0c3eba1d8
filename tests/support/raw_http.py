"""Requests that an HTTP client would refuse to make, to a server that a test has started."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit


@dataclass
class RawReply:
    status: int
    json: Any


@asynccontextmanager
async def begun(url, line, headers):
    """A connection on which the request's head has been sent. Values are text or bytes."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    writer.write(f"{line} HTTP/1.1\r\n".encode())
    for name, value in ({"Host": address.netloc} | headers).items():
        writer.write(
            b"%b: %b\r\n" % (name.encode(), value if type(value) is bytes else value.encode())
        )
    writer.write(b"\r\n")
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


async def read_reply(reader):
    status_line, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().split("\r\n")
    headers = dict(line.split(": ", 1) for line in lines if line)
    body = await reader.readexactly(int(headers.get("content-length", 0)))
    is_json = "json" in headers.get("content-type", "")
    return RawReply(int(status_line.split()[1]), json.loads(body) if is_json else {})


async def exchange(url, target, body, headers):
    head = {"Content-Length": str(len(body)), **headers}
    async with begun(url, f"POST {target}", head) as (reader, writer):
        writer.write(body)
        return await read_reply(reader)
