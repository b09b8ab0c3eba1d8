from typing import Any

from interlock.core.interpreter.messages import Failed, Outcome, Succeeded
from interlock.definition.actions import TRANSITION
from interlock.engine import access
from interlock.engine.actions.base import StepContext, Waiting, WaitingAction
from interlock.engine.entities import guard, reservations
from interlock.engine.topics import entity_free_topic
from interlock.store.entities import COMMITTED
from interlock.store.tasks import LISTENERS, NEVER, ListenerRow


class Transition(WaitingAction):
    spec = TRANSITION

    async def begin(self, context: StepContext) -> Outcome | Waiting:
        work, run, args, entity = context.work, context.run, context.args, context.open.entity
        assert entity is not None
        machine = await work.node.catalog.machine(work.tx, entity["machine"])
        actor = guard.Actor.of(await access.find_member(work, run.owner), run)
        try:
            permit = await guard.judge(
                work,
                machine,
                entity["id"],
                actor,
                event=args["event"],
                to=args["to"],
                data=args["data"],
            )
        except guard.Busy as busy:
            topic = entity_free_topic(machine.name, entity["id"])
            listener = ListenerRow(run.id, context.task_id, work.tx.next_seq(), topic, "", {})
            LISTENERS.put(work.tx, listener)
            return Waiting(NEVER, f"waiting for its turn: {busy.message}")
        if permit.edge.effect is None:
            moved = await guard.commit(work, permit)
            return Succeeded(reservations.describe(permit.as_event(COMMITTED), moved))
        task = reservations.reserve(work, permit, waiter=context.task_id)
        key = reservations.idempotency_key(work, task)
        return Waiting(NEVER, f"the machine's effect is called with the Idempotency-Key {key}")

    async def resume(
        self, context: StepContext, data: dict[str, Any], signal: dict[str, Any] | None
    ) -> Outcome | Waiting:
        assert signal is not None
        if "output" in signal:
            return Succeeded(signal["output"])
        if "error" in signal:
            return Failed(signal["error"]["code"], signal["error"]["message"])
        return await self.begin(context)
