"""What answers of every subject share."""

from datetime import datetime
from typing import Annotated, Generic, Literal, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

T = TypeVar("T")
Time = Annotated[datetime, Meta(tz=True)]
Key = Annotated[str, Meta(description="A member's id, which is a public key in hex")]
Once = Annotated[str, Meta(description="Shown only this once")]


class Page(Struct, Generic[T]):
    """Pass `next` as `after` for the following page. It is null on the last."""

    items: list[T]
    next: str | None


class Health(Struct):
    status: Literal["ok"]


class Version(Struct):
    version: int
    author: Key
    created_at: Time
    source: str


class FailingPath(Struct):
    machine: str
    states: list[str]
    step: str
    event: str | None
    to: str | None


class Diagnostic(Struct):
    """A problem in a file. One that is about the request itself has no place."""

    file: str | None
    line: int | None
    column: int | None
    level: Literal["error", "warning"]
    code: str
    message: str
    length: int | UnsetType = UNSET
    hint: str | UnsetType | None = UNSET
    notes: list[str] | UnsetType = UNSET
    path: FailingPath | UnsetType = UNSET
    input: str | UnsetType = UNSET


class Problem(Struct):
    """RFC 9457. Some codes bring further fields."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    diagnostics: list[Diagnostic] | UnsetType = UNSET
