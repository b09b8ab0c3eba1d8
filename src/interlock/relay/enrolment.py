"""Decides which keys may use the relay, and runs jobs as such a key."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec import Struct

from interlock.core.authority import Audience
from interlock.definition.template.filters import npub
from interlock.engine.authority.naming import members_in
from interlock.engine.commands.channels import require_own_channels
from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden
from interlock.store import audit
from interlock.store.members import MEMBERS, MemberRow, new_member

T = TypeVar("T")


class Client(Struct, frozen=True):
    """A key that has authenticated. Each of its jobs checks again that it is a member."""

    engine: Engine
    community: str
    key: str

    async def read(self, job: Callable[[Work, MemberRow], Awaitable[T]]) -> T:
        async def as_member(work: Work) -> T:
            return await job(work, await admit(work, self.key))

        return await self.engine.read(self.community, as_member)


async def admit(work: Work, key: str, *, is_open: bool = False) -> MemberRow:
    """Return the member with this key. In an open community, a new key is enrolled (a write)."""
    require_own_channels(work, "connect")
    member = await MEMBERS.get(work.tx, key)
    if member is not None and not member.removed:
        return member
    if member is not None and is_open:
        raise Forbidden("an admin has removed that key", code="key_removed")
    # Workflows pick people by name, so a newcomer is named after their key and cannot choose.
    name = npub(key)
    if not is_open or key == work.host.own_id or await members_in(work, Audience(labels=(name,))):
        raise Forbidden("not a relay member; ask an admin to add the key", code="not_enrolled")
    audit.record(work.tx, key, "member.enrolled", key, name=name)
    return MEMBERS.put(work.tx, new_member(work.tx, key, name))
