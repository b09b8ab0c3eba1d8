import asyncio
import socket

from interlock.engine.commands import members
from interlock.relay.transport.routes import add_relay
from interlock.server.api import stream
from interlock.server.app import HttpServer


async def test_a_subscriber_that_stops_reading_is_dropped_and_holds_up_no_writer(
    world, monkeypatch
):
    monkeypatch.setattr(stream, "SEND_SECONDS", 0.05)
    _, token = await world.act(world.admin, members.add_member, "reader", ())
    listener, server = socket.create_server(("127.0.0.1", 0)), HttpServer(world.engine, add_relay)
    await server.start(listener)
    with socket.socket() as reader:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        reader.connect(listener.getsockname())
        target = f"/api/v1/channels/{world.general.id}/stream"
        reader.sendall(
            f"GET {target} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
        )
        assert b" 200 " in await asyncio.to_thread(reader.recv, 100)
        for n in range(1000):
            await world.post(f"{n} " + "x" * 60_000)
            if not server.service.requests_in_flight:
                break
        is_dropped = not server.service.requests_in_flight
    await server.close()
    assert is_dropped
