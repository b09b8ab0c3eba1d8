"""Commands for members, their roles and their tokens."""

import secrets
from collections.abc import Collection

from msgspec.structs import replace

from interlock.core import authority
from interlock.core.authority import ADMIN, BUILT_IN_ROLES, KEEPER
from interlock.engine.authority import access
from interlock.engine.commands import channels, protection
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, Invalid, Unauthenticated
from interlock.formats.text import name_key
from interlock.store import audit
from interlock.store.communities import get_setting, put_setting
from interlock.store.members import (
    MEMBERS,
    TOKENS,
    MemberRow,
    TokenRow,
    current_member,
    member_named,
    members_with_role,
    new_member,
    new_member_id,
    revoke_tokens,
)


async def authenticate_token(work: Work, token: str) -> MemberRow:
    found = await TOKENS.get(work.tx, digest_of(token))
    member = found and await current_member(work.tx, found.member)
    if not member:
        raise Unauthenticated("that token is unknown or has been revoked", code="invalid_token")
    return member


async def authenticate_key(work: Work, public_key: str) -> MemberRow:
    member = await current_member(work.tx, public_key)
    if member is None or not member.enrolled:
        raise Unauthenticated(
            "that key is not enrolled; ask an admin to add it", code="unknown_key"
        )
    return member


def new_token() -> str:
    return "ilk_" + secrets.token_urlsafe(32)


def grant_token(work: Work, member: str, issuer: str, token: str) -> str:
    TOKENS.put(
        work.tx,
        TokenRow(digest=digest_of(token), member=member, issuer=issuer, created_at=work.now),
    )
    return token


async def add_member(
    work: Work, actor: MemberRow, name: str, roles: Collection[str] = (), pubkey: str | None = None
) -> tuple[MemberRow, str | None]:
    """Return the new member, and their token unless they have a key of their own."""
    access.require_admin(actor, "add members")
    name = authority.checked_member_name(name)
    key, granted = name_key(name), authority.checked_roles(roles)
    await protection.require_keeper_for(work, actor, [*granted, key], "grant")
    await _check_name_is_free(work, key, granted)
    await _check_roles_are_not_names(work, granted)
    member_id = new_member_id() if pubkey is None else await _checked_key(work, pubkey)
    await protection.require_keeper_for(work, actor, [member_id], "enrol")
    member = MEMBERS.put(work.tx, new_member(work.tx, member_id, name, granted))
    audit.record(work.tx, actor.id, "member.added", member.id, name=name, roles=granted)
    return member, None if pubkey else grant_token(work, member.id, actor.id, new_token())


async def set_roles(
    work: Work, actor: MemberRow, member_id: str, roles: Collection[str]
) -> MemberRow:
    """Admins change ordinary roles. Granting `keeper` or a machine's role needs a keeper."""
    if not actor.is_keeper:
        access.require_admin(actor, "change roles")
    member = await access.find_member(work, member_id)
    wanted = authority.checked_roles(roles)
    added, dropped = set(wanted) - set(member.roles), set(member.roles) - set(wanted)
    await protection.require_keeper_for(work, actor, added, "grant")
    protected = await protection.protected_labels(work)
    if (added | dropped) - (protected - {ADMIN}):
        access.require_admin(actor, "change roles that no machine names")
    if KEEPER in dropped:
        access.require_keeper(actor, f'take "{KEEPER}" away')
    if dropped & BUILT_IN_ROLES and member.is_operator and not actor.is_operator:
        raise Forbidden("only the operator gives up the operator's roles", code="operator_required")
    await _check_roles_are_not_names(work, added)
    await _check_someone_is_left(work, member, dropped)
    if added & protected:
        await protection.revoke_tokens_known_to_admins(work, actor.id, member)
    audit.record(work.tx, actor.id, "member.roles_set", member.id, roles=wanted, was=member.roles)
    changed = MEMBERS.put(work.tx, replace(member, roles=wanted))
    if KEEPER in dropped:
        await protection.revoke_tokens_seen_by(work, actor, changed)
    return changed


async def remove_member(work: Work, actor: MemberRow, member_id: str) -> None:
    access.require_admin(actor, "remove members")
    member = await access.find_member(work, member_id)
    if member.is_operator:
        raise Conflict("the operator cannot be removed", code="operator_stays")
    if member.is_keeper:
        access.require_keeper(actor, "remove a keeper")
    await _check_someone_is_left(work, member, member.roles)
    await _revoke_tokens(work, member)
    await channels.remove_from_all(work, actor, member.id)
    MEMBERS.put(work.tx, replace(member, roles=(), removed=True))
    audit.record(work.tx, actor.id, "member.removed", member.id, name=member.name)
    if member.is_keeper:
        await protection.revoke_tokens_seen_by(work, actor, member)


async def issue_token(work: Work, actor: MemberRow, member_id: str) -> str:
    member = await _token_holder(work, actor, member_id)
    if member.id != actor.id:
        labels = member.person.labels
        await protection.require_keeper_for(work, actor, labels, "issue a token for a holder of")
    audit.record(work.tx, actor.id, "token.issued", member.id)
    return grant_token(work, member.id, actor.id, new_token())


async def revoke_all_tokens(work: Work, actor: MemberRow, member_id: str) -> None:
    member = await _token_holder(work, actor, member_id)
    if member.is_operator:
        for token in await TOKENS.find(work.tx, member=member.id):
            await put_setting(work.tx, f"revoked:{token.digest}", "1")
    await _revoke_tokens(work, member)
    audit.record(work.tx, actor.id, "token.revoked", member.id)


async def was_revoked(work: Work, operators_token: str) -> bool:
    """The token in the environment is installed at every start, unless it has been revoked."""
    return await get_setting(work.tx, f"revoked:{digest_of(operators_token)}") is not None


async def _revoke_tokens(work: Work, member: MemberRow) -> None:
    await protection.distrust_tokens_issued_by(work, member)
    await revoke_tokens(work.tx, member.id)


async def _token_holder(work: Work, actor: MemberRow, member_id: str) -> MemberRow:
    if member_id == actor.id:
        return actor
    access.require_admin(actor, "manage another member's tokens")
    member = await access.find_member(work, member_id)
    if member.is_operator:
        raise Forbidden("only the operator manages the operator's tokens", code="operator_required")
    if member.is_keeper:
        access.require_keeper(actor, "manage a keeper's tokens")
    return member


async def _check_name_is_free(work: Work, key: str, own_roles: Collection[str]) -> None:
    if await member_named(work.tx, key):
        raise Conflict(f'there is a member called "{key}" already', code="name_taken")
    roles = (*BUILT_IN_ROLES, *authority.LABELS_OF_CHANNEL_ROLE["owner"], *own_roles)
    if key in roles or await members_with_role(work.tx, key):
        raise Conflict(f'"{key}" is a role, so it cannot be a name too', code="name_is_role")


async def _check_roles_are_not_names(work: Work, roles: Collection[str]) -> None:
    for role in roles:
        if await member_named(work.tx, role):
            raise Conflict(f'"{role}" is a name, so it cannot be a role too', code="name_is_role")


async def _check_someone_is_left(work: Work, member: MemberRow, dropped: Collection[str]) -> None:
    for role in sorted(BUILT_IN_ROLES.intersection(dropped)):
        if len(await members_with_role(work.tx, role)) == 1:
            raise Conflict(
                f"{member.name} is the only {role}; give someone else that role first",
                code=f"last_{role}",
            )


async def _checked_key(work: Work, pubkey: str) -> str:
    key = pubkey.strip().lower()
    if not authority.is_key(key) or key == work.host.own_id:
        raise Invalid("pubkey must be a member's own key, as 64 hex digits", code="invalid_pubkey")
    if (member := await current_member(work.tx, key)) and member.enrolled:
        raise Conflict("that key is a member already", code="key_taken")
    return key
