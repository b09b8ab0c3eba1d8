"""A node dies just before or just after each of its commits in turn."""

import asyncio
import itertools
from contextlib import asynccontextmanager, suppress

from interlock.engine.kernel.tasks import LEASE_MS
from interlock.errors import Unavailable
from interlock.store.driver import OutcomeUnknown, StoreUnavailable


class Fuse:
    """From its blowing on, nothing that the node does reaches the database."""

    def __init__(self, world, moments):
        self.blown = asyncio.Event()
        self._moments = moments
        self._writing = world.engine.database.driver.writing
        world.engine.database.driver.writing = self.writing

    @asynccontextmanager
    async def writing(self):
        async with self._writing() as session:
            yield session
            self._pass(StoreUnavailable)
        self._pass(OutcomeUnknown)

    def _pass(self, error):
        self._moments -= 1
        if self._moments < 0:
            self.blown.set()
            raise error("the node has died")


async def test_a_crash_around_any_commit_ends_as_a_clean_run_does(world, mock):
    saved = await world.save(f"""
        name: W
        trigger: {{on: webhook, dedupe: '{{{{payload.n}}}}'}}
        steps:
          - {{id: a, action: send_message, text: '{{{{payload.n}}}} before'}}
          - {{id: b, action: call_webhook, url: '{mock.url}/{{{{payload.n}}}}'}}
          - {{id: c, action: delay, duration: 1s}}
          - {{id: d, action: send_message, text: '{{{{payload.n}}}} after'}}
    """)

    async def send(n):
        with suppress(Unavailable):
            await world.hook(saved, b'{"n": %d}' % n)
            await world.pass_time(LEASE_MS / 1000 + 2)

    for moment in itertools.count():
        fuse = Fuse(world, moment)
        tasks = [asyncio.create_task(each) for each in (send(moment), fuse.blown.wait())]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        if not fuse.blown.is_set():
            break
        await world.restart()
        # The sender may not have had an answer, and so sends again.
        await send(moment)

    sent = range(moment + 1)
    assert moment >= 8
    assert await world.said() == [f"{n} {word}" for n in sent for word in ("before", "after")]
    assert [run.status for run in await world.runs()] == ["completed"] * len(sent)
    keys = {(call.path, call.headers["idempotency-key"]) for call in mock.calls}
    assert len(mock.calls) > len(keys) == len(sent)
