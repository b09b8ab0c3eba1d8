"""Runs under Python 3.12 with the clients alone: URL OWNER_SECRET APPROVER_SECRET YAML.

buzzkit has no general signer, so nostr-sdk signs the workflow kinds that it then carries.
"""

import asyncio
import hashlib
import json
import os
import re
import sys
import uuid

import buzzkit
from nostr_sdk import EventBuilder, Keys, Kind, Tag


def signed(secret, kind, content, *tags):
    builder = EventBuilder(Kind(kind), content).tags([Tag.parse(list(tag)) for tag in tags])
    return builder.finalize(Keys.parse(secret)).as_json()


async def taken(sending):
    answer = await sending
    assert answer["accepted"], answer
    return answer


async def main(url, owner_secret, approver_secret, source):
    channel, workflow = str(uuid.uuid4()), str(uuid.uuid4())
    async with (
        buzzkit.BuzzClient(url, owner_secret) as owner,
        buzzkit.BuzzClient(url, approver_secret) as approver,
    ):
        await taken(owner.publish(buzzkit.build_create_channel_event(owner_secret, channel, "ops")))
        await taken(approver.join_channel(channel))
        await taken(approver.set_topic(channel, "Releases"))
        await taken(owner.set_profile("Olive"))
        await taken(owner.set_status("busy"))
        await taken(owner.publish_presence())
        definition = signed(owner_secret, 30620, source, ("d", workflow), ("h", channel))
        await taken(owner.post_event(definition))

        draft = (await taken(owner.send_message(channel, "tpyo")))["event_id"]
        await taken(owner.edit_message(channel, draft, "typo"))
        reaction = await taken(approver.react(draft))
        await taken(approver.remove_reaction(reaction["event_id"]))

        # The stored message comes first, which shows that what follows is live.
        live = owner.subscribe_channel(channel)
        assert (await anext(live))["id"] == draft
        await taken(owner.delete_message(channel, draft))
        await taken(owner.send_message(channel, "ship 1.0 ✨"))
        heard = [await anext(live) for _ in range(2)]

        addressed = await approver.query([{"kinds": [9], "#p": [approver.pubkey_hex]}])
        token = re.search(r"approve ([0-9a-f-]{36})", json.dumps(addressed))[1]
        digest = hashlib.sha256(token.encode()).hexdigest()
        await taken(approver.post_event(signed(approver_secret, 46030, "go", ("d", digest))))
        heard.append(await anext(live))

        listed = await owner.list_channels()
        assert all(buzzkit.verify_event(json.dumps(event)) for event in heard)
        assert channel in json.dumps(listed), listed
        await taken(approver.leave_channel(channel))
    print(json.dumps({"channel": channel, "workflow": workflow, "heard": heard}))


asyncio.new_event_loop().run_until_complete(main(*sys.argv[1:]))
# nostr-sdk's own threads sometimes crash an interpreter that is shutting down.
sys.stdout.flush()
os._exit(0)
