"""A `wait_for` or a `cancel_on` that listens where its event cannot come."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from interlock.definition.document import Problems, quoted
from interlock.definition.expression import nodes
from interlock.definition.scope import canonical_path
from interlock.definition.suggest import as_read
from interlock.definition.template import Template
from interlock.definition.workflow import Spans, Step, Workflow

_CHAT = ("message_posted", "reaction_added")
_CHANNEL_ID = re.compile(r"[0-9a-f-]{32,}")


def check_awaited_events(problems: Problems, workflow: Workflow) -> None:
    waits = [(s.args, s.spans) for s in workflow.all_steps.values() if s.action == "wait_for"]
    for args, spans in waits + [(rule.args, rule.spans) for rule in workflow.cancel_on]:
        if args["on"] in _CHAT and args["match"]:
            for field, post in _posts_required_by(args["match"].tree, workflow):
                _check_post(problems, workflow, args, spans, field, post)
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
    places = {_channel_name(each, workflow) for each in (posted, heard)}
    if len(places) == 2 and None not in places:
        message = f"{name} posts in another channel than this listens in"
        # A file that names no channel of its own may be saved in the one that its step names.
        is_sure = "" not in places
        if is_sure or "general" not in places:
            hint = 'give both the same "channel"'
            problems.report(span, "never-heard", message, hint, is_error=is_sure)


def _channel_name(written: Template | None, workflow: Workflow) -> str | None:
    """Empty for the workflow's own, if that has no name here. None for an id or a placeholder."""
    if written and not written.is_constant:
        return None
    name = written.source if written else workflow.channel or ""
    return None if _CHANNEL_ID.fullmatch(name) else as_read(name.strip()).casefold().lstrip("#")
