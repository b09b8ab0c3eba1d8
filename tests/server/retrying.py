"""A shop behind a server, whose runs fail and are taken up again."""

import json

from tests.support.mock_service import Reply

ORDER = """
machine: order
initial: new
transitions:
  pay: {from: new, to: paid}
  pack: {from: paid, to: packed}
  cancel: {from: [new, paid, packed], to: canceled}
"""
OF_ORDER = {"machine": "order", "id": "o-1"}


def say(step, text="hi", **more):
    return {"id": step, "action": "send_message", "text": text, **more}


def source(*steps, name="W", on="manual", **more):
    trigger = on if isinstance(on, dict) else {"on": on}
    return json.dumps({"name": name, "trigger": trigger, "steps": steps, **more})


async def open_shop(site, service):
    """The order o-1 is paid, and the service fails the first call to /ship."""
    service.reply("/ship", Reply(500), Reply(200))
    shop = Shop(site, service)
    await shop.admin.do("PUT /machines/order", ORDER)
    await shop.admin.do("POST /entities/order", {"id": "o-1"})
    await shop.move("pay")
    return shop


class Shop:
    def __init__(self, site, service):
        self.site, self.service, self.admin, self.world = site, service, site.admin, site.world

    def call(self, step, path=None, **more):
        url = f"{self.service.url}/{path or step}"
        return {"id": step, "action": "call_webhook", "url": url, **more}

    @property
    def paths(self):
        return [call.path for call in self.service.calls]

    async def move(self, event, order="o-1"):
        await self.admin.do(f"POST /entities/order/{order}/events", {"event": event})

    async def save(self, *steps, **more):
        self.workflow = await self.admin.save(source(*steps, **more))
        return self.workflow

    async def edit(self, *steps, **more):
        await self.admin.do(f"PUT /workflows/{self.workflow['id']}", source(*steps, **more))

    async def start(self, inputs=None, by=None):
        line = f"POST /workflows/{self.workflow['id']}/runs"
        return await self.read(await (by or self.admin).do(line, {"inputs": inputs}))

    async def fail(self, *steps, **more):
        await self.save(*steps, **more)
        run = await self.start()
        assert run["status"] == "failed", run
        return run

    async def post(self, text, by=None, channel=None):
        line = f"POST /channels/{channel or self.site.general}/messages"
        return await (by or self.admin).do(line, {"text": text})

    async def read(self, run, by=None):
        return await (by or self.admin).do(f"GET /runs/{run['id']}")

    async def runs(self, workflow=None):
        return await self.admin.items(f"/workflows/{(workflow or self.workflow)['id']}/runs")

    async def retry(self, run, **body):
        return await self.read(await self.admin.do(f"POST /runs/{run['id']}/retry", body))

    async def rerun(self, run, **body):
        return await self.read(await self.admin.do(f"POST /runs/{run['id']}/rerun", body))

    async def refusal(self, run, **body):
        """The code and the text with which a retry is refused."""
        calls, reply = self.paths, await self.admin.ask(f"POST /runs/{run['id']}/retry", body)
        await self.world.settle()
        assert (reply.status, self.paths) == (409, calls), reply.json
        assert f"interlock runs rerun {run['id']}" in reply["detail"]
        return reply["code"], reply["detail"]
