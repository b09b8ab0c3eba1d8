"""Which answers count, and what becomes of one that is taken back or loses its ground."""

import pytest
from msgspec.structs import replace

from interlock.engine.approvals import votes
from interlock.engine.commands import chat, members
from interlock.errors import Conflict
from interlock.store.approvals import APPROVALS
from interlock.store.events import page_inbox
from tests.engine.test_approvals import HOUR, ask
from tests.support.world import ALL


@pytest.fixture
async def panel(world):
    """A request that needs two of Ana, Bo and Cy."""
    world.ana, world.bo, world.cy = [await world.member(n, ["ops"]) for n in ("Ana", "Bo", "Cy")]
    world.request = await ask(world, "from: '@ops', quorum: 2, remind: 4h")
    return world


async def tally(world):
    [row] = await world.approvals()
    shown = await world.read(lambda work: votes.counted(work, row))
    return shown.status, [answer.name for answer in shown.answers if answer.approved]


async def set_roles(world, member, *roles):
    await world.act(world.admin, members.set_roles, member.id, list(roles))


async def reply(world, text, by):
    return await world.post(text, by, reply_to=world.request.event)


@pytest.mark.parametrize(
    "text", ["Approved budget is only 5k, this is 50k", "approve the other one, not this", "yes?"]
)
async def test_a_reply_that_only_begins_like_a_verdict_is_told_how_to_answer(panel, text):
    await reply(panel, text, panel.ana)
    assert await tally(panel) == ("pending", [])
    assert "`approve: NOTE`" in (await panel.dms(panel.ana))[-1]


async def test_someone_who_may_not_answer_is_not_told_how_to(panel):
    await reply(panel, "yes please", guest := await panel.member("Di"))
    [told] = await panel.dms(guest)
    assert "not one of this request's approvers" in told


@pytest.mark.parametrize("talk", ["no problem", "Nein", "却下"])
async def test_talk_from_an_approver_is_told_how_to_answer_once(panel, talk):
    guest = await panel.member("Di")
    for writer in (panel.ana, panel.ana, guest):
        await reply(panel, talk, writer)
    [_, told] = await panel.dms(panel.ana)
    assert "did not count" in told
    assert (await panel.dms(guest), await tally(panel)) == ([], ("pending", []))


@pytest.mark.parametrize(("roles", "times"), [(["ops"], 2), (["ops", "agent"], 1)])
async def test_a_near_verdict_is_explained_each_time_but_to_an_agent_once(panel, roles, times):
    writer = await panel.member("Di", roles)
    for _ in range(2):
        await reply(panel, "approve it", writer)
    assert len(await panel.dms(writer)) == times


@pytest.mark.parametrize("place", ["thread", "dm"])
async def test_a_verdict_beside_the_request_is_told_where_to_go(panel, place):
    if place == "thread":
        parent = await reply(panel, "what is this?", panel.bo)
    else:
        [parent] = await panel.read(lambda work: page_inbox(work.tx, ALL, panel.ana.id))
    await panel.act(panel.ana, chat.post_message, parent.channel, "approve", parent.id)
    assert "not given on the request itself" in (await panel.dms(panel.ana))[-1]
    assert await tally(panel) == ("pending", [])


async def test_a_denial_may_follow_the_mention_of_a_name_with_a_space(panel):
    await panel.member("Release Bot")
    await reply(panel, "@Release Bot deny, where are the tests?", panel.ana)
    assert (await panel.trace())[0].output["note"] == "where are the tests?"


async def test_a_vote_is_not_shown_once_its_role_is_gone(panel):
    await panel.answer(panel.request.id, panel.ana)
    await set_roles(panel, panel.ana)
    assert await tally(panel) == ("pending", [])
    await panel.answer(panel.request.id, panel.bo)
    assert await tally(panel) == ("pending", ["Bo"])
    assert "no longer counts" in (await panel.dms(panel.ana))[-1]


async def test_the_output_names_only_the_approvers_whose_votes_stood(panel):
    await panel.answer(panel.request.id, panel.ana, note="mine")
    await panel.act(panel.admin, members.remove_member, panel.ana.id)
    await panel.answer(panel.request.id, panel.bo)
    await panel.answer(panel.request.id, panel.cy)
    output = (await panel.trace())[0].output
    assert (output["approvers"], output["note"]) == (["Bo", "Cy"], "")


async def test_an_expired_request_names_no_approver_whose_role_had_gone(panel):
    await panel.answer(panel.request.id, panel.ana)
    await set_roles(panel, panel.ana)
    await panel.pass_time(24 * HOUR)
    assert (await panel.trace())[0].output["approvers"] == []


async def test_whoever_gets_their_role_back_after_their_vote_was_dropped_answers_again(panel):
    await panel.answer(panel.request.id, panel.ana)
    await set_roles(panel, panel.ana)
    await panel.answer(panel.request.id, panel.bo)
    await set_roles(panel, panel.ana, "ops")
    await panel.pass_time(4 * HOUR)
    assert "(1 of 2 approved)" in (await panel.dms(panel.ana))[-1]
    await panel.answer(panel.request.id, panel.ana)
    assert await tally(panel) == ("approved", ["Bo", "Ana"])


async def test_a_stored_request_whose_quorum_is_there_is_closed_by_a_repeated_answer(panel):
    row = await panel.answer(panel.request.id, panel.ana)
    both = (*row.answers, replace(row.answers[0], member=panel.bo.id, name="Bo"))
    await panel.act(panel.admin, lambda w, _: APPROVALS.put(w.tx, replace(row, answers=both)))
    assert (await panel.answer(panel.request.id, panel.ana)).status == "approved"


async def test_someone_who_has_approved_may_deny_while_the_request_is_open(panel):
    await panel.answer(panel.request.id, panel.ana)
    await reply(panel, "no, wait", panel.ana)
    assert await tally(panel) == ("denied", [])


async def test_a_denial_outlasts_the_role_of_whoever_gave_it(panel):
    await panel.post("deny", panel.ana, reply_to=panel.request.event, settle=False)
    await set_roles(panel, panel.ana)
    assert (await panel.run()).error.message == "Ana denied it"
    with pytest.raises(Conflict, match="denied already"):
        await panel.answer(panel.request.id, panel.bo)


@pytest.mark.parametrize("via", ["reaction", "reply"])
@pytest.mark.parametrize("knows_its_event", [True, False])
async def test_removing_the_reaction_or_reply_takes_the_vote_back(panel, via, knows_its_event):
    if via == "reply":
        event = await reply(panel, "approve", panel.ana)
    else:
        event, _ = await panel.react(panel.request.event, "✅", panel.ana)
    if not knows_its_event:
        [row] = await panel.approvals()
        stored = replace(row, answers=(replace(row.answers[0], event_id=None),))
        await panel.act(panel.admin, lambda work, _: APPROVALS.put(work.tx, stored))
    await panel.act(panel.ana, chat.delete_event, event.id)
    await panel.answer(panel.request.id, panel.bo)
    assert await tally(panel) == ("pending", ["Bo"])


async def test_removing_a_repeat_leaves_the_vote(panel):
    await reply(panel, "approve", panel.ana)
    repeat = await reply(panel, "approve", panel.ana)
    await panel.act(panel.ana, chat.delete_event, repeat.id)
    assert await tally(panel) == ("pending", ["Ana"])


@pytest.mark.parametrize(
    ("written", "edited", "expected"),
    [
        ("approve", "Approved.", ("pending", ["Ana"])),
        ("approve", "approve the other one", ("pending", [])),
        ("approve", "~~approve~~", ("pending", [])),
        ("approve", "deny", ("denied", [])),
        ("let me look", "deny", ("denied", [])),
        ("let me look", "approve", ("pending", [])),
    ],
)
async def test_an_edit_can_take_back_or_deny_but_never_approves(panel, written, edited, expected):
    event = await reply(panel, written, panel.ana)
    await panel.act(panel.ana, chat.edit_message, event.id, edited)
    assert await tally(panel) == expected


async def test_removing_an_answer_does_not_reopen_a_decided_request(panel):
    event = await reply(panel, "approve", panel.ana)
    await reply(panel, "approve", panel.bo)
    await panel.act(panel.ana, chat.delete_event, event.id)
    assert await tally(panel) == ("approved", ["Ana", "Bo"])
