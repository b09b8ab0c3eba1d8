import pytest

ALERT = """
name: Alert
trigger: {on: message_posted}
steps: [{id: say, action: send_message, text: '@{{trigger.author_name}} noted'}%s]
"""
CALLEE = "{name: Log, trigger: {on: manual}, steps: [{id: s, action: set, values: {a: '1'}}]}"


@pytest.mark.parametrize(
    ("roles", "role", "turns"), [(["agent"], "member", 10), ([], "bot", 10), ([], "member", 100)]
)
async def test_a_loop_is_cut_at_its_members_limit_and_both_sides_are_told(
    world, roles, role, turns
):
    member = await world.member("Sam", roles, role)
    saved = await world.save(ALERT % "")
    for n in range(turns + 4):
        await world.post(f"P1 {n}", member, settle=False)
    assert len(await world.said()) == turns
    assert [each.reason for each in await world.decisions(saved)] == ["loop_cut"] * 4
    [to_them], [to_owner] = await world.dms(member), await world.dms(world.admin)
    assert "stopped answering you" in to_them
    assert "Sam has answered" in to_owner


async def test_a_persons_turns_do_not_count_against_the_depth_of_calls(world):
    person = await world.member("Pat")
    await world.save(CALLEE)
    await world.save(ALERT % ", {id: log, action: run_workflow, workflow: Log}")
    for n in range(14):
        await world.post(f"P1 {n}", person)
    assert [run.status for run in await world.runs()] == ["completed"] * 28


async def test_a_persons_turns_do_not_count_against_an_agent_that_answers_each(world):
    person, agent = await world.member("Pat"), await world.member("Scout", ["agent"])
    await world.save((ALERT % "").replace("@{{trigger.author_name}}", "@Pat @Scout"))
    for n in range(14):
        await world.post(f"P1 {n}", person)
        await world.post("on it", agent)
    assert len(await world.runs()) == 28
