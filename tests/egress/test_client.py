"""Every URL and every stubbed DNS answer here leads to a server that the test started."""

import asyncio
import gzip
import socket
import ssl
import traceback
import zlib
from contextlib import asynccontextmanager, suppress

import pytest
import trustme

from interlock.egress.client import HEADER_BYTES, HttpClient
from interlock.egress.messages import CallFailed, Request
from interlock.egress.policy import EgressPolicy
from interlock.egress.urls import split_url
from interlock.limits import Limits
from tests.support.mock_service import DROP, Hold, MockService, Reply

LIMIT = 10_000
HERE = "127.0.0.1"
HERE_BY_IPV6 = "::ffff:127.0.0.1"


class Dns:
    """Gives each answer once, and the last one from then on."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.asked = []

    async def __call__(self, host, port):
        self.asked.append(host)
        return self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]


@pytest.fixture
def mock():
    with MockService() as service:
        yield service


@pytest.fixture
async def make_client():
    clients = []

    def make(policy=None, resolver=None, ssl_context=None):
        policy, resolver = policy or EgressPolicy([HERE]), resolver or Dns([HERE])
        clients.append(HttpClient(policy, Limits(body_bytes=LIMIT), resolver, ssl_context))
        return clients[-1]

    yield make
    for client in clients:
        await client.close()


@pytest.fixture
def client(make_client):
    return make_client()


def request(url, method="POST", headers=None, body=None, timeout=10):
    return Request(method, url, headers or {}, body, "run-1", timeout)


async def failure(client, url, **options):
    """(code, maybe delivered, retryable), having checked that the URL's secret stays out."""
    with pytest.raises(CallFailed) as caught:
        await client.send(request(url + "/hunter2?key=hunter2", **options))
    error = caught.value
    assert "hunter2" not in "".join(traceback.format_exception(type(error), error, None))
    return error.code, error.maybe_delivered, error.retryable


@asynccontextmanager
async def raw_server(head, repeated=b"", pause=0):
    async def serve(reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            await reader.read(65536)
            writer.write(head)
            while repeated:
                writer.write(repeated)
                await writer.drain()
                await asyncio.sleep(pause)
        writer.close()

    async with await asyncio.start_server(serve, HERE, 0) as server:
        yield f"http://{HERE}:{server.sockets[0].getsockname()[1]}"


async def test_a_call_carries_its_key_and_any_status_is_a_response(client, mock):
    mock.reply("/a", Reply(503, "later", headers={"Retry-After": "3"}))
    response = await client.send(request(mock.url + "/a", "put", {"X-Note": "yes"}, b'{"a": 1}'))
    assert (response.status, response.body, response.headers["retry-after"]) == (503, b"later", "3")
    [call] = mock.calls
    assert (call.method, call.json, call.headers["x-note"]) == ("PUT", {"a": 1}, "yes")
    assert call.headers["idempotency-key"] == "run-1"
    assert call.headers["accept-encoding"] == "identity"


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("/a%2Fb/%2E%2E/c?x=%26%3D+%2b&y", "/a%2Fb/%2E%2E/c?x=%26%3D+%2b&y"),
        ("/é?q=100%#part", "/%C3%A9?q=100%25"),
        ("?a=1", "/?a=1"),
        ("", "/"),
    ],
)
async def test_the_path_and_query_keep_their_meaning(client, mock, written, sent):
    await client.send(request(mock.url + written))
    assert mock.calls[0].target == sent


async def test_a_connection_is_used_again(client, mock):
    for _ in range(2):
        await client.send(request(mock.url))
    assert mock.calls[0].client_port == mock.calls[1].client_port


async def test_two_hundred_calls_are_in_flight_at_once(client, mock):
    hold = Hold()
    mock.reply("/", hold)
    calls = asyncio.gather(*(client.send(request(mock.url)) for _ in range(200)))
    await asyncio.to_thread(mock.wait_for_calls, 200)
    hold.release()
    assert {response.status for response in await calls} == {200}
    assert mock.most_at_once == 200


@pytest.mark.parametrize("host", [HERE, "2130706433", "service.test"])
async def test_loopback_is_denied_by_default_however_it_is_named(make_client, mock, host):
    outcome = await failure(make_client(EgressPolicy()), f"http://{host}:{mock.port}")
    assert outcome == ("egress_denied", False, False)
    assert mock.calls == []


async def test_one_bad_dns_answer_denies_the_call(make_client, mock):
    client = make_client(resolver=Dns([HERE, HERE_BY_IPV6]))
    assert (await failure(client, f"http://service.test:{mock.port}"))[0] == "egress_denied"
    assert mock.calls == []


async def test_the_checked_answer_is_the_one_connected_to(make_client, mock):
    dns = Dns([HERE], [HERE_BY_IPV6])
    await make_client(resolver=dns).send(request(f"http://service.test:{mock.port}"))
    assert dns.asked == ["service.test"]
    assert mock.calls[0].headers["host"] == f"service.test:{mock.port}"


async def test_the_socket_is_checked_even_if_the_url_check_is_fooled(make_client, mock):
    class Fooled(EgressPolicy):
        def check_url(self, url):
            return split_url(url)[0]

    assert await failure(make_client(Fooled()), mock.url) == ("egress_denied", False, False)
    assert mock.calls == []


async def test_an_allowed_name_is_reached_and_localhost_needs_no_dns(make_client, mock):
    dns = Dns([HERE])
    await make_client(EgressPolicy(["ci.test"]), dns).send(request(f"http://ci.test:{mock.port}"))
    await make_client(resolver=dns).send(request(f"http://localhost:{mock.port}"))
    assert (len(mock.calls), dns.asked) == (2, ["ci.test"])


async def test_the_certificate_must_be_trusted_and_match_the_name(make_client):
    authority = trustme.CA()
    serving, trusting = (
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )
    authority.issue_cert("right.test").configure_cert(serving)
    authority.configure_trust(trusting)
    client = make_client(ssl_context=trusting)
    with MockService(serving) as mock:
        right, wrong = (f"https://{name}.test:{mock.port}" for name in ("right", "wrong"))
        assert (await client.send(request(right))).status == 200
        assert await failure(client, wrong) == ("tls_error", False, False)
        assert await failure(make_client(), right) == ("tls_error", False, False)
        assert len(mock.calls) == 1


async def test_no_proxy_redirect_or_cookie_is_followed(client, mock, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password hunter2")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with MockService() as other:
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("no_proxy", "")
        mock.reply("/", Reply(307, headers={"Location": other.url, "Set-Cookie": "a=b"}))
        for _ in range(2):
            assert (await client.send(request(f"http://service.test:{mock.port}"))).status == 307
        assert other.calls == []
    assert not {"cookie", "authorization"} & mock.calls[1].headers.keys()


@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE", "POST"])
async def test_a_dropped_call_is_not_sent_again(client, mock, method):
    mock.reply("/hunter2", DROP)
    await client.send(request(mock.url))
    assert await failure(client, mock.url, method=method) == ("connection_lost", True, True)
    assert len(mock.calls) == 2


async def test_a_refused_connection_or_unknown_name_delivered_nothing(make_client):
    with socket.socket() as not_listening:
        not_listening.bind((HERE, 0))
        url = f"http://service.test:{not_listening.getsockname()[1]}"
        for dns in (Dns([HERE]), Dns([])):
            assert await failure(make_client(resolver=dns), url) == (
                "connection_failed",
                False,
                True,
            )


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("identity", bytes),
        ("gzip", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:]) + bytes(3)),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ],
)
async def test_the_size_limit_counts_decoded_bytes(client, mock, encoding, compress):
    headers = {"Content-Encoding": encoding}
    mock.reply("/", Reply(body=compress(bytes(LIMIT)), headers=headers))
    mock.reply("/hunter2", Reply(body=compress(bytes(LIMIT + 1)), headers=headers))
    assert (await client.send(request(mock.url))).body == bytes(LIMIT)
    assert await failure(client, mock.url) == ("response_too_large", True, False)


async def test_head_may_describe_a_body_over_the_limit(client, mock):
    mock.reply("/", Reply(body=bytes(LIMIT + 1)))
    assert (await client.send(request(mock.url, "HEAD"))).body == b""


async def test_an_endless_body_is_cut_off(client):
    async with raw_server(b"HTTP/1.1 200 OK\r\n\r\n", bytes(4096)) as url:
        assert await failure(client, url) == ("response_too_large", True, False)


async def test_a_dripping_body_meets_the_deadline(client):
    async with raw_server(b"HTTP/1.1 200 OK\r\n\r\n", b"x", pause=0.02) as url:
        assert await failure(client, url, timeout=0.5) == ("call_timeout", True, True)


async def test_each_limit_is_named_when_it_is_met(client, mock):
    mock.reply("/slow", Hold())
    mock.reply("/large", Reply(body=bytes(LIMIT + 1)))
    mock.reply("/header", Reply(headers={"A": "a" * (HEADER_BYTES + 1)}))
    for path, limit in {"/slow": "call_seconds", "/large": "body_bytes", "/header": "KiB"}.items():
        with pytest.raises(CallFailed, match=limit):
            await client.send(request(mock.url + path, timeout=0.05 if path == "/slow" else 10))


@pytest.mark.parametrize(
    "head",
    [
        b"HTTP/1.1 103 Early Hints\r\nLink: a\r\n\r\nHTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK",
        b"HTTP/1.1 200 OK\r\nContent-Security-Policy: " + b"a" * 20_000,
        b"HTTP/1.0 200\r\nX-Folded: caf\xe9\r\n more\r\nSet-Cookie: \xff=;;=",
    ],
    ids=["interim", "long header", "sloppy"],
)
async def test_an_odd_but_real_answer_is_read(client, head):
    async with raw_server(head + b"\r\n\r\nok") as url:
        response = await client.send(request(url))
    assert (response.status, response.body) == (200, b"ok")


async def test_the_deadline_covers_dns(make_client, mock):
    client = make_client(resolver=lambda host, port: asyncio.Future())
    outcome = await failure(client, f"http://service.test:{mock.port}", timeout=0.05)
    assert outcome == ("call_timeout", False, True)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (b"hunter2\r\n\r\n", "invalid_response"),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\njunk", "invalid_response"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", "connection_lost"),
    ],
)
async def test_a_broken_answer_is_a_failure_that_may_have_been_delivered(client, answer, code):
    async with raw_server(answer) as url:
        assert await failure(client, url) == (code, True, True)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "GET / HTTP/1.1\r\n"},
        {"method": "connect"},
        *(
            {"headers": {name: "1"}}
            for name in (
                "",
                "a b",
                "a:",
                "é",
                "HOST",
                "Content-Length",
                "Transfer-Encoding",
                "idempotency-key",
            )
        ),
        *({"headers": {"a": f"hunter2{bad}"}} for bad in ("\r\nb: c", "\n", "\0", "\ud800")),
    ],
)
async def test_an_injected_or_reserved_header_is_refused_unsent(client, mock, options):
    assert await failure(client, mock.url, **options) == ("invalid_request", False, False)
    assert mock.calls == []
