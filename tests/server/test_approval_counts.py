"""What a client is shown of the answers to an approval."""

from interlock.engine.commands import members
from tests.engine.test_approvals import ask


async def test_only_the_votes_that_stand_are_shown(site):
    ana, bo = await site.member("Ana", "ops"), await site.member("Bo", "ops")
    path = f"/approvals/{(await ask(site.world, 'from: ops, quorum: 2')).id}"
    await ana.do(f"POST {path}/approve")
    await site.world.act(site.world.admin, members.set_roles, ana.id, [])
    [listed] = await bo.items("/approvals")
    assert listed["answers"] == (await bo.do(f"GET {path}"))["answers"] == []
    answered = await bo.do(f"POST {path}/approve")
    assert (answered["status"], [each["name"] for each in answered["answers"]]) == (
        "pending",
        ["Bo"],
    )
