"""What a keeper may see, and keeps once they are none."""

import json

import pytest

MACHINE = "machine: order\ninitial: new\ntransitions: {pay: {from: new, to: paid, actors: [payer]}}"
QUIET = "{name: Layoffs, trigger: {on: manual}, steps: [{id: a, action: stop}]}"


async def added(by, name, *roles):
    member = await by.do("POST /members", {"name": name, "roles": roles})
    client = by.site.client(member["token"])
    client.id = member["id"]
    return client


async def work(*clients):
    return [(await client.ask("GET /me")).status == 200 for client in clients]


@pytest.fixture
async def keeper(site):
    await site.admin.do("PUT /machines/order", MACHINE)
    return await added(site.admin, "Kim", "admin", "keeper")


@pytest.mark.parametrize(("method", "body"), [("PATCH", {"roles": ["admin"]}), ("DELETE", None)])
async def test_a_former_keeper_holds_no_protected_members_token(site, keeper, method, body):
    payer, clerk = await added(keeper, "Pat", "payer"), await added(keeper, "Cy")
    bought = site.client((await payer.do(f"POST /members/{payer.id}/tokens"))["token"])
    vouched = site.client((await site.admin.do(f"POST /members/{payer.id}/tokens"))["token"])
    await site.admin.do(f"{method} /members/{keeper.id}", body)
    assert await work(payer, bought, vouched, clerk) == [False, False, True, True]
    [news] = await site.admin.items("/dms")
    assert f"interlock members token {payer.id}" in news["text"]


@pytest.mark.parametrize("by_heir", [True, False])
async def test_a_handover_does_not_lock_the_next_keeper_out(keeper, by_heir):
    heir = await added(keeper, "Hal", "admin", "keeper")
    await (heir if by_heir else keeper).do(f"PATCH /members/{keeper.id}", {"roles": []})
    [news] = await heir.items("/dms")
    assert "Hal keeps theirs" in news["text"]


async def test_the_audit_log_names_a_private_channel_only_to_its_readers(site):
    outsider = await added(site.admin, "Kay", "keeper")
    channel = (await site.admin.do("POST /channels", {"name": "merger", "private": True}))["id"]
    await site.admin.save(QUIET, channel)
    insider = await site.member("Ian", "keeper", channel=channel)
    for reader, sees in [(outsider, False), (insider, True), (site.admin, True)]:
        log = json.dumps(await reader.items("/audit"))
        assert ("merger" in log, "Layoffs" in log, channel in log) == (sees, sees, True)
