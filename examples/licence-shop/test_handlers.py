from unittest.mock import ANY, Mock

import pytest
from handlers import ORDER, Cancel, Deliver, Pay
from uncompliant.deliver_unpaid import DeliverUnpaid

from interlock import Dispatcher, Entities, IllegalTransition, NoHandler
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


def test_the_uncompliant_handler_fails_its_check(outside):
    with pytest.raises(AssertionError, match='DeliverUnpaid accepts "initiated"'):
        assert_handlers_comply(ORDER, [DeliverUnpaid(outside.send_licence)], REQUESTS)


def test_the_uncompliant_handler_raises_before_it_delivers(orders, outside):
    shop = Dispatcher(orders, [DeliverUnpaid(outside.send_licence)])
    with pytest.raises(IllegalTransition):
        shop.dispatch("o-1", "deliver")
    outside.send_licence.assert_not_called()
