"""Which answers count, and what becomes of one that is taken back or loses its ground."""

import pytest
from msgspec.structs import replace

from interlock.engine.authority import vote_rules
from interlock.engine.commands import chat, members
from interlock.errors import Conflict
from interlock.store.approvals import APPROVALS
from interlock.store.events import page_inbox
from tests.engine.test_approvals import HOUR, ask
from tests.support.world import ALL


@pytest.fixture
async def policy(world):
    """A request that needs two of Ana, Bo and Cy."""
    world.ana, world.bo, world.cy = [await world.member(n, ["ops"]) for n in ("Ana", "Bo", "Cy")]
    world.request = await ask(world, "from: '@ops', quorum: 2, remind: 4h")
    return world


async def tally(world):
    [row] = await world.approvals()
    shown = await world.read(lambda work: vote_rules.counted(work, row))
    return shown.status, [answer.name for answer in shown.answers if answer.approved]


async def set_roles(world, member, *roles):
    await world.act(world.admin, members.set_roles, member.id, list(roles))


async def reply(world, text, by):
    return await world.post(text, by, reply_to=world.request.event)


@pytest.mark.parametrize(
    "text", ["Approved budget is only 5k, this is 50k", "approve the other one, not this", "yes?"]
)
async def test_a_reply_that_only_begins_like_a_verdict_is_told_how_to_answer(policy, text):
    await reply(policy, text, policy.ana)
    assert await tally(policy) == ("pending", [])
    assert "`approve: NOTE`" in (await policy.dms(policy.ana))[-1]


async def test_someone_who_may_not_answer_is_not_told_how_to(policy):
    await reply(policy, "yes please", guest := await policy.member("Di"))
    [told] = await policy.dms(guest)
    assert "not one of this request's approvers" in told


@pytest.mark.parametrize("talk", ["no problem", "Nein", "却下"])
async def test_talk_from_an_approver_is_told_how_to_answer_once(policy, talk):
    guest = await policy.member("Di")
    for writer in (policy.ana, policy.ana, guest):
        await reply(policy, talk, writer)
    [_, told] = await policy.dms(policy.ana)
    assert "did not count" in told
    assert (await policy.dms(guest), await tally(policy)) == ([], ("pending", []))


@pytest.mark.parametrize(("roles", "times"), [(["ops"], 2), (["ops", "agent"], 1)])
async def test_a_near_verdict_is_explained_each_time_but_to_an_agent_once(policy, roles, times):
    writer = await policy.member("Di", roles)
    for _ in range(2):
        await reply(policy, "approve it", writer)
    assert len(await policy.dms(writer)) == times


@pytest.mark.parametrize("place", ["thread", "dm"])
async def test_a_verdict_beside_the_request_is_told_where_to_go(policy, place):
    if place == "thread":
        parent = await reply(policy, "what is this?", policy.bo)
    else:
        [parent] = await policy.read(lambda work: page_inbox(work.tx, ALL, policy.ana.id))
    await policy.act(policy.ana, chat.post_message, parent.channel, "approve", parent.id)
    assert "not given on the request itself" in (await policy.dms(policy.ana))[-1]
    assert await tally(policy) == ("pending", [])


async def test_a_denial_may_follow_the_mention_of_a_name_with_a_space(policy):
    await policy.member("Release Bot")
    await reply(policy, "@Release Bot deny, where are the tests?", policy.ana)
    assert (await policy.trace())[0].output["note"] == "where are the tests?"


async def test_a_vote_is_not_shown_once_its_role_is_gone(policy):
    await policy.answer(policy.request.id, policy.ana)
    await set_roles(policy, policy.ana)
    assert await tally(policy) == ("pending", [])
    await policy.answer(policy.request.id, policy.bo)
    assert await tally(policy) == ("pending", ["Bo"])
    assert "no longer counts" in (await policy.dms(policy.ana))[-1]


async def test_the_output_names_only_the_approvers_whose_votes_stood(policy):
    await policy.answer(policy.request.id, policy.ana, note="mine")
    await policy.act(policy.admin, members.remove_member, policy.ana.id)
    await policy.answer(policy.request.id, policy.bo)
    await policy.answer(policy.request.id, policy.cy)
    output = (await policy.trace())[0].output
    assert (output["approvers"], output["note"]) == (["Bo", "Cy"], "")


async def test_an_expired_request_names_no_approver_whose_role_had_gone(policy):
    await policy.answer(policy.request.id, policy.ana)
    await set_roles(policy, policy.ana)
    await policy.pass_time(24 * HOUR)
    assert (await policy.trace())[0].output["approvers"] == []


async def test_whoever_gets_their_role_back_after_their_vote_was_dropped_answers_again(policy):
    await policy.answer(policy.request.id, policy.ana)
    await set_roles(policy, policy.ana)
    await policy.answer(policy.request.id, policy.bo)
    await set_roles(policy, policy.ana, "ops")
    await policy.pass_time(4 * HOUR)
    assert "(1 of 2 approved)" in (await policy.dms(policy.ana))[-1]
    await policy.answer(policy.request.id, policy.ana)
    assert await tally(policy) == ("approved", ["Bo", "Ana"])


async def test_a_stored_request_whose_quorum_is_there_is_closed_by_a_repeated_answer(policy):
    row = await policy.answer(policy.request.id, policy.ana)
    both = (*row.answers, replace(row.answers[0], member=policy.bo.id, name="Bo"))
    await policy.act(policy.admin, lambda w, _: APPROVALS.put(w.tx, replace(row, answers=both)))
    assert (await policy.answer(policy.request.id, policy.ana)).status == "approved"


async def test_someone_who_has_approved_may_deny_while_the_request_is_open(policy):
    await policy.answer(policy.request.id, policy.ana)
    await reply(policy, "no, wait", policy.ana)
    assert await tally(policy) == ("denied", [])


async def test_a_denial_outlasts_the_role_of_whoever_gave_it(policy):
    await policy.post("deny", policy.ana, reply_to=policy.request.event, settle=False)
    await set_roles(policy, policy.ana)
    assert (await policy.run()).error.message == "Ana denied it"
    with pytest.raises(Conflict, match="denied already"):
        await policy.answer(policy.request.id, policy.bo)


@pytest.mark.parametrize("via", ["reaction", "reply"])
@pytest.mark.parametrize("knows_its_event", [True, False])
async def test_removing_the_reaction_or_reply_takes_the_vote_back(policy, via, knows_its_event):
    if via == "reply":
        event = await reply(policy, "approve", policy.ana)
    else:
        event, _ = await policy.react(policy.request.event, "✅", policy.ana)
    if not knows_its_event:
        [row] = await policy.approvals()
        stored = replace(row, answers=(replace(row.answers[0], event_id=None),))
        await policy.act(policy.admin, lambda work, _: APPROVALS.put(work.tx, stored))
    await policy.act(policy.ana, chat.delete_event, event.id)
    await policy.answer(policy.request.id, policy.bo)
    assert await tally(policy) == ("pending", ["Bo"])


async def test_removing_a_repeat_leaves_the_vote(policy):
    await reply(policy, "approve", policy.ana)
    repeat = await reply(policy, "approve", policy.ana)
    await policy.act(policy.ana, chat.delete_event, repeat.id)
    assert await tally(policy) == ("pending", ["Ana"])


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
async def test_an_edit_can_take_back_or_deny_but_never_approves(policy, written, edited, expected):
    event = await reply(policy, written, policy.ana)
    await policy.act(policy.ana, chat.edit_message, event.id, edited)
    assert await tally(policy) == expected


async def test_removing_an_answer_does_not_reopen_a_decided_request(policy):
    event = await reply(policy, "approve", policy.ana)
    await reply(policy, "approve", policy.bo)
    await policy.act(policy.ana, chat.delete_event, event.id)
    assert await tally(policy) == ("approved", ["Ana", "Bo"])
