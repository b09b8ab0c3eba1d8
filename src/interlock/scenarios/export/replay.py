"""Puts a scenario together from a run's record."""

from typing import Any

from interlock.definition.instants import iso_instant
from interlock.engine import approvals, bindings
from interlock.engine.work import Work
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
    """Those who were asked and channels that were named, whether or not anything came of it."""
    for each in record.family():
        await cast.name(each.run.requester)
        for approval in each.approvals:
            if not approval.panel.approvers.anyone:
                for member in await approvals.eligible(work, approval.panel, approval.channel):
                    await cast.name(member.id)
        named = [(entry.input or {}).get("channel") for entry in each.trace]
        rules = [rule.args["channel"] for rule in each.workflow.cancel_on]
        for channel in (*named, *(rule.source for rule in rules if rule)):
            if channel and isinstance(channel, str):
                await cast.named_channel(channel, each.run)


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
    sources = {each.workflow.name: each.source for each in reversed(list(record.family()))}
    callers = [(each.run.workflow, each.run.version, each.workflow) for each in record.family()]
    for workflow, version, caller in callers:
        for name, target in (await bindings.stored(work, workflow, version, caller)).items():
            row = (
                await WORKFLOWS.get(work.tx, target) if target and name.kind == "workflow" else None
            )
            if row and not row.deleted and row.name not in sources:
                sources[row.name] = (await VERSIONS.require(work.tx, row.id, row.version)).source
                definition = await work.node.catalog.definition(work.tx, row)
                callers.append((row.id, row.version, definition))
    return sources
