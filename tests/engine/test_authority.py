import pytest
from msgspec.structs import replace

from interlock.engine.authority import secrets
from interlock.engine.commands import channels, communities, members, workflows
from interlock.errors import Conflict, Forbidden, NotFound, Unauthenticated
from interlock.store.workflows import WORKFLOWS
from tests.support.orders import order_machine

LATER = """
    name: Later
    trigger: {on: webhook}
    steps:
      - {id: wait, action: delay, duration: 1h}
      - {id: say, action: send_message, text: hello}
"""


@pytest.mark.parametrize("how", ["from the channel", "from the community"])
async def test_a_waiting_run_does_nothing_more_once_its_owner_is_removed(world, how):
    ana = await world.member("Ana")
    saved = await world.save(LATER, ana)
    await world.hook(saved)
    if how == "from the channel":
        await world.act(world.admin, channels.remove_member, world.general.id, ana.id)
    else:
        await world.act(world.admin, members.remove_member, ana.id)
    await world.pass_time(3600)
    assert ((await world.run()).error.code, await world.said()) == ("owner_lost_authority", [])
    assert (await world.hook(saved)).reason == "owner_lost_authority"


async def test_only_its_owner_edits_and_a_channel_admin_may_take_it_over(world):
    ana, bo = await world.member("Ana"), await world.member("Bo")
    saved, draft = await world.save(LATER, ana), await world.draft(LATER)
    for actor in (bo, world.admin):
        with pytest.raises(Forbidden):
            await world.act(actor, workflows.update_workflow, saved.row.id, draft)
    for action, args in [
        (workflows.delete_workflow, ()),
        (workflows.take_over, ()),
        (workflows.set_enabled, (False,)),
    ]:
        with pytest.raises(Forbidden):
            await world.act(bo, action, saved.row.id, *args)
    taken = await world.act(world.admin, workflows.take_over, saved.row.id)
    with pytest.raises(Unauthenticated):
        await world.hook(saved)
    assert (await world.hook(taken)).owner == world.admin.id


async def test_an_edit_does_not_undo_a_switching_off(world):
    ana = await world.member("Ana")
    saved = await world.save(LATER, ana)
    await world.act(world.admin, workflows.set_enabled, saved.row.id, False)
    edited = await world.act(ana, workflows.update_workflow, saved.row.id, await world.draft(LATER))
    assert (edited.row.enabled, edited.row.version, edited.webhook_secret) == (False, 2, None)


async def test_a_channel_admin_switches_on_only_what_an_admin_switched_off(world):
    ana = await world.member("Ana")
    saved = await world.save(LATER, ana)

    async def switch(actor, enabled):
        return await world.act(actor, workflows.set_enabled, saved.row.id, enabled)

    await switch(world.admin, False)
    assert (await switch(world.admin, True)).enabled
    await switch(ana, False)
    await switch(world.admin, False)
    with pytest.raises(Forbidden):
        await switch(world.admin, True)


async def test_deleting_ends_its_runs_and_a_stale_update_revives_nothing(world):
    saved = await world.save(LATER)
    await world.hook(saved)
    await world.act(world.admin, workflows.delete_workflow, saved.row.id)
    with pytest.raises(NotFound):
        await world.act(
            world.admin, workflows.update_workflow, saved.row.id, await world.draft(LATER)
        )
    with pytest.raises(NotFound):
        await world.hook(saved)
    await world.pass_time(3600)
    assert ((await world.run()).status, await world.said()) == ("cancelled", [])


@pytest.mark.parametrize("role", ["keeper", "merchant", "Finance"])
async def test_an_admin_cannot_borrow_a_role_that_the_machines_rely_on(world, role):
    await world.machine(order_machine("actors: [merchant], requires: {approval: '@finance'}"))
    admin = await world.member("Ana", ["admin"])
    for action, args in [
        (members.add_member, ("Puppet", [role])),
        (members.add_member, (role,)),
        (members.set_roles, (admin.id, ["admin", role])),
        (members.issue_token, ((await world.member("Bo", [role])).id,)),
    ]:
        with pytest.raises(Forbidden):
            await world.act(admin, action, *args)


async def test_a_keeper_who_is_no_admin_grants_only_the_machines_roles(world):
    await world.machine(order_machine("actors: [merchant]"))
    keeper, bo = await world.member("Ana", ["keeper"]), await world.member("Bo")
    assert (await world.act(keeper, members.set_roles, bo.id, ["merchant"])).roles == ("merchant",)
    with pytest.raises(Forbidden):
        await world.act(keeper, members.set_roles, keeper.id, ["keeper", "admin"])


@pytest.mark.parametrize(
    ("name", "roles"),
    [
        ("ANA", []),
        ("Ａｎａ", []),
        ("OnCall", []),
        ("admin", []),
        ("Channel-Admin", []),
        ("Bo", ["ana"]),
    ],
)
async def test_a_name_is_never_another_name_or_a_role(world, name, roles):
    await world.member("Ana", ["oncall"])
    with pytest.raises(Conflict):
        await world.member(name, roles)


async def test_the_last_admin_and_the_last_keeper_stay(world):
    for roles in (["admin"], ["keeper"]):
        with pytest.raises(Conflict, match="only"):
            await world.act(world.admin, members.set_roles, world.admin.id, roles)


async def test_a_revoked_token_stops_at_once_and_was_never_stored(world):
    ana, token = await world.act(world.admin, members.add_member, "Ana")
    assert (await world.read(lambda work: members.authenticate_token(work, token))).id == ana.id
    assert token not in await world.dump()
    await world.act(world.admin, members.revoke_all_tokens, ana.id)
    with pytest.raises(Unauthenticated):
        await world.read(lambda work: members.authenticate_token(work, token))


async def test_a_member_cannot_overwrite_anothers_secret(world):
    await world.act(world.admin, secrets.put_secret, "KEY", "mine")
    with pytest.raises(Forbidden):
        await world.act(await world.member("Ana"), secrets.put_secret, "KEY", "theirs")


async def test_two_communities_can_use_the_same_ids_and_share_nothing(world):
    saved = await world.save(LATER)
    other = (await world.act(world.admin, communities.create_community, "other")).community.id

    async def reuse_id(work):
        assert await WORKFLOWS.get(work.tx, saved.row.id) is None
        WORKFLOWS.put(work.tx, replace(saved.row, deleted=True))

    await world.engine.write(other, reuse_id)
    assert (await world.hook(saved)).status == "waiting"


async def test_an_admin_cannot_borrow_an_approver_whom_a_machine_names_by_key(world):
    admin, bo = await world.member("Ana", ["admin"]), await world.member("Bo")
    await world.machine(order_machine(f"requires: {{approval: '{bo.id}'}}"))
    with pytest.raises(Forbidden, match="keeper"):
        await world.act(admin, members.issue_token, bo.id)
