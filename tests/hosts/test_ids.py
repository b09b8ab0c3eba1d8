"""A host whose ids are not Interlock's, and that chooses the id of each post."""

import re

import pytest

from tests.hosts.bot import until
from tests.hosts.test_contract import gate, on, say, statuses

pytestmark = pytest.mark.parametrize("driver", ["memory"], indirect=True)


async def test_workflows_see_ids_of_the_same_form_as_on_every_other_host(chat):
    await chat.start(
        on(
            "message_posted",
            say("{{trigger.author}} {{trigger.message_id}} {{trigger.channel_id}}"),
        )
    )
    await chat.say(chat.alice, "hi")
    [post] = await chat.posts()
    assert re.fullmatch(r"[0-9a-f]{64} [0-9a-f]{64} [0-9a-f]{8}(-[0-9a-f]+){4}", post.text)


async def test_an_answer_to_a_request_whose_delivery_is_unacknowledged_counts(chat):
    bob, host = await chat.join("Bob"), chat.host
    await chat.start(gate(quorum=1))
    host.acknowledges = False
    host.append("message", chat.alice.key, content="ship")
    [request] = await until(chat.posts)

    host.append("reaction", bob.key, parent=request.id, content="✅")

    async def is_approved():
        return await statuses(chat) == ["completed"]

    await until(is_approved)
