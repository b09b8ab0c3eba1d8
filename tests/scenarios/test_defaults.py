"""A scenario meets what a server would: early events, loops, refusals, queues and slow calls."""

import pytest

from interlock.scenarios.report import as_text
from interlock.scenarios.runner import run_scenarios
from tests.support.payments import PAY, SAY, SLOW, machine, on_order

CALL = "{id: c, action: call_webhook, url: 'https://a.example.com/x', %s}"
HOOK = "name: W\ntrigger: {on: webhook}\n%s\nsteps: [%s]"
ECHO = """
name: W
trigger: {on: message_posted}
steps: [{id: say, action: send_message, text: '@Scout look'}]
"""
CASES = {
    "an early event": (
        on_order(PAY),
        """
  - webhook: {order: o-1}
  - expect: {run: pending, entities: {order/o-1: absent}}
  - create: order/o-1
  - expect: {run: completed, entities: {order/o-1: paid}, notices: []}""",
    ),
    "an event that waits in vain": (
        on_order(PAY),
        """
  - webhook: {order: o-1}
  - wait: 24h
  - expect: {run: {status: failed, error: wait_expired}, notices: [{to: Owner}]}
  - create: order/o-1
  - rerun: Owner
  - expect: {entities: {order/o-1: paid}}""",
    ),
    "a refusal": (
        HOOK % ("", SAY),
        """
  - {webhook: '{broken', refused: invalid_json}
  - expect: {decisions: [invalid_json], notices: ['*invalid_json*'], runs: []}""",
    ),
    "a queue": (
        HOOK % ("concurrency: {limit: 1}", SLOW),
        """
  - webhook: {}
  - webhook: {}
  - switch_off: W
  - wait: 1d
  - expect: {runs: [completed, pending]}
  - switch_on: W
  - expect: {runs: [completed, waiting]}""",
    ),
    "an agent": (
        ECHO,
        """
  - post: hello
  - expect: {decisions: [loop_cut], notices: [{to: Owner}, {to: Scout}]}
  - expect: {runs: [%s]}
members: {Scout: {answers: done}}""".replace("%s", "completed, " * 10),
    ),
    "a slow service within the timeout": (
        HOOK % ("", CALL % "timeout_secs: 120"),
        """
  - webhook: {}
  - expect: {run: completed}
mocks: [{step: c, reply: {takes: 60s}}]""",
    ),
    "a slow service past the timeout": (
        HOOK % ("", CALL % ""),
        """
  - webhook: {}
  - expect: {run: {error: call_timeout}}
mocks: [{step: c, reply: {takes: 60s}}]""",
    ),
}


async def play(folder, workflow, steps):
    (folder / "order.yaml").write_text(machine())
    (folder / "w.yaml").write_text(workflow)
    (folder / "w.test.yaml").write_text(f"name: s\nsteps:{steps}")
    return await run_scenarios([folder])


@pytest.mark.parametrize("case", CASES)
async def test_a_scenario_shows_what_the_server_does(tmp_path, case):
    report = await play(tmp_path, *CASES[case])
    assert not report.failed, as_text(report)


async def test_a_scenario_that_passes_tells_of_a_run_that_still_waits_for_its_entity(tmp_path):
    steps = " [{webhook: {order: o-1}}, {expect: {messages: []}}]"
    assert "still waits for the entity order/o-1" in as_text(
        await play(tmp_path, on_order(SAY), steps)
    )
