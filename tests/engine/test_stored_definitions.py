"""What was saved is compiled again by a server with other limits, plug-ins or checks."""

from dataclasses import replace

import pytest

from interlock.actions.base import Action
from interlock.definition.fields import ActionSpec, Field, Kind
from interlock.engine.commands import run_control, workflows
from interlock.engine.kernel.digests import digest_of
from interlock.limits import DEFAULT_LIMITS
from tests.support.orders import ORDER, order_machine

NEIGHBOUR = (
    "{name: N, trigger: {on: message_posted}, steps: [{id: a, action: send_message, text: heard}]}"
)
DAILY = """
name: W
trigger: {on: schedule, cron: '0 1 * * *', timezone: UTC}
steps:
  - {id: wait, action: delay, duration: 1h}
  - {id: say, for_each: [a, b], if: (1 + 1) == 2, action: send_message, text: '{{item}}'}
"""


class Echo(Action):
    spec = ActionSpec("echo", "Gives its text back.", {"text": Field(Kind.TEMPLATE, "The text.")})

    async def run(self, call):
        return call.args


async def restart(world, **options):
    world.options |= options
    await world.restart()


async def spoil(world, table, old, new):
    """As if a later release, or another machine's time zones, refused what this one took."""
    sql = f"UPDATE {table} SET source = replace(source, ?, ?)"
    await world.write(lambda work: work.tx.fetch(sql, old, new))
    await world.restart()


async def test_lowered_limits_stop_nothing_that_was_saved(world):
    await world.save(DAILY)
    lowered = ("definition_bytes", "definition_nesting", "definition_nodes", "definition_steps")
    lowered += ("expression_length", "expression_nesting", "json_nesting", "wait_seconds")
    await restart(world, limits=replace(DEFAULT_LIMITS, **dict.fromkeys(lowered, 1)))
    await world.pass_time(3 * 3600)
    assert await world.said() == ["a", "b"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("UTC", "Mars/Olympus", None), ("1 + 1", "1 +", "invalid_definition")],
)
async def test_a_text_that_no_longer_loads_stops_only_what_it_must(world, old, new, code, caplog):
    saved = await world.save(DAILY)
    await world.save(NEIGHBOUR)
    await world.pass_time(3600)
    await spoil(world, "workflow_version", old, new)
    await world.machine(ORDER)
    await world.post("hello")
    await world.pass_time(24 * 3600 + 90)
    [run] = await world.runs(saved)
    assert (run.finished_at is not None, run.error and run.error.code) == (True, code)
    assert await world.said() == (["heard"] if code else ["heard", "a", "b"])
    assert "no longer loads" in (await world.decisions(saved))[-1].message
    assert not caplog.records
    mended = await world.draft(DAILY + "# mended")
    await world.act(world.admin, workflows.update_workflow, saved.row.id, mended)
    await world.pass_time(60)
    assert len(await world.runs(saved)) == 2


async def test_without_its_plug_in_a_run_gets_as_far_as_that_step_and_can_be_retried(world):
    await restart(world, actions=[Echo()])
    saved = await world.save("""
        name: W
        trigger: {on: message_posted}
        steps:
          - {id: wait, action: delay, duration: 1m}
          - {id: echo, action: echo, text: '{{steps.wait.output.slept_secs}}'}
          - {id: say, action: send_message, text: '{{steps.echo.output.text}}'}
        on_failure: [{id: tell, action: send_message, text: '{{error.code}}'}]
    """)
    await world.post("one")
    await restart(world, actions=[])
    await world.post("two")
    await world.pass_time(60)
    assert [each.reason for each in await world.decisions(saved)] == ["invalid_definition"]
    await restart(world, actions=[Echo()])
    await world.act(world.admin, run_control.retry_run, (await world.run()).id)
    assert await world.said() == ["unknown_action", "60"]


async def test_a_machine_that_no_longer_loads_stops_no_save_and_can_be_replaced(world):
    await world.machine(ORDER)
    await spoil(world, "machine_version", "initial:", "inital:")
    await world.save(NEIGHBOUR)
    row, _ = await world.machine(ORDER + "# mended")
    assert (row.version, row.digest) == (2, digest_of(ORDER + "# mended"))


@pytest.mark.parametrize(
    ("on_deliver", "code"),
    [
        ("description: It has no effect", None),
        ("effect: {url: 'http://127.0.0.1:1/deliver'}", "invalid_definition"),
        ("\"eff\\u0065ct\": {url: 'http://127.0.0.1:1/deliver'}", "invalid_definition"),
    ],
)
async def test_a_machine_that_no_longer_loads_stops_calls_only_if_it_may_own_their_url(
    world, mock, on_deliver, code
):
    await world.machine(order_machine(on_deliver))
    await spoil(world, "machine_version", "initial:", "inital:")
    await world.member("Ana")
    call = f"{{id: a, action: call_webhook, url: '{mock.url}/hook'}}"
    await world.start_run(
        await world.save(f"{{name: W, trigger: {{on: manual}}, steps: [{call}]}}")
    )
    error = (await world.run()).error
    assert (error and error.code, len(mock.calls)) == (code, 0 if code else 1)
