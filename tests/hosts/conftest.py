"""Buzz is played by a second Interlock, or by the relay that INTERLOCK_TEST_RELAY names.

If that relay is closed, INTERLOCK_TEST_RELAY_ADMIT is a command that admits the key put after it.
"""

import os
import shlex
import subprocess

import pytest

from interlock.hosts.buzz.client import web_url
from interlock.nostr.keys import Keys
from tests.hosts.buzz.proxy import Proxy
from tests.hosts.buzz.team import BuzzBot, Team
from tests.hosts.drivers.buzz import BuzzDriver
from tests.hosts.drivers.memory import MemoryDriver
from tests.hosts.drivers.relay import RelayDriver
from tests.support.live_server import LiveServer


class InterlockHost:
    is_closed = True

    def __init__(self, server):
        self.server, self.url = server, server.url

    def admit(self, key):
        self.server.admin.post("/members", {"name": f"key {key[:16]}", "pubkey": key})


class NamedHost:
    server = None

    def __init__(self, url, command):
        self.url, self.command = web_url(url), shlex.split(command)
        self.is_closed = bool(command)

    def admit(self, key):
        if self.command:
            subprocess.run([*self.command, key], check=True, capture_output=True)


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    if url := os.environ.get("INTERLOCK_TEST_RELAY"):
        yield NamedHost(url, os.environ.get("INTERLOCK_TEST_RELAY_ADMIT", ""))
    else:
        with LiveServer(tmp_path_factory.mktemp("host")) as server:
            yield InterlockHost(server)


@pytest.fixture
async def bot(host, database_url):
    """Not yet admitted, nor started."""
    bot = BuzzBot(database_url, await Proxy(host.url, Keys(os.urandom(32))).start())
    yield bot
    await bot.stop()
    await bot.proxy.close()


@pytest.fixture
async def team(host, bot):
    team = Team(host, bot)
    await team.gather()
    yield team
    for person in team.people:
        await person.client.close()


@pytest.fixture(params=["relay", "buzz", "memory"])
def driver(request, database_url):
    """To put a new host through the contract, add its driver here."""
    if request.param == "buzz":
        return BuzzDriver(request.getfixturevalue("team"))
    return {"relay": RelayDriver, "memory": MemoryDriver}[request.param](database_url)


@pytest.fixture
async def chat(driver):
    await driver.open()
    yield driver
    await driver.close()
