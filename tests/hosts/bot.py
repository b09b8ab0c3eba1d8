"""An attached engine in the test's own process, for any adapter."""

import asyncio
import inspect
import textwrap
import time

from interlock.engine.commands import communities
from interlock.engine.commands.apply.at_startup import Folder
from interlock.engine.engine import Engine
from interlock.engine.kernel.host import Host
from interlock.engine.triggers import manual
from interlock.hosts.context import Context
from interlock.hosts.ids import Ids
from interlock.hosts.link import Link
from interlock.hosts.mirror.messages import is_taken
from interlock.store.attached import next_to_send
from interlock.store.channels import channel_role
from interlock.store.intake import DECISIONS
from interlock.store.runs import RUNS
from interlock.store.table import Page
from interlock.store.tasks import backlog
from interlock.store.workflows import all_workflows

ALL = Page(100_000)
PATIENCE_SECONDS = 30


async def until(probe):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        value = probe()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < deadline, f"still {value!r} after {PATIENCE_SECONDS} s"
        await asyncio.sleep(0.01)


class Bot:
    """An engine and its link, in this process. `behind` sets the engine's clock back."""

    def __init__(self, database_url, make_adapter):
        self.database_url, self.make_adapter = database_url, make_adapter
        self.told, self.applied = [], []
        self.behind = 0
        self.engine = None

    async def start(self, channel=None, *workflows, owner=None, machine=None, **options):
        files = {
            f"{number}.yaml": f"channel: '{channel}'\n{textwrap.dedent(source)}".encode()
            for number, source in enumerate(workflows)
        }
        if machine:
            files["machine.yaml"] = machine.encode()
        self._settings = (Folder("project", files) if files else None, owner and owner.key, options)
        await self.resume()

    async def resume(self):
        project, owner, options = self._settings
        adapter = self.make_adapter()
        self.ids = Ids(adapter)
        context = Context(adapter, self.told.append, self.told.append)
        self.link = Link(context, lambda applied, url: self.applied.append(applied), owner)
        self.engine = await Engine.open(
            self.database_url,
            "test key",
            allow_egress=["127.0.0.1"],
            clock=lambda: int((time.time() - self.behind) * 1000),
            host=Host(),
            first_host=self.link.host,
            **options,
        )
        await self.link.start(self.engine, project)
        await self.engine.worker.start()

    async def stop(self):
        if self.engine is not None:
            await self.link.close()
            await self.engine.close()
            self.engine = None

    async def read(self, job):
        return await self.engine.read(self.engine.first_community.id, job)

    async def act(self, function, *args, **kwargs):
        """Call an engine function as the operator."""

        async def job(work):
            result = function(work, await communities.the_operator(work), *args, **kwargs)
            return await result if inspect.isawaitable(result) else result

        return await self.engine.write(self.engine.first_community.id, job)

    async def run_by_hand(self):
        [workflow] = await self.read(lambda w: all_workflows(w.tx))
        return await self.act(manual.start_run, workflow.id, {})

    async def runs(self):
        return await self.read(lambda w: RUNS.page(w.tx, ALL))

    async def statuses(self):
        return [run.status for run in await self.runs()]

    async def reasons(self):
        return [each.reason for each in await self.read(lambda w: DECISIONS.page(w.tx, ALL))]

    async def tells(self, words):
        return await until(lambda: next((text for text in self.told if words in text), None))

    async def sees(self, channel, person, role):
        async def job(work):
            place = (self.ids.channel(channel), self.ids.derive(person.key))
            return await channel_role(work.tx, *place) == role

        await until(lambda: self.read(job))

    async def reaches(self, *statuses):
        async def probe():
            return await self.statuses() == list(statuses)

        await until(probe)
        await self.has_sent_all()

    async def hears(self, *events):
        """Wait until it has taken these, and the host has all that it said at once."""

        async def job(work):
            return all([await is_taken(work, event.id) for event in events])

        await until(lambda: self.read(job))
        await self.has_sent_all()

    async def has_no_due_tasks(self):
        async def job(work):
            return (await backlog(work.tx, 1)).tasks == 0

        await until(lambda: self.read(job))

    async def has_sent_all(self):
        async def job(work):
            return not await next_to_send(work.tx)

        await until(lambda: self.read(job))
