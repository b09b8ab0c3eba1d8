"""Every route against every kind of bad input. tests/access has who may call it."""

import re

import pytest

from interlock.server.api import ROUTES
from interlock.server.bodies import Body
from interlock.server.routing import API, Yaml
from tests.access.routes import API as TABLE

GATE = """
name: Gate
trigger: {on: webhook}
steps: [{id: ask, action: request_approval, from: '@Administrator', message: Go}]
"""
DECLARED = {f"{r.method} {r.path.removeprefix(API)}": r for r in ROUTES if r.for_members}


@pytest.fixture
async def ids(site):
    """One of everything, in a private channel."""
    admin = site.admin
    channel = (await admin.do("POST /channels", {"name": "hidden"}))["id"]
    workflow = (await admin.save(GATE, channel))["id"]
    run = (await admin.do(f"POST /workflows/{workflow}/runs"))["id"]
    [approval] = await admin.items("/approvals")
    await admin.do("PUT /secrets/KEY", {"value": "v"})
    await admin.do("PUT /machines/order", site.order())
    await admin.do("POST /entities/order", {"id": "o-1"})
    return {
        "members": (await site.member("Insider", channel=channel)).id,
        "channels": channel,
        "messages": approval["message_id"],
        "workflows": workflow,
        "runs": run,
        "approvals": approval["id"],
        "secrets": "KEY",
        "machines": "order",
        "entities": "order",
    }


def filled(line, ids):
    line = line.replace("{machine}/{id}", "{machine}/o-1")
    return re.sub(r"(\w+)/\{\w+\}", lambda found: f"{found[1]}/{ids[found[1]]}", line)


async def test_a_bad_body_is_refused_by_every_route_and_changes_nothing(site, ids):
    before = await site.world.dump()
    unreadable = [b"{", b"[]", b"\xff\xfe\xfd", b"[" * 5000, b'{"a": "\\ud800"}', b"null"]
    for line, route in DECLARED.items():
        if route.body is Body:
            continue
        for body in unreadable:
            assert (await site.admin.ask(filled(line, ids), body)).refusal[0] == 422, (line, body)
        if route.body is Yaml:
            continue
        for field in (*route.body.__struct_fields__, "surprise"):
            reply = await site.admin.ask(filled(line, ids), TABLE[line].body | {field: 1.5})
            assert (reply.refusal, reply["field"]) == ((422, "invalid_body"), field), line
            assert field in reply["detail"]
            reply = await site.admin.ask(filled(line, ids), TABLE[line].body | {field: "a\0"})
            assert reply.refusal == (422, "invalid_json"), line
    assert await site.world.dump() == before


@pytest.mark.parametrize("value", ["a%00b", "%ED%A0%80", "%7B%27%0A%25", "9" * 30])
async def test_odd_text_in_a_path_or_query_is_never_the_servers_error(site, ids, value):
    for line, route in DECLARED.items():
        asked = [f"{filled(line, ids)}?{name}={value}" for name in route.query]
        parts = filled(line, ids).split("/")
        places = [at for at, part in enumerate(line.split("/")) if part.startswith("{")]
        asked += ["/".join([*parts[:at], value, *parts[at + 1 :]]) for at in places]
        for each in asked:
            assert (await site.admin.ask(each, TABLE[line].body)).status < 500, each


async def test_the_openapi_document_describes_every_route(site):
    document = (await site.stranger.send("GET", "/openapi.json")).json
    described = {(m.upper(), path) for path, methods in document["paths"].items() for m in methods}
    assert described == {(route.method, route.path) for route in ROUTES}
    schemas = document["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/(\w+)", str(document))) == set(schemas)
    assert schemas["NewMessage"]["required"] == ["text"]
