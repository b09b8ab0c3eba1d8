"""OpenTelemetry spans for runs and steps. It needs the `otel` extra, and is loaded only if wanted.

A run may outlive the process and move between nodes, so no span is ever held open. Each is made
when its run or step has ended, with ids worked out from the run's, which joins them in one trace.
"""

import os
import uuid
from typing import Any

from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import TraceIdRatioBased
from opentelemetry.trace import (
    Link,
    NonRecordingSpan,
    SpanContext,
    StatusCode,
    set_span_in_context,
)

from interlock.engine.telemetry import Observer
from interlock.errors import Invalid
from interlock.store.runs import RunRow, StepRow

_NS_PER_MS = 1_000_000


class _Ids(RandomIdGenerator):
    """Random, except while a run's own span is being made."""

    chosen: SpanContext | None = None

    def generate_trace_id(self) -> int:
        return self.chosen.trace_id if self.chosen else super().generate_trace_id()

    def generate_span_id(self) -> int:
        return self.chosen.span_id if self.chosen else super().generate_span_id()


class Tracing(Observer):
    def __init__(self, exporter: SpanExporter, share: float = 1.0) -> None:
        """`share` of the runs are traced. Every node picks the same ones, by their ids."""
        self._ids = _Ids()
        resource = Resource.create({"service.name": os.getenv("OTEL_SERVICE_NAME") or "interlock"})
        self._provider = TracerProvider(
            TraceIdRatioBased(share), resource, shutdown_on_exit=False, id_generator=self._ids
        )
        self._provider.add_span_processor(BatchSpanProcessor(exporter))
        self._tracer = self._provider.get_tracer("interlock")

    @classmethod
    def from_environment(cls) -> "Tracing":
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        try:
            return cls(OTLPSpanExporter(), float(os.getenv("OTEL_TRACES_SAMPLER_ARG") or 1))
        except ValueError as error:
            message = f"an OTEL_* variable is wrong: {error}"
            raise Invalid(message, code="bad_tracing") from None

    def step_ended(self, community: str, step: StepRow) -> None:
        parent = set_span_in_context(NonRecordingSpan(_span_of_run(step.run)), Context())
        facts = {"community": community, "run": step.run, "step": step.step}
        more = {"action": step.action, "attempts": step.attempts, "items": step.items or None}
        self._emit(f"step {step.action or 'group'}", parent, step, step.started_at, facts | more)

    def run_ended(self, community: str, run: RunRow) -> None:
        facts = {"community": community, "run": run.id, "workflow": run.workflow}
        more = {"version": run.version, "trigger": run.trigger_on}
        links = [Link(_span_of_run(run.parent_run))] if run.parent_run else []
        self._ids.chosen = _span_of_run(run.id)
        try:
            self._emit(f"run {run.trigger_on}", Context(), run, run.created_at, facts | more, links)
        finally:
            self._ids.chosen = None

    def close(self) -> None:
        """Send what is still held."""
        self._provider.shutdown()

    def _emit(
        self,
        name: str,
        parent: Context,
        row: RunRow | StepRow,
        started_at: int,
        facts: dict[str, Any],
        links: list[Link] | None = None,
    ) -> None:
        code = row.error.code if row.error else None
        facts = {**facts, "status": row.status, "code": code}
        span = self._tracer.start_span(
            name,
            parent,
            attributes={f"interlock.{k}": v for k, v in facts.items() if v is not None},
            links=links,
            start_time=started_at * _NS_PER_MS,
        )
        if row.status == "failed":
            span.set_status(StatusCode.ERROR, code)
        span.end((row.finished_at or started_at) * _NS_PER_MS)


def _span_of_run(run_id: str) -> SpanContext:
    number = uuid.UUID(run_id).int
    # Samplers take the low 64 bits for random, but a UUID fixes the first two: they are replaced.
    variant = 0b11 << 62
    trace_id = number & ~variant | (number >> 2) & variant
    return SpanContext(trace_id, number % 2**64, is_remote=True)
