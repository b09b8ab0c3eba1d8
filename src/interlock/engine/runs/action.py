"""What an action is. `Action` is for anyone to subclass; `InsideAction` is for the engine's own."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from interlock.definition.fields import NO_TRAITS, ActionSpec
from interlock.engine.kernel.actions import is_built_in
from interlock.errors import Invalid, NotFound, Refusal

if TYPE_CHECKING:
    from interlock.core.interpreter.messages import Outcome
    from interlock.core.run_state import OpenStep
    from interlock.definition.scope import Scope
    from interlock.definition.workflow import Step, Workflow
    from interlock.engine.authority.outbound import Outbound
    from interlock.engine.kernel.work import Work
    from interlock.store.runs import RunRow
    from interlock.store.signals import Signal

ENTRY_POINT_GROUP = "interlock.actions"


class ActionError(Refusal):
    """Fails a step. If `retryable`, one with `retry` tries again, after `retry_after` seconds."""

    code = "action_failed"

    def __init__(
        self,
        message: str,
        *,
        code: str | None = None,
        retryable: bool = False,
        retry_after: float | None = None,
        output: Mapping[str, Any] | None = None,
        maybe_happened: bool = False,
    ) -> None:
        super().__init__(message, code=code)
        self.retryable = retryable
        self.retry_after = retry_after
        self.output = output
        self.maybe_happened = maybe_happened


@dataclass(frozen=True, slots=True)
class ActionCall:
    """One attempt at a step."""

    # The step's fields, with templates and secrets filled in.
    args: Mapping[str, Any] = field(repr=False)
    # The same for every attempt at this step and item: pass it on, so that repeats do no harm.
    idempotency_key: str
    attempt: int
    # Whether the step has `retry`.
    may_retry: bool
    # Makes HTTP requests inside the outbound boundary.
    http: Outbound
    # Sentences added here appear in the step's trace.
    notes: list[str] = field(default_factory=list)
    # An earlier attempt under this key may have arrived.
    is_repeat: bool = False
    # The `if` of a later step reads this one's `status` or `ok`.
    status_is_read: bool = False


class Action(ABC):
    """A step that reaches outside the database. It runs at least once, in no transaction."""

    spec: ClassVar[ActionSpec]

    @abstractmethod
    async def run(self, call: ActionCall) -> Mapping[str, Any]:
        """Return the step's output as JSON values, or raise ActionError."""


@dataclass(frozen=True, slots=True)
class Waiting:
    """The step goes on at `until` or when signalled, and is then given `data` back."""

    until: int
    note: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    status: str = "waiting"
    # What is known of the output so far, for the trace.
    output: dict[str, Any] | None = None


class StepContext(Struct, frozen=True):
    work: Work
    run: RunRow
    workflow: Workflow
    step: Step
    open: OpenStep
    scope: Scope
    args: Mapping[str, Any]
    task_id: str


class InsideAction(ABC):
    """A step whose effects commit with the run's progress, and so happen exactly once.

    A Refusal fails the step and undoes nothing, so check first and write last.
    """

    spec: ClassVar[ActionSpec]

    @abstractmethod
    async def begin(self, context: StepContext) -> Outcome | Waiting: ...


class WaitingAction(InsideAction):
    """An inside action whose `begin` may return `Waiting`."""

    @abstractmethod
    async def resume(
        self, context: StepContext, data: dict[str, Any], signal: Signal | None
    ) -> Outcome | Waiting:
        """Go on after a wait. With no signal, its time has come."""


class Actions:
    """The actions by name. Those of other packages are loaded when a workflow first names one."""

    def __init__(self, actions: Iterable[Action | InsideAction] = ()) -> None:
        self._by_name: dict[str, Action | InsideAction] = {}
        for action in actions:
            self._by_name.setdefault(action.spec.name, action)

    def __getitem__(self, name: str) -> Action | InsideAction:
        action = self._by_name.get(name)
        if action is None:
            raise NotFound(
                f'the action "{name}" is not installed on this server; install its package,'
                " restart, and retry the run",
                code="unknown_action",
            )
        return action

    def find_spec(self, name: str) -> ActionSpec | None:
        action = self._by_name.get(name) or self._load(name)
        if action is None:
            return None
        if is_built_in(name):
            return action.spec
        return replace(action.spec, name=name, outside=isinstance(action, Action), traits=NO_TRAITS)

    def _load(self, name: str) -> Action | None:
        from importlib.metadata import entry_points

        for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
            try:
                action = entry.load()()
                if not isinstance(action, Action) or not isinstance(action.spec, ActionSpec):
                    raise TypeError("it is not a subclass of interlock.Action with a spec")
            except Exception as error:
                message = f'the action "{name}" ({entry.value}) could not be loaded: {error}'
                raise Invalid(message, code="broken_action") from error
            self._by_name[name] = action
            return action
        return None
