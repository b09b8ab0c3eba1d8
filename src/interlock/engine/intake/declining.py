"""Records why an event started no run, and tells the owner if they would want to know."""

from collections.abc import Mapping
from typing import Any

from interlock.definition.text import cut
from interlock.engine import decisions, loops, notices
from interlock.engine.decisions import Declined, Refused
from interlock.engine.intake import filters
from interlock.engine.intake.readiness import NotReady, Timing
from interlock.engine.work import Work
from interlock.errors import InterlockError


async def decline(
    work: Work,
    workflow: str,
    on: str,
    cause: str,
    error: InterlockError,
    trigger: Mapping[str, Any],
) -> Declined:
    if _is_news(on, error, trigger):
        news = f"started no run for an event ({on}): {cut(error.message, 1000)}"
        await notices.tell_owner(work, workflow, error.code, news)
    if error.code == loops.CUT:
        await loops.tell_author(work, workflow, trigger["author"], error.message)
    return await decisions.record(work, workflow, cause, Declined(error.code, error.message))


async def refuse(work: Work, workflow: str, cause: str, error: InterlockError) -> Refused:
    """For an authentic request that cannot be taken. Not every sender tries again."""
    news = f"could not take a request: {cut(error.message, 1000)}"
    await notices.tell_owner(work, workflow, error.code, news)
    refused = Refused(error.code, error.message, error=error)
    return await decisions.record(work, workflow, cause, refused)


def _is_news(on: str, error: InterlockError, trigger: Mapping[str, Any]) -> bool:
    if isinstance(error, NotReady) and error.readiness.timing is not Timing.EARLY:
        # For these triggers `state` is a filter. A calling run fails, which its owner hears of.
        is_routine = on in ("schedule", "run_workflow") or (
            on == "entity_changed" and trigger["to"] not in error.readiness.wanted
        )
        return error.readiness.timing is Timing.LATE and not is_routine
    return error.code == loops.CUT or (on == "webhook" and error.code != filters.FALSE)
