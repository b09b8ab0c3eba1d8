"""Communities, members, console sessions, secrets and the audit log."""

from typing import Annotated, Any, Self

from msgspec import UNSET, Meta, UnsetType

from interlock.server.shapes.common import Key, Once, Shape, Time
from interlock.store.secrets import SecretRow


class Member(Shape):
    id: Key
    name: str
    roles: list[str]


class AddedMember(Member):
    token: Once | None


class IssuedToken(Shape):
    id: Key
    token: Once


class CommunityName(Shape):
    id: str
    name: str


class Me(Member):
    community: CommunityName
    runs_channels: Annotated[list[str], Meta(description="Those they own or are an admin of")]


class Community(CommunityName):
    host: str | None
    created_at: Time


class FoundedCommunity(Community):
    token: Once
    admin: Member


class SignInLink(Shape):
    url: Once
    expires_at: Time


class Session(Shape):
    signed_in: bool
    continue_at: str | UnsetType | None = UNSET


class SecretScope(Shape):
    name: str
    machine: str | None
    hosts: list[str]
    channels: list[str]
    setter: Key
    updated_at: Time

    @classmethod
    def from_row(cls, row: SecretRow) -> Self:
        return cls.of(row, machine=row.machine or None)


class AuditEntry(Shape):
    seq: int
    at: Time
    actor: str | None
    action: str
    subject: str
    detail: Any
