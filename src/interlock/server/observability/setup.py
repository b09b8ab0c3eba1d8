"""Installs the observers that log and trace a server's runs."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from interlock.engine.kernel.telemetry import RunLog
from interlock.engine.kernel.work import Node

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

log = logging.getLogger(__name__)


@contextmanager
def observing(node: Node) -> Iterator[None]:
    """Runs are logged, and also traced if the environment asks for that."""
    node.observers.append(RunLog())
    with ExitStack() as held:
        try:
            if exporter := _exporter_wanted():
                from interlock.server.observability.tracing import Tracing

                if tracing := Tracing.from_environment(exporter):
                    node.observers.append(held.enter_context(closing(tracing)))
        except ImportError:
            # Such variables are often set for a whole cluster, so this must not stop the server.
            log.warning("no spans are sent: a collector is named, but the `otel` extra is missing")
        yield


def _exporter_wanted() -> str | None:
    if os.getenv("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return None
    named = os.getenv("OTEL_TRACES_EXPORTER", "").lower().replace(",", " ").split()
    if not named:
        return "otlp" if any(map(os.getenv, _ENDPOINTS)) else None
    chosen = next((name for name in ("otlp", "console") if name in named), None)
    if unused := [name for name in named if name not in (chosen, "none")]:
        log.warning(
            "no spans go to %s: OTEL_TRACES_EXPORTER takes one of otlp, console and none",
            ", ".join(unused),
        )
    return chosen
