"""A caller's arguments, checked and copied before they reach a transaction."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from interlock.core.authority import Person, name_key
from interlock.definition.jsontext import compact_json, parse_json, require_clean
from interlock.engine.entities.guard import Actor
from interlock.errors import Invalid


@dataclass(frozen=True, slots=True)
class Move:
    """A transition that a caller asks for."""

    entity_id: str
    event: str | None
    to: str | None
    actor: Actor
    data: dict[str, Any]
    expected_seq: int | None

    def __post_init__(self) -> None:
        checked_id(self.entity_id)
        if self.event is None and self.to is None:
            raise Invalid("name the transition with an event or to=", code="invalid_transition")
        for what, name in (("event", self.event), ("to", self.to)):
            if name is not None:
                _checked_text(name, what)
        if not isinstance(self.expected_seq, int | None):
            raise Invalid(f"expected_seq is a whole number, not {self.expected_seq!r}")


def checked_id(entity_id: str) -> str:
    if not isinstance(entity_id, str):
        raise Invalid(f"an entity's id is a str, not {entity_id!r}", code="invalid_entity_id")
    return entity_id


def checked_actor(actor: str | None, roles: Iterable[str] = ()) -> Actor:
    """The program vouches for both. The person has no key, being no member of a community."""
    name = "" if actor is None else name_key(_checked_text(actor, "actor"))
    held = tuple(name_key(_checked_text(role, "a role")) for role in role_list(roles))
    return Actor(actor or None, Person("", name, held))


def role_list(roles: Iterable[str]) -> tuple[str, ...]:
    return (roles,) if isinstance(roles, str) else tuple(roles)


def checked_data(data: Mapping[str, Any] | None) -> dict[str, Any]:
    if data is None:
        return {}
    if not isinstance(data, Mapping):
        raise Invalid(f"data is a mapping, not a {type(data).__name__}", code="invalid_json")
    try:
        copy: dict[str, Any] = parse_json(compact_json(dict(data)))
    except (TypeError, ValueError, RecursionError, msgspec.EncodeError) as error:
        raise Invalid(f"data cannot be stored as JSON: {error}", code="invalid_json") from None
    return copy


def _checked_text(text: str, what: str) -> str:
    if not isinstance(text, str):
        raise Invalid(f"{what} is a str, not {text!r}")
    require_clean(text, what)
    return text
