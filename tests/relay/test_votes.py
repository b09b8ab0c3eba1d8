"""Taking back an answer to an approval, with signed events."""

import pytest

from tests.relay.test_workflows import GATE


@pytest.mark.parametrize(
    ("kind", "content", "status"),
    [(5, "", "pending"), (40003, "approve the other one", "pending"), (40003, "no", "denied")],
)
async def test_a_reply_that_is_deleted_or_edited_no_longer_approves(
    site, ann, bob, kind, content, status
):
    await site.person("Cy")
    await ann.command(46020, ("d", await ann.save(GATE % 2)))
    channel, [request] = ("h", site.general), await site.world.approvals()
    reply = await bob.publish(9, channel, ("e", request.event, "", "reply"), content="approve")
    assert len((await site.world.approvals())[0].answers) == 1
    await bob.publish(kind, channel, ("e", reply["id"]), content=content)
    [request] = await site.world.approvals()
    assert (request.status, any(each.approved for each in request.answers)) == (status, False)
