"""Links, cookies and the files, without a browser."""

import subprocess
import sys

import pytest

from interlock.engine.commands import communities
from interlock.engine.commands.sessions import LINK_SECONDS, SESSION_SECONDS
from tests.support.live_server import LiveServer

OURS = {"X-Interlock-Console": "1", "Sec-Fetch-Site": "same-origin"}


async def new_link(client):
    return (await client.do("POST /console/links"))["url"].partition("#link=")[2]


async def sign_in(site, headers=OURS, **body):
    return await site.stranger.send("POST", "/console/session", body, headers)


async def cookie_of(site, **body):
    return {"Cookie": (await sign_in(site, **body)).headers["Set-Cookie"].partition(";")[0]}


async def who(site, cookie):
    return (await site.stranger.ask("GET /me", headers=cookie)).json.get("name")


async def test_a_link_works_once_and_not_after_it_expires(site):
    used, late = await new_link(site.admin), await new_link(site.admin)
    assert await who(site, await cookie_of(site, link=used)) == "Administrator"
    assert (await sign_in(site, link=used)).refusal == (401, "invalid_link")
    site.world.clock.jump(LINK_SECONDS)
    assert (await sign_in(site, link=late)).refusal == (401, "invalid_link")


async def test_a_link_a_session_and_a_token_cannot_stand_in_for_each_other(site):
    link, cookie = await new_link(site.admin), await cookie_of(site, token=site.admin.token)
    name, _, secret = cookie["Cookie"].partition("=")
    for other in (link, site.admin.token):
        assert await who(site, {"Cookie": f"{name}={other}"}) is None
    assert (await sign_in(site, link=secret)).status == 401
    assert (await site.client(secret).ask("GET /me")).status == 401
    for line in ("POST /console/links", f"POST /members/{site.admin.id}/tokens"):
        renewal = await site.stranger.ask(line, headers=cookie | OURS)
        assert renewal.refusal == (403, "token_required")
    stored = str(await site.world.dump())
    assert [each for each in (link, secret) if each in stored] == []


async def test_the_cookie_is_hidden_from_scripts_and_secure_behind_https(site):
    async def attributes():
        reply = await sign_in(site, token=site.admin.token)
        return set(reply.headers["Set-Cookie"].split("; "))

    assert await attributes() & {"HttpOnly", "SameSite=Strict", "Secure"} == {
        "HttpOnly",
        "SameSite=Strict",
    }
    site.world.engine.node.public_url = "https://interlock.example.com"
    assert "Secure" in await attributes()


@pytest.mark.parametrize("how", ["sign-out", "expiry", "revocation", "removal"])
async def test_a_session_ends(site, how):
    dana = await site.member("Dana")
    cookie = await cookie_of(site, link=await new_link(dana))
    assert await who(site, cookie) == "Dana"
    if how == "sign-out":
        await site.stranger.send("DELETE", "/console/session", headers=cookie | OURS)
    elif how == "expiry":
        site.world.clock.jump(SESSION_SECONDS)
    else:
        await site.admin.do(
            f"DELETE /members/{dana.id}" + ("/tokens" if how == "revocation" else "")
        )
    assert await who(site, cookie) is None


async def test_a_session_does_not_outlive_an_operators_replaced_token(site):
    await site.world.write(lambda work: communities.set_operator_token(work, "environment", "old"))
    cookie = await cookie_of(site, link=await new_link(site.client("old")))
    await site.world.write(lambda work: communities.set_operator_token(work, "environment", "new"))
    assert await who(site, cookie) is None


async def test_only_the_consoles_own_origin_can_write_with_the_cookie_or_sign_in(site):
    cookie, marked = await cookie_of(site, token=site.admin.token), {"X-Interlock-Console": "1"}
    foreign = [
        {},
        marked,
        {"Origin": site.url, "Sec-Fetch-Site": "same-origin"},
        marked | {"Origin": "https://example.com"},
        marked | {"Origin": "null"},
        marked | {"Origin": site.url, "Sec-Fetch-Site": "same-site"},
    ]
    for headers in foreign:
        reply = await site.stranger.ask("POST /channels", {"name": "x"}, cookie | headers)
        assert reply.refusal == (403, "cross_origin"), headers
        assert (await sign_in(site, headers, token=site.admin.token)).status == 403, headers
    assert await who(site, cookie | {"Sec-Fetch-Site": "cross-site"}) is None
    own = cookie | marked | {"Origin": site.url}
    assert (await site.stranger.ask("POST /channels", {"name": "x"}, own)).status == 201


async def test_a_session_is_for_one_community(site):
    other = await site.admin.do("POST /communities", {"name": "other"})
    _, _, secret = (await cookie_of(site, token=site.admin.token))["Cookie"].partition("=")
    cookie = {"Cookie": f"interlock_{other['id']}={secret}"}
    assert (await site.stranger.send("GET", "/c/other/api/v1/me", headers=cookie)).status == 401


async def test_only_the_consoles_files_are_served_and_browsers_are_sent_to_them(site):
    async with site.stranger.open("GET", "/c/main/", headers={"Accept": "text/html"}) as page:
        assert (page.url.path, page.content_type) == ("/c/main/console/", "text/html")
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert "unsafe" not in page.headers["Content-Security-Policy"]
    again = await site.stranger.send(
        "GET", "/console/", headers={"If-None-Match": page.headers["ETag"]}
    )
    assert again.status == 304
    for path in ("/console/files.py", "/console/%2e%2e/files.py", "/console/lib"):
        assert (await site.stranger.send("GET", path)).refusal == (404, "not_found")


def test_the_command_prints_a_link_that_signs_in(tmp_path):
    with LiveServer(tmp_path) as server:
        command = [sys.executable, "-m", "interlock", "console", "--data", server.data]
        printed = subprocess.check_output(command, env=server.env, text=True).strip()
        base, _, link = printed.partition("#link=")
        assert base == f"{server.url}/console/"
        assert server.client().send("POST", "/console/session", {"link": link}, OURS).status == 201
