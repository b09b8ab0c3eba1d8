"""Puts a scenario together from a run's record."""

from collections.abc import Mapping
from typing import Any

from interlock.definition.document.source import LINE_BREAK
from interlock.definition.instants import iso_instant
from interlock.definition.jsontext import compact_json
from interlock.definition.workflow import Workflow
from interlock.engine.approvals import asking
from interlock.engine.authority import bindings
from interlock.engine.kernel.work import Work
from interlock.scenarios.export.calls import Calls
from interlock.scenarios.export.cast import Cast
from interlock.scenarios.export.disguise import Disguise, disguise_for, stand_in_secrets
from interlock.scenarios.export.entities import Histories, load_histories, reference
from interlock.scenarios.export.record import Record
from interlock.scenarios.export.timeline import INTERRUPTIONS, Timeline
from interlock.scenarios.matching import pattern_of
from interlock.scenarios.observer import subject_of
from interlock.store.entities import IN_DOUBT, STATE_CHANGES, EntityEventRow
from interlock.store.workflows import VERSIONS, WORKFLOWS

Document = dict[str, Any]


async def scenario_of(work: Work, record: Record) -> Document:
    run, histories = record.run, await load_histories(work, record)
    machines = histories.machines.values()
    disguise = await disguise_for(work, record, machines)
    posted = {event.id for each in record.family() for event in each.events}
    cast, calls = Cast(work, disguise, run.channel, posted), Calls(disguise)
    await _add_channels(record, cast)
    home = await cast.channel(run.channel)
    timeline = Timeline(cast, calls, histories, disguise)
    start = await timeline.begin(record, histories.cause)
    await timeline.follow(record)
    await _add_bystanders(work, record, cast)
    expected = {
        **await _said(work, record, cast, disguise),
        "calls": calls.expected,
        **_present(entities=_final_states(histories, timeline.replayed)),
        "run": _outcome(record),
        **_present(in_any_order=_has_no_fixed_order(record)),
    }
    workflows = await _workflow_sources(work, record)
    copies = [*workflows.values(), *(machine.source for machine in machines)]
    files = [*workflows, *(f"{name} machine" for name in histories.machines)]
    owner = await cast.name(run.owner)
    return _present(
        name=f"{record.workflow.name}: a run that is {run.status}",
        workflows=list(workflows),
        run_once=[record.workflow.name],
        start=iso_instant(start, "milliseconds"),
        channel=home,
        channels=cast.channels,
        owner=owner,
        members=cast.members,
        secrets=await stand_in_secrets(work, record, machines),
        entities=histories.at_start,
        history=cast.history,
        mocks=calls.mocks,
        steps=[*timeline.steps, {"expect": expected}],
        fallback=dict(zip(files, copies, strict=True)),
    )


def _present(**values: Any) -> Document:
    return {key: value for key, value in values.items() if value}


async def _add_bystanders(work: Work, record: Record, cast: Cast) -> None:
    """Those who were asked, whether or not anything came of it."""
    for each in record.family():
        await cast.name(each.run.requester)
        for approval in each.approvals:
            if not approval.policy.approvers.anyone:
                for member in await asking.eligible(work, approval.policy, approval.channel):
                    await cast.name(member.id)


async def _add_channels(record: Record, cast: Cast) -> None:
    for each in record.family():
        named = [
            ((entry.input or {}).get("channel"), (entry.output or {}).get("event_id"))
            for entry in each.trace
        ]
        rules = [rule.args["channel"] for rule in each.workflow.cancel_on]
        for channel, event_id in (*named, *((rule.source, None) for rule in rules if rule)):
            if channel and isinstance(channel, str):
                await cast.named_channel(channel, each.run, event_id)
    for channel_id in cast.named_by_id:
        await cast.channel(channel_id)


async def _said(work: Work, record: Record, cast: Cast, disguise: Disguise) -> Document:
    said: dict[str, list[Any]] = {"messages": []}
    events = (event for each in record.family() for event in each.events)
    for event in sorted(events, key=lambda event: event.seq):
        subject, text = subject_of(work, event), disguise.expected(event.content)
        if subject == "messages":
            for member in event.mentions:
                await cast.name(member)
            place = await cast.place(event)
            said[subject].append({"text": text, **place} if place else text)
        elif subject == "dms":
            to = disguise.expected(await cast.name(event.recipient))
            said.setdefault(subject, []).append({"to": to, "text": text})
        elif subject == "reactions":
            said.setdefault(subject, []).append(event.content)
    return said


def _final_states(histories: Histories, replayed: list[EntityEventRow]) -> dict[str, str]:
    events = sorted([*histories.own, *replayed], key=lambda event: event.position)
    states = dict(histories.at_start)
    for event in events:
        if event.kind in STATE_CHANGES:
            states[reference(event)] = event.to_state
        else:
            held = IN_DOUBT if event.kind == IN_DOUBT else event.from_state
            states[reference(event)] = held or ""
    return states


def _outcome(record: Record) -> Document:
    run = record.run
    # Whatever ended such a run, the replay cancels it by hand.
    error = run.error if run.error and run.error.code not in INTERRUPTIONS else None
    return _present(
        workflow=pattern_of([record.workflow.name]),
        status=run.status,
        error=error and _present(code=error.code, step=error.step),
        steps={entry.step: entry.status for entry in record.trace},
    )


def _has_no_fixed_order(record: Record) -> bool:
    steps = (step for each in record.family() for step in each.workflow.all_steps.values())
    return any(step.parallel > 1 or step.args.get("wait") is False for step in steps)


async def _workflow_sources(work: Work, record: Record) -> dict[str, str]:
    """With the workflows that it could have called and did not, as its proof needs them."""
    found = {
        each.run.workflow: (each.run.version, each.workflow)
        for each in reversed(list(record.family()))
    }
    sources, callers = {}, list(found)
    for caller in callers:
        version, workflow = found[caller]
        callees = {}
        for name, target in (await bindings.stored(work, caller, version, workflow)).items():
            if name.kind != "workflow" or target is None:
                continue
            if (
                target not in found
                and not (row := await WORKFLOWS.require(work.tx, target)).deleted
            ):
                found[target] = (row.version, await work.node.catalog.definition(work.tx, row))
                callers.append(target)
            callees[name.text] = found[target][1].name if target in found else name.text
        source = (await VERSIONS.require(work.tx, caller, version)).source
        sources[workflow.name] = _calling(source, workflow, callees)
    return sources


def _calling(source: str, workflow: Workflow, callees: Mapping[str, str]) -> str:
    """The source with each callee's own name, where it has an id or a former name for one."""
    renamed = {
        step.spans["workflow"]: callees[written]
        for step in workflow.all_steps.values()
        if step.action == "run_workflow"
        if callees.get(written := step.args["workflow"], written) != written
    }
    starts = [0, *(found.end() for found in LINE_BREAK.finditer(source))]
    for span in sorted(renamed, key=lambda span: (span.line, span.column), reverse=True):
        at = starts[span.line - 1] + span.column - 1
        source = source[:at] + compact_json(renamed[span]) + source[at + span.length :]
    return source
