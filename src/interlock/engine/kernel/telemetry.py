"""Notifies observers of runs. It waits for the commit, since a job may be undone or repeated."""

import logging
import time
from functools import partial

from interlock.engine.kernel.observers import Observer
from interlock.engine.kernel.work import Work
from interlock.store.runs import RunRow, StepRow

log = logging.getLogger("interlock.runs")


def run_started(work: Work, run: RunRow, due_at: int | None) -> None:
    tx = work.tx
    since = tx.job_asked_at if due_at is None else tx.opened_at - (work.now - due_at) / 1000
    for observer in work.node.observers:
        tx.after_commit.append(partial(_notify_started, observer, tx.community, run, since))


def step_ended(work: Work, step: StepRow) -> None:
    for observer in work.node.observers:
        work.tx.after_commit.append(partial(observer.step_ended, work.tx.community, step))


def run_ended(work: Work, run: RunRow) -> None:
    for observer in work.node.observers:
        work.tx.after_commit.append(partial(observer.run_ended, work.tx.community, run))


def _notify_started(observer: Observer, community: str, run: RunRow, since: float) -> None:
    observer.run_started(community, run, time.monotonic() - since)


class RunLog(Observer):
    """Logs only ids and codes. A failure's message may quote a payload, so it is left out."""

    def run_started(self, community: str, run: RunRow, lag_seconds: float) -> None:
        if log.isEnabledFor(logging.DEBUG):
            log.debug("run started", extra=_about(community, run) | {"trigger": run.trigger_on})

    def step_ended(self, community: str, step: StepRow) -> None:
        if log.isEnabledFor(logging.DEBUG):
            about = {"community": community, "run": step.run, "step": step.step}
            outcome = {"action": step.action, "code": step.error and step.error.code}
            log.debug("step %s", step.status, extra=about | outcome)

    def run_ended(self, community: str, run: RunRow) -> None:
        level = logging.WARNING if run.status == "failed" else logging.DEBUG
        if log.isEnabledFor(level):
            why = {"step": run.error.step, "code": run.error.code} if run.error else {}
            log.log(level, "run %s", run.status, extra=_about(community, run) | why)


def _about(community: str, run: RunRow) -> dict[str, str | None]:
    return {"community": community, "workflow": run.workflow, "run": run.id}
