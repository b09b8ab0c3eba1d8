"""Outside steps: recorded first, made outside any transaction, then reported to the run."""

import asyncio
import logging
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from msgspec.structs import replace

from interlock.core.arguments import render_arguments
from interlock.core.endpoints import owning_edge
from interlock.core.interpreter.messages import Failed, Outcome, Report, Succeeded
from interlock.core.interpreter.state import OpenStep
from interlock.core.interpreter.view import scope_of
from interlock.core.machine import Machine
from interlock.core.redaction import REDACTED, Redactor
from interlock.definition.jsontext import compact_json, parse_json, repair_text
from interlock.definition.workflow import secrets_in
from interlock.egress.messages import Caller, CallFailed
from interlock.engine import secrets
from interlock.engine.actions.base import Action, ActionCall, ActionError
from interlock.engine.host import require_fresh_standing
from interlock.engine.outbound import Outbound
from interlock.engine.runs import trace
from interlock.engine.runs.driver import Driver
from interlock.engine.work import Work
from interlock.errors import Forbidden, InterlockError, NotFound, Unavailable
from interlock.limits import NO_LIMIT, Limits
from interlock.store.runs import RUNS
from interlock.store.tasks import TASKS, TaskRow

log = logging.getLogger(__name__)


@dataclass
class StepAttempt:
    action: Action
    args: Mapping[str, Any] = field(repr=False)
    opened: OpenStep
    idempotency_key: str
    may_retry: bool
    timeout: int
    lent: secrets.Lent
    check_url: Callable[[str], None]
    limits: Limits
    # The community, run and step, for the log.
    place: Mapping[str, str]
    notes: list[str] = field(default_factory=list)
    outcome: Outcome | None = None

    async def make(self, caller: Caller) -> None:
        http = Outbound(caller, self.limits, self.idempotency_key, self.lent, self.check_url)
        call = ActionCall(
            self.args, self.idempotency_key, self.opened.attempt, self.may_retry, http, self.notes
        )
        redactor = self.lent.redactor()
        try:
            async with asyncio.timeout(self.timeout):
                output = await self.action.run(call)
            self.outcome = Succeeded(self._plain(output, redactor))
        except Exception as error:
            self.outcome = self._failure(error, redactor)
        self.notes[:] = [repair_text(redactor.text(str(note)))[:1000] for note in self.notes]

    async def record(self, work: Work, task: TaskRow) -> None:
        assert task.run is not None
        assert self.outcome is not None
        await trace.update(work, task.run, self.opened.entry, self.notes)
        await _report(await Driver.load(work, task.run), task, self.outcome)

    def _failure(self, error: Exception, redactor: Redactor) -> Failed:
        if isinstance(error, TimeoutError):
            message = f"the step took longer than its limit of {self.timeout} s"
            return Failed("step_timeout", message, retryable=True)
        if not isinstance(error, InterlockError):
            stack = redactor.text("".join(traceback.format_exception(error)))
            log.error("an action raised an error\n%s", stack, extra=self.place)
            error = ActionError(f"the action raised {type(error).__name__}: {error}")
        message = repair_text(redactor.text(error.message))
        if isinstance(error, ActionError):
            try:
                output = error.output and self._plain(error.output, redactor)
            except (InterlockError, TypeError, ValueError, RecursionError):
                output = None
                self.notes.append("the failure's output is not JSON, and was not kept")
            return Failed(error.code, message, output, error.retryable, _pause(error.retry_after))
        return Failed(
            error.code, message, retryable=isinstance(error, CallFailed) and error.retryable
        )

    def _plain(self, output: Mapping[str, Any] | None, redactor: Redactor) -> dict[str, Any]:
        """Whatever an action returned, as JSON that can be stored."""
        limits = _for_output(self.limits.json_nesting)
        plain: dict[str, Any] = parse_json(compact_json(dict(output or {})), limits, repair=True)
        return {name: redactor.value(value) for name, value in plain.items()}


def _pause(asked: float | None) -> float | None:
    """An action may pass on whatever a service said."""
    return asked if isinstance(asked, int | float) and 0 <= asked < NO_LIMIT else None


@cache
def _for_output(json_nesting: int) -> Limits:
    """A reply may be nested as deeply as the limit allows, and then sits inside the output."""
    return Limits(json_nesting=json_nesting + 2)


async def prepare_call(work: Work, task: TaskRow) -> StepAttempt | None:
    """Check authority and render the request. A step that cannot be attempted fails here."""
    assert task.run is not None
    require_fresh_standing(work)
    driver = await Driver.load(work, task.run)
    opened = driver.open_step(task.data["entry"])
    try:
        attempt = await _attempt(driver, opened)
    except Unavailable:
        raise
    except InterlockError as error:
        await _report(driver, task, Failed(error.code, error.message))
        return None
    if task.strikes > 1:
        note = "an attempt was cut short, so it is made again under the same key"
        await trace.update(work, task.run, opened.entry, [note])
    RUNS.put(work.tx, replace(driver.run, status="running"))
    return attempt


async def note_shutdown(work: Work, task: TaskRow) -> None:
    assert task.run is not None
    note = "the server shut down during this call [shutting_down]; it will be made again"
    await trace.update(work, task.run, task.data["entry"], [note], status="pending")
    RUNS.put(work.tx, replace(await RUNS.require(work.tx, task.run), status="pending"))


async def _report(driver: Driver, task: TaskRow, outcome: Outcome) -> None:
    TASKS.delete(driver.work.tx, task.id)
    await driver.feed(Report(task.data["entry"], outcome))


async def record_masked_attempt(driver: Driver, opened: OpenStep) -> dict[str, Any]:
    """Trace an attempt, and return its fields with a stand-in for each secret.

    The trace is rendered without the secrets, rather than cleaned of them afterwards.
    """
    step = driver.workflow.all_steps[opened.step]
    assert step.spec is not None
    masks = dict.fromkeys(secrets_in(step.reads), REDACTED)
    scope = scope_of(driver.workflow, driver.state, opened).with_roots(secrets=masks)
    args = render_arguments(step.spec.fields, step.args, scope)
    shown = driver.redactor.value(args)
    await trace.record_attempt(driver.work, driver.run.id, opened, shown)
    return args


async def _attempt(driver: Driver, opened: OpenStep) -> StepAttempt:
    work, run = driver.work, driver.run
    step = driver.workflow.all_steps[opened.step]
    assert step.spec is not None
    action = work.node.actions[step.spec.name]
    assert isinstance(action, Action)
    await driver.require_standing(outside=True)
    args, names = await record_masked_attempt(driver, opened), secrets_in(step.reads)
    lent = await secrets.lend_to_workflow(work, names, run.owner, run.channel)
    if names:
        scope = scope_of(driver.workflow, driver.state, opened).with_roots(secrets=lent.values)
        args = render_arguments(step.spec.fields, step.args, scope)
    return StepAttempt(
        action,
        args,
        opened,
        ":".join([run.id, step.id, *map(str, opened.items)]),
        step.retry is not None,
        min(step.timeout_secs or work.limits.step_seconds, work.limits.step_seconds),
        lent,
        await _bypass_check(work),
        work.limits,
        {"community": work.tx.community, "run": run.id, "step": step.id},
    )


async def _bypass_check(work: Work) -> Callable[[str], None]:
    machines = (await work.node.catalog.sound_machines(work.tx, needed="effect")).values()
    with_effects = [each for each in machines if any(edge.effect for edge in each.edges)]
    theirs = {each.name: await _secrets_in_urls(work, each) for each in with_effects}

    def check(url: str) -> None:
        if with_effects and (owner := owning_edge(url, with_effects, theirs)):
            machine, edge = owner
            raise Forbidden(
                f'that URL belongs to "{edge.event}" of the machine "{machine.name}"; use a'
                " `transition` step, so that the state is checked first",
                code="effect_bypass",
            )

    return check


async def _secrets_in_urls(work: Work, machine: Machine) -> dict[str, str]:
    urls = (edge.effect.args["url"] for edge in machine.edges if edge.effect)
    values: dict[str, str] = {}
    for name in secrets_in(path for url in urls for path in url.reads):
        # An effect whose secret is not set can call nothing.
        with suppress(NotFound):
            values |= (await secrets.lend_to_machine(work, [name], machine.name)).values
    return values
