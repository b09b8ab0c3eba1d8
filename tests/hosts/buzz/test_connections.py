"""Other ways of reaching a host: over TLS, with small pages, and from two nodes."""

import asyncio
import ssl
import time

import pytest
import trustme

from interlock.hosts.buzz.client import RelayClient
from tests.hosts.bot import until
from tests.hosts.buzz.proxy import Proxy
from tests.hosts.buzz.team import ECHO, BuzzBot
from tests.hosts.buzz.test_commands import Attached
from tests.support.relay import relay_site

BUSY = """
    name: Busy
    trigger: {on: message_posted}
    steps:
      - {id: say, action: send_message, text: 'echo {{trigger.text}}'}
      - {id: topic, action: set_channel_topic, topic: '{{trigger.text}}'}
      - {id: dm, action: send_dm, to: '{{trigger.author}}', text: 'dm {{trigger.text}}'}
"""


async def test_a_wss_host_is_used_only_with_a_trusted_certificate(team, bot, tmp_path):
    own, authority = await team.person("bot"), trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    await bot.proxy.close()
    bot.proxy = proxy = await Proxy(team.host.url, own.client.keys).start(context)
    await team.attach(ECHO)
    await bot.tells("certificate verify failed")
    await bot.stop()
    assert proxy.frames == proxy.published == []

    (project := tmp_path / "project").mkdir()
    (project / "echo.yaml").write_text(f"    channel: ops{ECHO}")
    env = {"SSL_CERT_FILE": str(tmp_path / "ca.pem"), "INTERLOCK_BOT_KEY": own.secret.hex()}
    server = await asyncio.to_thread(Attached(tmp_path, proxy.url, project, env=env).start)
    try:
        await team.say("hello")
        [post] = await until(lambda: team.alice.read(team.channel, own.key))
    finally:
        server.kill()
    assert post.content == "echo hello"
    assert ["relay", proxy.url] in proxy.frames[0][1]["tags"]


async def test_a_host_with_small_pages_is_read_to_the_end(database_url):
    async with relay_site(database_url, relay_filter_events=2) as site:
        ann = await site.person("Ann")
        sent = {(await ann.say(str(number)))["id"] for number in range(5)}
        site.world.clock.now_ms = time.time_ns() // 1_000_000
        client = RelayClient(site.url, ann.keys)
        site.held.push_async_callback(client.close)
        await client.identify()
        assert {event.id for event in await client.query({"kinds": [9]})} == sent


@pytest.mark.parametrize("database_kind", ["postgres"])
async def test_two_nodes_do_each_thing_once_and_either_goes_on_alone(team, bot):
    second = BuzzBot(bot.database_url, team.proxy)
    await team.attach(BUSY)
    await second.start(team.channel, BUSY)
    try:
        sent = [await team.say(f"m{number}") for number in range(4)]
        await bot.hears(*sent)
        await bot.stop()
        sent.append(await team.say("alone"))
        await second.hears(*sent)
        assert await second.statuses() == ["completed"] * len(sent)
    finally:
        await second.stop()
    texts = sorted(event.content for event in sent)
    assert await team.said() == [f"echo {text}" for text in texts]
    assert sorted(await team.alice.dms_from(bot.key)) == [f"dm {text}" for text in texts]
    assert not any("refused" in text for text in bot.told + second.told)
