"""Runs that 0.1.0 left stuck go on at the first start on its data."""

from unittest.mock import AsyncMock, patch

from interlock.store.bindings import UNBOUND_VERSIONS, UnboundVersion
from tests.support.payments import SAY, SLOW, edit, machine, on_order, outcomes, send


def without(function):
    """That release did not have it."""
    return patch(f"interlock.engine.{function}", AsyncMock())


async def upgrade(world, saved):
    async def mark(work):
        UNBOUND_VERSIONS.put(
            work.tx, UnboundVersion(workflow=saved.row.id, version=saved.row.version)
        )

    await world.write(mark)
    await world.restart()
    await world.settle()


async def test_queued_runs_that_the_present_concurrency_lets_go_start_in_order(world):
    await world.machine(machine())
    await world.create_entity("o-1")
    saved = await world.save(on_order(SAY, SLOW, more="concurrency: {limit: 1}"))
    for n in range(4):
        await send(world, saved, n)
    with without("intake.workflow_changes.follow_change"):
        await edit(world, saved, on_order(SAY, SLOW))
    assert await world.said() == ["0"]
    await upgrade(world, saved)
    assert await world.said() == ["0", "1", "2", "3"]


async def test_a_wait_that_can_no_longer_be_met_ends(world):
    await world.machine(machine())
    await world.create_entity("o-1")
    saved = await world.save(on_order("{id: w, action: wait_for, on: entity_changed, to: paid}"))
    await send(world, saved)
    with without("waiting.dead_ends.end_waits"):
        await world.move("o-1", "cancel")
    assert await outcomes(world) == ["waiting"]
    await upgrade(world, saved)
    assert await outcomes(world) == ["wait_expired"]
