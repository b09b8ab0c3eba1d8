"""Keeps an admin who is not a keeper from acting as a member whom machines rely on.

A member is *protected* if they are a keeper, or if a machine names their role, name or key.
Whoever issues a token has seen it and could use it, so only keepers issue a protected member's.
"""

from collections.abc import Collection

from msgspec.structs import replace

from interlock.core.authority import KEEPER, Audience
from interlock.core.machine import Machine
from interlock.engine.authority import access, naming
from interlock.engine.chat import posting
from interlock.engine.kernel.work import Work
from interlock.store import audit
from interlock.store.members import MEMBERS, TOKENS, MemberRow, TokenRow, members_with_role

# Stored as the issuer of a token that may have been issued by any admin.
_SOME_ADMIN = "some admin"
# A DM lists at most this many revoked tokens. The audit log has all of them.
_NAMED_IN_A_DM = 100


async def protected_labels(work: Work) -> set[str]:
    machines = await work.node.catalog.machines(work.tx)
    return {KEEPER}.union(*(machine.named_roles for machine in machines.values()))


async def require_keeper_for(
    work: Work, actor: MemberRow, labels: Collection[str], doing: str
) -> None:
    if not actor.is_keeper and (protected := sorted(await protected_labels(work) & set(labels))):
        access.require_keeper(actor, f'{doing} "{protected[0]}"')


async def prepare_for_machine(work: Work, keeper: str | None, machine: Machine) -> None:
    """Revoke unsafe tokens of the members whom a machine newly names, before it is stored."""
    stored = await work.node.catalog.loadable_machines(work.tx)
    newly_named = machine.named_roles.difference(*(each.named_roles for each in stored.values()))
    for member in await naming.members_in(work, Audience.of(newly_named)):
        await revoke_tokens_known_to_admins(work, keeper, member)


async def revoke_tokens_known_to_admins(work: Work, keeper: str | None, member: MemberRow) -> None:
    """Revoke the tokens that an admin may know, for a member who is about to become protected."""
    known = [] if member.is_keeper else await _tokens_known_to_admins(work, member)
    if not known:
        return
    await distrust_tokens_issued_by(work, member)
    for token in known:
        TOKENS.delete(work.tx, token.digest)
    audit.record(work.tx, keeper, "token.revoked", member.id, why="issued by an admin")
    if keeper:
        await posting.notify(
            work,
            keeper,
            f"{member.name} now has powers that only a keeper gives, so the tokens that an admin"
            f" issued for them were revoked. Issue another: `interlock members token {member.id}`",
        )


async def revoke_tokens_seen_by(work: Work, actor: MemberRow, former_keeper: MemberRow) -> None:
    """Revoke the tokens of protected members that a former keeper issued and so still knows.

    Somebody must be left to issue new ones, so the actor's tokens are spared, or else every
    keeper's. Nothing is revoked for the operator, who has the database and needs no token.
    """
    if former_keeper.is_operator:
        return
    keepers = [each.id for each in await members_with_role(work.tx, KEEPER)]
    spared = [actor.id] if actor.id in keepers and actor.is_admin else keepers
    lines = []
    for member in await naming.members_in(work, Audience.of(await protected_labels(work))):
        tokens = await TOKENS.find(work.tx, member=member.id)
        if member.id == former_keeper.id or all(t.issuer != former_keeper.id for t in tokens):
            continue
        if member.id in spared:
            lines.append(f"{member.name} keeps theirs: have another keeper revoke and replace it.")
            continue
        # With that token the former keeper may have issued more, in the member's own name.
        for token in tokens:
            if token.issuer in (former_keeper.id, member.id):
                TOKENS.delete(work.tx, token.digest)
        audit.record(work.tx, actor.id, "token.revoked", member.id, why="issued by a former keeper")
        lines.append(f"{member.name}'s was revoked: `interlock members token {member.id}`")
    head = f"{former_keeper.name} is no longer a keeper, and has seen tokens of protected members."
    for keeper in spared if lines else ():
        await posting.notify(work, keeper, "\n".join([head, *lines[:_NAMED_IN_A_DM]]))


async def distrust_tokens_issued_by(work: Work, member: MemberRow) -> None:
    """Stop trusting the tokens that a member issued, if an admin may know one of the member's.

    That admin may have issued them in the member's name, and they would count as a keeper's once
    the member became one. Call this before the member's own tokens are revoked.
    """
    if not member.is_keeper and await _tokens_known_to_admins(work, member):
        for token in await TOKENS.find(work.tx, issuer=member.id):
            if token.member != member.id:
                TOKENS.put(work.tx, replace(token, issuer=_SOME_ADMIN))


async def _tokens_known_to_admins(work: Work, member: MemberRow) -> list[TokenRow]:
    """Return the member's tokens that an admin who is not a keeper may know.

    These are the tokens that such an admin issued. If there are any, the tokens that the member
    issued for themselves count too, since the admin could have used one to issue those.
    """
    tokens = await TOKENS.find(work.tx, member=member.id)
    own = [each for each in tokens if each.issuer == member.id]
    found = [each for each in tokens if each not in own and await _is_by_admin(work, each)]
    return found and found + own


async def _is_by_admin(work: Work, token: TokenRow) -> bool:
    issuer = await MEMBERS.get(work.tx, token.issuer)
    # Any other issuer who is not a member of this community is the operator.
    return token.issuer == _SOME_ADMIN if issuer is None else not issuer.is_keeper
