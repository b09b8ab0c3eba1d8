import asyncio
import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from types import MappingProxyType

import pytest

from interlock import AsyncEntities, Busy, Conflict, Entities, IllegalTransition, Invalid, Machine
from interlock.engine.entities import holds
from interlock.library import background
from interlock.store.tasks import TASKS
from tests.library.orders import ORDER, SOURCE, end_leases, execute, refusal

CYCLE = {}
CYCLE["self"] = CYCLE


def test_a_block_runs_while_the_entity_is_held_and_commits_when_it_ends(stored):
    with stored.transition("o-1", "pay", actor="Ann", data={"cents": 900}) as held:
        assert (held.from_state, held.to_state) == ("initiated", "paid")
        assert (stored.state("o-1"), stored.get("o-1").hold) == ("initiated", "reserved")
        assert refusal(stored.move, "o-1", "cancel") == "busy"
    with stored.transition("o-1", to="delivered", actor="Bo", roles=["merchant"]) as second:
        assert second.idempotency_key != held.idempotency_key
    assert [
        (c.event, c.from_state, c.to_state, c.actor, c.data) for c in stored.history("o-1")
    ] == [
        ("created", None, "initiated", "customer", {}),
        ("pay", "initiated", "paid", "Ann", {"cents": 900}),
        ("deliver", "paid", "delivered", "Bo", {}),
    ]
    assert stored.verify(stored.heads()).ok


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"event": "cancel"}, "illegal_transition"),
        ({"to": "initiated"}, "illegal_transition"),
        ({"event": "delivr"}, "unknown_event"),
        ({"event": "deliver"}, "actor_not_allowed"),
        ({"event": "deliver", "actor": "customer", "roles": "m"}, "actor_not_allowed"),
        ({"event": "refund", "actor": "finance"}, "approval_required"),
        ({"event": "note", "expected_seq": 1}, "conflict"),
        ({"event": "note", "entity_id": "o-2"}, "unknown_entity"),
        ({"event": "note", "entity_id": 1}, "invalid_entity_id"),
        ({"event": "note", "data": {"a": object()}}, "invalid_json"),
        ({"event": "note", "data": {"a": "\ud800"}}, "invalid_json"),
        ({"event": "note", "data": {"a": [float("nan")]}}, "invalid_json"),
        ({"event": "note", "data": {"\0": 1}}, "invalid_json"),
        ({"event": "note", "data": {"a": 10**5000}}, "invalid_json"),
        ({"event": "note", "data": {1: "a", "1": "b"}}, "invalid_json"),
        ({"event": "note", "data": CYCLE}, "invalid_json"),
        ({"event": "note", "roles": None}, "invalid"),
        ({"event": "note", "data": {"a": "x" * 70_000}}, "too_large"),
        ({"event": "note", "actor": "a\x00"}, "invalid_text"),
        ({}, "invalid_transition"),
    ],
)
def test_a_refusal_comes_before_the_body_and_records_nothing(orders, arguments, code):
    before = orders.move("o-1", "pay")
    arguments = {"entity_id": "o-1", **arguments}

    def with_block():
        with orders.transition(**arguments):
            pytest.fail("the body ran")

    assert refusal(with_block) == refusal(orders.move, **arguments) == code
    assert orders.get("o-1") == before


def test_pythons_own_kinds_of_value_are_stored_as_their_plain_json(stored):
    class Safe(str):
        pass

    data = {Safe("a"): Safe("b"), 1: MappingProxyType({"c": (10**30, Decimal("1.10"))})}
    stored.create(Safe("o-2"), actor=Safe("ann"), data=data)
    assert stored.history(Safe("o-2"))[0].data == {"a": "b", "1": {"c": [10**30, "1.10"]}}
    assert [entity.id for entity in stored.list(limit=10**30)] == ["o-1", "o-2"]
    assert stored.verify().ok


@pytest.mark.parametrize("interrupt", [KeyboardInterrupt, SystemExit])
@pytest.mark.parametrize(
    ("outcome", "state"), [("happened", "paid"), ("did_not_happen", "initiated")]
)
def test_an_interrupt_leaves_doubt_until_it_is_resolved(orders, interrupt, outcome, state):
    with pytest.raises(interrupt), orders.transition("o-1", "pay"):
        raise interrupt
    assert [entity.id for entity in orders.list(in_doubt=True)] == ["o-1"]
    with pytest.raises(Busy, match="in_doubt"):
        orders.move("o-1", "cancel")
    assert refusal(orders.resolve, "o-1", "retry") == "not_retryable"
    resolved = orders.resolve("o-1", outcome, actor="keeper")
    assert (resolved.state, resolved.hold) == (state, None)


def test_a_transition_that_is_never_entered_warns(orders):
    with pytest.warns(RuntimeWarning, match="never entered"):
        orders.transition("o-1", "pay")
    assert orders.state("o-1") == "initiated"


def test_a_transition_cannot_be_entered_twice(orders):
    orders.move("o-1", "pay")
    note = orders.transition("o-1", "note")
    with note:
        pass
    with pytest.raises(RuntimeError, match="only once"), note:
        pytest.fail("the body ran")


def test_the_lease_is_renewed_while_the_block_runs(tmp_path, monkeypatch):
    renewed, renew = threading.Event(), holds.renew

    async def watched(work, ours):
        had_ended = (await TASKS.get(work.tx, ours.id)).due_at == 1
        await renew(work, ours)
        if had_ended:
            work.tx.after_commit.append(renewed.set)

    monkeypatch.setattr("interlock.library.transition.RENEW_SECONDS", 0.01)
    monkeypatch.setattr(holds, "renew", watched)
    with Entities(ORDER, url := f"sqlite:///{tmp_path}/shop.db") as orders:
        orders.create("o-1")
        with orders.transition("o-1", "pay"):
            end_leases(url)
            assert renewed.wait(30)
            assert orders.get("o-1").hold == "reserved"


def test_a_block_that_outlives_its_lease_commits_if_nobody_resolved_it(stored, url):
    with stored.transition("o-1", "pay"):
        end_leases(url)
        assert stored.get("o-1").in_doubt
    assert (stored.state("o-1"), stored.get("o-1").hold) == ("paid", None)
    assert stored.verify().ok


@pytest.mark.parametrize(
    ("outcome", "state"), [("happened", "paid"), ("did_not_happen", "initiated")]
)
def test_a_block_that_was_resolved_meanwhile_raises(stored, url, outcome, state):
    def slow_block():
        with stored.transition("o-1", "pay"):
            end_leases(url)
            stored.resolve("o-1", outcome)

    assert refusal(slow_block) == "reservation_lost"
    assert stored.state("o-1") == state


def test_of_racing_threads_only_one_runs_its_block(stored):
    ran, start = [], threading.Barrier(8)

    def race(event):
        start.wait()
        try:
            with stored.transition("o-1", event):
                ran.append(event)
        except (Busy, IllegalTransition):
            pass

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(race, ["pay", "cancel"] * 4))
    assert ran == [change.event for change in stored.history("o-1")[1:]]
    assert len(ran) == 1


def test_state_as_of_a_time_is_that_of_the_last_change_by_then(orders):
    created = orders.history("o-1")[0].at
    orders.move("o-1", "pay")
    while orders.move("o-1", "note").updated_at == created:
        pass
    orders.move("o-1", "deliver", actor="merchant")
    *earlier, delivered = orders.history("o-1")
    assert orders.state("o-1", as_of=delivered.at.isoformat()) == "delivered"
    assert (
        orders.state("o-1", as_of=created) == [c for c in earlier if c.at == created][-1].to_state
    )
    assert refusal(orders.state, "o-1", as_of=created - timedelta(seconds=1)) == "unknown_entity"
    assert refusal(orders.state, "o-1", as_of="noon") == "invalid_time"


def test_entities_are_listed_by_state_oldest_first(stored):
    for name in "cba":
        stored.create(name)
    stored.move("b", "pay")
    assert [entity.id for entity in stored.list("initiated")] == ["o-1", "c", "a"]
    assert [entity.id for entity in stored.list(after="o-1", limit=2)] == ["c", "b"]
    assert refusal(stored.list, "payed") == "unknown_state"
    assert refusal(stored.create, "a") == "entity_exists"


def test_a_changed_file_is_a_new_version_unless_it_strands_entities(stored, url):
    stored.move("o-1", "pay")
    with pytest.raises(Conflict, match=r'strand 1 order\(s\) in "paid"'):
        Entities(Machine.parse(SOURCE.replace("paid", "settled")), url)
    with Entities(Machine.parse(SOURCE.replace("note:", "remark:")), url) as newer:
        newer.move("o-1", "remark")
    assert [change.machine_version for change in stored.history("o-1")] == [1, 1, 2]
    assert refusal(stored.move, "o-1", "note") == "unknown_event"
    assert stored.verify().ok


def test_verify_finds_an_edit(stored, url):
    execute(url, "UPDATE entity SET state = 'paid'")
    assert [problem.code for problem in stored.verify().problems] == ["entity_mismatch"]


def test_entities_are_shared_by_a_shallow_copy_and_refuse_to_be_pickled(orders):
    assert copy.copy(orders).list() == orders.list()
    with pytest.raises(TypeError, match="make one there with the same URL"):
        pickle.dumps(orders)


def test_closed_entities_refuse_and_may_be_closed_again(orders):
    orders.close()
    assert refusal(orders.state, "o-1") == "closed"


def test_a_bad_url_or_community_is_refused_at_once(tmp_path):
    with pytest.raises(Invalid, match="sqlite:///"):
        Entities(ORDER, "shop.db")
    assert refusal(Entities, ORDER, tmp_path / "shop.db") == "bad_database"
    assert refusal(Entities, ORDER, community="other") == "unknown_community"


def test_the_async_form_needs_no_opening_and_outlives_an_event_loop(url):
    orders = AsyncEntities(ORDER, url)

    async def first():
        await asyncio.gather(orders.create("o-1"), orders.create("o-2"))
        async with orders.transition("o-1", "pay"):
            assert (await orders.get("o-1")).hold == "reserved"
        await orders.move("o-2", "cancel")

    async def second():
        async with orders:
            assert await orders.state("o-1") == "paid"
            assert [change.event for change in await orders.history("o-1")] == ["created", "pay"]
            assert [entity.id for entity in await orders.list("canceled")] == ["o-2"]
            assert (await orders.verify(await orders.heads())).events == 5

    asyncio.run(first())
    asyncio.run(second())


async def test_both_kinds_of_block_work_inside_a_running_loop(orders):
    with orders.transition("o-1", "pay"):
        pass
    async with orders.transition("o-1", "deliver", actor="merchant"):
        pass
    assert orders.state("o-1") == "delivered"


async def test_cancellation_is_doubt_inside_the_block_and_a_release_before_it():
    orders, inside = AsyncEntities(ORDER), asyncio.Event()
    await orders.create("o-1")

    async def pay():
        async with orders.transition("o-1", "pay"):
            inside.set()
            await asyncio.Future()

    async def hold_up_the_library():
        cancelled.wait()

    cancelled = threading.Event()
    background.submit(hold_up_the_library())
    entering = asyncio.create_task(pay())
    await asyncio.sleep(0)
    entering.cancel()
    cancelled.set()
    while (entity := await orders.get("o-1")).seq < 3:
        assert not inside.is_set()
    assert entity.hold is None

    paying = asyncio.create_task(pay())
    await inside.wait()
    paying.cancel()
    with pytest.raises(asyncio.CancelledError):
        await paying
    assert (await orders.get("o-1")).in_doubt
    assert (await orders.resolve("o-1", "happened")).state == "paid"
