"""What the verifier passes, the guard never refuses when the run has its entity to itself."""

import json
import random

from interlock.core.verifier import verify
from interlock.definition.load import parse_workflow
from interlock.engine import members, workflows
from tests.support.random_workflows import LISTS, MACHINE, SUBJECTS, Writer, without_absent

WAY_TO = {"shut": [], "ajar": ["open"], "broken": ["smash"]}


def proved(seeds):
    for seed in seeds:
        # With no inputs declared, a run takes any.
        source = json.dumps({**json.loads(Writer(seed).source()), "inputs": {}})
        if (workflow := parse_workflow(source).value) is None or not workflow.entity.states:
            continue
        actions = {step.action for step in workflow.all_steps.values()}
        if "transition" in actions and not actions & {"run_workflow", "call_webhook"}:
            found = verify(workflow, {"door": MACHINE})
            if not any(diagnostic.level == "error" for diagnostic in found):
                yield seed, source, workflow


async def test_a_proved_workflow_run_alone_from_a_declared_state_is_never_refused(world):
    await world.machine(MACHINE.source)
    await world.act(world.admin, members.set_roles, world.admin.id, ["admin", "keeper", "porter"])
    warden, moves = await world.member("Ward", ["warden"]), 0
    for seed, source, workflow in proved(range(200)):
        saved, pick = await world.save(source), random.Random(seed).choice
        for attempt in range(3):
            door = f"{seed}-{attempt}"
            await world.create_entity(door, *WAY_TO[pick(workflow.entity.states)], machine="door")
            inputs = without_absent({name: pick(each.values) for name, each in SUBJECTS.items()})
            run = await world.start_run(saved, {**inputs, "id": door, "items": pick(LISTS)})
            while (await world.run(run)).finished_at is None:
                last = (await world.trace(run))[-1]
                if last.status == "waiting_approval" and pick([True, True, False]):
                    await world.answer(
                        last.output["approval_id"], warden, pick([True, True, False])
                    )
                else:
                    await world.pass_time((last.waiting_until - world.clock()) / 1000)
            for step in await world.trace(run):
                if step.action == "transition" and step.attempts:
                    code = step.error and step.error.code
                    assert code in (None, "missing_value"), f"seed {seed}: {step.error}"
                    moves += 1
        await world.act(world.admin, workflows.delete_workflow, saved.row.id)
    assert moves > 10
