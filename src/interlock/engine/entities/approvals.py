"""The guard's check of a transition's approval, which only a run can have asked for."""

from msgspec.structs import replace

from interlock.core.approvals import ApprovalPolicy
from interlock.core.authority import Audience
from interlock.definition.machine import Edge
from interlock.engine.authority import vote_rules
from interlock.engine.entities import lineage
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict
from interlock.store.approvals import APPROVALS, ApprovalRow, Binding, approvals_of
from interlock.store.entities import EntityRow, last_change_by_others
from interlock.store.runs import RunRow


async def find(work: Work, entity: EntityRow, edge: Edge, run: RunRow) -> ApprovalRow | None:
    """Return an approval of the run that allows this transition, if there is one."""
    for approval in await unused(work, entity, edge.event, run):
        if await _has_quorum(work, approval, edge, run):
            return approval
    return None


async def unused(work: Work, entity: EntityRow, event: str, run: RunRow) -> list[ApprovalRow]:
    """Return the run's unused approvals for this event. Raises if the latest one is stale."""
    binding = Binding(entity.machine, entity.id, event)
    asked = await approvals_of(work.tx, run.id)
    given = [each for each in asked if each.binding == binding and each.status == "approved"]
    if not given:
        return []
    change = await last_change_by_others(work.tx, entity.machine, entity.id, run.id)
    # Both numbers come from the community's counter.
    if change and change.position > given[-1].seq and not given[-1].used:
        raise Conflict(
            f'the approval for "{event}" is stale: since it was asked for, "{change.event}"'
            f' has taken the {entity.machine} "{entity.id}" from "{change.from_state}" to'
            f' "{change.to_state}"; ask again',
            code="approval_stale",
        )
    since = change.position if change else -1
    return [each for each in given if each.seq > since and not each.used]


def spend(work: Work, approval: ApprovalRow) -> None:
    APPROVALS.put(work.tx, replace(approval, used=True))


async def give_back(work: Work, approval_id: str) -> None:
    APPROVALS.put(work.tx, replace(await APPROVALS.require(work.tx, approval_id), used=False))


async def _has_quorum(work: Work, approval: ApprovalRow, edge: Edge, run: RunRow) -> bool:
    """Count by the machine's present policy, which may have changed since the request."""
    if edge.requires is None:
        return True
    policy = ApprovalPolicy(Audience.required_by(edge.requires), edge.requires.quorum)
    barred = await lineage.requesters(work, run)
    answers = await vote_rules.valid_answers(work, approval, policy)
    return sum(answer.member not in barred for answer in answers) >= policy.quorum
