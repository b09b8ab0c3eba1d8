import asyncio
from dataclasses import replace

import pytest

from interlock.definition.scope import Scope
from interlock.definition.template import Template
from interlock.engine.kernel.services import service_at
from interlock.engine.worker.call_slots import CallSlots
from interlock.limits import DEFAULT_LIMITS
from interlock.store.tasks import DueTask
from tests.support.mock_service import Hold, MockService


@pytest.fixture
async def small(world):
    world.options["limits"] = replace(DEFAULT_LIMITS, executing_runs=10)
    await world.restart()
    return world


def calling(url, fields=""):
    step = f"{{id: call, action: call_webhook, url: '{url}', {fields}}}"
    return f"{{name: W, trigger: {{on: manual}}, steps: [{step}]}}"


async def calls_arrive(world, mock, count):
    await world.engine.worker.take_due()
    await asyncio.to_thread(mock.wait_for_calls, count)


async def test_a_call_gets_past_the_backlog_of_a_hung_service(small, mock):
    with MockService() as hung:
        hung.reply("/a", hold := Hold())
        slow = await small.save(calling(f"{hung.url}/a"))
        quick = await small.save(calling(f"{mock.url}/b"))
        await asyncio.gather(*(small.start_run(slow, settle=False) for _ in range(60)))
        await calls_arrive(small, hung, 9)
        await small.start_run(quick, settle=False)
        await calls_arrive(small, mock, 1)
        assert len(hung.calls) == 9
        hold.release()
        await small.settle()
    assert {run.status for run in await small.runs()} == {"completed"}


async def test_a_parallel_run_leaves_room_for_others_at_its_service(small, mock):
    mock.reply("/a", hold := Hold())
    wide = await small.save(calling(f"{mock.url}/a", f"for_each: {list(range(30))}, parallel: 10"))
    other = await small.save(calling(f"{mock.url}/b"))
    await small.start_run(wide, settle=False)
    await calls_arrive(small, mock, 8)
    await small.start_run(other, settle=False)
    await calls_arrive(small, mock, 9)
    assert mock.calls[8].path == "/b"
    hold.release()
    await small.settle()


def started(total, *calls):
    """`calls` are a service's letter and a run's, in order of arrival."""
    slots, taken = CallSlots(total), []
    waiting = [DueTask("c", str(n), 0, run, to) for n, (to, run) in enumerate(calls)]
    for call in slots.in_fair_order(waiting, has_other_communities=False):
        slots.take(call)
        taken.append(call.service + call.run)
    return taken


def test_no_service_passes_half_while_another_waits():
    taken = started(10, *(to + run for to in "ab" for run in "0123456789"))
    assert [sum(each[0] == to for each in taken) for to in "ab"] == [5, 4]


def test_no_run_passes_half_while_another_waits():
    assert started(10, *["a0"] * 10, *["a1"] * 10).count("a0") == 5


def test_a_single_slot_is_used():
    assert started(1, "a0", "a1") == ["a0"]


@pytest.mark.parametrize(
    ("url", "service"),
    [
        ("https://A.test/x?{{item}}", "a.test:443"),
        (" http://u:p@a.test.", "a.test:80"),
        ("http://[::1]:81/", "[::1]:81"),
        ("{{item}}/x", "b.test:8443"),
        ("{{secrets.BASE}}/x/{{item}}", "{{secrets.base}}:443"),
    ],
)
def test_a_service_is_a_host_and_port(url, service):
    assert service_at(Template(url), Scope({"item": "https://b.test:8443"})) == service
