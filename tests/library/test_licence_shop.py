import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from interlock import DefinitionError, Dispatcher, Entities, IllegalTransition
from interlock.testing import assert_handlers_comply
from tests.support.parsing import read_project

SHOP = Path(__file__).parents[2] / "examples" / "licence-shop"


def check(folder):
    paths = [path for path in folder.rglob("*.yaml") if not path.name.endswith(".test.yaml")]
    return read_project({path.name: path.read_bytes() for path in paths}).check()


def test_check_refuses_the_uncompliant_workflow_and_nothing_else():
    assert check(SHOP / "workflows") == []
    [refusal] = check(SHOP)
    assert (refusal.file, refusal.code) == ("deliver-unpaid.yaml", "illegal-transition")
    assert refusal.message in (SHOP / "README.md").read_text()


def test_the_uncompliant_handler_fails_its_test_and_never_delivers():
    order, delivered = runpy.run_path(SHOP / "handlers.py")["ORDER"], []
    unpaid = runpy.run_path(SHOP / "uncompliant" / "deliver_unpaid.py")["DeliverUnpaid"]
    handler = unpaid(lambda *delivery: delivered.append(delivery))
    with pytest.raises(AssertionError, match='cannot go from "initiated" to "delivered"'):
        assert_handlers_comply(order, [handler], ["deliver"])
    with Entities(order) as orders:
        orders.create("o-1")
        with pytest.raises(IllegalTransition):
            Dispatcher(orders, [handler]).dispatch("o-1", "deliver")
    assert delivered == []


def test_the_examples_own_tests_pass():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", str(SHOP)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


async def test_a_server_delivers_a_paid_order_and_no_other(world, mock):
    def source(name):
        return (SHOP / f"{name}.yaml").read_text().replace("http://127.0.0.1:8421", mock.url)

    await world.machine(source("workflows/order"))
    pay, cancel, _ = [
        await world.save(source(f"workflows/{name}")) for name in ("pay", "cancel", "deliver")
    ]
    with pytest.raises(DefinitionError, match="illegal-transition"):
        await world.save(source("uncompliant/deliver-unpaid"))
    await world.create_entity("o-2")
    for workflow, order in ((pay, "o-1"), (cancel, "o-2"), (pay, "o-2")):
        await world.hook(workflow, json.dumps({"order_id": order}).encode())
    assert await world.said() == [
        "Order o-1 is paid",
        "Order o-1 is delivered",
        "Order o-2 is canceled",
    ]
    assert [json.loads(request.body) for request in mock.calls] == [{"order": "o-1"}]
