"""A `wait_for` or a `cancel_on` that listens, or a reply that is posted, in the wrong place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from interlock.definition.diagnostics import Span
from interlock.definition.document import Problems, quoted
from interlock.definition.expression import nodes, walk
from interlock.definition.parse.placed import Placed, place
from interlock.definition.scope import canonical_path
from interlock.definition.suggest import as_read
from interlock.definition.template import Template
from interlock.definition.workflow import Spans, Step, Workflow, reads_any

_CHAT = ("message_posted", "reaction_added")
_CHANNEL_ID = re.compile(r"[0-9a-f-]{32,}")


def check_awaited_events(problems: Problems, workflow: Workflow) -> None:
    waits = [(s.args, s.spans) for s in workflow.all_steps.values() if s.action == "wait_for"]
    for args, spans in waits + [(rule.args, rule.spans) for rule in workflow.cancel_on]:
        if args["on"] in _CHAT and args["match"]:
            _check_trigger_message(problems, workflow, args["match"].tree, spans)
            for field, post in _posts_required_by(args["match"].tree, workflow):
                _check_post(problems, workflow, args, spans, field, post)
    for block in (workflow.steps, workflow.on_failure):
        _check_early_answers(problems, workflow, block)
    for rule in workflow.cancel_on:
        for key, names in (("from", rule.args["from"] or ()), ("channel", [rule.args["channel"]])):
            paths = [each.path for name in names if name for each in name.placeholders]
            if reads_any({canonical_path(path, ()) for path in paths}, "steps", "vars"):
                message = f"{quoted(key)} is filled in when the run starts, before any step has run"
                hint = 'read the trigger or an input here; only "match" can read what steps give'
                problems.forbid(rule.spans[key], "later-step", message, hint)
    if workflow.reads_part_of("run", "resume_url"):
        return
    for rule in workflow.cancel_on:
        if rule.args["on"] == "webhook":
            message = "this hears only requests to the run's resume_url, which no step gives out"
            hint = "send {{run.resume_url}} to whoever may cancel"
            is_slip = workflow.trigger.on == "webhook"
            if is_slip:
                hint += '; to let a later request end this run, use "overflow: replace"'
            problems.report(rule.spans["on"], "never-heard", message, hint, is_error=is_slip)


def _check_early_answers(problems: Problems, workflow: Workflow, block: Sequence[Step]) -> None:
    """What is said while a run pauses is kept for its next wait."""
    pause: Step | None = None
    posts: list[Placed] = []
    # How many of the posts came before the pause, and what earlier waits took.
    early, taken = 0, set()
    for each in place(block):
        step = each.step
        if step.action == "wait_for" and step.args["on"] in _CHAT:
            match, emoji = step.args["match"], step.args["emoji"]
            senders = tuple(name.source for name in step.args["from"] or ())
            takes = (step.args["on"], match and match.source, emoji, senders, each.outer)
            if pause and posts[early:] and not reads_any(step.reads, "steps", "vars"):
                question = posts[-1]
                heard = {_channel_name(s.args["channel"], workflow) for s in (question.step, step)}
                # After an earlier post this may be a reminder, and the early answer a real one.
                is_asked = not early and len(heard) == 1 and set(question.outer) <= set(each.outer)
                is_sure = is_asked and (takes in taken or not (match or emoji))
                _report_early_answer(problems, pause, question.step, step, is_error=is_sure)
            posts, early = [], 0
            taken.add(takes)
        elif step.action in ("delay", "request_approval", "wait_for"):
            pause, early = step, len(posts)
        elif step.action == "send_message":
            posts.append(each)


def _report_early_answer(
    problems: Problems, pause: Step, question: Step, wait: Step, *, is_error: bool
) -> None:
    message = (
        f"what was said during {quoted(pause.id)} can end this wait, "
        f"though {quoted(question.id)} asks only afterwards"
    )
    field = "reply_to" if wait.args["on"] == "message_posted" else "message_id"
    asked = f"steps.{question.id.replace('-', '_')}.output.event_id"
    hint = f'add "event.{field} == {asked}" to its "match"'
    problems.report(wait.spans["on"], "early-answer", message, hint, is_error=is_error)


def check_replies(problems: Problems, workflow: Workflow) -> None:
    steps = workflow.all_steps
    for step in steps.values():
        parent = step.args["reply_to"] if step.action == "send_message" else None
        if parent is None or parent.whole is None:
            continue
        match canonical_path(parent.whole.path, steps):
            case ("steps", name, "output", "event_id") if name in steps:
                _check_reply(problems, workflow, step, steps[name])


def _check_reply(problems: Problems, workflow: Workflow, reply: Step, post: Step) -> None:
    span, name, channel = reply.spans["reply_to"], quoted(post.id), reply.args["channel"]
    if post.action == "send_dm" and _channel_name(channel, workflow) is not None:
        message = f"{name} sends a direct message, so a reply to it in a channel will fail"
        problems.forbid(span, "no-message", message, "send another with send_dm")
    elif post.action == "send_message" or (post.action == "wait_for" and post.args["on"] in _CHAT):
        message = f"the message of {name} is in another channel, so this reply will fail"
        channels = post.args["channel"], channel
        _check_same_channel(problems, workflow, channels, span, "no-message", message)


def _check_trigger_message(
    problems: Problems, workflow: Workflow, match: nodes.Node, spans: Spans
) -> None:
    trigger = workflow.trigger
    if trigger.spec.has_message:
        return
    for node in walk(match):
        match node:
            case nodes.Binary("==", nodes.Name(one), nodes.Name(other)):
                first, second = sorted((canonical_path(one, ()), canonical_path(other, ())))
                if first[0] == "event" and second == ("trigger", "message_id"):
                    message = f"a {trigger.on} trigger has no message for an event to refer to"
                    hint = "compare with the id of a step's post, as in steps.post.output.event_id"
                    problems.forbid(spans["match"], "no-message", message, hint)


def _posts_required_by(match: nodes.Node, workflow: Workflow) -> Iterator[tuple[str, Step]]:
    """Each field of the event that must equal a step's `event_id`, with that step."""
    pending, steps = [match], workflow.all_steps
    while pending:
        match pending.pop():
            case nodes.Binary("&&", left, right):
                pending += (left, right)
            case nodes.Binary("==", nodes.Name(one), nodes.Name(other)):
                match sorted((canonical_path(one, steps), canonical_path(other, steps))):
                    case [
                        ("event", "message_id" | "reply_to" | "thread" as field),
                        ("steps", name, "output", "event_id"),
                    ] if name in steps:
                        yield field, steps[name]


def _check_post(
    problems: Problems,
    workflow: Workflow,
    args: Mapping[str, Any],
    spans: Spans,
    field: str,
    post: Step,
) -> None:
    span, name = spans["match"], quoted(post.id)
    if post.action == "send_dm" and args["channel"] is None:
        message = f"{name} sends a direct message, and this hears only the workflow's channel"
        problems.forbid(span, "never-heard", message, "ask in the channel, with send_message")
    if post.action != "send_message":
        return
    posted, heard = post.args["channel"], args["channel"]
    replies = post.args["reply_in_thread"] and workflow.trigger.spec.has_message and not posted
    if field == "thread" and replies:
        message = f"{name} posts a reply, and a thread has the id of its first message"
        hint = "compare event.reply_to with it, or event.thread with trigger.thread"
        problems.forbid(span, "never-heard", message, hint)
    message = f"{name} posts in another channel than this listens in"
    _check_same_channel(problems, workflow, (posted, heard), span, "never-heard", message)


def _check_same_channel(
    problems: Problems,
    workflow: Workflow,
    channels: tuple[Template | None, Template | None],
    span: Span,
    code: str,
    message: str,
) -> None:
    places = {_channel_name(each, workflow) for each in channels}
    if len(places) == 2 and None not in places:
        # A file that names no channel of its own may be saved in the one that its step names.
        is_sure = "" not in places
        if is_sure or "general" not in places:
            problems.report(span, code, message, 'give both the same "channel"', is_error=is_sure)


def _channel_name(written: Template | None, workflow: Workflow) -> str | None:
    """Empty for the workflow's own, if that has no name here. None for an id or a placeholder."""
    if written and not written.is_constant:
        return None
    name = written.source if written else workflow.channel or ""
    return None if _CHANNEL_ID.fullmatch(name) else as_read(name.strip()).casefold().lstrip("#")
