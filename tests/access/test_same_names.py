"""Taking a name first, or again, gives no hold over another member's workflow."""

import hmac

import pytest

from interlock.definition.diagnostics import DefinitionError
from interlock.engine.authority import secrets
from interlock.engine.commands import channels, members, workflows
from interlock.errors import Unauthenticated
from tests.support.orders import order_machine

POSTING = """
    name: Tell
    trigger: {on: manual}
    steps: [{id: say, action: send_message, text: hush, channel: ops}]
"""
SIGNED = """
    name: Signed
    trigger: {on: webhook, verify: {scheme: github, secret: KEY}}
    steps: [{id: say, action: send_message, text: hi}]
"""


@pytest.fixture
async def ana(world):
    return await world.member("Ana")


@pytest.fixture
async def mallory(world):
    return await world.member("Mallory")


async def channel_with(world, member, by, name="ops"):
    channel = await world.act(by, channels.create_channel, name)
    await world.act(by, channels.put_member, channel.id, member.id, "owner")
    return channel


@pytest.mark.parametrize("trick", ["made later", "joined later", "renamed later"])
async def test_a_later_channel_of_the_same_name_neither_breaks_nor_draws_a_step(
    world, ana, mallory, trick
):
    if trick == "renamed later":
        twin = await channel_with(world, ana, mallory, "memes")
    elif trick == "joined later":
        twin = await channel_with(world, mallory, mallory)
    real = await channel_with(world, ana, world.admin)
    saved = await world.save(POSTING, ana)
    if trick == "renamed later":
        await world.act(mallory, channels.change_channel, twin.id, name="OPS")
    elif trick == "joined later":
        await world.act(mallory, channels.put_member, twin.id, ana.id)
    else:
        twin = await channel_with(world, ana, mallory)
    await world.start_run(saved, by=ana)
    assert (await world.said(real), await world.said(twin)) == (["hush"], [])


async def test_a_name_that_two_channels_have_is_not_saved(world, ana, mallory):
    for maker in (mallory, ana):
        await channel_with(world, ana, maker)
    with pytest.raises(DefinitionError, match="ambiguous-channel"):
        await world.save(POSTING, ana)


async def test_the_name_of_a_workflows_own_channel_means_that_one(world, ana, mallory):
    await channel_with(world, ana, mallory)
    real = await channel_with(world, ana, world.admin)
    await world.start_run(await world.save(POSTING, ana, real), by=ana)
    assert await world.said(real) == ["hush"]


async def test_only_one_who_could_take_a_workflow_over_can_sign_its_webhooks(world, ana, mallory):
    await world.act(mallory, secrets.put_secret, "KEY", "known", channels=["general"])
    saved = await world.save(SIGNED, ana)
    assert [each.code for each in saved.diagnostics] == ["secret-unusable"]
    headers = {"x-hub-signature-256": "sha256=" + hmac.digest(b"known", b"{}", "sha256").hex()}
    with pytest.raises(Unauthenticated):
        await world.hook(saved, b"{}", headers)
    await world.act(world.admin, channels.put_member, world.general.id, mallory.id, "admin")
    assert (await world.hook(saved, b"{}", headers)).status == "completed"
    await world.machine(order_machine("actors: [merchant]"))
    await world.act(world.admin, members.set_roles, ana.id, ["merchant"])
    with pytest.raises(Unauthenticated):
        await world.hook(saved, b"{}", headers)


@pytest.mark.parametrize("by_id", [False, True])
async def test_a_renamed_workflow_does_not_take_anothers_calls(world, ana, mallory, by_id):
    def flow(name, step):
        return f"{{name: '{name}', trigger: {{on: manual}}, steps: [{{id: a, {step}}}]}}"

    older = await world.save(flow("Harmless", "action: stop"), mallory)
    callee = await world.save(flow("Check", "action: stop"), world.admin if by_id else ana)
    name = callee.row.id if by_id else "Check"
    caller = await world.save(flow("Caller", f"action: run_workflow, workflow: '{name}'"), ana)
    renamed = await world.draft(flow(name, "action: stop"))
    await world.act(mallory, workflows.update_workflow, older.row.id, renamed)
    await world.start_run(caller, by=ana)
    assert (len(await world.runs(callee)), await world.runs(older)) == (1, [])


@pytest.mark.parametrize(("hosts", "calls"), [([], 0), (["a.example.com"], 0), (["127.0.0.1"], 1)])
async def test_a_plain_members_secret_cannot_pick_where_anothers_goes(
    world, mallory, mock, hosts, calls
):
    await world.act(mallory, secrets.put_secret, "URL", mock.url, channels=["general"])
    await world.act(world.admin, secrets.put_secret, "KEY", "precious", hosts=hosts)
    saved = await world.save("""
        name: Call
        trigger: {on: manual}
        steps:
          - {id: a, action: call_webhook, url: '{{secrets.URL}}', headers: {K: '{{secrets.KEY}}'}}
    """)
    await world.start_run(saved)
    assert ((await world.run()).status, len(mock.calls)) == (("failed", "completed")[calls], calls)
