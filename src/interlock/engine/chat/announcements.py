"""What the relay key says about channels, members, definitions and approvals.

The engine calls these wherever such a thing changes, so they hold whichever door was used.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from interlock.core.authority import runs_channel
from interlock.definition.jsontext import compact_json
from interlock.definition.text import cut
from interlock.engine.kernel.work import Work
from interlock.nostr.event import Event, sign_event
from interlock.nostr.kinds import Kind
from interlock.store.approvals import ApprovalRow, ApprovalToken
from interlock.store.channels import CHANNELS, ChannelRow, MembershipRow
from interlock.store.relay_events import RELAY_EVENTS, RelayEventRow
from interlock.store.workflows import WorkflowRow

_APPROVAL_KINDS = {
    "pending": Kind.APPROVAL_REQUESTED,
    "approved": Kind.APPROVAL_GRANTED,
    "denied": Kind.APPROVAL_DENIED,
}


def slot_of(kind: int, *names: str) -> str:
    return ":".join([str(int(kind)), *names])


def keep(
    work: Work,
    event: Event,
    channel: str | None,
    slot: str | None = None,
    recipient: str | None = None,
) -> None:
    place = (work.tx.next_seq(), slot or event.id, channel, recipient)
    RELAY_EVENTS.put(work.tx, RelayEventRow(*event.columns, *place))


def describe(work: Work, channel: ChannelRow, participants: Sequence[str] = ()) -> ChannelRow:
    """Save the channel and issue its metadata. `participants` are those of a DM."""
    texts = {"about": channel.about, "topic": channel.topic, "purpose": channel.purpose}
    people = [["p", key] for key in participants]
    tags = [
        ["name", channel.name],
        ["private" if channel.private else "public"],
        ["closed"],
        ["t", channel.kind],
        *([name, text] for name, text in texts.items() if text),
        *([["archived", "true"]] if channel.archived else []),
        *([["hidden"]] if participants else []),
        *people,
    ]
    lists = {Kind.CHANNEL: tags, Kind.DM_CREATED: people} if people else {Kind.CHANNEL: tags}
    return _reissue(work, channel, lists)


def list_members(work: Work, channel: ChannelRow, members: Sequence[MembershipRow]) -> ChannelRow:
    admins = [["p", each.member, each.role] for each in members if runs_channel(each.role)]
    everyone = [["p", each.member, "", each.role] for each in members]
    return _reissue(work, channel, {Kind.CHANNEL_ADMINS: admins, Kind.CHANNEL_MEMBERS: everyone})


def membership_changed(work: Work, channel: str, member: str, actor: str, *, joined: bool) -> None:
    kind = Kind.MEMBER_ADDED if joined else Kind.MEMBER_REMOVED
    content = compact_json({"type": kind.name.lower(), "channel_id": channel, "actor": actor})
    # Joining again within the second is another event, and must have another id.
    tags = [["p", member], ["h", channel], ["nonce", str(work.tx.next_seq())]]
    event = sign_event(work.node.keys, kind, tags, content, work.now // 1000)
    keep(work, event, channel, recipient=member)


async def publish_workflow(work: Work, row: WorkflowRow, source: str) -> None:
    slot = slot_of(Kind.WORKFLOW, row.id)
    earlier = await RELAY_EVENTS.get(work.tx, slot)
    at = max(work.now // 1000, earlier.created_at if earlier else 0)
    tags = [["d", row.id], ["h", row.channel], ["name", row.name], ["actor", row.owner]]
    keep(work, sign_event(work.node.keys, Kind.WORKFLOW, tags, source, at), row.channel, slot)


def retract_workflow(work: Work, workflow_id: str) -> None:
    RELAY_EVENTS.delete(work.tx, slot_of(Kind.WORKFLOW, workflow_id))


def approval_changed(work: Work, approval: ApprovalRow, tokens: Sequence[ApprovalToken]) -> None:
    """One event for each approver, under their token's hash, which only they can use."""
    kind = _APPROVAL_KINDS.get(approval.status)
    if kind is None:
        return
    about = {
        # Retention finds it by its place, so it stays first.
        "approval_id": approval.id,
        "workflow_id": approval.workflow,
        "run_id": approval.run,
        "step_id": approval.step,
        "message": cut(approval.message, 1000),
        "expires_at": approval.expires_at // 1000,
    }
    if approval.answers:
        about |= {"approver": approval.answers[-1].member, "note": approval.answers[-1].note}
    for token in tokens:
        tags = [["h", approval.channel], ["d", token.digest], ["p", token.member]]
        event = sign_event(work.node.keys, kind, tags, compact_json(about), work.now // 1000)
        keep(work, event, approval.channel, recipient=token.member)


def _reissue(work: Work, channel: ChannelRow, lists: dict[Kind, list[list[str]]]) -> ChannelRow:
    # Clients keep the latest by time, so two in one second would be a toss-up.
    at = max(work.now // 1000, channel.described_at + 1)
    for kind, tags in lists.items():
        event = sign_event(work.node.keys, kind, [["d", channel.id], *tags], "", at)
        keep(work, event, channel.id, slot_of(kind, channel.id))
    return CHANNELS.put(work.tx, replace(channel, described_at=at))
