"""Parses the `retry` and `timeout_secs` of an outside call, in a step or in an effect."""

from interlock.definition.document import Map, MapReader
from interlock.definition.parse.context import Context
from interlock.definition.workflow import Retry


def parse_timeout(context: Context, call: MapReader) -> int | None:
    """The `timeout_secs` of an outside call, where 0 stands for the default."""
    seconds, most = call.integer("timeout_secs"), context.limits.step_seconds
    if seconds and seconds > most:
        message = f"an attempt ends after the limit of {most} seconds (step_seconds) all the same"
        hint = 'for a slower service, let it call back, and use "wait_for"'
        context.report(
            call.spans["timeout_secs"], "timeout-too-long", message, hint, is_error=False
        )
    return seconds


def parse_retry(context: Context, call: MapReader) -> Retry | None:
    node, default = call.node("retry"), Retry()
    if node is None:
        return None
    if not isinstance(node, Map):
        attempts = context.integer(node, '"retry", unless it is a map,', 1)
        return Retry(attempts) if attempts else None
    written = MapReader(context, node, '"retry"')
    context.check_keys(written, ("attempts", "backoff", "max_backoff"), allows_no_notes=True)
    backoff = context.wait_time(written, "backoff")
    backoff = default.backoff if backoff is None else backoff
    most = context.wait_time(written, "max_backoff", backoff if "backoff" in written else 0)
    return Retry(
        written.integer("attempts", 1) or default.attempts,
        backoff,
        max(default.max_backoff, backoff) if most is None else most,
    )
