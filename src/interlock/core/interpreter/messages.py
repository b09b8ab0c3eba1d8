"""What goes into the interpreter, and the effects that come out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from interlock.core.interpreter.state import Ending, Failure, FinalStatus, OpenStep
from interlock.definition.workflow import Step


@dataclass(frozen=True, slots=True)
class Succeeded:
    output: Mapping[str, Any]
    variables: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Failed:
    code: str
    message: str
    output: Mapping[str, Any] | None = None
    # Whether another attempt could go differently, and the pause that the other side asked for.
    retryable: bool = False
    retry_after: float | None = None


@dataclass(frozen=True, slots=True)
class NotApproved:
    output: Mapping[str, Any]
    message: str
    expired: bool


@dataclass(frozen=True, slots=True)
class Stopped:
    status: FinalStatus
    reason: str | None


Outcome = Succeeded | Failed | NotApproved | Stopped


@dataclass(frozen=True, slots=True)
class Proceed:
    """Start, or go on after `Pause`."""


@dataclass(frozen=True, slots=True)
class TryAgain:
    """Go back to the step that failed the run."""


@dataclass(frozen=True, slots=True)
class Seen:
    """The answer to `Look`. `state` is None if there is no such entity."""

    machine: str
    id: str
    state: str | None
    seq: int = 0


@dataclass(frozen=True, slots=True)
class Report:
    """The answer to `Perform`."""

    entry: int
    outcome: Outcome


Input = Proceed | TryAgain | Seen | Report


@dataclass(frozen=True, slots=True)
class Perform:
    """Make an attempt at a step, after `pause` seconds if the last one ended in `failure`."""

    open: OpenStep
    pause: float = 0
    failure: Failure | None = None


@dataclass(frozen=True, slots=True)
class Close:
    """Write a step's end in the trace. One that never began, such as a skipped one, is new."""

    entry: int
    step: Step
    items: tuple[int, ...]
    status: str
    output: Mapping[str, Any] | None = None
    failure: Failure | None = None
    note: str | None = None
    is_new: bool = False


@dataclass(frozen=True, slots=True)
class Look:
    """Read an entity's present state."""

    machine: str
    id: str


@dataclass(frozen=True, slots=True)
class Pause:
    """Much has been done in one go: commit it, then send `Proceed`."""


@dataclass(frozen=True, slots=True)
class Finish:
    ending: Ending


Effect = Perform | Close | Look | Pause | Finish
