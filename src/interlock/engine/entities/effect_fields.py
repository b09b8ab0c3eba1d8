"""The call that a machine's effect makes for one transition."""

from collections.abc import Mapping
from typing import Any

from interlock.core.arguments import render_arguments
from interlock.definition.actions import CALL_WEBHOOK
from interlock.definition.machine import Effect
from interlock.definition.scope import Scope
from interlock.definition.template import MissingValue
from interlock.engine.authority import secrets
from interlock.engine.kernel.work import Work
from interlock.errors import Invalid, Refusal
from interlock.store.entities import EntityEventRow


def render(effect: Effect, reserved: EntityEventRow, resolved: Mapping[str, str]) -> dict[str, Any]:
    """`resolved` holds the values of the machine's secrets."""
    entity = {"machine": reserved.machine, "id": reserved.entity, "state": reserved.from_state}
    roots = {
        "entity": {**entity, "seq": reserved.seq},
        "data": reserved.data,
        "event": reserved.event,
        "actor": reserved.actor,
        "secrets": resolved,
    }
    return render_arguments(CALL_WEBHOOK.fields, effect.args, Scope(roots))


async def require_values(work: Work, effect: Effect, reserved: EntityEventRow) -> None:
    """Raises `missing_value`. Any other fault is left to the first attempt, which logs it."""
    try:
        resolved = await secrets.resolve_for_machine(work, sorted(effect.secrets), reserved.machine)
        render(effect, reserved, resolved.values)
    except MissingValue as missing:
        why = f'the effect of "{reserved.event}" cannot be called: {missing.message}'
        raise Invalid(why, code=missing.code, **missing.details) from None
    except Refusal:
        return
