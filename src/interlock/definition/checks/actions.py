"""Checks a step against its action. The rules of one action are in its own file."""

from interlock.definition.diagnostics import Finding, Findings
from interlock.definition.sites import MapSite, StepSite


def check_action(site: StepSite) -> Findings:
    if rule := site.value.traits.check:
        yield from rule(MapSite(site.written, site.value.args, site.position))


def check_ignored_step_keys(site: StepSite) -> Findings:
    """Report the keys that only an outside call uses, on a step that is none."""
    step, written, traits = site.value, site.written, site.value.traits
    if step.spec.outside if step.spec else "steps" not in written:
        return
    if "retry" in written:
        message = 'only outside calls are tried again, so "retry" does nothing here'
        yield Finding(
            written.key_span("retry"), "ignored-key", message, "remove it", is_error=False
        )
    if "timeout_secs" not in written:
        return
    span = written.key_span("timeout_secs")
    if step.spec is None or traits.calls_workflow:
        message = '"timeout_secs" limits an outside call, and would not limit this step'
        yield Finding(span, "ignored-key", message, "give it to each outside call")
    elif "timeout" in step.spec.fields and "timeout" not in written:
        message = '"timeout_secs" limits an outside call, and does not end this wait'
        yield Finding(span, "ignored-key", message, 'use "timeout", as in timeout: 15m')
