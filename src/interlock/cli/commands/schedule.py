"""`interlock schedule`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import islice
from typing import Annotated

import typer

from interlock.cli.options import FileArgument, FormatOption, instant
from interlock.cli.output.terminal import Format, say, say_json, warn
from interlock.cli.sources.definitions import load_one
from interlock.definition.schedule import CronSchedule, Schedule
from interlock.definition.workflow import Workflow
from interlock.definition.zones import find_zone
from interlock.errors import Invalid
from interlock.limits import DEFAULT_LIMITS

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_LAST_MS = (datetime(9999, 12, 30, tzinfo=UTC) - _EPOCH) // _MILLISECOND


def schedule(
    file: FileArgument,
    after: Annotated[
        str | None, typer.Option(metavar="ISO", help="Start after this time; default: now.")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="How many.")] = 5,
    format: FormatOption = Format.TEXT,
) -> None:
    """Show when a scheduled workflow fires next, in UTC. Needs no server.

    Example: interlock schedule standup.yaml --after 2027-01-01 --count 3
    """
    start = instant(after, "--after") if after else datetime.now(UTC).replace(microsecond=0)
    workflow = load_one(file)
    if not isinstance(workflow, Workflow) or workflow.trigger.schedule is None:
        raise Invalid(f"{file} is not a workflow with `on: schedule`", code="no_schedule")
    timetable, args = workflow.trigger.schedule, workflow.trigger.args
    times = list(islice(_firings(timetable, start), count))
    if not times:
        has_no_date = isinstance(timetable, CronSchedule) and timetable.never_fires
        why = ": no date matches it" if has_no_date else f" after {_utc(start)}"
        raise Invalid(f"the schedule in {file} never fires{why}", code="never_fires")
    zone = find_zone(args["timezone"]) if args["cron"] and args["timezone"] != "UTC" else None
    if format is Format.JSON:
        local = zone or UTC
        items = [{"at": _utc(at), "local": at.astimezone(local).isoformat()} for at in times]
        say_json({"items": items})
    else:
        say("\n".join(_line(at, zone) for at in times))
    if not workflow.enabled:
        warn("note: the file says `enabled: false`, so nothing runs until it is switched on")


def _firings(timetable: Schedule, start: datetime) -> Iterator[datetime]:
    window = DEFAULT_LIMITS.min_interval_seconds * 1000
    after = (start - _EPOCH) // _MILLISECOND
    while (slot := timetable.next_after(after)) is not None and slot <= _LAST_MS:
        yield _EPOCH + slot * _MILLISECOND
        # A cron with seconds may name many times in a minute. The engine runs the first.
        after = (slot // window + 1) * window - 1 if isinstance(timetable, CronSchedule) else slot


def _line(at: datetime, zone: tzinfo | None) -> str:
    return f"{_utc(at)}  {at.astimezone(zone):%a %Y-%m-%d %H:%M:%S %Z}" if zone else _utc(at)


def _utc(at: datetime) -> str:
    return at.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
