"""What single built-in actions ask beyond the kinds of their fields."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from interlock.definition.actions import REQUEST_APPROVAL, SET
from interlock.definition.diagnostics import Span
from interlock.definition.document import Map, MapReader, Scalar, listed, quoted
from interlock.definition.fields import ActionSpec, Field, TriggerSpec
from interlock.definition.parse.context import Context
from interlock.definition.parse.http import check_content_type
from interlock.definition.scope import canonical_path
from interlock.definition.triggers import FIELDS_OF_EVENT

IDENTIFIER = re.compile(r"[^\W\d]\w*")

_FROM_PEOPLE = ("message_posted", "reaction_added")
_ONLY_APPROVERS = re.compile(r"@?(?:any|channel-owner|channel-admin)", re.IGNORECASE)
_EVENTS_WITH = {
    "emoji": ("reaction_added",),
    "to": ("entity_changed",),
    "from": _FROM_PEOPLE,
    "channel": _FROM_PEOPLE,
}


@dataclass(frozen=True, slots=True)
class Written:
    """An action, or an item of `cancel_on`, with its surroundings."""

    context: Context
    fields: MapReader
    args: Mapping[str, Any]
    trigger: TriggerSpec | None
    has_entity: bool

    def span(self, key: str) -> Span:
        return self.fields.entries[key].value.span

    def need_entity(self, key: str, what: str) -> None:
        if not self.has_entity:
            hint = 'give the workflow "entity: {machine: ..., id: ...}"'
            self.context.error(self.span(key), "missing-entity", f"{what} needs an entity", hint)
            self.context.intact = False


def fields_of(spec: ActionSpec, written: MapReader) -> Mapping[str, Field]:
    """With `for`, an approval may leave `from` to the machine."""
    if spec is REQUEST_APPROVAL and "for" in written:
        return {**spec.fields, "from": replace(spec.fields["from"], required=False, default=())}
    return spec.fields


def check_action(spec: ActionSpec, step: Written) -> None:
    if rule := _RULES.get(spec.name):
        rule(step)


def check_awaited_event(step: Written) -> None:
    on = step.args["on"]
    for key, kinds in _EVENTS_WITH.items():
        if on and key in step.fields and on not in kinds:
            message = f"{quoted(key)} means nothing for {on}, so it would restrict nothing"
            hint = f"remove it, or wait for {listed(kinds)}"
            step.context.forbid(step.fields.key_span(key), "ignored-key", message, hint)
    _check_people(step, "from")
    match = step.args["match"]
    roots = {canonical_path(path, ())[0] for path in match.reads} if match else set()
    if roots and not roots & {"event", "entity"}:
        message = '"match" reads only the run\'s own values, so all events fit alike, or none does'
        hint = "the arriving event is called event, as in event.text"
        # An input or a variable may be a switch, but these were taken for the arriving event.
        is_slip = bool(roots & {"trigger", "payload", "headers"})
        span = step.span("match")
        step.context.report(span, "match-ignores-event", message, hint, is_error=is_slip)
    if on == "entity_changed":
        step.need_entity("on", "waiting for entity_changed")
    if match and on in FIELDS_OF_EVENT:
        _check_event_names(step, FIELDS_OF_EVENT[on])


def _check_people(step: Written, key: str) -> None:
    for name in step.args[key] or ():
        if _ONLY_APPROVERS.fullmatch(name.source):
            message = f"only an approval knows {quoted(name.source)}, so here it names nobody"
            hint = "name members or roles" + ('; to hear anyone, remove "from"' * (key == "from"))
            step.context.forbid(step.span(key), "names-nobody", message, hint)


def _check_event_names(step: Written, known: tuple[str, ...]) -> None:
    scalar = step.fields.node("match")
    assert isinstance(scalar, Scalar)
    for name in step.args["match"].names:
        match name.path:
            case ("event", key, *_) if key not in known:
                message = f"the event of {step.args['on']} has no {quoted(key)}"
                span, hint = scalar.span_of(name.start, name.end), step.context.suggest(key, known)
                step.context.forbid(span, "unknown-name", message, hint)


def _send_message(step: Written) -> None:
    trigger = step.trigger
    if not step.args["reply_in_thread"] or trigger is None or trigger.has_message:
        return
    report = step.context.error if trigger.name in ("schedule", "webhook") else step.context.warn
    message = f"a {trigger.name} trigger has no message to reply to"
    hint = 'remove "reply_in_thread", and name a message with "reply_to" if there is one'
    report(step.span("reply_in_thread"), "no-message", message, hint)


def _add_reaction(step: Written) -> None:
    if step.trigger and not step.trigger.has_message and "message" not in step.fields:
        message = f"a {step.trigger.name} trigger has no message to react to"
        step.context.forbid(step.span("action"), "no-message", message, 'name one with "message"')


def _call_webhook(step: Written) -> None:
    check_content_type(step.context, step.fields, step.args)


def _request_approval(step: Written) -> None:
    if "for" in step.fields:
        step.need_entity("for", 'an approval with "for"')
    step.context.pause(step.fields, "remind", least=1)
    _check_timeout_key(step)


def _wait_for(step: Written) -> None:
    check_awaited_event(step)
    _check_timeout_key(step)


def _check_timeout_key(step: Written) -> None:
    if "timeout_secs" in step.fields and "timeout" not in step.fields:
        message = '"timeout_secs" limits an outside call, and does not end this wait'
        span = step.fields.key_span("timeout_secs")
        step.context.forbid(span, "ignored-key", message, 'use "timeout", as in timeout: 15m')


def _transition(step: Written) -> None:
    step.need_entity("action", "a transition")


def _set(step: Written) -> None:
    context, seen = step.context, set[str]()
    if not step.fields.at_least_one(list(SET.fields)):
        context.intact = False
    for key in SET.fields:
        named = step.fields.node(key)
        for name, entry in named.entries.items() if isinstance(named, Map) else ():
            if not IDENTIFIER.fullmatch(name):
                hint = 'use letters, digits and "_", and no digit first'
                message = f"{quoted(name)} cannot be the name of a variable"
                context.error(entry.key.span, "bad-name", message, hint)
            elif name in seen:
                message = f'{quoted(name)} is under both "values" and "compute"'
                context.error(entry.key.span, "conflicting-keys", message, "keep one")
            seen.add(name)


_RULES: dict[str, Callable[[Written], None]] = {
    "send_message": _send_message,
    "send_dm": lambda step: _check_people(step, "to"),
    "add_reaction": _add_reaction,
    "call_webhook": _call_webhook,
    "request_approval": _request_approval,
    "wait_for": _wait_for,
    "transition": _transition,
    "set": _set,
}
