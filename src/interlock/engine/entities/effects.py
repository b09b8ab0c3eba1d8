"""Attempts at a machine's effect, and what each result means for its reservation."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from interlock.core.interpreter.messages import Failed
from interlock.definition.machine import Effect
from interlock.egress.messages import Caller, CallFailed
from interlock.engine.authority import secrets
from interlock.engine.authority.outbound import Outbound, is_expected
from interlock.engine.entities import effect_fields, reservations
from interlock.engine.kernel.tasks import put_task
from interlock.engine.kernel.work import Work
from interlock.errors import Refusal
from interlock.limits import Limits
from interlock.store.tasks import TASKS, TaskRow


@dataclass
class EffectAttempt:
    effect: Effect
    fields: Mapping[str, Any] = field(repr=False)
    idempotency_key: str
    resolved: secrets.ResolvedSecrets
    limits: Limits
    was_ambiguous: bool
    setback: Failed | None = None

    async def make(self, caller: Caller) -> None:
        timeout = min(self.effect.timeout_secs or 0, self.limits.step_seconds)
        http = Outbound(caller, self.limits, self.idempotency_key, self.resolved, timeout=timeout)
        try:
            response = await http.send_fields(self.fields)
        except CallFailed as error:
            why = self.resolved.redactor().text(error.message)
            self.setback = Failed(
                error.code, why, None, error.retryable, maybe_happened=error.maybe_delivered
            )
            return
        if not is_expected(response.status, self.fields["expect"]):
            self.setback = http.setback(response, is_repeat=self.was_ambiguous)

    async def record(self, work: Work, task: TaskRow) -> None:
        if self.setback is None:
            await reservations.commit(work, task)
            return
        attempts, retry = task.data["attempts"] + 1, self.effect.retry
        ambiguous = self.was_ambiguous or self.setback.maybe_happened
        task = replace(task, data={**task.data, "attempts": attempts, "ambiguous": ambiguous})
        if self.setback.retryable and attempts < retry.attempts:
            due_at = work.now + int((self.setback.retry_after or retry.pause(attempts)) * 1000)
            put_task(work, replace(task, due_at=due_at, holder=None, fence=0, failed_attempts=0))
        else:
            await give_up_on_effect(work, task, self.setback.message)


async def prepare_effect(work: Work, task: TaskRow) -> EffectAttempt | None:
    reserved = await reservations.reserved_event(work, task)
    # The version that allowed it, so that a change of machine cannot redirect a retry.
    version = reserved.machine_version
    machine = await work.node.catalog.machine_version(work.tx, reserved.machine, version)
    assert machine is not None
    effect = machine.edge(reserved.from_state or "", event=reserved.event).effect
    assert effect is not None
    try:
        resolved = await secrets.resolve_for_machine(work, sorted(effect.secrets), machine.name)
        fields = effect_fields.render(effect, reserved, resolved.values)
    except Refusal as error:
        await give_up_on_effect(work, task, error.message)
        return None
    # Saved before the call: if this node dies now, the next must assume that it got through.
    TASKS.put(work.tx, replace(task, data={**task.data, "ambiguous": True}))
    key = reservations.idempotency_key(work, task)
    return EffectAttempt(effect, fields, key, resolved, work.limits, task.data["ambiguous"])


async def give_up_on_effect(work: Work, task: TaskRow, why: str) -> None:
    if task.data["ambiguous"]:
        await reservations.doubt(work, task, why)
    else:
        await reservations.release(work, task, f"the effect did not happen: {why}")
