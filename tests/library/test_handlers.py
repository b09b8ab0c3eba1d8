import asyncio

import pytest

from interlock import AmbiguousHandler, AsyncDispatcher, AsyncEntities, Dispatcher, NoHandler
from interlock.testing import assert_handlers_comply
from tests.library.orders import ORDER, refusal


class Plain:
    def __init__(self, event, *states):
        self.event, self.states, self.runs = event, states, []

    def validate(self, context):
        return context.state in self.states and context.request in (None, self.event)

    def run(self, context):
        self.runs.append(context)
        return self.event


class Awaiting(Plain):
    async def validate(self, context):
        await asyncio.sleep(0)
        return super().validate(context)

    async def run(self, context):
        await asyncio.sleep(0)
        return super().run(context)


@pytest.mark.parametrize("kind", [Plain, Awaiting])
def test_the_one_willing_handler_runs_inside_the_guard(orders, kind):
    pay, cancel = kind("pay", "initiated"), kind("cancel", "initiated")
    shop = Dispatcher(orders, [pay, cancel])
    with pytest.raises(AmbiguousHandler, match=f"{kind.__name__} and {kind.__name__}"):
        shop.dispatch("o-1")
    assert shop.dispatch("o-1", "pay", actor="Ann", data={"cents": 9}) == "pay"
    with pytest.raises(NoHandler, match='"o-1" in "paid"'):
        shop.dispatch("o-1", "cancel")
    [context] = pay.runs
    assert context.idempotency_key
    assert cancel.runs == []
    last = orders.history("o-1")[-1]
    assert (last.event, last.actor, last.data) == ("pay", "Ann", {"cents": 9})


@pytest.mark.parametrize("kind", [Plain, Awaiting])
async def test_either_dispatcher_runs_either_handler_inside_a_running_loop(orders, kind):
    assert Dispatcher(orders, [kind("pay", "initiated")]).dispatch("o-1") == "pay"
    async with AsyncEntities(ORDER) as others:
        await others.create("o-1")
        shop = AsyncDispatcher(others, [kind("pay", "initiated"), kind("deliver", "paid")])
        assert await shop.dispatch("o-1") == "pay"
        assert await shop.dispatch("o-1", roles=["merchant"]) == "deliver"
        assert await others.state("o-1") == "delivered"


def test_a_handler_does_not_run_if_the_entity_changed_after_it_validated(orders):
    class Overtaken(Plain):
        def validate(self, context):
            return bool(orders.move("o-1", "pay"))

    note = Overtaken("note")
    assert refusal(Dispatcher(orders, [note]).dispatch, "o-1") == "conflict"
    assert note.runs == []


def test_what_is_no_handler_for_this_machine_is_refused_at_once(orders):
    assert refusal(Dispatcher, orders, [object()]) == "invalid_handler"
    assert refusal(Dispatcher, orders, [Plain("pai")]) == "unknown_event"


@pytest.mark.parametrize("kind", [Plain, Awaiting])
def test_the_helper_names_each_state_that_a_handler_should_not_accept(kind):
    handlers = [kind("pay", "initiated"), kind("deliver", "initiated", "paid"), kind("note")]
    with pytest.raises(AssertionError) as failure:
        assert_handlers_comply(ORDER, handlers, ["pay", "deliver"])
    assert str(failure.value).splitlines()[1:] == [
        f"- {kind.__name__} accepts \"initiated\" for the request 'deliver', but an order cannot go"
        ' from "initiated" to "delivered"; the legal way is'
        " initiated -pay-> paid -deliver-> delivered",
        f"- {kind.__name__} accepts no state; add a request that it handles to `requests`",
    ]
    assert_handlers_comply(ORDER, handlers[:1])
    assert [handler.runs for handler in handlers] == [[], [], []]
