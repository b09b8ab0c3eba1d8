"""Ties a database to one host, because its channels and members are meaningless on any other."""

from msgspec.structs import replace

from interlock.engine.commands.communities import the_operator
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict
from interlock.store.channels import CHANNELS, MEMBERSHIPS, memberships_in, page_channels
from interlock.store.communities import get_setting, put_setting
from interlock.store.table import Page
from interlock.store.workflows import all_workflows

# The settings that name the host of a database's first community, once it has been reached.
_HOST_URL = "host_url"
_HOST_ID = "host_key"
_ANOTHER = "give another --data folder (or --db)"


async def delete_own_channels(work: Work) -> None:
    """Delete the channels that `interlock serve` made, whose names would clash with the host's."""
    if await get_setting(work.tx, _HOST_ID):
        return
    if await all_workflows(work.tx):
        raise Conflict(
            f"this database has workflows from `interlock serve`; to attach, {_ANOTHER}",
            code="served_standalone",
        )
    while channels := await page_channels(work.tx, Page(), await the_operator(work)):
        for channel in channels:
            CHANNELS.put(work.tx, replace(channel, deleted=True, archived=True))
            for membership in await memberships_in(work.tx, channel.id):
                MEMBERSHIPS.delete(work.tx, channel.id, membership.member)


async def require_unattached(work: Work) -> None:
    """Without the host, workflows would act on old rosters, and nobody would see their posts."""
    if url := await get_setting(work.tx, _HOST_URL):
        raise Conflict(
            f"this database is attached to {url}; use `interlock attach`, or {_ANOTHER}",
            code="attached_database",
        )


async def bind(work: Work, url: str, host_id: str) -> None:
    """A host may change its URL or its id. If both differ, it is another host."""
    known = (await get_setting(work.tx, _HOST_URL), await get_setting(work.tx, _HOST_ID))
    if known == (url, host_id):
        return
    if known[1] is not None and known[0] != url and known[1] != host_id:
        raise Conflict(
            f"this database belongs to the relay at {known[0]}; for {url}, {_ANOTHER}",
            code="another_host",
        )
    await put_setting(work.tx, _HOST_URL, url)
    await put_setting(work.tx, _HOST_ID, host_id)
