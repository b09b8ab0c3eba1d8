"""The object that an inside action is handed. The action has no other way to reach the engine."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from interlock.limits import Limits

# These are slow to import, and `interlock check` loads this module.
if TYPE_CHECKING:
    from interlock.core.interpreter.messages import Outcome
    from interlock.store.channels import ChannelRow
    from interlock.store.events import EventRow


class Waiting(NamedTuple):
    """The step is run again at the time `until`, or earlier if it gets a signal."""

    until: int
    # A sentence for the trace.
    note: str | None = None
    # A struct that is stored with the wait.
    data: Any = None
    status: str = "waiting"
    # The part of the output that is known already, for the trace.
    output: dict[str, Any] | None = None


# An output means that the step has succeeded.
Result: TypeAlias = "Mapping[str, Any] | Waiting | Outcome"


class StepContext(Protocol):
    """An inside step, as its action sees it. `engine/steps/context.py` implements this.

    Every method works in the run's transaction, and with the authority of the workflow's owner.
    """

    # The step's fields, with templates filled in.
    args: Mapping[str, Any]
    # The engine's time, in milliseconds.
    now: int
    limits: Limits
    # Whether the step has waited, and is now being run again.
    is_resumed: bool
    # The id of the message that triggered the run, or "".
    trigger_message: str

    async def channel(self, name: str | None = None) -> ChannelRow:
        """The channel with this name or id, or the run's own. The owner must be a member of it."""

    async def find_message(self, message_id: str) -> EventRow: ...

    async def members_named(self, name: str) -> list[str]:
        """The ids of the members who have this name, role or key."""

    async def post(self, channel: ChannelRow, field: str, parent: EventRow | None) -> EventRow:
        """Post the text of one of the step's fields, whose template decides who is mentioned."""

    async def send_direct(self, member_id: str, text: str) -> EventRow: ...

    async def react(self, message: EventRow, emoji: str) -> EventRow: ...

    async def set_topic(self, channel: ChannelRow, topic: str) -> None: ...

    async def warn(self, code: str, news: str) -> None:
        """Add a note to the trace, and notify the owner. `news` completes "The workflow ..."."""

    # An action that calls one of these four must have the matching trait, such as `moves_entity`.

    async def move_entity(self) -> Result: ...

    async def call_workflow(self) -> Result: ...

    async def ask_approval(self) -> Result: ...

    async def await_event(self) -> Result: ...
