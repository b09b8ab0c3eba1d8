"""Checks what a built-in action requires beyond the kinds of its fields."""

import re
from collections.abc import Callable

from interlock.definition.checks.http import check_content_type
from interlock.definition.checks.waits import check_event_fields, check_people, require_entity
from interlock.definition.diagnostics import Finding, Findings
from interlock.definition.document import Map, quoted
from interlock.definition.sites import ArgsSite, MapSite, StepSite

_IDENTIFIER = re.compile(r"[^\W\d]\w*")


def check_action(site: StepSite) -> Findings:
    if rule := _RULES.get(site.value.action or ""):
        yield from rule(MapSite(site.written, site.value.args, site.position))


def check_ignored_step_keys(site: StepSite) -> Findings:
    """Report the keys that only an outside call uses, on a step that is none."""
    step, written, traits = site.value, site.written, site.value.traits
    if step.spec.outside if step.spec else "steps" not in written:
        return
    if "retry" in written:
        message = 'only outside calls are tried again, so "retry" does nothing here'
        yield Finding(written.key_span("retry"), "ignored-key", message, "remove it", False)
    if "timeout_secs" not in written:
        return
    span = written.key_span("timeout_secs")
    if step.spec is None or traits.calls_workflow:
        message = '"timeout_secs" limits an outside call, and would not limit this step'
        yield Finding(span, "ignored-key", message, "give it to each outside call")
    elif "timeout" in step.spec.fields and "timeout" not in written:
        message = '"timeout_secs" limits an outside call, and does not end this wait'
        yield Finding(span, "ignored-key", message, 'use "timeout", as in timeout: 15m')


def _send_message(site: ArgsSite) -> Findings:
    trigger = site.position.names.trigger
    if site.value["reply_in_thread"] and trigger and not trigger.has_message:
        message = f"a {trigger.name} trigger has no message to reply to"
        hint = 'remove "reply_in_thread", and name a message with "reply_to" if there is one'
        is_error = trigger.name in ("schedule", "webhook")
        span = site.span("reply_in_thread")
        yield Finding(span, "no-message", message, hint, is_error, stops_stored=is_error)


def _add_reaction(site: ArgsSite) -> Findings:
    trigger = site.position.names.trigger
    if trigger and not trigger.has_message and "message" not in site.written:
        message = f"a {trigger.name} trigger has no message to react to"
        yield Finding(site.span("action"), "no-message", message, 'name one with "message"')


def _request_approval(site: ArgsSite) -> Findings:
    if "for" in site.written:
        yield from require_entity(site, "for", 'an approval with "for"')


def _set(site: ArgsSite) -> Findings:
    seen: set[str] = set()
    for key in site.value:
        named = site.written.node(key)
        for name, (written, _) in named.entries.items() if isinstance(named, Map) else ():
            if not _IDENTIFIER.fullmatch(name):
                message = f"{quoted(name)} cannot be the name of a variable"
                hint = 'use letters, digits and "_", and no digit first'
                yield Finding(written.span, "bad-name", message, hint, stops_stored=True)
            elif name in seen:
                message, hint = f'{quoted(name)} is under both "values" and "compute"', "keep one"
                yield Finding(written.span, "conflicting-keys", message, hint, stops_stored=True)
            seen.add(name)


_RULES: dict[str, Callable[[ArgsSite], Findings]] = {
    "send_message": _send_message,
    "send_dm": lambda site: check_people(site, "to"),
    "add_reaction": _add_reaction,
    "call_webhook": check_content_type,
    "request_approval": _request_approval,
    "wait_for": check_event_fields,
    "transition": lambda site: require_entity(site, "action", "a transition"),
    "set": _set,
}
