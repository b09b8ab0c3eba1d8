"""Bodies and URLs as people really send them: the clean result, or the cause and the place."""

import gzip
import zlib

import pytest

from tests.support.raw_http import begun, read_reply

JSON = {"Content-Type": "application/json"}
# What `curl -d` calls anything.
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="name"\r\n\r\nx\r\n--b--\r\n'
ECHO = """name: Echo
trigger:
  on: webhook
steps: [{id: say, action: send_message, text: '={{payload}}'}]
"""
CLEAN = '{"name":"é b"}'


def labelled(headers, charset):
    return {"Content-Type": f"{headers['Content-Type']}; charset={charset}"}


JSON_SPELLINGS = [
    (CLEAN.encode(), FORM),
    (CLEAN.encode(), {"Content-Type": "text/plain"}),
    (CLEAN.encode(), labelled(JSON, "ISO-8859-1")),
    (CLEAN.encode("cp1252"), labelled(JSON, '"windows-1252"')),
    (CLEAN.encode("latin-1"), labelled(JSON, "latin-1")),
    (CLEAN.encode("utf-8-sig"), FORM),
    (CLEAN.encode("utf-16"), FORM),
    (CLEAN.encode("utf-16-be"), JSON),
    (b'\r\n{\r\n\t"name": "\\u00e9 b"\r\n}\r\n', JSON),
    ('{"name": "é b", "name": "é b"}'.encode(), JSON),
    (gzip.compress(CLEAN.encode()), {"Content-Encoding": "gzip"}),
    (zlib.compress(CLEAN.encode()), {"Content-Encoding": "deflate"}),
    (zlib.compress(CLEAN.encode(), wbits=-15), {"Content-Encoding": "Deflate"}),
]
PAYLOADS = [
    *((body, headers, CLEAN) for body, headers in JSON_SPELLINGS),
    (b"name=%C3%A9+b \r\n", FORM, CLEAN),
    ("name=é b".encode("utf-8-sig"), FORM, CLEAN),
    (b"name=%E9%20b", labelled(FORM, "ISO-8859-1"), CLEAN),
    (b"payload=%7B%22name%22%3A%22%C3%A9+b%22%7D", FORM, CLEAN),
    (b"a=1&a=2&b&&c=5%&d=e=f", FORM, '{"a":["1","2"],"b":"","c":"5%","d":"e=f"}'),
    (b"a=1&b=%00", FORM, '{"a":"1","b":"\ufffd"}'),
    (b"", JSON, "{}"),
    (b"[1, 2]", FORM, "[1,2]"),
    (b"42", FORM, "42"),
    (b'"a=b"', FORM, "a=b"),
]
UNREADABLE_JSON = [
    (b'{"name": "a",\n "name": "b"}', JSON, 'the key "name" is repeated at line 2, column 2'),
    (CLEAN.encode("latin-1"), JSON, "byte 10 of the body is not UTF-8"),
    (CLEAN.encode("latin-1"), labelled(JSON, "unicode_escape"), "byte 10 of the body"),
    (b"'{name:a}'", FORM, "column 1; JSON takes only straight double quotes"),
    (b"hello", FORM, "line 1, column 1"),
    (b"name=a", JSON, "cannot be read: invalid character at line 1"),
    (b'<a b="c"/>', {"Content-Type": "text/xml"}, "looks like XML"),
    (PART, MULTIPART, "cannot be read: invalid character at line 1"),
    (gzip.compress(b"{}"), JSON, "byte 2 of the body is not UTF-8"),
    (b"{}", {"Content-Encoding": "br"}, "gzip or deflate"),
]
UNREADABLE_FORMS = [
    (b'<a b="c"/>', FORM, "field 1 of the form is not name=value"),
    (b'// note\n{"url": "?a=b"}', FORM, "field 1 of the form is not name=value"),
    (b"text=fish & chips", FORM, "field 2 of the form is not name=value"),
    (b"a=1&b=%E9", FORM, "of field 2 of the form is not UTF-8"),
    (b'payload={"a":1,}', FORM, "trailing comma"),
    (b"a=1&" * 1000, FORM, "at most 1000 fields"),
]


@pytest.fixture
async def hook(site):
    saved = await site.admin.save(ECHO)
    return f"/hooks/{saved['id'].upper()}?secret={saved['webhook_secret']}"


async def test_a_webhooks_payload_is_the_same_however_it_was_written(site, hook):
    for body, headers, payload in PAYLOADS:
        reply = await site.stranger.send("POST", hook, body, headers)
        assert (reply.status, (await site.world.said())[-1:]) == (202, [f"={payload}"]), body
    assert len(await site.world.said()) == len(PAYLOADS)


async def test_an_unreadable_webhook_names_its_fault_and_starts_nothing(site, hook):
    for body, headers, cause in UNREADABLE_JSON + UNREADABLE_FORMS:
        reply = await site.stranger.send("POST", hook, body, headers)
        assert reply.refusal[0] == 400, body
        assert cause in reply["detail"]
    assert await site.world.runs() == []


async def test_the_api_reads_json_as_webhooks_do(site):
    for body, headers in JSON_SPELLINGS:
        assert (await site.admin.do("POST /channels", body, headers))["name"] == "é b", body
    for body, headers, cause in UNREADABLE_JSON:
        reply = await site.admin.ask("POST /channels", body, headers)
        assert reply.refusal[0] == 422, body
        assert cause in reply["detail"]


async def test_a_body_may_wait_for_leave_and_come_in_chunks(site, hook):
    headers = {"Expect": "100-continue", "Transfer-Encoding": "chunked"}
    async with begun(site.url, f"POST {hook}", headers) as (reader, writer):
        assert (await read_reply(reader)).status == 100
        writer.write(b'3\r\n["\xc3\r\n3\r\n\xa9"]\r\n0\r\n\r\n')
        assert (await read_reply(reader)).status == 202
    assert await site.world.said() == ['=["é"]']


@pytest.mark.parametrize(
    ("body", "headers"),
    [(ECHO.replace("\n", ""), FORM), (PART, MULTIPART)],
    ids=["curl -d", "curl -F"],
)
async def test_a_file_that_curl_has_mangled_is_refused_with_a_place(site, body, headers):
    for line in (f"POST /channels/{site.general}/workflows", "PUT /machines/order"):
        reply = await site.admin.ask(line, body, headers)
        assert (reply.status, reply["diagnostics"][0]["line"] > 0) == (422, True)


async def test_case_counts_in_an_entitys_id_and_in_no_id_of_ours(site):
    flow = (await site.admin.save(ECHO))["id"].upper()
    await site.admin.do(f"POST /workflows/{flow}/runs")
    assert len(await site.admin.items(f"/runs?workflow={flow}")) == 1
    await site.admin.do("PUT /machines/order", site.order())
    await site.admin.do("POST /entities/order", {"id": flow})
    assert (await site.admin.do(f"GET /entities/order/{flow}"))["id"] == flow


@pytest.mark.parametrize("path", ["/api/v1/channels/", "/api/v1//channels"])
async def test_a_slash_too_many_is_named(site, path):
    reply = await site.admin.send("GET", path)
    assert reply.refusal == (404, "not_found")
    assert '"/" too many' in reply["detail"]
