"""The two kinds of action. Anyone may subclass `Action`; an `InsideAction` is built in."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from interlock.actions.context import Result, StepContext
from interlock.definition.fields import ActionSpec
from interlock.errors import Refusal

# This is slow to import, and `interlock check` loads this module.
if TYPE_CHECKING:
    from interlock.egress.outbound import Outbound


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
    """One attempt at an outside step."""

    # The step's fields, with templates and secrets filled in.
    args: Mapping[str, Any] = field(repr=False)
    # The same for every attempt at this step and item: pass it on, so that repeats do no harm.
    idempotency_key: str
    attempt: int
    # Whether the step has `retry`.
    may_retry: bool
    # Makes HTTP requests under the outbound rules.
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


class InsideAction(ABC):
    """A step whose effects commit with the run's progress, and so happen exactly once."""

    spec: ClassVar[ActionSpec]

    @abstractmethod
    async def run(self, step: StepContext) -> Result:
        """Return the step's output, or a `Waiting`, after which this is called again.

        A Refusal fails the step and undoes nothing, so check first and write last.
        """
