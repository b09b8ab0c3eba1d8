"""The values that the library returns. They are plain data, and never use the database."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from interlock.formats.instants import datetime_of
from interlock.store.entities import IN_DOUBT, EntityEventRow, EntityRow


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    state: str
    # The number of its log's last row, which is what `expected_seq` is compared with.
    seq: int
    # "reserved" while a transition is under way, or "in_doubt".
    hold: str | None
    updated_at: datetime

    @property
    def in_doubt(self) -> bool:
        return self.hold == IN_DOUBT

    @classmethod
    def of(cls, row: EntityRow) -> Self:
        return cls(row.id, row.state, row.last_seq, row.hold, datetime_of(row.updated_at))


@dataclass(frozen=True, slots=True)
class Change:
    """A change of state. An entity's first has the event "created" and no `from_state`."""

    seq: int
    event: str
    from_state: str | None
    to_state: str
    actor: str | None
    data: dict[str, Any]
    at: datetime
    # The workflow run that made it, if one did.
    run: str | None
    machine_version: int

    @classmethod
    def of(cls, row: EntityEventRow) -> Self:
        move = (row.event, row.from_state, row.to_state)
        return cls(
            row.seq, *move, row.actor, row.data, datetime_of(row.at), row.run, row.machine_version
        )


@dataclass(frozen=True, slots=True)
class Reservation:
    """A transition that has been allowed, and that holds its entity until the block ends."""

    id: str
    event: str
    from_state: str
    to_state: str
    # Pass it to the outside service, so that repeats do no harm.
    idempotency_key: str
