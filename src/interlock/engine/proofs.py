"""Holds workflows against the stored machines: on every save, and when a machine changes."""

import asyncio
from collections.abc import Mapping

from interlock.core.machine import Machine
from interlock.core.verifier import permitted, verify
from interlock.definition.diagnostics import Diagnostic, Span, errors_in
from interlock.definition.workflow import Workflow
from interlock.engine import secrets
from interlock.engine.work import Work
from interlock.store.members import MEMBERS
from interlock.store.workflows import WorkflowRow, workflows_in

# Stands for the id of a workflow that is being saved for the first time.
UNSAVED = ""


async def prove(
    work: Work,
    definition: Workflow,
    channel: str,
    owner: str,
    machines: Mapping[str, Machine] | None = None,
    replacing: Mapping[str, Workflow] | None = None,
) -> list[Diagnostic]:
    """`machines` and `replacing` (workflows by id) stand in for what is stored, to try a change."""
    known = await work.node.catalog.sound_machines(work.tx) if machines is None else machines
    callees = await _callees(work, definition, channel, owner, replacing or {})
    member = await MEMBERS.require(work.tx, owner)
    labels = member.person.labels

    def check() -> list[Diagnostic]:
        return [*verify(definition, known, callees.get), *permitted(definition, known, labels)]

    if work.proofs is None:
        return await asyncio.to_thread(check)
    grounds = (definition, frozenset(known.values()), frozenset(callees.items()), labels)
    return work.proofs.result(grounds, check)


async def broken_callers(
    work: Work, channel: str, before: WorkflowRow | None, definition: Workflow
) -> list[tuple[WorkflowRow, Diagnostic]]:
    """The workflows whose proof rested on what this one did before the change."""
    earlier = await _stored(work, before) if before else None
    if not (touches_entities(definition) or touches_entities(earlier)):
        return []
    broken, replacing = [], {before.id if before else UNSAVED: definition}
    for other in await workflows_in(work.tx, channel):
        theirs = await _stored(work, other)
        if other.id not in replacing and theirs and _called_by(theirs):
            after = await prove(work, theirs, other.channel, other.owner, None, replacing)
            if errors_in(after) and not errors_in(
                await prove(work, theirs, other.channel, other.owner)
            ):
                broken.append((other, errors_in(after)[0]))
    return broken


async def secret_warnings(
    work: Work, definition: Workflow, channel: str, owner: str
) -> list[Diagnostic]:
    warnings, signing = [], definition.trigger.verify
    for name in sorted(definition.secrets):
        signs = signing is not None and name in signing.secrets
        if problem := await secrets.why_unusable(work, name, owner, channel, signs=signs):
            readers = (s for s in definition.all_steps.values() if ("secrets", name) in s.reads)
            span = next(readers, definition.trigger).spans.get("", Span())
            warnings.append(
                Diagnostic(definition.file, span, "warning", "secret-unusable", problem)
            )
    return warnings


def touches_entities(definition: Workflow | None) -> bool:
    if definition is None:
        return False
    has_own = any(step.entity for step in definition.all_steps.values())
    return definition.entity is not None or has_own or bool(_called_by(definition))


async def _stored(work: Work, row: WorkflowRow) -> Workflow | None:
    definition = (await work.node.catalog.candidate(work.tx, row)).definition
    return definition if isinstance(definition, Workflow) else None


async def _callees(
    work: Work, definition: Workflow, channel: str, owner: str, replacing: Mapping[str, Workflow]
) -> dict[str, Workflow]:
    """Those that it calls, directly or not, chosen as `called_workflow` will choose them.

    A name is left out, and so may do anything, if two owners on the way mean different ones by it.
    """
    if not (wanted := [(name, owner) for name in _called_by(definition)]):
        return {}
    known = [
        (row.id, row.owner, theirs)
        for row in await workflows_in(work.tx, channel)
        if (theirs := replacing.get(row.id) or await _stored(work, row))
    ]
    if UNSAVED in replacing:
        known.append((UNSAVED, owner, replacing[UNSAVED]))
    meanings: dict[str, set[Workflow]] = {}
    for name, caller in wanted:
        fitting = [each for each in known if name in (each[0], each[2].name)]
        if fitting:
            _, its_owner, callee = min(
                fitting, key=lambda each: (each[0] != name, each[1] != caller)
            )
            meanings.setdefault(name, set()).add(callee)
            onward = dict.fromkeys((each, its_owner) for each in _called_by(callee))
            wanted += [each for each in onward if each not in wanted]
    return {name: found.pop() for name, found in meanings.items() if len(found) == 1}


def _called_by(definition: Workflow) -> list[str]:
    steps = definition.all_steps.values()
    return [step.args["workflow"] for step in steps if step.action == "run_workflow"]
