"""What the verifier passes, the guard never refuses when the run has its entity to itself."""

import json
import random
from contextlib import suppress

import pytest

from interlock.core.verifier import verify
from interlock.engine.commands import members, run_control, workflows
from interlock.errors import Conflict
from tests.support.parsing import parse_workflow
from tests.support.random_workflows import LISTS, MACHINE, SUBJECTS, Writer, without_absent

WAY_TO = {"shut": [], "ajar": ["open"], "broken": ["smash"]}


def proved(seeds):
    for seed in seeds:
        source = json.dumps({**json.loads(Writer(seed).source()), "trigger": {"on": "webhook"}})
        if (workflow := parse_workflow(source).value) is None or not workflow.entity.states:
            continue
        actions = {step.action for step in workflow.all_steps.values()}
        if "transition" in actions and not actions & {"run_workflow", "call_webhook"}:
            found = verify(workflow, {"door": MACHINE})
            if not any(diagnostic.level == "error" for diagnostic in found):
                yield seed, source, workflow


async def in_time(world, send, door, way, finish):
    await world.create_entity(door, *way, machine="door")
    await finish(await send())


async def early(world, send, door, way, finish):
    run = await send()
    await world.create_entity(door, machine="door")
    for event in way:
        if not await world.trace(run):
            await world.move(door, event, machine="door")
    await finish(run)


async def retried(world, send, door, way, finish):
    await world.create_entity(door, *way, machine="door")
    await finish(run := await send())
    # The first door is left alone. A retry on one that has been moved must be refused.
    with suppress(Conflict):
        if not door.endswith("-0"):
            await world.move(door, "smash", machine="door")
    with suppress(Conflict):
        await world.act(world.admin, run_control.retry_run, run.id)
    await finish(run)


@pytest.mark.parametrize(
    ("start", "seeds"), [(in_time, range(60)), (early, range(60, 120)), (retried, range(120, 180))]
)
async def test_a_proved_workflow_run_alone_from_a_declared_state_is_never_refused(
    world, start, seeds
):
    await world.machine(MACHINE.source)
    await world.act(world.admin, members.set_roles, world.admin.id, ["admin", "keeper", "porter"])
    warden, moves = await world.member("Ward", ["warden"]), []

    async def send():
        body = without_absent({name: pick(each.values) for name, each in SUBJECTS.items()})
        await world.hook(saved, json.dumps({**body, "id": door, "items": pick(LISTS)}).encode())
        return max(await world.runs(saved), key=lambda run: run.seq)

    async def finish(run):
        while (await world.run(run)).finished_at is None:
            last = (await world.trace(run))[-1]
            if last.status == "waiting_approval" and pick([True, True, False]):
                await world.answer(last.output["approval_id"], warden, pick([True, True, False]))
            else:
                await world.pass_time((last.waiting_until - world.clock()) / 1000)
        for step in await world.trace(run):
            if step.action == "transition" and step.attempts:
                moves.append(step)
                assert not step.error or step.error.code == "missing_value", f"{door}: {step.error}"

    for seed, source, workflow in proved(seeds):
        saved, pick = await world.save(source), random.Random(seed).choice
        for door in (f"{seed}-0", f"{seed}-1"):
            await start(world, send, door, WAY_TO[pick(workflow.entity.states)], finish)
        await world.act(world.admin, workflows.delete_workflow, saved.row.id)
    assert len(moves) > 5
