import asyncio
import re

import pytest

from interlock.engine.commands import channels, members, run_control
from interlock.engine.kernel.digests import digest_of
from interlock.errors import Conflict, Forbidden, NotFound
from interlock.store.approvals import APPROVAL_TOKENS
from tests.support.orders import ORDER

HOUR = 3600


def gated(fields, later=""):
    return f"""
        name: Gate
        trigger: {{on: message_posted, filter: 'trigger_text == "go"'}}
        steps:
          - {{id: gate, action: request_approval, message: 'Ship it?', {fields}}}
          - {{id: ship, action: send_message, text: shipped}}
          {later}
    """


async def ask(world, fields, later="", by=None):
    await world.save(gated(fields, later))
    await world.post("go", by)
    [approval] = await world.approvals()
    return approval


async def token_of(world, member):
    return re.search(r"approve ([0-9a-f-]{36})", (await world.dms(member))[0])[1]


async def after_request(world):
    return (await world.said())[1:]


async def test_an_approval_survives_a_restart_and_resumes_the_run_once(world):
    ana = await world.member("Ana")
    approval = await ask(world, "from: '@Ana'")
    [request] = [message for message in await world.messages() if message.workflow]
    assert request.content.startswith("Ship it?")
    assert request.mentions == (ana.id,)
    await world.restart()
    assert (await world.run()).status == "waiting_approval"
    await world.answer(approval.id, ana, note="fine")
    with pytest.raises(Conflict):
        await world.answer(approval.id, ana)
    assert await after_request(world) == ["shipped"]
    gate = (await world.trace())[0]
    assert (gate.output["approved"], gate.output["note"]) == (True, "fine")


async def test_a_token_works_once_and_only_for_the_member_it_was_sent_to(world):
    ana, bo = await world.member("Ana", ["ops"]), await world.member("Bo", ["ops"])
    await ask(world, "from: '@ops', quorum: 2")
    token = await token_of(world, ana)
    assert await world.read(lambda work: APPROVAL_TOKENS.get(work.tx, digest_of(token)))
    with pytest.raises(Forbidden):
        await world.answer(token, bo)
    await world.answer(token, ana)
    with pytest.raises(Conflict):
        await world.answer(token, ana)
    with pytest.raises(NotFound):
        await world.answer("0" * 36, bo)
    assert await after_request(world) == []
    await world.answer(digest_of(await token_of(world, bo)), bo)
    assert await after_request(world) == ["shipped"]


async def test_the_requester_is_refused_by_every_route_even_as_owner_and_approver(world):
    await world.act(world.admin, members.set_roles, world.admin.id, ["admin", "keeper", "ops"])
    ana = await world.member("Ana", ["ops"])
    approval = await ask(world, "from: '@ops'")
    with pytest.raises(Forbidden) as refusal:
        await world.answer(approval.id, world.admin)
    assert refusal.value.code == "self_approval"
    await world.react(approval.event, "✅")
    await world.post("approve", reply_to=approval.event)
    assert [text.count("did not count") for text in await world.dms(world.admin)] == [1, 1]
    assert await after_request(world) == []
    await world.react(approval.event, "white_check_mark", ana)
    await world.post("approve", ana, reply_to=approval.event)
    assert await after_request(world) == ["shipped"]


@pytest.mark.parametrize(
    ("fields", "allowed"),
    [
        ("from: '{{trigger.author}}'", True),
        ("from: '@Administrator'", True),
        ("from: any, allow_self: true", True),
        ("from: any", False),
        ("from: '@admin'", False),
        ("from: '@{{trigger.author_name}}'", True),
        ("from: '{{item}}', for_each: [Administrator]", True),
    ],
)
async def test_self_approval_needs_allowing_or_being_the_only_one_named(world, fields, allowed):
    approval = await ask(world, fields)
    await world.react(approval.event, "👍")
    assert await after_request(world) == (["shipped"] if allowed else [])


async def test_any_means_those_who_can_read_the_channel(world):
    await world.act(world.admin, channels.change_channel, world.general.id, private=True)
    outsider, ana = await world.member("Out", role=None), await world.member("Ana")
    approval = await ask(world, "from: any")
    with pytest.raises(Forbidden):
        await world.answer(approval.id, outsider)
    assert (await world.answer(approval.id, ana)).status == "approved"


@pytest.mark.parametrize(("value", "code"), [("any", "no_approver"), ("", "missing_value")])
async def test_a_value_from_the_trigger_cannot_open_a_request_to_anyone(world, value, code):
    saved = await world.save(gated("from: '{{inputs.who}}'"))
    await world.start_run(saved, {"who": value})
    assert (await world.run()).error.code == code


async def test_one_member_counts_once_towards_a_quorum_whatever_the_route(world):
    ana, bo = await world.member("Ana", ["ops"]), await world.member("Bo", ["ops"])
    approval = await ask(world, "from: ['@ops', '@Ana'], quorum: 2")
    await world.react(approval.event, "✅", ana)
    await world.react(approval.event, "👍", ana)
    await world.post("yes", ana, reply_to=approval.event)
    assert (await world.run()).status == "waiting_approval"
    await world.post("Approve: looks right", bo, reply_to=approval.event)
    assert (await world.trace())[0].output["approvers"] == ["Ana", "Bo"]


async def test_a_later_holder_of_a_name_does_not_inherit_its_request(world):
    ana = await world.member("Ana")
    approval = await ask(world, "from: '@Ana'")
    await world.act(world.admin, members.remove_member, ana.id)
    with pytest.raises(Forbidden):
        await world.answer(approval.id, await world.member("Ana"))


@pytest.mark.parametrize(("first", "shipped"), [(True, ["all"]), (False, [])])
async def test_a_loop_of_approvals_is_approved_only_if_each_was(world, first, shipped):
    people = [await world.member("Ana"), await world.member("Bo")]
    later = "- {id: all, if: steps.gate.output.approved, action: send_message, text: all}"
    await ask(world, "for_each: [Ana, Bo], from: '{{item}}', continue_on_error: true", later)
    for person, approves in zip(people, (first, True), strict=True):
        await world.answer((await world.approvals())[-1].id, person, approves)
    assert (await world.said())[2:] == ["shipped", *shipped]


async def test_after_a_loop_a_denial_has_the_name_of_whoever_denied(world):
    people = [await world.member("Ana"), await world.member("Bo")]
    later = "- {id: who, action: send_message, text: '{{steps.gate.output.approver_name}}'}"
    await ask(world, "for_each: [Ana, Bo], from: '{{item}}', continue_on_error: true", later)
    for person, approves in zip(people, (False, True), strict=True):
        await world.answer((await world.approvals())[-1].id, person, approves)
    assert (await world.said())[-1] == "Ana"


async def test_a_missing_list_of_approvers_approves_nothing(world):
    await world.save(gated("for_each: inputs.people, from: '{{item}}'"))
    await world.post("go")
    assert ((await world.run()).error.code, await world.said()) == ("missing_value", [])


BRANCHES = """from: '@Ana', timeout: 2h,
    on_denied: [{id: sorry, action: send_message, text: 'No: {{steps.gate.output.note}}'}],
    on_timeout: [{id: late, action: send_message, text: too late}]""".replace("\n", "")
ASKS = "- {id: else, if: '!steps_gate_output_approved', action: send_message, text: instead}"


async def test_a_denial_runs_its_branch_then_only_steps_that_ask_and_ends_cancelled(world):
    ana = await world.member("Ana")
    approval = await ask(world, BRANCHES, ASKS)
    await world.post("deny: not on a Friday", ana, reply_to=approval.event)
    assert await after_request(world) == ["No: not on a Friday", "instead"]
    assert (await world.run()).status == "cancelled"


async def test_an_expired_request_runs_its_branch_fails_the_run_and_takes_no_answer(world):
    ana = await world.member("Ana")
    approval = await ask(world, BRANCHES, ASKS)
    await world.pass_time(2 * HOUR)
    run = await world.run()
    assert (run.status, run.error.code, run.error.step) == ("failed", "approval_expired", "gate")
    assert await after_request(world) == ["too late", "instead"]
    with pytest.raises(Conflict):
        await world.answer(approval.id, ana)


async def test_with_continue_on_error_every_later_step_is_considered(world):
    ana = await world.member("Ana")
    approval = await ask(world, "from: '@Ana', continue_on_error: true")
    await world.answer(approval.id, ana, approved=False)
    assert await after_request(world) == ["shipped"]


@pytest.mark.parametrize(("seconds", "said"), [(HOUR - 0.001, ["shipped"]), (HOUR, [])])
async def test_an_answer_that_races_the_timeout_gives_one_outcome(world, seconds, said):
    ana = await world.member("Ana")
    approval = await ask(world, "from: '@Ana', timeout: 1h")
    world.clock.jump(seconds)
    await asyncio.gather(world.answer(approval.id, ana), world.settle(), return_exceptions=True)
    await world.pass_time(HOUR)
    assert await after_request(world) == said
    assert (await world.approvals())[0].status == ("approved" if said else "expired")


async def test_reminders_go_to_those_who_have_not_answered_and_can_be_answered(world):
    ana, bo = await world.member("Ana", ["ops"]), await world.member("Bo", ["ops"])
    approval = await ask(world, "from: '@ops', quorum: 2, remind: 4h")
    await world.answer(approval.id, ana)
    await world.pass_time(9 * HOUR)
    reminders = (await world.messages())[2:]
    assert [(each.parent, each.mentions) for each in reminders] == [(approval.event, (bo.id,))] * 2
    assert (len(await world.dms(ana)), len(await world.dms(bo))) == (1, 3)
    await world.react(reminders[-1].id, "✅", bo)
    assert (await world.run()).status == "completed"


async def test_cancelling_the_run_withdraws_its_request(world):
    ana = await world.member("Ana")
    approval = await ask(world, "from: '@Ana'")
    await world.act(world.admin, run_control.cancel_run, approval.run)
    with pytest.raises(Conflict, match="cancelled"):
        await world.answer(approval.id, ana)


ASK = "{id: gate, action: request_approval, message: Proceed, from: '@ops'}"
CALL = "{id: call, action: run_workflow, workflow: Gate}"
PAY = "{id: pay, action: transition, event: pay, entity: {machine: order, id: o-1}}"


def on(trigger, step, name="Gate"):
    return f"name: {name}\ntrigger: {{on: {trigger}}}\nsteps: [{step}]"


@pytest.mark.parametrize("her_trigger", ["webhook", "message_posted"])
@pytest.mark.parametrize(
    ("trigger", "her_step"), [("manual", CALL), ("entity_changed, machine: order, to: paid", PAY)]
)
async def test_nobody_approves_what_they_set_off_through_a_workflow_of_their_own(
    world, her_trigger, trigger, her_step
):
    ana, bo, cy = [await world.member(name, ["ops"]) for name in ("Ana", "Bo", "Cy")]
    await world.machine(ORDER)
    await world.create_entity("o-1")
    await world.save(on(trigger, ASK))
    hers = await world.save(on(her_trigger, her_step, "Hers"), ana)
    await (world.hook(hers) if her_trigger == "webhook" else world.post("hello", bo))
    [approval] = await world.approvals()
    for member in [ana] if her_trigger == "webhook" else [ana, bo]:
        with pytest.raises(Forbidden, match="you set this run off"):
            await world.answer(approval.id, member)
    assert (await world.answer(approval.id, cy)).status == "approved"


async def test_a_caller_cannot_pass_itself_off_as_whoever_triggered_it(world):
    ana, boss = await world.member("Ana"), await world.member("Boss")
    await world.save(on("manual", ASK.replace("Proceed", "'By {{trigger.author_name}}?'")))
    await world.save(on("message_posted", CALL, "Hers"), ana)
    await world.post("good morning", boss)
    assert [approval.message for approval in await world.approvals()] == ["By Ana?"]


async def test_an_owner_may_approve_what_a_webhook_sets_off_among_their_own_workflows(world):
    ana = await world.member("Ana", ["ops"])
    await world.save(on("manual", ASK), ana)
    await world.hook(await world.save(on("webhook", CALL, "Hers"), ana))
    [approval] = await world.approvals()
    assert (await world.answer(approval.id, ana)).status == "approved"
