"""The `trigger` of a workflow."""

from itertools import pairwise
from typing import Any, get_args, get_type_hints

from interlock.definition.cron import numbered_weekdays, parse_cron
from interlock.definition.diagnostics import Span
from interlock.definition.document import MapReader, quoted
from interlock.definition.fields import TriggerSpec
from interlock.definition.parse.args import check_groups, declared_spans, parse_args
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import has_default, parse_condition
from interlock.definition.parse.names import Scope
from interlock.definition.schedule import Schedule
from interlock.definition.template import Placeholder, Template
from interlock.definition.triggers import ENTITY_CHANGED, SCHEDULE, TRIGGERS, WEBHOOK
from interlock.definition.workflow import Trigger, Verify
from interlock.errors import Invalid

_SCHEMES = get_args(get_type_hints(Verify)["scheme"])


def trigger_spec(context: Context, fields: MapReader) -> TriggerSpec | None:
    on = fields.text("on", required=True)
    if on is not None and on not in TRIGGERS:
        message = f"there is no trigger {quoted(on)}"
        context.error(fields.spans["on"], "unknown-trigger", message, context.suggest(on, TRIGGERS))
    return TRIGGERS.get(on or "")


def parse_trigger(
    context: Context,
    written: MapReader,
    spec: TriggerSpec | None,
    scope: Scope,
    entity: MapReader | None,
) -> Trigger | None:
    node = written.node("filter")
    condition = parse_condition(context, node, '"filter"', scope.but(strict=True)) if node else None
    context.intact &= node is None or condition is not None
    if spec is None:
        return None
    fields = written.called(f"the {spec.name} trigger")
    fields.check_keys(("on", "filter", *spec.fields, *(["verify"] if spec is WEBHOOK else [])))
    check_groups(fields, exactly_one=spec.exactly_one)
    args = parse_args(context, fields, spec.fields, scope.but(in_name=True))
    spans = declared_spans(fields, spec.fields)
    if spec is ENTITY_CHANGED and "machine" not in fields:
        if entity is not None and "machine" in entity:
            args["machine"], spans["machine"] = entity.text("machine"), entity.spans["machine"]
        else:
            fields.at_least_one(["machine"])
    schedule = _schedule(context, fields, args) if spec is SCHEDULE else None
    verify = _verify(fields) if spec is WEBHOOK else None
    if (dedupe := args.get("dedupe")) and dedupe.source.strip():
        _check_dedupe(context, dedupe, fields.spans["dedupe"])
    return Trigger(spec, args, condition, schedule, verify, spans)


def _check_dedupe(context: Context, dedupe: Template, span: Span) -> None:
    hint = "name what tells requests apart, as in '{{payload.id}}', or remove it"
    varying = [each for each in dedupe.placeholders if each.path[0] != "workflow"]
    of_request = [each for each in varying if each.path != ("trigger", "timestamp")]
    if not varying:
        message = '"dedupe" reads nothing of a request, so each after the first is a duplicate'
        context.forbid(span, "constant-dedupe", message, hint)
    elif len(of_request) < len(varying):
        message = "trigger.timestamp is the time of arrival, so a repeat counts as a new request"
        hint = "for the body's own, read payload.timestamp"
        context.report(span, "dedupe-by-arrival", message, hint, is_error=not of_request)
    elif any(a.end == b.start for a, b in pairwise(of_request)):
        message = '"1" and "23" would be a duplicate of "12" and "3"'
        hint = "put a character between the placeholders that their values do not hold, such as /"
        context.forbid(span, "ambiguous-dedupe", message, hint)
    elif all(map(_has_stand_in, of_request)):
        message = "all requests that lack this get the same default, and count as duplicates"
        context.forbid(span, "constant-dedupe", message, 'remove "default"')


def _has_stand_in(placeholder: Placeholder) -> bool:
    """An empty default is none: such a request is told apart by its delivery id."""
    return has_default(placeholder) and not (placeholder.filter or "").endswith(('("")', "('')"))


def _schedule(context: Context, fields: MapReader, args: dict[str, Any]) -> Schedule | None:
    zone = _timezone(context, fields, args["timezone"])
    if args["interval"] is not None:
        if "timezone" in fields:
            message = 'an interval knows no time of day, so "timezone" does nothing here'
            hint = 'remove it, or name the times of day with "cron"'
            context.warn(fields.key_span("timezone"), "ignored-key", message, hint)
        return _interval(context, fields, args["interval"])
    if args["cron"] is None:
        return None
    span = fields.spans["cron"]
    try:
        schedule = Schedule.cron(args["cron"], zone)
    except Invalid as error:
        hint = 'write minute, hour, day, month and weekday, as in "0 9 * * 1-5"'
        context.refusal(span, "bad-cron", error, hint)
        return None
    if schedule.never_fires:
        message = "no date fits this schedule, so it never fires"
        context.warn(span, "never-fires", message, 'to switch it off, write "enabled: false"')
    elif schedule.shortest_gap_seconds < (least := context.limits.min_interval_seconds):
        message = f"this asks for runs less than {least} seconds apart (min_interval_seconds)"
        hint = "of six or seven fields, the first is the second; five start with the minute"
        context.warn(span, "cron-too-frequent", message, hint)
    elif surprise := _surprise_in(args["cron"]):
        context.warn(span, "surprising-cron", *surprise)
    return schedule


def _surprise_in(text: str) -> tuple[str, str] | None:
    cron = parse_cron(text)
    if len(text.split()) > 5 and (days := numbered_weekdays(text)):
        message = f"this runs on {', '.join(days)}; with six or seven fields, 1 is Sunday"
        return message, "name the days, as in MON-FRI"
    # Seven days in a row, as in "1-7 * MON", pick one such weekday a month.
    is_week = len(cron.days) == 7 == cron.days[-1] - cron.days[0] + 1
    if len(cron.days) < 31 and len(cron.weekdays) < 7 and not is_week:
        message = "this runs only when both the day of the month and the weekday fit"
        return message, "for either of them, use two workflows"
    if len(cron.minutes) == 60 and len(cron.hours) == 1 and "*" in text.split()[:2]:
        return "this runs in every minute of that hour", 'write "0" for once, or "0-59" if meant'
    return None


def _timezone(context: Context, fields: MapReader, name: str) -> str:
    """A zone that is wrong gives UTC, so that the cron is checked all the same."""
    if "timezone" in fields:
        try:
            Schedule.cron("@daily", name)
        except Invalid as error:
            hint = 'write an IANA name, such as "Europe/Berlin"'
            context.refusal(fields.spans["timezone"], "bad-timezone", error, hint)
            return "UTC"
    return name


def _interval(context: Context, fields: MapReader, seconds: int) -> Schedule | None:
    least = max(context.limits.min_interval_seconds, 1)
    if seconds >= least:
        return Schedule.interval(seconds)
    message = f"the interval is shorter than the limit of {least} seconds (min_interval_seconds)"
    context.error(fields.spans["interval"], "interval-too-short", message, f"use {least}s or more")
    return None


def _verify(trigger: MapReader) -> Verify | None:
    fields = trigger.map("verify")
    if fields is None:
        return None
    fields.check_keys(("scheme", "secret"))
    scheme: Any = fields.choice("scheme", _SCHEMES, required=True)
    secrets = fields.names("secret", required=True)
    for name, span in secrets.items():
        if "{{" in name or name.startswith("secrets."):
            message = '"secret" takes the name of a secret alone'
            fields.reader.error(span, "bad-secret", message, 'write "secret: NAME"')
    return Verify(scheme, tuple(secrets)) if scheme else None
