from unittest.mock import ANY, Mock

import pytest
from handlers import ORDER, Cancel, CardDeclined, Deliver, Pay
from uncompliant.deliver_unpaid import DeliverUnpaid

from interlock import Busy, Dispatcher, Entities, IllegalTransition, NoHandler, NothingHappened
from interlock.testing import assert_handlers_comply

REQUESTS = ["pay", "deliver", "cancel"]


@pytest.fixture
def orders():
    with Entities(ORDER) as orders:
        orders.create("o-1")
        yield orders


@pytest.fixture
def outside():
    return Mock()


@pytest.fixture
def handlers(outside):
    return [Pay(outside.charge), Deliver(outside.send_licence), Cancel(outside.notify)]


def test_the_handlers_comply_with_the_machine(handlers):
    assert_handlers_comply(ORDER, handlers, REQUESTS)


def test_a_paid_order_is_delivered(orders, handlers, outside):
    shop = Dispatcher(orders, handlers)
    shop.dispatch("o-1", "pay")
    shop.dispatch("o-1", "deliver")
    assert orders.state("o-1") == "delivered"
    outside.charge.assert_called_once_with("o-1", ANY)
    outside.send_licence.assert_called_once_with("o-1", ANY)


def test_a_canceled_order_cannot_be_paid(orders, handlers, outside):
    shop = Dispatcher(orders, handlers)
    shop.dispatch("o-1", "cancel")
    with pytest.raises(NoHandler):
        shop.dispatch("o-1", "pay")
    assert orders.state("o-1") == "canceled"
    outside.charge.assert_not_called()


def test_an_order_whose_card_is_declined_can_be_canceled(orders, handlers, outside):
    shop = Dispatcher(orders, handlers)
    outside.charge.side_effect = CardDeclined
    with pytest.raises(NothingHappened):
        shop.dispatch("o-1", "pay")
    shop.dispatch("o-1", "cancel")
    assert orders.state("o-1") == "canceled"


def test_a_charge_that_times_out_can_only_be_repeated_under_its_key(orders, handlers, outside):
    shop = Dispatcher(orders, handlers)
    outside.charge.side_effect = [TimeoutError, None]
    with pytest.raises(TimeoutError):
        shop.dispatch("o-1", "pay")
    with pytest.raises(Busy):
        shop.dispatch("o-1", "cancel")
    shop.dispatch("o-1", "pay")
    first, second = outside.charge.call_args_list
    assert (first, orders.state("o-1")) == (second, "paid")


def test_the_uncompliant_handler_fails_its_check(outside):
    with pytest.raises(AssertionError, match='DeliverUnpaid accepts "initiated"'):
        assert_handlers_comply(ORDER, [DeliverUnpaid(outside.send_licence)], REQUESTS)


def test_the_uncompliant_handler_raises_before_it_delivers(orders, outside):
    shop = Dispatcher(orders, [DeliverUnpaid(outside.send_licence)])
    with pytest.raises(IllegalTransition):
        shop.dispatch("o-1", "deliver")
    outside.send_licence.assert_not_called()
