"""The fields of an outside call: its URL, headers, statuses and retries."""

import re
from collections.abc import Mapping
from typing import Any

from interlock.definition.actions import HTTP_TOKEN, RESERVED_HEADERS
from interlock.definition.document import Map, MapReader, Node, Scalar, quoted
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import parse_template
from interlock.definition.parse.names import Scope
from interlock.definition.template import Template
from interlock.definition.workflow import Retry

ANY_STATUS = tuple(range(100, 600))
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f]")
_URL_START = re.compile(r"\s*(?:https?(?::/{0,2})?)?", re.IGNORECASE)
_FILLS_FRAGMENT = re.compile(r"(?:\{\{[^{}]*\}\}|[^#{])*+#.*\{\{")
_FORM_TYPE = re.compile(
    r"\s*(application/x-www-form-urlencoded|multipart/form-data)", re.IGNORECASE
)
_HTTP_URL = re.compile(r"\s*https?://[^\s/?#]", re.IGNORECASE)


def parse_url(context: Context, node: Node, what: str, scope: Scope) -> Template | None:
    url = parse_template(context, node, what, scope)
    if url is None:
        return None
    start = url.source[: url.placeholders[0].start] if url.placeholders else url.source
    # A placeholder may complete the scheme, or be the whole URL.
    may_be_completed = url.placeholders and _URL_START.fullmatch(start)
    if not (may_be_completed or _HTTP_URL.match(start)):
        message = f"{quoted(url.source)} is not an http or https URL, so the call will fail"
        context.forbid(node.span, "bad-url", message, 'start it with "https://" and a host')
    elif " " in (start.lstrip() if url.placeholders else start.strip()):
        message = "a URL cannot hold a space, so the call will fail"
        context.forbid(node.span, "bad-url", message, 'write "%20" for it')
    elif _FILLS_FRAGMENT.match(url.source):
        message = 'nothing after the "#" of a URL is sent, so the call would lack this value'
        context.forbid(node.span, "bad-url", message, 'remove the "#", or write "%23" for it')
    return url


def parse_headers(
    context: Context, node: Node, what: str, scope: Scope
) -> dict[str, Template] | None:
    fields = context.map(node, what)
    if fields is None:
        return None
    headers = {}
    spellings: dict[str, str] = {}
    for name in fields.entries:
        _check_header_name(context, fields, name)
        if (first := spellings.setdefault(name.lower(), name)) != name:
            message = f"{quoted(name)} and {quoted(first)} are one header, whatever their case"
            context.forbid(fields.key_span(name), "duplicate-header", message, "keep one of them")
        value = fields.node(name)
        if value is None:
            continue
        template = parse_template(context, value, f"the header {quoted(name)}", scope)
        if template is None:
            continue
        headers[name] = template
        if _CONTROL.search(template.source):
            message = f"the header {quoted(name)} holds a line break or a control character"
            context.error(value.span, "bad-header", message, 'write it on one line, or after ">-"')
    return headers


def _check_header_name(context: Context, fields: MapReader, name: str) -> None:
    span = fields.key_span(name)
    if not HTTP_TOKEN.fullmatch(name):
        message = f"{quoted(name)} cannot be the name of a header"
        context.error(span, "bad-header", message, 'use ASCII letters, digits and "-"')
    elif name.lower() in RESERVED_HEADERS:
        message = f"the header {quoted(name)} is reserved for Interlock, and cannot be set"
        context.forbid(span, "reserved-header", message, "remove it")


def check_content_type(context: Context, call: MapReader, args: Mapping[str, Any]) -> None:
    for name, value in (args["headers"] or {}).items():
        if "json" in call and name.lower() == "content-type" and _FORM_TYPE.match(value.source):
            message = '"json" is sent as JSON, but the Content-Type says that it is a form'
            hint = (
                "write the form under \"body\", as in 'a={{payload.a}}&b=2', or remove the header"
            )
            context.forbid(call.key_span("json"), "conflicting-keys", message, hint)


def parse_statuses(context: Context, node: Node, what: str) -> tuple[int, ...]:
    items = context.one_or_many(node)
    if not items:
        context.error(node.span, "empty-value", f"{what} is empty", "add a status, such as 200")
    if any(isinstance(item, Scalar) and item.text == "any" for item in items):
        return ANY_STATUS
    statuses = (context.integer(item, "an HTTP status", 100, 599) for item in items)
    return tuple(status for status in statuses if status is not None)


def parse_timeout(context: Context, call: MapReader) -> int | None:
    """0 stands for the default."""
    seconds, most = call.integer("timeout_secs"), context.limits.step_seconds
    if seconds and seconds > most:
        message = f"an attempt ends after the limit of {most} seconds (step_seconds) all the same"
        hint = 'for a slower service, let it call back, and use "wait_for"'
        context.warn(call.spans["timeout_secs"], "timeout-too-long", message, hint)
    return seconds


def parse_retry(context: Context, owner: MapReader) -> Retry | None:
    node, default = owner.node("retry"), Retry()
    if node is None:
        return None
    if not isinstance(node, Map):
        attempts = context.integer(node, '"retry", unless it is a map,', 1)
        return Retry(attempts) if attempts else None
    fields = MapReader(context, node, '"retry"')
    fields.check_keys(("attempts", "backoff", "max_backoff"))
    backoff = context.pause(fields, "backoff")
    backoff = default.backoff if backoff is None else backoff
    most = context.pause(fields, "max_backoff", backoff if "backoff" in fields else 0)
    return Retry(
        fields.integer("attempts", 1) or default.attempts,
        backoff,
        max(default.max_backoff, backoff) if most is None else most,
    )
