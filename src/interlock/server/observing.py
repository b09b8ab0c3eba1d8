"""Switches on what a serving node reports about its runs."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

from interlock.engine.telemetry import RunLog
from interlock.engine.work import Node

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

log = logging.getLogger(__name__)


@contextmanager
def observing(node: Node) -> Iterator[None]:
    """Runs are logged, and also traced if the environment names a collector."""
    node.observers.append(RunLog())
    if not any(map(os.environ.get, _ENDPOINTS)):
        yield
        return
    try:
        from interlock.server.tracing import Tracing

        tracing = Tracing.from_environment()
    except ImportError:
        # Such variables are often set for a whole cluster, so this must not stop the server.
        log.warning("no spans are sent: a collector is named, but the `otel` extra is missing")
        tracing = None
    if tracing:
        node.observers.append(tracing)
    try:
        yield
    finally:
        if tracing:
            tracing.close()
