"""Runs with nostr-sdk alone, over its own WebSocket: URL OWNER_SECRET APPROVER_SECRET YAML."""

import asyncio
import json
import os
import sys
import uuid
from datetime import timedelta

import nostr_sdk as nostr

PATIENCE = timedelta(seconds=20)


class Person:
    def __init__(self, secret):
        self.keys = nostr.Keys.parse(secret)
        self.id = self.keys.public_key().to_hex()
        authenticator = nostr.SignerAuthenticator(self.keys)
        self.client = nostr.ClientBuilder().authenticator(authenticator).build()

    async def connect(self, url):
        await self.client.add_relay(nostr.RelayUrl.parse(url))
        await self.client.try_connect(PATIENCE)

    async def send(self, kind, content, *tags):
        builder = nostr.EventBuilder(nostr.Kind(kind), content)
        event = builder.tags([nostr.Tag.parse(list(tag)) for tag in tags]).finalize(self.keys)
        output = await self.client.send_event(event)
        assert output.success, output.failed


def target(wanted):
    return nostr.ReqTarget.auto([nostr.Filter.from_json(json.dumps(wanted))])


async def until(notifications, is_it):
    while not is_it(notification := await notifications.next()):
        pass
    return notification


async def next_event(notifications):
    event = (await until(notifications, lambda each: each.is_new_event())).event
    assert event.verify()
    return json.loads(event.as_json())


async def main(url, owner_secret, approver_secret, source):
    nostr.uniffi_set_event_loop(asyncio.get_running_loop())
    channel, workflow = str(uuid.uuid4()), str(uuid.uuid4())
    owner, approver = Person(owner_secret), Person(approver_secret)
    for person in (owner, approver):
        await person.connect(url)
    await owner.send(9007, "", ("h", channel), ("name", "ops"), ("visibility", "private"))
    await owner.send(9000, "", ("h", channel), ("p", approver.id))
    await owner.send(30620, source, ("d", workflow), ("h", channel))

    live = approver.client.notifications()
    await approver.client.subscribe(target({"kinds": [9], "#h": [channel]}))
    await until(live, lambda each: each.is_message() and '"EOSE"' in each.message.as_json())
    await owner.send(9, "ship 1.0 ✨", ("h", channel))
    heard = [await next_event(live) for _ in range(2)]

    asked = target({"kinds": [46010], "#p": [approver.id]})
    [request] = await approver.client.fetch_events(asked, PATIENCE)
    [digest] = [tag[1] for tag in json.loads(request.as_json())["tags"] if tag[0] == "d"]
    await approver.send(46030, "go", ("d", digest))
    while (event := await next_event(live))["kind"] != 9:
        pass
    for person in (owner, approver):
        await person.client.shutdown()
    print(json.dumps({"channel": channel, "workflow": workflow, "heard": [*heard, event]}))


asyncio.new_event_loop().run_until_complete(main(*sys.argv[1:]))
# The library's own threads sometimes crash an interpreter that is shutting down.
sys.stdout.flush()
os._exit(0)
