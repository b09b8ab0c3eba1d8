"""Works out the approvers from a step's `from`, and whether there are enough of them."""

from collections.abc import Iterator

from interlock.core.approvals import ApprovalPolicy
from interlock.core.arguments import Arguments
from interlock.core.authority import ANYONE, LABELS_OF_CHANNEL_ROLE, Audience, is_key, name_key
from interlock.definition.template import Template
from interlock.engine.approvals import asking
from interlock.engine.authority import naming
from interlock.engine.kernel.work import Work
from interlock.engine.runs.driver import InsideStep
from interlock.errors import Invalid
from interlock.store.channels import CHANNELS
from interlock.store.members import member_named

_AUTHOR = {("trigger", "author"), ("trigger", "author_name")}
_REQUEST_ROOTS = ("trigger", "payload", "headers", "inputs")
_CHANNEL_LABELS = LABELS_OF_CHANNEL_ROLE["owner"]


async def of_step(inside: InsideStep, requesters: tuple[str, ...]) -> ApprovalPolicy:
    """Names become keys now, so that a later holder of the name does not inherit the request."""
    templates = inside.step.args["from"] or ()
    keys, labels, anyone = [], [], False
    for template, entry in _entries(inside):
        if entry in (ANYONE, ""):
            # Only the workflow's own text can open a request to anyone. A placeholder cannot.
            anyone |= template.is_constant
        elif is_key(entry):
            keys.append(entry)
        elif member := await member_named(inside.work.tx, entry):
            keys.append(member.id)
        elif _may_be_role(inside, template, entry):
            labels.append(entry)
    if not (anyone or keys or labels):
        raise Invalid("`from` names nobody who could approve", code="no_approver")
    approvers = Audience(tuple(dict.fromkeys(keys)), tuple(labels), anyone)
    allow_self = inside.args["allow_self"]
    if allow_self is None:
        # A requester may answer by default only if `from` is meant to name them. A value other
        # than the trigger's author does not count, since the requester may have chosen it.
        is_meant = all(_reads(inside, each) <= _AUTHOR for each in templates)
        allow_self = is_meant and any(approvers == Audience((each,)) for each in requesters)
    return ApprovalPolicy(approvers, inside.args["quorum"], () if allow_self else requesters)


async def shortfall(work: Work, policy: ApprovalPolicy, channel: str) -> str | None:
    """Why the request could not be granted with today's members, or None if it could."""
    approvers, problems = policy.approvers, []
    is_barred = any(key in policy.barred for key in approvers.keys)
    why = "; who set the run off cannot, without `allow_self`" if is_barred else ""
    for label in approvers.labels:
        named = Audience(labels=(label,))
        if label not in _CHANNEL_LABELS and not await naming.members_in(work, named):
            problems.append(f'nobody has the name or role "{label:.100}"')
    del problems[5:]
    # An open channel has readers who are not its members.
    if not approvers.anyone or (await CHANNELS.require(work.tx, channel)).private:
        able = len(await asking.eligible(work, policy, channel))
        if able < policy.quorum:
            problems.append(f"it needs {policy.quorum} to approve, and so far only {able} can{why}")
    return "; ".join(problems) or None


def _entries(inside: InsideStep) -> Iterator[tuple[Template, str]]:
    assert inside.step.spec is not None
    for template in inside.step.args["from"] or ():
        rendered = Arguments(inside.step.spec.fields, {"from": [template]}, inside.scope)
        yield from ((template, name_key(entry)) for entry in rendered["from"])


def _may_be_role(inside: InsideStep, template: Template, label: str) -> bool:
    """Whether a rendered entry of `from` may be read as a role.

    The trigger's author never is. A value from a request can pick a channel's admins only if the
    workflow's text offers that choice.
    """
    reads = _reads(inside, template)
    if template.whole and template.whole.path in _AUTHOR and not template.whole.filter:
        return False
    if label not in _CHANNEL_LABELS or not any(path[0] in _REQUEST_ROOTS for path in reads):
        return True
    inputs = [
        spec for name, spec in inside.workflow.inputs.items() if any(name in p for p in reads)
    ]
    offered = [template.source, *(repr((each.default, each.choices)) for each in inputs)]
    return any(label in text.casefold() for text in offered)


def _reads(inside: InsideStep, template: Template) -> frozenset[tuple[str, ...]]:
    """The names that the template reads, with `item` replaced by the names that its list reads."""
    loop = inside.step.for_each
    items = {path for path in template.reads if path[0] == "item"}
    return template.reads - items | loop.reads if loop and items else template.reads
