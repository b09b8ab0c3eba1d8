"""The library on a server's database."""

import time
from functools import partial

import pytest

from interlock import Busy, Entities, Machine
from interlock.engine.commands import communities
from interlock.store.communities import put_setting
from interlock.store.database import SYSTEM
from tests.library.orders import ORDER, SOURCE, refusal
from tests.support.mock_service import Reply
from tests.support.relay import relay_site, tags_named

WHEN_PAID = """
name: Thanks
trigger: {on: entity_changed, machine: order, to: paid}
steps: [{id: tell, action: send_message, text: '{{entity.id}} is paid'}]
"""


@pytest.fixture
async def connect(world):
    await world.write(lambda work: put_setting(work.tx, "served", "1"))
    return partial(Entities, url=world.url, secret_key="test key")


def catch_up(world):
    """The library reads the real clock."""
    world.clock.now_ms = time.time_ns() // 1_000_000 + 1


async def test_a_file_that_is_not_the_keepers_machine_is_an_error(world, connect):
    assert refusal(connect, ORDER) == "unknown_machine"
    await world.machine(SOURCE)
    assert refusal(connect, Machine.parse(SOURCE.replace("merchant", "x"))) == "machine_differs"
    with connect(Machine.parse("# a comment\n" + SOURCE)) as orders:
        orders.create("o-1")
        with orders.transition("o-1", "pay"):
            await world.machine(SOURCE.replace("merchant", "courier"))
        assert refusal(orders.move, "o-1", "deliver", actor="merchant") == "machine_differs"
    assert (await world.entity("o-1")).state == "paid"


async def test_a_change_sets_off_the_servers_workflows_and_only_the_server_runs_them(
    world, connect
):
    await world.machine(SOURCE)
    await world.save(WHEN_PAID)
    with connect(ORDER) as orders:
        orders.create("o-1")
        with orders.transition("o-1", "pay", actor="billing"):
            pass
        assert orders.state("o-1") == "paid"
    assert await world.runs() == []
    catch_up(world)
    await world.settle()
    assert await world.said() == ["o-1 is paid"]


async def test_the_servers_worker_notices_a_lease_that_has_ended(world, connect):
    await world.machine(SOURCE)
    with connect(ORDER) as orders:
        orders.create("o-1")
        with orders.transition("o-1", "pay") as held:
            catch_up(world)
            await world.pass_time(60)
            assert (await world.entity("o-1")).hold == "in_doubt"
    [told] = await world.dms(world.admin)
    assert held.idempotency_key in told


async def test_the_machines_own_effect_is_not_called(world, connect, mock):
    source = SOURCE.replace("to: canceled", f"to: canceled, effect: {{url: '{mock.url}/x'}}")
    await world.machine(source)
    with connect(Machine.parse(source)) as orders:
        orders.create("o-1")
        with orders.transition("o-1", "cancel"):
            catch_up(world)
            await world.settle()
    await world.pass_time(60)
    assert ((await world.entity("o-1")).state, mock.calls) == ("canceled", [])


async def test_the_doubt_of_a_servers_effect_cannot_be_taken_up(world, connect, mock):
    mock.reply("/x", Reply(500))
    source = SOURCE.replace("to: canceled", f"to: canceled, effect: {{url: '{mock.url}/x'}}")
    await world.machine(source)
    await world.create_entity("o-1", "cancel")
    await world.pass_time(60)
    with connect(Machine.parse(source)) as orders:
        assert orders.get("o-1").in_doubt
        with pytest.raises(Busy), orders.transition("o-1", "cancel"):
            pytest.fail("the body ran")


async def test_another_community_has_machines_of_its_own(world, connect):
    await world.machine(SOURCE)
    await world.engine.write(SYSTEM, lambda w: communities.create_community(w, world.admin, "Two"))
    connect(ORDER, community=world.community).close()
    assert refusal(connect, ORDER, community="two") == "unknown_machine"


async def test_a_database_that_the_library_made_gets_a_signed_channel_when_it_is_served(tmp_path):
    url = f"sqlite:///{tmp_path}/interlock.db"
    Entities(ORDER, url, secret_key="test key").close()
    async with relay_site(url) as site:
        ann = await site.person("Ann")
        [channel] = await ann.query({"kinds": [39000]})
    assert (channel["pubkey"], tags_named(channel, "name")) == (site.key, [["general"]])
