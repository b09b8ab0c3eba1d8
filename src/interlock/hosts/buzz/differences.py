"""Finds the places where a workflow that Buzz has been running would act differently here."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from interlock.core.mentions import find_mentions
from interlock.definition.diagnostics import Diagnostic, Span
from interlock.definition.emoji import to_glyph
from interlock.definition.expression import Expression
from interlock.definition.fields import Kind
from interlock.definition.template import Place, Template
from interlock.definition.workflow import Step, Trigger, Workflow
from interlock.hosts.buzz.value_differences import ValueDifferences

CODE = "changed-meaning"

# A place in the file, a message and a hint.
Change = tuple[Span, str, str | None]

_LONGEST_DELAY_SECONDS = 270
_CALL_SECONDS = 10
_FAILED_IN_BUZZ = {
    "send_dm": "sends the message",
    "set_channel_topic": "sets the topic",
    "add_reaction": "adds the reaction",
    "request_approval": "waits for an answer",
}
# Keys that Buzz ignores and Interlock obeys.
_NEW_ON_TOP = ("inputs", "entity", "concurrency", "throttle", "cancel_on", "on_failure")
_NEW_IN_TRIGGER = ("timezone", "missed", "dedupe", "verify")
_NEW_IN_STEP = ("for_each", "parallel", "retry", "continue_on_error", "json", "expect", "reply_to")
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/|(\')', re.DOTALL)
_BUZZ_DURATION = re.compile(r"""["']?\s*[0-9]+\s*[smh]?\s*["']?""")
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}")
_NAME = re.compile(r"[@＠]([A-Za-z0-9]+|[^\W_]+)")
_BUZZ_MENTION = re.compile(r"(?<!\S)@([A-Za-z0-9]++|[^\W_]++)(?![^\W_])")
_JSON_START = re.compile(r'\s*(\[|\{\s*")')
_FORM_OR_XML_START = re.compile(r"\s*(<\?xml|[^=&\s]+=)")
_PLACEHOLDER_AFTER_HOST = re.compile(r"[^/]*//[^/?]*[/?].*\{\{")


def changed_meanings(workflow: Workflow, source: str) -> list[Diagnostic]:
    """`source` is the text that `workflow` was parsed from."""
    values = ValueDifferences(workflow)
    changes = [*_of_keys(workflow.spans, _NEW_ON_TOP), *_of_trigger(workflow, values)]
    lines = re.split(r"\r\n?|\n", source)
    for step in workflow.steps:
        changes += _of_step(step, lines, values)
        if step.action == "call_webhook":
            changes += _of_call(step, is_handled=step.id in workflow.handled_calls)
    return [
        Diagnostic(workflow.file, span, "warning", CODE, message, hint)
        for span, message, hint in dict.fromkeys(changes)
    ]


def as_refused(diagnostic: Diagnostic) -> Diagnostic:
    """Add a note to an error that Buzz tolerated, since the file has been running with it."""
    if not diagnostic.spares_stored:
        return diagnostic
    note = "Buzz passed over this; here the file is refused until it is mended"
    return replace(diagnostic, notes=(*diagnostic.notes, note))


def _of_keys(spans: Mapping[str, Span], keys: tuple[str, ...]) -> Iterator[Change]:
    for key in keys:
        if key in spans:
            yield spans[key], f"Buzz ignored `{key}`; here it takes effect", None


def _of_trigger(workflow: Workflow, values: ValueDifferences) -> Iterator[Change]:
    trigger, spans = workflow.trigger, workflow.trigger.spans
    yield from _of_keys(spans, _NEW_IN_TRIGGER)
    yield from _of_cron(trigger)
    if trigger.filter and trigger.on not in ("message_posted", "diff_posted"):
        version = "older versions of " if trigger.on == "reaction_added" else ""
        yield spans["filter"], f"{version}Buzz ignored this filter; here it takes effect", None
    elif why := _why_buzz_failed(trigger.filter):
        yield spans["filter"], f"this filter never fired in Buzz, which {why}; here it can", None
    elif trigger.filter:
        yield from ((spans["filter"], why, None) for why in values.of_expression(trigger.filter))
    if (emoji := trigger.args.get("emoji")) and to_glyph(emoji) != emoji:
        yield (
            spans["emoji"],
            f"Buzz matched only this text; here {to_glyph(emoji)} matches too",
            None,
        )
    if trigger.on == "webhook":
        hint = (
            "give its senders the URL and secret that `interlock attach` shows; GitHub's ping"
            " and Slack's checks are answered, and start no run"
        )
        yield spans["on"], "the webhook gets a new URL and a new secret", hint
        if ("trigger", "text") in workflow.reads:
            yield spans["on"], "trigger.text was empty in Buzz; here it is the body's `text`", None
        if ("trigger", "timestamp") in workflow.reads:
            message = "trigger.timestamp was empty in Buzz; here it is the time of arrival"
            yield spans["on"], message, None


def _of_cron(trigger: Trigger) -> Iterator[Change]:
    fields = (trigger.args.get("cron") or "").split()
    # A step such as */2 starts from Sunday in both.
    if len(fields) == 5 and re.search(r"(^|[,-])[0-9]", fields[4]):
        yield (
            trigger.spans["cron"],
            "Buzz counts weekdays from 1 = Sunday, and here 1 is Monday, so this fires a day later",
            "name the days that you mean, such as MON-FRI",
        )


def _of_step(step: Step, lines: list[str], values: ValueDifferences) -> Iterator[Change]:
    spans, args = step.spans, step.args
    yield from _of_keys(spans, _NEW_IN_STEP)
    if why := _why_buzz_failed(step.condition):
        yield spans["if"], f"this failed the run in Buzz, which {why}; here it is evaluated", None
    elif step.condition:
        yield from ((spans["if"], why, None) for why in values.of_expression(step.condition))
    if does := _FAILED_IN_BUZZ.get(step.action or ""):
        message = f"{step.action} failed the run in Buzz; here it {does}, and later steps run"
        yield spans["action"], message, None
    for key, template, place in _templates_of(step):
        yield from ((spans[key], why, None) for why in values.of_template(template, place))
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


def _templates_of(step: Step) -> Iterator[tuple[str, Template, Place]]:
    """Yield each template with its key and its place, which decides what a missing value does."""
    for key, field in step.spec.fields.items() if step.spec else ():
        value = step.args[key]
        if key not in step.spans or value is None or key in _NEW_IN_STEP:
            continue
        if field.kind is Kind.HEADERS:
            yield from ((key, each, Place.HEADER) for each in value.values())
        elif field.kind is Kind.TEMPLATES:
            yield from ((key, each, field.place) for each in value)
        elif isinstance(value, Template):
            yield key, value, Place.URL if field.kind is Kind.URL else field.place


def _of_message(step: Step) -> Iterator[Change]:
    if step.args["channel"] is not None:
        message = "Buzz failed the run unless this was the workflow's own channel; here any will do"
        yield step.spans["channel"], message, "the bot and the owner must be in that channel"
    if step.args["reply_in_thread"]:
        message = "older versions of Buzz posted at the top level; here it replies in the thread"
        yield step.spans["reply_in_thread"], message, None
    if step.args["text"] is not None and _mentions_differ(step.args["text"].source):
        message = (
            "unlike in Buzz, an @Name in emphasis, after punctuation or beside another script is"
            " a mention here, and one in code or a path is not"
        )
        yield step.spans["text"], message, None


def _mentions_differ(text: str) -> bool:
    # A placeholder could be filled with a name, so it is treated as one.
    text = _PLACEHOLDER.sub("name", text)
    names = {name: name for name in _NAME.findall(text)}
    return set(find_mentions(text, names)) != set(_BUZZ_MENTION.findall(text))


def _of_call(step: Step, *, is_handled: bool) -> Iterator[Change]:
    url, body = step.args["url"], step.args["body"]
    if not (is_handled or step.retry or step.args["expect"]):
        message = "Buzz went on whatever the status; here one outside 2xx fails the run"
        hint = "if that is wrong, add `expect: any`, or read the status in a later step's `if`"
        yield step.spans["action"], message, hint
    if (step.timeout_secs or 0) > _CALL_SECONDS:
        message = f"Buzz gave a call up after {_CALL_SECONDS} s; here it waits this long"
        yield step.spans["timeout_secs"], message, None
    if url is not None and _PLACEHOLDER_AFTER_HOST.match(url.source):
        message = "Buzz pasted values into the path and query raw; here they are percent-encoded"
        yield step.spans["url"], message, "a value cannot add a / or a parameter"
    if body is not None and _JSON_START.match(body.source) and body.placeholders:
        message = "Buzz pasted values into JSON strings raw; here quotes in them are escaped"
        yield step.spans["body"], message, None
    elif body is not None and body.placeholders and _is_form_or_xml(body, step.args["headers"]):
        message = "Buzz pasted values into a form or XML raw; here they are escaped"
        yield step.spans["body"], message, None


def _is_form_or_xml(body: Template, headers: Mapping[str, Template] | None) -> bool:
    types = [
        each.source for name, each in (headers or {}).items() if name.lower() == "content-type"
    ]
    is_declared = any("xml" in each or "urlencoded" in each for each in types)
    return is_declared or _FORM_OR_XML_START.match(body.source) is not None


def _why_buzz_failed(expression: Expression | None) -> str | None:
    """Return the reason if Buzz could not evaluate the expression."""
    if expression is None:
        return None
    if any(found[1] for found in _QUOTED_OR_COMMENT.finditer(expression.source)):
        return "has no single-quoted strings"
    return "has no dotted names, exists, default or matches" if expression.is_beyond_buzz else None
