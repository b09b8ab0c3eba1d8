"""The engine works with a host that is not Nostr, and does only what that host is able to do."""

import re

import pytest

from interlock.engine.commands import channels
from interlock.engine.kernel.host import Host
from interlock.errors import Conflict, Forbidden
from tests.support.world import World

ASK = """
name: Ask
trigger: {on: message_posted}
steps:
  - {id: ask, action: request_approval, from: Ana, message: "Ship {{trigger.text}}?"}
  - {id: done, action: send_message, text: shipped, reply_in_thread: true}
"""


@pytest.fixture
def host():
    return Host()


@pytest.fixture
async def world(database_url, host):
    world = await World(database_url, host=host).start()
    world.ana = await world.member("Ana")
    await world.save(ASK)
    yield world
    await world.engine.close()


async def test_a_request_is_approved_by_a_reaction_on_a_host_that_signs_nothing(world):
    asked = await world.post("it")
    [approval] = await world.approvals()
    await world.react(approval.event, "✅", by=world.ana)
    _, request, done = await world.messages()
    assert (request.approval, done.content, done.parent) == (approval.id, "shipped", asked.id)
    assert re.fullmatch("[0-9a-f]{64}", done.id)


async def test_a_host_without_approval_tokens_sends_approvers_to_the_channel(world, host):
    host.approval_tokens = False
    await world.post("it")
    assert await world.dms(world.ana) == [
        "Your approval is asked for in #general: Ship it?\n\nAnswer there."
    ]


async def test_channels_are_not_changed_here_if_the_host_manages_them(world, host):
    host.channels_managed_by = "a workspace"
    with pytest.raises(Conflict, match="attached to a workspace, which has") as refusal:
        await world.act(world.admin, channels.create_channel, "ops")
    assert refusal.value.code == "managed_by_host"


async def test_an_answer_is_judged_by_rosters_that_are_read_after_it_came(world, host):
    await world.post("it")
    [approval], present = await world.approvals(), {world.ana.id}

    async def refresh_rosters():
        present.clear()

    async def counts_as_present(tx, channel, member):
        return member in present

    host.mirrors_rosters = True
    host.refresh_rosters, host.counts_as_present = refresh_rosters, counts_as_present
    with pytest.raises(Forbidden, match="not a member of that channel"):
        await world.answer(approval.id, world.ana)
