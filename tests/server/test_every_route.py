"""Every route against every kind of caller and of bad input. A new route needs a row here."""

import re
from collections import namedtuple

import pytest

from interlock.server.api import ROUTES
from interlock.server.bodies import Body
from interlock.server.routing import API, Yaml

GATE = """
name: Gate
trigger: {on: webhook}
steps: [{id: ask, action: request_approval, from: '@Administrator', message: Go}]
"""
PROJECT = {"project": "p", "files": {"gate.yaml": "channel: hidden" + GATE}}
DIFF = {"diff": "+a", "repo": "https://example.com/r", "commit": "abcdef0"}

# The status for a member outside the channel, then for the admin of another community.
Row = namedtuple("Row", "outsider foreigner body", defaults=[None])
TABLE = {
    "POST /communities": Row(403, 403, {"name": "third"}),
    "GET /communities": Row(403, 403),
    "GET /me": Row(200, 200),
    "POST /members": Row(403, 201, {"name": "Newcomer"}),
    "GET /members": Row(200, 200),
    "GET /members/{id}": Row(200, 404),
    "PATCH /members/{id}": Row(403, 404, {"roles": []}),
    "DELETE /members/{id}": Row(403, 404),
    "POST /members/{id}/tokens": Row(403, 404),
    "DELETE /members/{id}/tokens": Row(403, 404),
    "POST /channels": Row(201, 201, {"name": "own"}),
    "GET /channels": Row(200, 200),
    "GET /channels/{id}": Row(403, 404),
    "PATCH /channels/{id}": Row(403, 404, {"topic": "x"}),
    "GET /channels/{id}/members": Row(403, 404),
    "PUT /channels/{id}/members/{member}": Row(403, 404, {"role": "member"}),
    "DELETE /channels/{id}/members/{member}": Row(403, 404),
    "POST /channels/{id}/messages": Row(403, 404, {"text": "x"}),
    "GET /channels/{id}/messages": Row(403, 404),
    "POST /channels/{id}/diffs": Row(403, 404, DIFF),
    "GET /channels/{id}/stream": Row(403, 404),
    "GET /messages/{id}": Row(403, 404),
    "GET /messages/{id}/event": Row(403, 404),
    "POST /messages/{id}/reactions": Row(403, 404, {"emoji": "✅"}),
    "GET /dms": Row(200, 200),
    "POST /channels/{id}/workflows": Row(403, 404, GATE),
    "GET /channels/{id}/workflows": Row(403, 404),
    "GET /workflows": Row(200, 200),
    "GET /workflows/{id}": Row(403, 404),
    "PUT /workflows/{id}": Row(403, 404, GATE),
    "PATCH /workflows/{id}": Row(403, 404, {"enabled": False}),
    "DELETE /workflows/{id}": Row(403, 404),
    "GET /workflows/{id}/versions": Row(403, 404),
    "GET /workflows/{id}/decisions": Row(403, 404),
    "POST /workflows/{id}/takeover": Row(403, 404),
    "POST /workflows/{id}/webhook-secret": Row(403, 404, {"grace": "1h"}),
    "GET /workflows/{id}/outline": Row(403, 404),
    "GET /overview": Row(200, 200),
    "POST /channels/{id}/drafts/check": Row(403, 404, {"source": GATE}),
    "POST /channels/{id}/drafts/dry-run": Row(403, 404, {"source": GATE}),
    "POST /drafts/machine": Row(403, 200, {"source": "machine: order"}),
    "POST /console/links": Row(201, 201),
    "POST /apply": Row(403, 200, PROJECT),
    "POST /workflows/{id}/runs": Row(403, 404, {"inputs": {}}),
    "GET /workflows/{id}/runs": Row(403, 404),
    "GET /runs": Row(200, 200),
    "GET /runs/{id}": Row(403, 404),
    "GET /runs/{id}/export": Row(403, 404),
    "POST /runs/{id}/cancel": Row(403, 404),
    "POST /runs/{id}/retry": Row(403, 404),
    "GET /approvals": Row(200, 200),
    "GET /approvals/{id}": Row(403, 404),
    "POST /approvals/{id}/approve": Row(403, 404, {"note": "x"}),
    "POST /approvals/{id}/deny": Row(403, 404, {"note": "x"}),
    "GET /secrets": Row(200, 200),
    "DELETE /secrets/{name}": Row(403, 404),
    "PUT /secrets/{name}": Row(403, 201, {"value": "x"}),
    "GET /machines": Row(200, 200),
    "GET /machines/{name}": Row(200, 404),
    "GET /machines/{name}/versions": Row(200, 404),
    "GET /machines/{name}/coverage": Row(200, 404),
    "POST /entities/{machine}": Row(201, 404, {"id": "o-2"}),
    "GET /entities/{machine}": Row(200, 404),
    "GET /entities/{machine}/{id}": Row(200, 404),
    "GET /entities/{machine}/{id}/events": Row(200, 404),
    "POST /entities/{machine}/{id}/events": Row(200, 404, {"event": "pay"}),
    "POST /entities/{machine}/{id}/resolve": Row(403, 404, {"outcome": "happened"}),
    "PUT /machines/{name}": Row(
        403, 201, "machine: order\ninitial: a\ntransitions: {go: {from: a, to: b}}"
    ),
    "GET /audit": Row(403, 200),
    "GET /audit/heads": Row(403, 200),
    "POST /audit/verify": Row(403, 200, {"heads": []}),
}
# These ask for no member, and have tests of their own.
OPEN = {"/hooks/{workflow}", "/hooks/runs/{run}/{token}", "/healthz", "/readyz", "/openapi.json"}
OPEN |= {"/metrics"}
OPEN |= {"/console/session"}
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


def private_ids_in(reply, ids):
    private = ("channels", "messages", "workflows", "runs", "approvals")
    return [kind for kind in private if ids[kind] in str(reply.json)]


def test_every_route_has_a_row():
    assert set(TABLE) == set(DECLARED)
    assert {route.path for route in ROUTES if not route.for_members} == OPEN


async def test_no_route_answers_without_a_live_identity(site, ids):
    revoked = await site.member("Revoked", "admin", "keeper")
    await revoked.do("GET /me")
    await site.admin.do(f"DELETE /members/{revoked.id}/tokens")
    before = await site.world.dump()
    for caller in (site.stranger, site.client("unknown"), revoked):
        for line, row in TABLE.items():
            reply = await caller.ask(filled(line, ids), row.body)
            assert reply.refusal[0] == 401, line
    assert await site.world.dump() == before


async def test_an_outsider_learns_and_changes_nothing_in_a_private_channel(site, ids):
    outsider = await site.member("Outsider")
    for line, row in TABLE.items():
        before = await site.world.dump()
        reply = await outsider.ask(filled(line, ids), row.body)
        assert (reply.status, private_ids_in(reply, ids)) == (row.outsider, []), line
        assert reply.status < 300 or await site.world.dump() == before, line


async def test_another_communitys_admin_finds_nothing_of_this_one(site, ids):
    foreigner = site.client((await site.admin.do("POST /communities", {"name": "other"}))["token"])
    audit = await site.admin.items("/audit")
    for line, row in TABLE.items():
        reply = await foreigner.ask(filled(line, ids), row.body)
        assert reply.status == row.foreigner, line
        assert reply.status >= 400 or not private_ids_in(reply, ids), line
        method, path = filled(line, ids).split()
        prefixed = await foreigner.send(method, f"/c/main{API}{path}", row.body)
        assert prefixed.refusal == (404, "unknown_community"), line
    assert await site.admin.items("/audit") == audit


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
