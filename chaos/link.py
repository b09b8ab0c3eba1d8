"""A loopback proxy between one node and PostgreSQL, which can be cut at a COMMIT."""

import asyncio
from asyncio import StreamReader, StreamWriter
from contextlib import suppress

_COMMIT = b"Q\x00\x00\x00\x0bCOMMIT\x00"
_CHUNK = 65536


class Link:
    port: int

    def __init__(self, target_port: int) -> None:
        self.is_down = False
        self._target_port = target_port
        self._clients: set[StreamWriter] = set()
        self._trap: tuple[bool, asyncio.Event] | None = None

    async def __aenter__(self) -> "Link":
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        self.go_down()
        await self._server.wait_closed()

    def go_down(self) -> None:
        """Close every connection, and each new one until `is_down` is cleared."""
        self.is_down = True
        for client in list(self._clients):
            client.transport.abort()

    async def cut_next_commit(self, *, delivered: bool) -> None:
        """Return once a COMMIT has been lost or, if it is `delivered`, its answer."""
        self._trap = (delivered, sprung := asyncio.Event())
        try:
            await sprung.wait()
        finally:
            self._trap = None

    async def _serve(self, from_node: StreamReader, to_node: StreamWriter) -> None:
        self._clients.add(to_node)
        try:
            with suppress(OSError):
                if not self.is_down:
                    await self._relay(from_node, to_node)
        finally:
            self._clients.discard(to_node)
            to_node.close()

    async def _relay(self, from_node: StreamReader, to_node: StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)
        answers = asyncio.create_task(_carry(from_server, to_node))
        try:
            while data := await from_node.read(_CHUNK):
                if data == _COMMIT and self._trap:
                    (delivered, sprung), self._trap = self._trap, None
                    if delivered:
                        to_server.write(data)
                    sprung.set()
                    return
                if not to_server.is_closing():
                    to_server.write(data)
        finally:
            answers.cancel()
            to_server.close()


async def _carry(source: StreamReader, sink: StreamWriter) -> None:
    with suppress(OSError):
        while (data := await source.read(_CHUNK)) and not sink.is_closing():
            sink.write(data)
    sink.close()
