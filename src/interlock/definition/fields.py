"""How an action or a trigger declares its fields. The parser and the renderer both read this."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from interlock.definition.template import Place


class Kind(Enum):
    """What may be written in a field. Each comment gives the parsed type."""

    TEXT = auto()  # str, taken as written
    NAMES = auto()  # tuple[str, ...], from one name or a list
    BOOLEAN = auto()  # bool
    INTEGER = auto()  # int, at least `Field.minimum`
    STATUSES = auto()  # tuple[int, ...] of HTTP statuses, from one or a list
    DURATION = auto()  # int, in seconds
    TEMPLATE = auto()  # Template
    TEMPLATES = auto()  # tuple[Template, ...], from one or a list
    URL = auto()  # Template, whose values are escaped for their part of the URL
    BODY = auto()  # Template, whose values are escaped for a JSON or form body
    HEADERS = auto()  # dict[str, Template]
    JSON = auto()  # JsonTemplate of any value
    JSON_MAP = auto()  # JsonTemplate of a map
    CONDITION = auto()  # Expression that the action evaluates itself, with `event` in scope
    EXPRESSIONS = auto()  # dict[str, Expression]
    STEPS = auto()  # tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Field:
    kind: Kind
    about: str
    required: bool = False
    # In parsed form. A field that is absent and has no default parses as None.
    default: Any = None
    choices: tuple[str, ...] = ()
    minimum: int = 0
    # Where a TEMPLATE or TEMPLATES goes, which decides what counts as no value.
    place: Place = Place.TEXT


@dataclass(frozen=True, slots=True)
class ActionSpec:
    name: str
    about: str
    fields: Mapping[str, Field]
    # The fields of `steps.ID.output`; None if they are not known beforehand.
    outputs: tuple[str, ...] | None = None
    # Reaches beyond the database: runs at least once, may read secrets, needs a channel admin.
    outside: bool = False
    # Groups of fields of which at most one may be given, and of which exactly one must be.
    at_most_one: tuple[tuple[str, ...], ...] = ()
    exactly_one: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class TriggerSpec:
    name: str
    about: str
    fields: Mapping[str, Field] = field(default_factory=dict)
    # What `trigger.*` holds besides Buzz's six fields and `is_reply`.
    variables: tuple[str, ...] = ()
    # The caller sends a body, so `payload.*` and any `trigger.KEY` may exist.
    has_payload: bool = False
    # There is a message to reply or react to.
    has_message: bool = False
    exactly_one: tuple[tuple[str, ...], ...] = ()
