"""Real `interlock serve` processes on one PostgreSQL database."""

import http.client
import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests.support import postgres
from tests.support.flaky_link import FlakyLink
from tests.support.live_server import LiveServer, eventually
from tests.support.mock_service import Hold, Reply

SHARED_KEY = {"INTERLOCK_SECRET_KEY": "the cluster's key"}
ECHO = """
    name: Echo
    trigger: {on: message_posted}
    steps: [{id: a, action: send_message, text: 'echo {{trigger.text}}'}]
"""


@pytest.fixture
def start(tmp_path):
    """Starts a node for each URL, all at the same moment."""
    with ExitStack() as running, ThreadPoolExecutor() as threads:

        def start_one(url, arguments, env):
            node = LiveServer(tmp_path / f"node{next(numbers)}", "--db", url, *arguments, env=env)
            return running.enter_context(node)

        def start_all(*urls, arguments=(), env=SHARED_KEY):
            return list(threads.map(lambda url: start_one(url, arguments, env), urls))

        numbers = iter(range(100))
        yield start_all


def subscribe(node, channel):
    connection = http.client.HTTPConnection(urlsplit(node.url).netloc, timeout=20)
    headers = {"Authorization": f"Bearer {node.admin.token}", "Connection": "close"}
    connection.request("GET", f"/api/v1/channels/{channel}/stream", headers=headers)
    return closing(connection.getresponse())


def next_text(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data:"))[5:])["text"]


def begin_call(node, mock, path):
    """The run, once this node is in its call. No other node may be running."""
    saved = node.admin.save(f"""
        name: Call {path}
        trigger: {{on: manual}}
        steps:
          - {{id: call, action: call_webhook, url: '{mock.url}/{path}'}}
          - {{id: tell, action: send_message, text: '{{{{steps.call.output.body}}}}'}}
    """)
    calls = len(mock.calls)
    run = node.admin.post(f"/workflows/{saved['id']}/runs")
    mock.wait_for_calls(calls + 1)
    return run["id"]


def readiness(node):
    return node.client().send("GET", "/readyz")


def test_nodes_that_start_together_act_as_one_server_with_hints_or_without(start):
    with postgres.fresh_database() as url:
        nodes = a, b, c = start(url, url, f"{url}?notify=off")
        assert len(b.admin.items("/communities")) == 1
        echo, ann, general = a.admin.save(ECHO), b.admin.member("ann"), c.admin.channel()
        with ExitStack() as stack:
            streams = [stack.enter_context(subscribe(node, general)) for node in nodes]
            for n, node in enumerate(nodes):
                node.client(ann.token).say(str(n))
                for stream in streams:
                    assert [next_text(stream), next_text(stream)] == [str(n), f"echo {n}"]
        a.admin.patch(f"/workflows/{echo['id']}", {"enabled": False})
        for node in nodes:
            node.client(ann.token).say("unheard")
        assert len(b.admin.said()) == 3
        c.admin.delete(f"/members/{ann.id}/tokens")
        assert [node.client(ann.token).request("GET", "/me").status for node in nodes] == [401] * 3


def test_runs_of_a_killed_and_a_paused_node_are_taken_over_and_the_paused_one_writes_nothing(
    start, postgres_url, mock
):
    patient = ["--limit", "call_seconds=100"]
    nodes = killed, paused, heir = start(*[postgres_url] * 3, arguments=patient)
    runs, holds = [], []
    for node, path in [(killed, "killed"), (paused, "paused")]:
        mock.reply(f"/{path}", hold := Hold(Reply(200, "stale")), Reply(200, f"after {path}"))
        for each in nodes:
            each.process.send_signal(signal.SIGCONT if each is node else signal.SIGSTOP)
        runs.append(begin_call(node, mock, path))
        holds.append(hold)
    killed.kill()
    paused.process.send_signal(signal.SIGSTOP)
    heir.process.send_signal(signal.SIGCONT)
    assert [heir.admin.wait_for_run(run)["status"] for run in runs] == ["completed"] * 2
    for hold in holds:
        hold.release()
    paused.process.send_signal(signal.SIGCONT)
    assert paused.stop() == 0
    assert sorted(heir.admin.said()) == ["after killed", "after paused"]
    assert len({(call.path, call.headers["idempotency-key"]) for call in mock.calls}) == 2


def test_sigterm_lets_calls_finish_and_hands_the_rest_to_a_peer(start, postgres_url, mock):
    [leaving] = start(postgres_url, arguments=["--grace", "2"])
    mock.reply("/quick", quick := Hold(Reply(200, "finished in time")))
    mock.reply("/slow", Hold(), Reply(200, "made again"))
    runs = [begin_call(leaving, mock, path) for path in ("quick", "slow")]
    leaving.process.send_signal(signal.SIGTERM)
    eventually(lambda: readiness(leaving).status == 503)
    refusal = leaving.admin.request("POST", "/channels", {"name": "late"})
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    quick.release()
    [peer] = start(postgres_url)
    assert leaving.process.wait(30) == 0
    attempts = [peer.admin.wait_for_run(run)["steps"][0]["attempts"] for run in runs]
    assert (attempts, peer.admin.said()) == ([1, 1], ["finished in time", "made again"])
    assert [call.path for call in mock.calls] == ["/quick", "/slow", "/slow"]


def test_a_node_says_when_its_database_is_away_or_too_new_and_recovers_by_itself(
    start, postgres_url, mock
):
    with FlakyLink(postgres_url) as link:
        [node] = start(link.url)
        mock.reply("/call", hold := Hold(Reply(200, "kept")))
        run = begin_call(node, mock, "call")
        link.go_down()
        hold.release()
        for reply in (readiness(node), node.admin.request("POST", "/channels", {"name": "lost"})):
            assert (reply.status, reply.json["code"]) == (503, "store_unavailable")
            assert reply.headers["Retry-After"]
        assert node.client().send("GET", "/healthz").status == 200
        link.is_down = False
        assert (readiness(node).status, node.admin.wait_for_run(run)["status"]) == (
            200,
            "completed",
        )
        assert (node.admin.said(), len(mock.calls)) == (["kept"], 1)

        postgres.execute(postgres_url, "INSERT INTO interlock_migration VALUES (9000)")
        assert readiness(node).json["code"] == "schema_too_new"
        with pytest.raises(AssertionError, match=r"schema version 9000.*upgrade Interlock"):
            node.restart()
        assert "Traceback" not in node.output


def test_one_node_needs_no_shared_key_and_a_second_with_another_is_told_why_not(
    start, postgres_url
):
    [first] = start(postgres_url, env={})
    with pytest.raises(AssertionError, match="another secret key; set INTERLOCK_SECRET_KEY"):
        start(postgres_url, env={})
    key = (first.data / "secret.key").read_text().strip()
    [second] = start(postgres_url, env={"INTERLOCK_SECRET_KEY": key})
    assert readiness(second).status == 200


def test_a_second_server_on_one_sqlite_file_is_refused(start, tmp_path):
    [first] = start(url := f"sqlite:///{tmp_path}/shared.db")
    with pytest.raises(AssertionError, match="another server is using"):
        start(url)
    assert readiness(first).status == 200
