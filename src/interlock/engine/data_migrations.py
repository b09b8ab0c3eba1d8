"""The migrations that need the engine. They run at each start, after the SQL migrations.

There is one so far. Release 0.1.0 resolved the names of channels and workflows each time a step
ran, and they are now bound when a version is saved. The versions that it stored are bound here by
its rules, except that an archived channel keeps its name against a plain member's new channel.
"""

from collections.abc import Callable

from interlock.engine.authority import bindings, naming
from interlock.engine.intake import workflow_changes
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.work import Work
from interlock.store.bindings import UNBOUND_VERSIONS, communities_with_unbound_versions
from interlock.store.channels import MEMBERSHIPS, ChannelRow
from interlock.store.database import SYSTEM
from interlock.store.workflows import VERSIONS, WORKFLOWS, WorkflowRow


async def run(jobs: Jobs) -> None:
    for community in await jobs.database.read(SYSTEM, communities_with_unbound_versions):
        await jobs.write(community, _bind_stored_versions)


async def _bind_stored_versions(work: Work) -> None:
    bound = []
    for each in await UNBOUND_VERSIONS.find(work.tx):
        try:
            definition = await work.node.catalog.version(work.tx, each.workflow, each.version)
        except NoLongerLoads:
            continue  # A plug-in has changed its fields. A server that can load it will bind it.
        row = await WORKFLOWS.require(work.tx, each.workflow)
        author = (await VERSIONS.require(work.tx, row.id, each.version)).author
        owner = row.owner if each.version == row.version else author
        targets = {}
        for name in bindings.names_in(definition):
            find = _channel if name.kind == "channel" else _callee
            targets[name] = await find(work, row, owner, name.text)
        await bindings.keep(work, row.id, each.version, targets)
        UNBOUND_VERSIONS.delete(work.tx, row.id, each.version)
        bound.append((row, definition))
    # This may start runs, which may call any workflow, so all must be bound first.
    for row, definition in bound:
        await workflow_changes.follow_upgrade(work, row, definition)


async def _callee(work: Work, caller: WorkflowRow, owner: str, name: str) -> str | None:
    rows = await naming.workflows_meant(work, owner, caller.channel, name)
    return rows[0].id if rows else None


async def _channel(work: Work, row: WorkflowRow, owner: str, name: str) -> str | None:
    channels = await naming.channels_called(work, name)
    since = {each.channel: each.seq for each in await MEMBERSHIPS.find(work.tx, member=owner)}
    joined = [each for each in channels if each.id in since] or channels
    channels = await naming.without_superseded(work, owner, row.channel, joined)
    preferences: list[Callable[[ChannelRow], bool]] = [
        lambda each: max(since.get(each.id, row.seq), each.named_seq) < row.seq,
        lambda each: each.id == row.channel,
        lambda each: each.named_by == owner,
    ]
    for is_preferred in preferences:
        channels = list(filter(is_preferred, channels)) or channels
    return channels[0].id if len(channels) == 1 else None
