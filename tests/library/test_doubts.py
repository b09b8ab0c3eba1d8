"""What an exception in a block leaves, and who may take that up."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from types import SimpleNamespace

import pytest

from interlock import AsyncDispatcher, AsyncEntities, Busy, Dispatcher, NothingHappened
from tests.library.orders import ORDER, end_leases, refusal

DATA = {"cents": 900, "gift": True}


def attempt(orders, error=None, event="pay", data=DATA, **options):
    """The key of a block that ends in this error, or well."""
    block = orders.transition("o-1", event, data=data, **options)
    with suppress(TimeoutError, NothingHappened), block as held:
        if error:
            raise error
    return held.idempotency_key


def standing(orders):
    entity = orders.get("o-1")
    assert orders.verify().ok
    return entity.state, entity.hold


def test_any_exception_reaches_the_caller_and_leaves_doubt(orders):
    with pytest.raises(ZeroDivisionError), orders.transition("o-1", "pay"):
        _ = 1 / 0
    assert standing(orders) == ("initiated", "in_doubt")


def test_nothing_happened_reaches_the_caller_and_releases(orders):
    with pytest.raises(NothingHappened, match="declined"), orders.transition("o-1", "pay"):
        raise NothingHappened("declined")
    assert standing(orders) == ("initiated", None)


def test_an_attempt_after_a_release_has_a_new_key(orders):
    assert attempt(orders, NothingHappened) != attempt(orders)


def test_the_same_event_with_the_same_data_takes_up_the_doubt_under_its_key(stored):
    keys = {
        attempt(stored, TimeoutError, actor="Ann"),
        attempt(stored, TimeoutError, event=None, to="paid"),
        attempt(stored, data=dict(reversed(DATA.items())), actor="Bo"),
    }
    assert (len(keys), standing(stored)) == (1, ("paid", None))
    assert [(c.actor, c.data) for c in stored.history("o-1")[1:]] == [("Bo", DATA)]


@pytest.mark.parametrize(
    "other",
    [
        {"event": "cancel"},
        {"event": "nonsense"},
        {"to": "canceled"},
        {"data": None},
        {"data": {**DATA, "cents": 901}},
        {"data": {**DATA, "gift": 1}},
    ],
)
def test_anything_else_is_busy(orders, other):
    attempt(orders, TimeoutError)
    assert refusal(attempt, orders, **other) == "busy"


def test_a_move_calls_nothing_and_so_settles_no_doubt(orders):
    attempt(orders, TimeoutError)
    assert refusal(orders.move, "o-1", "pay", data=DATA) == "busy"


def test_whoever_takes_up_a_doubt_must_be_one_of_the_actors(orders):
    orders.move("o-1", "pay")
    attempt(orders, TimeoutError, "deliver", actor="merchant")
    assert refusal(attempt, orders, event="deliver", actor="customer") == "actor_not_allowed"


def test_nothing_happened_returns_a_doubt_that_was_taken_up(orders):
    key = attempt(orders, TimeoutError)
    attempt(orders, NothingHappened)
    assert standing(orders) == ("initiated", "in_doubt")
    assert attempt(orders) == key


def test_of_racing_threads_one_takes_up_the_doubt(stored):
    attempt(stored, TimeoutError)
    all_have_tried = threading.Barrier(6)

    def race(_):
        try:
            with stored.transition("o-1", "pay", data=DATA):
                all_have_tried.wait(30)
                return "ran"
        except Busy:
            all_have_tried.wait(30)
            return "busy"

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(race, range(6))) == ["busy"] * 5 + ["ran"]


@pytest.mark.parametrize("error", [NothingHappened, TimeoutError])
def test_a_block_that_lost_its_lease_cannot_end_the_hold_of_its_successor(stored, url, error):
    slow = stored.transition("o-1", "pay")
    slow.__enter__()
    end_leases(url)
    with stored.transition("o-1", "pay"):
        slow.__exit__(error, error(), None)
        assert standing(stored) == ("initiated", "reserved")
    assert standing(stored) == ("paid", None)


def test_two_blocks_that_finish_under_one_key_make_one_transition(stored, url):
    with stored.transition("o-1", "pay", data=DATA):
        end_leases(url)
        attempt(stored)
    assert [change.event for change in stored.history("o-1")] == ["created", "pay"]


class FlakyPay:
    event = "pay"

    def __init__(self):
        self.keys = []

    def validate(self, context):
        return context.state == "initiated"

    def run(self, context):
        self.keys.append(context.idempotency_key)
        if len(self.keys) == 1:
            raise TimeoutError


def test_a_dispatcher_repeats_a_handler_under_one_key(orders):
    shop = Dispatcher(orders, [pay := FlakyPay()])
    with pytest.raises(TimeoutError):
        shop.dispatch("o-1", data=DATA)
    shop.dispatch("o-1", data=DATA)
    assert (pay.keys[1], orders.state("o-1")) == (pay.keys[0], "paid")


async def test_an_async_dispatcher_repeats_a_handler_under_one_key():
    async with AsyncEntities(ORDER) as orders:
        await orders.create("o-1")
        shop = AsyncDispatcher(orders, [pay := FlakyPay()])
        with pytest.raises(TimeoutError):
            await shop.dispatch("o-1")
        await shop.dispatch("o-1")
        assert (pay.keys[1], await orders.state("o-1")) == (pay.keys[0], "paid")


def test_a_repeat_may_keep_its_expected_seq_and_write_numbers_another_way(orders):
    seq = orders.get("o-1").seq
    keys = {attempt(orders, TimeoutError, expected_seq=seq) for _ in range(2)}
    assert refusal(attempt, orders, expected_seq=seq - 1) == "conflict"
    assert keys == {attempt(orders, data={**DATA, "cents": 900.0}, expected_seq=seq)}


def test_a_second_caller_with_the_same_expected_seq_is_busy(orders):
    seq = orders.get("o-1").seq
    attempt(orders, TimeoutError, expected_seq=seq)
    with orders.transition("o-1", "pay", data=DATA, expected_seq=seq):
        assert refusal(attempt, orders, expected_seq=seq) == "busy"


class Charge:
    def __init__(self, cents):
        self.cents = cents


@pytest.mark.parametrize(
    "request_for",
    [str, Decimal, Charge, lambda n: {"cents": {n}}, lambda n: SimpleNamespace(cents=n)],
)
def test_only_an_equal_request_takes_up_a_dispatchers_doubt(orders, request_for):
    shop = Dispatcher(orders, [pay := FlakyPay()])
    with pytest.raises(TimeoutError):
        shop.dispatch("o-1", request_for(500))
    assert refusal(shop.dispatch, "o-1", request_for(9000)) == "busy"
    shop.dispatch("o-1", request_for(500))
    assert pay.keys == [pay.keys[0]] * 2


@pytest.mark.parametrize("opaque", [Charge(threading.Lock()), attempt, object()])
def test_a_request_that_cannot_be_compared_leaves_its_doubt_to_a_block(orders, opaque):
    shop = Dispatcher(orders, [pay := FlakyPay()])
    with pytest.raises(TimeoutError):
        shop.dispatch("o-1", opaque, data=DATA)
    assert refusal(shop.dispatch, "o-1", opaque, data=DATA) == "busy"
    assert attempt(orders) == pay.keys[0]


def yields(context):
    yield


async def yields_later(context):
    yield


@pytest.mark.parametrize(
    ("run", "hold"), [(yields, None), (yields_later, None), (lambda c: yields(c), "in_doubt")]
)
def test_a_handler_that_is_a_generator_commits_nothing(orders, run, hold):
    shop = Dispatcher(orders, [SimpleNamespace(event="pay", validate=bool, run=run)])
    assert refusal(shop.dispatch, "o-1") == "invalid_handler"
    assert standing(orders) == ("initiated", hold)


def test_a_call_that_an_async_handler_returns_is_awaited_inside_the_block(orders):
    async def charge():
        raise NothingHappened

    async def run(context):
        return charge()

    shop = Dispatcher(orders, [SimpleNamespace(event="pay", validate=bool, run=run)])
    assert refusal(shop.dispatch, "o-1") == "nothing_happened"
    assert standing(orders) == ("initiated", None)
