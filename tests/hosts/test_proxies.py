"""The proxy variables. The proxy is a loopback server that notes each request and refuses it."""

import asyncio
import os

import pytest

from interlock.cli.client.api import Api
from interlock.cli.client.discovery import Server
from interlock.errors import Invalid, Unavailable
from interlock.hosts.buzz.client import RelayClient
from interlock.hosts.proxies import proxy_for
from interlock.nostr.keys import Keys


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
async def proxy():
    async def refuse(reader, writer):
        server.heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 403 Not Here\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as server:
        server.heads, server.place = [], f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield server


async def refusal_of(url, by_socket=False):
    client = RelayClient(url, Keys(os.urandom(32)))
    try:
        with pytest.raises(Unavailable) as refusal:
            await (client.connect().__aenter__() if by_socket else client.identify())
    finally:
        await client.close()
    return refusal.value.message


@pytest.mark.parametrize("by_socket", [False, True])
async def test_a_relay_is_reached_through_the_proxy(proxy, monkeypatch, by_socket):
    monkeypatch.setenv("HTTPS_PROXY", f"http://ann:hunter2@{proxy.place}")
    assert await refusal_of("wss://relay.invalid", by_socket) == "the proxy answers 403 Not Here"
    [head] = proxy.heads
    assert head.startswith("CONNECT relay.invalid:443 ")
    assert "Proxy-Authorization: Basic YW5uOmh1bnRlcjI=" in head


async def test_no_password_of_netrc_is_sent(proxy, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login ann password hunter2\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", proxy.place)
    await refusal_of("ws://relay.invalid")
    [head] = proxy.heads
    assert (head.startswith("GET http://relay.invalid/ "), "Authorization" in head) == (True, False)


@pytest.mark.parametrize(
    ("excepted", "is_direct"),
    [("*", True), (".example", True), ("a, relay.example:443", True), ("relay.example:80", False)],
)
def test_no_proxy_makes_exceptions(monkeypatch, excepted, is_direct):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.invalid:3128")
    monkeypatch.setenv("NO_PROXY", excepted)
    assert (proxy_for("https://relay.example") is None) == is_direct


def test_a_kind_of_proxy_that_cannot_be_used_is_not_passed_by(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks5://proxy.invalid")
    with pytest.raises(Invalid, match="HTTPS_PROXY must look like"):
        proxy_for("https://relay.example")


async def test_a_command_names_the_variable_whose_proxy_refused(proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://{proxy.place}")
    with pytest.raises(Unavailable, match=r"through HTTPS_PROXY failed.*403"):
        await asyncio.to_thread(Api(Server("https://flows.invalid", "token")).get, "me")
