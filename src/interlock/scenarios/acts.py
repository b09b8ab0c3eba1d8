"""What each kind of step does, through the same functions as the API."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from interlock.core.authority import name_key
from interlock.core.signatures import sign
from interlock.definition.jsontext import compact_json
from interlock.engine.approvals import answers
from interlock.engine.commands import channels, chat, entities, reruns, run_control, workflows
from interlock.engine.commands.apply import Change
from interlock.engine.entities import guard
from interlock.engine.intake.decisions import Declined, Refused
from interlock.engine.kernel.resume_urls import resume_token
from interlock.engine.kernel.work import Work
from interlock.engine.triggers import manual, resume, webhook
from interlock.errors import Conflict, InterlockError, Invalid
from interlock.scenarios.matching import text_matches
from interlock.scenarios.model import Member
from interlock.scenarios.sources import unknown
from interlock.scenarios.stage import ALL, Stage
from interlock.store.approvals import APPROVALS
from interlock.store.channels import channel_role
from interlock.store.events import EventRow, page_messages
from interlock.store.runs import RUNS, RunRow

Args = Mapping[str, Any]
# Returned where raising it would undo the record of its reason.


_EXAMPLE_REPO = "https://git.example.com/example"
_EXAMPLE_COMMIT = "0123abc"


def _mistake(message: str) -> Invalid:
    return Invalid(message, code="scenario_error")


async def _post(stage: Stage, args: Args, work: Work) -> None:
    author, channel = stage.member(args.get("by")), stage.channel(args.get("in"))
    await chat.post_message(work, author, channel.id, args["post"])


async def _reply(stage: Stage, args: Args, work: Work) -> None:
    author, parent = stage.member(args.get("by")), await _message(stage, args, work)
    await chat.post_message(work, author, parent.channel, args["reply"], parent.id)


async def _react(stage: Stage, args: Args, work: Work) -> None:
    target = await _message(stage, args, work)
    await chat.add_reaction(work, stage.member(args.get("by")), target.id, args["react"])


async def _diff(stage: Stage, args: Args, work: Work) -> None:
    author, channel = stage.member(args.get("by")), stage.channel(args.get("in"))
    origin = (args.get("repo", _EXAMPLE_REPO), args.get("commit", _EXAMPLE_COMMIT))
    await chat.post_message(work, author, channel.id, args["diff"], diff_of=origin)


async def _join(stage: Stage, args: Args, work: Work) -> None:
    name, channel = args["join"], stage.channel(args.get("in"))
    member = stage.members.get(name_key(name)) or await stage.add_member(work, name, Member())
    if await channel_role(work.tx, channel.id, member.id):
        raise _mistake(f'{name} is in #{channel.name} already; give them "channels: []"')
    is_agent = any(
        name_key(n) == member.name_key and m.answers for n, m in stage.setup.members.items()
    )
    role = args.get("as", "bot" if is_agent else "member")
    await channels.put_member(work, stage.member(), channel.id, member.id, role)


async def _webhook(stage: Stage, args: Args, work: Work) -> InterlockError | None:
    saved = _workflow(stage, args["workflow"]) if "workflow" in args else _only_webhook(stage)
    headers, body = _request(args["webhook"], args)
    signature = args.get("signature", "good")
    if signature != "none":
        headers = {**_proof(stage, saved, work, headers, body, signature == "good"), **headers}
    return _refusal(await webhook.receive(work, saved.id or "", headers, body), args)


async def _run(stage: Stage, args: Args, work: Work) -> InterlockError | None:
    actor, saved = stage.member(args.get("by")), _workflow(stage, args["run"])
    return _refusal(
        await manual.start_run(work, actor, saved.id or "", args.get("inputs", {})), args
    )


async def _resume(stage: Stage, args: Args, work: Work) -> InterlockError | None:
    run = await _latest_run(stage, args, work, lambda run: run.finished_at is None)
    headers, body = _request(args["resume"], args)
    return _refusal(
        await resume.receive(work, run.id, resume_token(work, run.id), headers, body), args
    )


async def _answer(verb: str, stage: Stage, args: Args, work: Work) -> None:
    """The oldest open request; with none, the latest, so that a late answer can be tried."""
    asked = await APPROVALS.page(work.tx, ALL, step=args.get("step"))
    if not asked:
        raise _mistake("no such approval has been asked for")
    approval = next((each for each in asked if each.status == "pending"), asked[-1])
    member, note = stage.member(args[verb]), args.get("note", "")
    await answers.answer(work, member, approval, verb == "approve", note, "api")


async def _cancel(stage: Stage, args: Args, work: Work) -> None:
    run = await _latest_run(stage, args, work, lambda run: run.finished_at is None)
    await run_control.cancel_run(work, stage.member(args["cancel"]), run.id)


async def _retry(stage: Stage, args: Args, work: Work) -> None:
    run = await _latest_run(stage, args, work, lambda run: run.status == "failed")
    await run_control.retry_run(work, stage.member(args["retry"]), run.id)


async def _rerun(stage: Stage, args: Args, work: Work) -> InterlockError | None:
    run = await _latest_run(stage, args, work, lambda run: run.finished_at is not None)
    member, force = stage.member(args["rerun"]), bool(args.get("force"))
    return _refusal(await reruns.rerun(work, member, run.id, force=force), args)


async def _switch(verb: str, stage: Stage, args: Args, work: Work) -> None:
    actor, saved = stage.member(args.get("by")), _workflow(stage, args[verb])
    await workflows.set_enabled(work, actor, saved.id or "", verb == "switch_on")


async def _create(stage: Stage, args: Args, work: Work) -> None:
    name, _, entity_id = args["create"].partition("/")
    actor = stage.member(args.get("by"))
    await entities.create_entity(work, actor, name, entity_id, args.get("data"))


async def _transition(stage: Stage, args: Args, work: Work) -> None:
    name, _, entity_id = args["entity"].partition("/")
    member, event, data = stage.member(args.get("by")), args["transition"], args.get("data", {})
    if not args.get("force"):
        await entities.transition(work, member, name, entity_id, event=event, data=data)
        return
    machine = await work.node.catalog.machine(work.tx, name)
    entity = await guard.find_entity(work, name, entity_id)
    actor = guard.Actor.of(member) if "by" in args else guard.Actor(None)
    edge = machine.rules.edge(entity.state, event=event)
    await guard.commit(work, guard.Permit(machine, entity, edge, actor, data, None))


async def _resolve(stage: Stage, args: Args, work: Work) -> None:
    name, _, entity_id = args["entity"].partition("/")
    await entities.resolve(work, stage.member(args.get("by")), name, entity_id, args["resolve"])


ACTS: dict[str, Callable[[Stage, Args, Work], Awaitable[InterlockError | None]]] = {
    "post": _post,
    "reply": _reply,
    "react": _react,
    "diff": _diff,
    "join": _join,
    "webhook": _webhook,
    "run": _run,
    "resume": _resume,
    "approve": partial(_answer, "approve"),
    "deny": partial(_answer, "deny"),
    "cancel": _cancel,
    "retry": _retry,
    "rerun": _rerun,
    "switch_off": partial(_switch, "switch_off"),
    "switch_on": partial(_switch, "switch_on"),
    "create": _create,
    "transition": _transition,
    "resolve": _resolve,
}


async def _message(stage: Stage, args: Args, work: Work) -> EventRow:
    channel, pattern = stage.channel(args.get("in")), args.get("to", "*")
    posted = await page_messages(work.tx, ALL, channel.id)
    for message in reversed(posted):
        if text_matches(pattern, message.content):
            return message
    latest = ", ".join(repr(message.content[:80]) for message in posted[-3:]) or "none"
    raise _mistake(f'no message in #{channel.name} is like "{pattern}"; the latest: {latest}')


def _workflow(stage: Stage, name: str) -> Change:
    by_name = {saved.name: saved for saved in stage.workflows.values()}
    if name not in by_name:
        raise unknown("workflow", name, by_name, f"there are {', '.join(by_name) or 'none'}")
    return by_name[name]


def _only_webhook(stage: Stage) -> Change:
    names = [each.name for each in stage.sources.workflows if each.trigger.on == "webhook"]
    if len(names) != 1:
        raise _mistake(f'{len(names)} workflows take webhooks; name one with "workflow"')
    return _workflow(stage, names[0])


async def _latest_run(
    stage: Stage, args: Args, work: Work, is_fit: Callable[[RunRow], bool]
) -> RunRow:
    """The latest that is fit, or else the latest, which the engine will refuse."""
    workflow = _workflow(stage, args["workflow"]).id if "workflow" in args else None
    runs = await RUNS.page(work.tx, ALL, workflow=workflow)
    if not runs:
        raise _mistake("no run has started")
    return next(filter(is_fit, reversed(runs)), runs[-1])


def _refusal(outcome: RunRow | Declined, args: Args) -> InterlockError | None:
    """An event that is declined is a refusal only to a scenario that expects one."""
    if isinstance(outcome, Refused):
        return outcome.error
    if isinstance(outcome, Declined) and "refused" in args:
        return Conflict(outcome.message, code=outcome.reason)
    return None


def _request(payload: Any, args: Args) -> tuple[dict[str, str], bytes]:
    """Text is sent as it is, and any other value as JSON."""
    body = payload if isinstance(payload, str) else "" if payload is None else compact_json(payload)
    return {"content-type": "application/json", **args.get("headers", {})}, body.encode()


def _proof(
    stage: Stage, saved: Change, work: Work, headers: Args, body: bytes, is_good: bool
) -> dict[str, str]:
    verify = stage.sources.project.workflows[saved.file or ""].unwrap().trigger.verify
    wrong = work.new_id()
    if verify is None:
        return {"x-webhook-secret": (saved.webhook_secret or "") if is_good else wrong}
    keys = [stage.setup.secrets[name] for name in verify.secrets if name in stage.setup.secrets]
    if not keys:
        raise _mistake(f'the webhook cannot be signed; add {verify.secrets[0]} under "secrets"')
    delivery = headers.get("webhook-id") or work.new_id()
    return sign(verify.scheme, keys[0] if is_good else wrong, body, work.now, delivery)
