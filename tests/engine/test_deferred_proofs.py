import asyncio
import threading

import pytest

from interlock.definition.diagnostics import DefinitionError
from interlock.engine.commands import proofs
from tests.support.orders import ORDER, codes, order_workflow


async def test_a_slow_proof_holds_up_no_writer_and_is_made_again_if_the_machine_changed(
    world, monkeypatch
):
    await world.machine(ORDER)
    begun, may_end, verify = threading.Event(), threading.Event(), proofs.verify

    def slow_verify(*args):
        begun.set()
        assert may_end.wait(30)
        return verify(*args)

    monkeypatch.setattr(proofs, "verify", slow_verify)
    source = order_workflow("{id: a, action: transition, event: cancel}", entity="state: initiated")
    saving = asyncio.create_task(world.save(source))
    await asyncio.to_thread(begun.wait)
    await world.machine(ORDER.replace("cancel: {from: initiated", "cancel: {from: paid"))
    may_end.set()
    with pytest.raises(DefinitionError) as refusal:
        await saving
    assert codes(refusal) == ["illegal-transition"]
