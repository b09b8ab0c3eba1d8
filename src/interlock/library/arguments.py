"""A caller's arguments, checked and copied before they reach a transaction."""

import json
import secrets
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import msgspec

from interlock.core.authority import Person
from interlock.engine.entities.guard import Actor, Move
from interlock.engine.kernel.digests import digest_of
from interlock.errors import Invalid
from interlock.formats.instants import unix_ms
from interlock.formats.jsontext import canonical_json, parse_unambiguous_json, require_clean
from interlock.formats.text import name_key


def checked_move(
    entity_id: str,
    event: str | None,
    to: str | None,
    actor: str | None,
    roles: Iterable[str],
    data: Mapping[str, Any] | None,
    expected_seq: int | None,
) -> Move:
    if event is None and to is None:
        raise Invalid("name the transition with an event or to=", code="invalid_transition")
    if not isinstance(expected_seq, int | None):
        raise Invalid(f"expected_seq is a whole number, not {expected_seq!r}")
    return Move(
        entity_id=checked_id(entity_id),
        event=optional_text(event, "event"),
        to=optional_text(to, "to"),
        actor=checked_actor(actor, roles),
        data=checked_data(data),
        expected_seq=expected_seq,
    )


def checked_id(entity_id: str) -> str:
    return _plain_text(entity_id, "an entity's id", "invalid_entity_id")


def checked_actor(actor: str | None, roles: Iterable[str] = ()) -> Actor:
    """The caller vouches for the name and the roles. The person is no member, so has no id."""
    name = optional_text(actor, "actor") or ""
    held = tuple(name_key(_checked_text(role, "a role")) for role in role_list(roles))
    return Actor(name or None, Person("", name_key(name), held))


def role_list(roles: Iterable[str]) -> tuple[str, ...]:
    if not isinstance(roles, Iterable):
        raise Invalid(f"roles is a str or a list of them, not {type(roles).__name__}")
    return (roles,) if isinstance(roles, str) else tuple(roles)


def checked_data(data: Mapping[str, Any] | None) -> dict[str, Any]:
    if data is None:
        return {}
    if not isinstance(data, Mapping):
        raise Invalid(f"data is a mapping, not a {type(data).__name__}", code="invalid_json")
    try:
        # msgspec's own encoder would turn NaN into null silently.
        plain = msgspec.to_builtins(data, enc_hook=_as_builtin)
        text = json.dumps(plain, allow_nan=False, ensure_ascii=False)
        copy: dict[str, Any] = parse_unambiguous_json(text)
    except (TypeError, ValueError, RecursionError) as error:
        raise Invalid(f"data cannot be stored as JSON: {error}", code="invalid_json") from None
    return copy


def checked_time(moment: datetime | str) -> int:
    """In Unix milliseconds. A time with no zone is local, as it is to `datetime`."""
    try:
        parsed = moment if isinstance(moment, datetime) else datetime.fromisoformat(moment)
        return unix_ms(parsed if parsed.tzinfo else parsed.astimezone())
    except (TypeError, ValueError, OverflowError):
        message = f"as_of is a datetime or an ISO 8601 time, not {moment!r}"
        raise Invalid(message, code="invalid_time") from None


def fingerprint(request: object) -> str:
    """Hash a dispatcher's request by its value. One that cannot be read equals no other."""
    try:
        plain = msgspec.to_builtins(request, str_keys=True, order="sorted", enc_hook=_contents)
        return digest_of(canonical_json(plain))
    except Exception:  # The caller's own classes may raise anything.
        return secrets.token_hex()


def _contents(value: object) -> object:
    if isinstance(value, Mapping | str | int | float):
        return _as_builtin(value)
    # Read the object as pickle would, which refuses one with hidden state, such as a file.
    parts = value.__reduce_ex__(2)
    if isinstance(parts, str) or not any(parts[2:]) or any(parts[3:]) or len(parts[1]) > 1:
        raise TypeError("it is more than its attributes")
    return [type(value).__qualname__, parts[2]]


def optional_text(text: str | None, what: str) -> str | None:
    return None if text is None else _checked_text(text, what)


def _checked_text(text: str, what: str) -> str:
    require_clean(plain := _plain_text(text, what), what)
    return plain


def _plain_text(text: str, what: str, code: str | None = None) -> str:
    if not isinstance(text, str):
        raise Invalid(f"{what} is a str, not {type(text).__name__}", code=code)
    return str.__str__(text)


def _as_builtin(value: object) -> object:
    """Convert a subclass, such as a web framework's safe string or numpy's float."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return str.__str__(value)
    for kind in (int, float):
        if isinstance(value, kind):
            return kind(value)
    raise TypeError(f"it holds a value of type {type(value).__name__}")
