"""What an exception in a block leaves, and who may take that up."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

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
