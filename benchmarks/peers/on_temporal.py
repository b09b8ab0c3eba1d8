"""The three-message run on Temporal, driven by `benchmarks.measures.peers`.

Temporal gets its fastest form: eager start, local activities, no sandbox, and the client in the
worker's process.
"""

import asyncio
import json
import sqlite3
import sys
import time
import uuid
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

TEXT = "x" * 200


@workflow.defn
class ThreeMessages:
    @workflow.run
    async def run(self, run: str) -> None:
        for number in range(3):
            await workflow.execute_local_activity(
                "post", f"{run}/{number}", start_to_close_timeout=timedelta(minutes=1)
            )


async def main(url: str, address: str) -> None:
    messages = sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None)
    messages.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        " CREATE TABLE message (id TEXT PRIMARY KEY, body TEXT)"
    )
    client = await Client.connect(address)

    @activity.defn
    async def post(key: str) -> None:
        messages.execute("INSERT OR IGNORE INTO message VALUES (?, ?)", (key, TEXT))

    async def keep_running(until: float) -> list[float]:
        seconds = []
        while not seconds or time.perf_counter() < until:
            run, began = str(uuid.uuid4()), time.perf_counter()
            await client.execute_workflow(
                ThreeMessages.run, run, id=run, task_queue="bench", request_eager_start=True
            )
            seconds.append(time.perf_counter() - began)
        return seconds

    async with Worker(
        client,
        task_queue="bench",
        workflows=[ThreeMessages],
        activities=[post],
        workflow_runner=UnsandboxedWorkflowRunner(),
    ):
        while line := await asyncio.to_thread(sys.stdin.readline):
            in_flight, duration = json.loads(line)
            until = time.perf_counter() + duration
            shares = await asyncio.gather(*(keep_running(until) for _ in range(in_flight)))
            print(json.dumps([each for share in shares for each in share]), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
