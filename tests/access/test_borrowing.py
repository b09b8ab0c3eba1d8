"""A mere admin cannot act as someone whom a machine relies on, nor shut keepers out."""

import os

import pytest

from interlock.nostr.keys import Keys

MACHINE = "machine: order\ninitial: new\ntransitions: {pay: {from: new, to: paid, actors: ['%s']}}"


async def added(by, name, *roles):
    member = await by.do("POST /members", {"name": name, "roles": roles})
    client = by.site.client(member["token"])
    client.id = member["id"]
    return client


async def another_token(by, member):
    return by.site.client((await by.do(f"POST /members/{member.id}/tokens"))["token"])


async def still_work(*clients):
    return [(await client.ask("GET /me")).status == 200 for client in clients]


async def give(by, member, *roles):
    await by.do(f"PATCH /members/{member.id}", {"roles": roles})


@pytest.fixture
async def admin(site):
    return await added(site.admin, "Ana", "admin")


@pytest.mark.parametrize("gain", ["keeper", "merchant", "named role", "named name", "named key"])
async def test_only_a_keepers_tokens_outlive_a_members_gaining_protected_powers(site, admin, gain):
    keeper = site.admin
    await keeper.do("PUT /machines/order", MACHINE % "merchant")
    bo, bystander = await added(admin, "Bo", "clerk"), await added(admin, "Cy")
    bought, vouched = await another_token(bo, bo), await another_token(keeper, bo)
    await give(keeper, bo, "clerk", "oncall")
    assert await still_work(bo, bought) == [True, True]
    if label := {"named role": "clerk", "named name": "@Bo", "named key": bo.id}.get(gain):
        await keeper.do("PUT /machines/order", MACHINE % label)
    else:
        await give(keeper, bo, gain)
    assert await still_work(bo, bought, vouched, bystander) == [False, False, True, True]
    [news] = await keeper.items("/dms")
    assert bo.id in news["text"]
    assert len(await keeper.items(f"/audit?action=token.revoked&subject={bo.id}")) == 1


async def test_tokens_from_whoever_promotes_and_from_the_operator_go_on_working(site, admin):
    bo = await added(admin, "Bo")
    own = await another_token(bo, bo)
    await give(site.admin, admin, "admin", "keeper")
    await give(admin, bo, "keeper")
    founder = site.client((await site.admin.do("POST /communities", {"name": "other"}))["token"])
    await founder.do("PUT /machines/order", MACHINE % "admin")
    assert await still_work(admin, bo, own, founder) == [True] * 4


@pytest.mark.parametrize("revoked_first", [False, True])
async def test_a_token_issued_in_a_future_keepers_name_is_no_keepers(site, admin, revoked_first):
    as_bo = await added(admin, "Bo", "admin")
    as_cy = await added(as_bo, "Cy")
    if revoked_first:
        await admin.do(f"DELETE /members/{as_bo.id}/tokens")
    await give(site.admin, as_bo, "admin", "keeper")
    await give(site.admin, as_cy, "keeper")
    assert await still_work(as_bo, as_cy) == [False, False]


async def test_an_admin_cannot_weaken_a_keeper_nor_anyone_the_operator(site, admin):
    keeper, both = await added(site.admin, "Bo", "keeper"), await added(site.admin, "Cy")
    await give(site.admin, both, "admin", "keeper")
    key = Keys(os.urandom(32)).public
    await keeper.do("PUT /machines/order", MACHINE % key)
    before = await site.world.dump()
    for who, line, body, code in [
        (admin, f"PATCH /members/{keeper.id}", {"roles": []}, "keeper_required"),
        (admin, f"DELETE /members/{keeper.id}", None, "keeper_required"),
        (admin, f"DELETE /members/{keeper.id}/tokens", None, "keeper_required"),
        (admin, "POST /members", {"name": "Di", "pubkey": key}, "keeper_required"),
        (admin, f"PATCH /members/{site.admin.id}", {"roles": ["keeper"]}, "operator_required"),
        (both, f"PATCH /members/{site.admin.id}", {"roles": ["admin"]}, "operator_required"),
        (both, f"POST /members/{site.admin.id}/tokens", None, "operator_required"),
    ]:
        assert (await who.ask(line, body)).refusal == (403, code), line
    assert await site.world.dump() == before
    await both.do(f"DELETE /members/{keeper.id}")
