"""The signals that end a task's wait before its time.

A signal is stored as JSON with its task, and later releases read it: give each new field a
default, and rename neither a field nor a tag.
"""

from typing import Any

from msgspec import Struct

from interlock.core.run_state import Failure


class Answered(Struct, frozen=True, tag="answered"):
    """An approval request was approved or denied."""


class Settled(Struct, frozen=True, tag="settled"):
    """A reservation ended. It has an `output` if it was committed, and an `error` if released."""

    output: dict[str, Any] | None = None
    error: Failure | None = None


class EntityFree(Struct, frozen=True, tag="entity_free"):
    """The entity is no longer held, and this task is first in its queue."""


class DeadEnd(Struct, frozen=True, tag="dead_end"):
    """The entity can no longer reach any of the states that the step waits for."""


class EventArrived(Struct, frozen=True, tag="event_arrived"):
    """An event matched a `wait_for` step."""

    id: str
    event: dict[str, Any]


class RunEnded(Struct, frozen=True, tag="run_ended"):
    """The run that a step called has ended."""

    run_id: str
    status: str
    error: Failure | None
    vars: dict[str, Any]


Signal = Answered | Settled | EntityFree | DeadEnd | EventArrived | RunEnded
