"""Communities, members, their sessions, their secrets and what they did."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from interlock.server.shapes.common import Key, Once, Time


class Member(Struct):
    id: Key
    name: str
    roles: list[str]


class AddedMember(Member):
    token: Once | None


class IssuedToken(Struct):
    id: Key
    token: Once


class CommunityName(Struct):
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


class SignInLink(Struct):
    url: Once
    expires_at: Time


class Session(Struct):
    signed_in: bool
    continue_at: str | UnsetType | None = UNSET


class SecretScope(Struct):
    name: str
    machine: str | None
    hosts: list[str]
    channels: list[str]
    setter: Key
    updated_at: Time


class AuditEntry(Struct):
    seq: int
    at: Time
    actor: str | None
    action: str
    subject: str
    detail: Any
