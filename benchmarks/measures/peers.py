"""DBOS and Temporal on the three-message run, each in a process and an environment of its own.

A worker reads `[runs in flight, seconds]` from a line, and answers with how long each run took.
"""

import json
import select
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.harness import rows
from benchmarks.harness.lab import Lab
from benchmarks.harness.processes import (
    BenchmarkError,
    accepts,
    end,
    free_port,
    resident_mib,
    wait_for,
)
from benchmarks.harness.stores import Store
from benchmarks.harness.timing import ROUNDS, percentiles

SCRIPTS = Path(__file__).parents[1] / "peers"
ROUND_SECONDS = 3
TRIAL_SECONDS = 1
PATIENCE_SECONDS = 60
TEMPORAL_TUNING = {
    "frontend.enableServerVersionCheck": "false",
    "system.enableEagerWorkflowStart": "true",
    "matching.numTaskqueueReadPartitions": 1,
    "matching.numTaskqueueWritePartitions": 1,
    "history.transferProcessorMaxPollRPS": 1000,
    "history.visibilityProcessorMaxPollRPS": 20,
}


class Peer:
    def __init__(self, worker: subprocess.Popen, pids: Sequence[int]) -> None:
        self.pids = [worker.pid, *pids]
        self.runs = 0
        self._worker = worker

    def run(self, in_flight: int, seconds: float) -> list[float]:
        print(json.dumps([in_flight, seconds]), file=self._worker.stdin, flush=True)
        answered, _, _ = select.select([self._worker.stdout], [], [], PATIENCE_SECONDS)
        if not (line := answered and self._worker.stdout.readline()):
            raise BenchmarkError("a peer's worker did not answer")
        taken = json.loads(line)
        self.runs += len(taken)
        return taken

    def runs_per_s(self, in_flight: int, seconds: float) -> float:
        began = time.perf_counter()
        return len(self.run(in_flight, seconds)) / (time.perf_counter() - began)


def dbos(lab: Lab, database: str, starts: int = ROUNDS) -> dict[str, float]:
    start = partial(_worker, lab, "on_dbos.py")
    return _measure(lab, database, start, starts, widths=(1, 4, 16, 32))


def temporal(lab: Lab, database: str) -> dict[str, float]:
    return _measure(lab, database, partial(_temporal, lab), starts=1, widths=(8, 32))


def _measure(
    lab: Lab,
    database: str,
    start: Callable[[Store], AbstractContextManager[Peer]],
    starts: int,
    widths: Sequence[int],
) -> dict[str, float]:
    start_seconds = []
    for left in reversed(range(starts)):
        with lab.store(database) as store:
            began = time.perf_counter()
            with start(store) as peer:
                peer.run(1, 0)
                start_seconds.append(time.perf_counter() - began)
                if not left:
                    figures = _at_its_best(lab, peer, widths)
                rows.require("messages", rows.count(store, "FROM message"), 3 * peer.runs)
    return {"start_s": statistics.median(start_seconds), **figures}


def _at_its_best(lab: Lab, peer: Peer, widths: Sequence[int]) -> dict[str, float]:
    time.sleep(lab.scale)
    idle = sum(map(resident_mib, peer.pids))
    latency = percentiles(peer.run(1, max(ROUND_SECONDS * lab.scale, 0.5)))
    best = max(widths, key=lambda width: peer.runs_per_s(width, TRIAL_SECONDS * lab.scale))
    rates = [peer.runs_per_s(best, ROUND_SECONDS * lab.scale) for _ in range(ROUNDS)]
    return {"idle_mib": idle, **latency, "in_flight": best, "runs_per_s": statistics.median(rates)}


@contextmanager
def _worker(
    lab: Lab, script: str, store: Store, *arguments: str, pids: Sequence[int] = ()
) -> Iterator[Peer]:
    python = lab.tool("peers/bin/python", "DBOS and Temporal's SDK are not installed")
    command = [python, SCRIPTS / script, store.url, *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=lab.environment, **pipes) as worker:
        try:
            yield Peer(worker, pids)
        finally:
            end(worker)


@contextmanager
def _temporal(lab: Lab, store: Store) -> Iterator[Peer]:
    program = lab.tool("temporal/bin/temporal", "Temporal's dev server is not installed")
    port = free_port()
    with lab.folder() as folder:
        command = [program, "server", "start-dev", "--headless", "--log-level=never"]
        command += ["--ip=127.0.0.1", f"--port={port}", f"--db-filename={folder}/temporal.db"]
        command += ["--sqlite-pragma=journal_mode=WAL", "--sqlite-pragma=synchronous=FULL"]
        command += [f"--dynamic-config-value={k}={v}" for k, v in TEMPORAL_TUNING.items()]
        environment = {**lab.environment, "TEMPORAL_VERSION_CHECK_DISABLED": "1"}
        server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        try:
            wait_for(lambda: accepts(port), "Temporal to start", PATIENCE_SECONDS)
            address = f"127.0.0.1:{port}"
            with _worker(lab, "on_temporal.py", store, address, pids=[server.pid]) as peer:
                yield peer
        finally:
            end(server)
