"""Where a workflow that Buzz has been running would act differently here."""

import re
from collections.abc import Iterator, Mapping

from interlock.definition.diagnostics import Diagnostic, Span
from interlock.definition.emoji import to_glyph
from interlock.definition.expression import Expression
from interlock.definition.workflow import Step, Trigger, Workflow

CODE = "changed-meaning"

Change = tuple[Span, str, str | None]

_LONGEST_DELAY_SECONDS = 270
_FAILED_IN_BUZZ = {
    "send_dm": "sends the message",
    "set_channel_topic": "sets the topic",
    "add_reaction": "adds the reaction",
    "request_approval": "waits for an answer",
}
# Keys that Buzz passes over in silence, and Interlock obeys.
_NEW_ON_TOP = ("inputs", "entity", "concurrency", "throttle", "cancel_on", "on_failure")
_NEW_IN_TRIGGER = ("timezone", "missed", "dedupe", "verify")
_NEW_IN_STEP = ("for_each", "parallel", "retry", "continue_on_error", "json", "expect", "reply_to")
_NEW_ROOTS = ("payload", "headers", "inputs", "run", "workflow", "secrets", "vars", "entity")
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/|(\')', re.DOTALL)
_BUZZ_DURATION = re.compile(r"""["']?\s*[0-9]+\s*[smh]?\s*["']?""")
_DRESSED_MENTION = re.compile(r"(?<!\w)[*_~]{1,3}@\w|`[^`]{0,200}\s@\w[^`]{0,200}`")
_JSON_START = re.compile(r'\s*(\[|\{\s*")')
_PLACEHOLDER_AFTER_HOST = re.compile(r"[^/]*//[^/?]*[/?].*\{\{")


def changed_meanings(workflow: Workflow, source: str) -> list[Diagnostic]:
    """`source` is the text that `workflow` was parsed from."""
    changes = [*_of_keys(workflow.spans, _NEW_ON_TOP), *_of_trigger(workflow)]
    lines = re.split(r"\r\n?|\n", source)
    for step in workflow.steps:
        changes += _of_step(step, lines)
    return [
        Diagnostic(workflow.file, span, "warning", CODE, message, hint)
        for span, message, hint in changes
    ]


def _of_keys(spans: Mapping[str, Span], keys: tuple[str, ...]) -> Iterator[Change]:
    for key in keys:
        if key in spans:
            yield spans[key], f"Buzz ignored `{key}`; here it takes effect", None


def _of_trigger(workflow: Workflow) -> Iterator[Change]:
    trigger, spans = workflow.trigger, workflow.trigger.spans
    yield from _of_keys(spans, _NEW_IN_TRIGGER)
    yield from _of_cron(trigger)
    if trigger.filter and trigger.on not in ("message_posted", "diff_posted"):
        version = "older versions of " if trigger.on == "reaction_added" else ""
        yield spans["filter"], f"{version}Buzz ignored this filter; here it takes effect", None
    elif why := _unreadable(trigger.filter):
        yield spans["filter"], f"this filter never fired in Buzz, which {why}; here it can", None
    if (emoji := trigger.args.get("emoji")) and to_glyph(emoji) != emoji:
        yield (
            spans["emoji"],
            f"Buzz matched only this text; here {to_glyph(emoji)} matches too",
            None,
        )
    if trigger.on == "webhook":
        hint = "give its senders the URL and secret that `interlock attach` shows"
        yield spans["on"], "the webhook gets a new URL and a new secret", hint
        if ("trigger", "text") in workflow.reads:
            yield spans["on"], "trigger.text was empty in Buzz; here it is the body's `text`", None


def _of_cron(trigger: Trigger) -> Iterator[Change]:
    fields = (trigger.args.get("cron") or "").split()
    # A step such as */2 starts from Sunday in both.
    if len(fields) == 5 and re.search(r"(^|[,-])[0-9]", fields[4]):
        yield (
            trigger.spans["cron"],
            "Buzz counts weekdays from 1 = Sunday, and here 1 is Monday, so this fires a day later",
            "name the days that you mean, such as MON-FRI",
        )


def _of_step(step: Step, lines: list[str]) -> Iterator[Change]:
    spans, args = step.spans, step.args
    yield from _of_keys(spans, _NEW_IN_STEP)
    if why := _unreadable(step.condition):
        yield spans["if"], f"this failed the run in Buzz, which {why}; here it is evaluated", None
    if does := _FAILED_IN_BUZZ.get(step.action or ""):
        message = f"{step.action} failed the run in Buzz; here it {does}, and later steps run"
        yield spans["action"], message, None
    if roots := sorted({path[0] for path in step.reads - step.condition_reads} & {*_NEW_ROOTS}):
        yield (
            spans[""],
            f"Buzz left placeholders of `{roots[0]}` as written; here they are filled",
            None,
        )
    if step.action == "delay" and args["duration"] is not None:
        span = spans["duration"]
        written = lines[span.line - 1][span.column - 1 :][: span.length]
        if args["duration"] > _LONGEST_DELAY_SECONDS or not _BUZZ_DURATION.fullmatch(written):
            yield (
                span,
                "this delay failed the run in Buzz; here it waits, and later steps run",
                None,
            )
    elif step.action == "send_message":
        yield from _of_message(step)
    elif step.action == "call_webhook":
        yield from _of_call(step)


def _of_message(step: Step) -> Iterator[Change]:
    if step.args["channel"] is not None:
        message = "Buzz failed the run unless this was the workflow's own channel; here any will do"
        yield step.spans["channel"], message, "the bot and the owner must be in that channel"
    if step.args["reply_in_thread"]:
        message = "older versions of Buzz posted at the top level; here it replies in the thread"
        yield step.spans["reply_in_thread"], message, None
    if step.args["text"] is not None and _DRESSED_MENTION.search(step.args["text"].source):
        message = "unlike in Buzz, an @Name in emphasis is a mention here, and one in code is not"
        yield step.spans["text"], message, None


def _of_call(step: Step) -> Iterator[Change]:
    url, body = step.args["url"], step.args["body"]
    if url is not None and _PLACEHOLDER_AFTER_HOST.match(url.source):
        message = "Buzz pasted values into the path and query raw; here they are percent-encoded"
        yield step.spans["url"], message, "a value can no longer add a / or a parameter"
    if body is not None and _JSON_START.match(body.source) and body.placeholders:
        message = "Buzz pasted values into JSON strings raw; here quotes in them are escaped"
        yield step.spans["body"], message, None


def _unreadable(expression: Expression | None) -> str | None:
    """Why Buzz could not evaluate it."""
    if expression is None:
        return None
    if any(found[1] for found in _QUOTED_OR_COMMENT.finditer(expression.source)):
        return "has no single-quoted strings"
    return "has no dotted names, exists, default or matches" if expression.is_beyond_buzz else None
