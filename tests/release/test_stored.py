"""What each release stored still opens, and everything that waited in it goes on to its end.

`store_release.py` made the files in stored/. A failure here is mended in the code, never in them.
"""

import hashlib
import hmac
from collections import Counter

import pytest

from interlock import Busy, Entities, Machine
from interlock.backup import restore_backup
from interlock.store.migrate import MIGRATIONS
from tests.release.dumps import DIALECTS, RELEASES, STORED, empty_database, held_outside, load
from tests.release.node import PUBLIC_URL, running_node

SAID_BEFORE = ["item: a", "Anyone?"]
SAID_AFTER = [
    "slept: größe 🚨 42",
    *("refunded: refunded", "expired: kept", "delivered: reserved", "delivered: doubted"),
    *("heard: me, paid", "resumed: 5", "retried: 200", "mended", "called again"),
    *("item: b", "item: c", "parent: from the child"),
    *("turn: 1", "turn: 2", "turn: 3", "signed: 4", "cron", "interval"),
]
NOT_COMPLETED = {"Abort": "cancelled", "Expiry": "failed"}


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(params=DIALECTS)
def dialect(request):
    return request.param


@pytest.fixture
def url(dialect, tmp_path):
    with empty_database(dialect, tmp_path) as url:
        yield url


async def test_a_server_goes_on_from_its_stored_database(release, dialect, url):
    load(url, STORED / release / f"server.{dialect}.dump")
    await carry_on(url, held_outside(release, f"server.{dialect}"))


async def test_a_server_goes_on_from_its_stored_backup(release, url, tmp_path):
    held = held_outside(release, "server.sqlite")
    await restore_backup(url, STORED / release / "server.backup", tmp_path / "secret.key", None)
    assert (tmp_path / "secret.key").read_text().strip() == held["secret_key"]
    await carry_on(url, held)


def test_the_library_goes_on_from_its_stored_database(release, dialect, url):
    held = held_outside(release, f"library.{dialect}")
    load(url, STORED / release / f"library.{dialect}.dump")
    with Entities(Machine.parse(held["machine"]), url, secret_key=held["secret_key"]) as orders:
        assert orders.history("paid")[0].data == held["data"]
        with pytest.raises(Busy):
            orders.move("doubted", "deliver")
        orders.resolve("doubted", "happened")
        orders.move("paid", "deliver")
        assert [each.id for each in orders.list("delivered")] == ["paid", "doubted"]
        assert orders.verify(held["heads"]).problems == []


def test_the_migrations_of_a_release_never_change(release):
    lines = (STORED / release / "migrations.sha256").read_text().splitlines()
    released = {name: digest for digest, name in map(str.split, lines)}
    last_number = max(released)[:4]
    assert released == {
        path.name: hashlib.sha256(path.read_text("utf-8").encode()).hexdigest()
        for path in MIGRATIONS.glob("*.sql")
        if path.name[:4] <= last_number
    }, "databases have these applied already; make the change in a file with the next number"


async def carry_on(url, held):
    async with running_node(url, held["now_ms"] + 60_000) as node:
        node.token = held["tokens"]["admin"]
        await check_identities(node, held)
        await check_repeats_are_recognised(node, held)
        await check_holds(node)
        await answer_waits(node, held)
        await node.world.pass_time(25 * 3600)
        await check_ends(node, held)


async def check_identities(node, held):
    assert (await node.ask("GET /me", token=held["tokens"]["gone"]))[0] == 401
    assert await node.items("/workflows", held["tokens"]["other"]) == []
    assert node.key == held["relay_key"]
    for event in held["events"]:
        wanted = {"kinds": [event["kind"]], "ids": [event["id"]]}
        assert await node.signer().query(wanted) == [event]


async def check_repeats_are_recognised(node, held):
    path, key = f"POST /workflows/{held['workflows']['Delay']}/runs", {"Idempotency-Key": "Delay"}
    assert (await node.do(path, {"inputs": {}}, headers=key))["id"] == held["runs"]["Delay"]
    assert (await deliver_hook(node, held, 2))["run_id"] == held["runs"]["Queue 2"]


async def deliver_hook(node, held, n):
    secret = {"X-Webhook-Secret": held["webhook_secret"]}
    return (await node.send(f"POST /hooks/{held['workflows']['Queue']}", {"n": n}, secret))[1]


async def check_holds(node):
    holds = {each["id"]: each["hold"] for each in await node.items("/entities/order")}
    assert (holds["reserved"], holds["doubted"]) == ("reserved", "in_doubt")


async def answer_waits(node, held):
    messages = f"/channels/{node.general}/messages"
    [question] = [each for each in await node.items(messages) if each["text"] == "Anyone?"]
    await node.do(f"POST {messages}", {"text": "me", "reply_to": question["id"]})
    await node.do("POST /entities/order/watched/events", {"event": "pay"})
    await node.do(f"POST {messages}", {"text": "abort"})
    await node.send(f"POST {held['resume_url'].removeprefix(PUBLIC_URL)}", {"n": 5})
    await node.do("POST /entities/order/doubted/resolve", {"outcome": "happened"})
    await node.do(f"POST /runs/{held['runs']['Failed']}/retry")

    half_approved, _ = await node.items("/approvals")
    reactions = f"POST /messages/{half_approved['message_id']}/reactions"
    await node.do(reactions, {"emoji": "✅"}, held["tokens"]["ben"])

    await deliver_hook(node, held, 3)
    body = '{"n": 4}'
    signature = hmac.new(b"a secret for hooks", body.encode(), "sha256").hexdigest()
    headers = {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Delivery": "1"}
    await node.send(f"POST /hooks/{held['workflows']['Signed']}", body, headers)


async def check_ends(node, held):
    messages = await node.items(f"/channels/{node.general}/messages")
    said = Counter(each["text"] for each in messages if each["workflow"])
    expected = SAID_BEFORE + SAID_AFTER
    assert {text: said[text] for text in expected} == dict.fromkeys(expected, 1)

    statuses = {each["id"]: each["status"] for each in await node.items("/runs")}
    ended = {name: statuses.pop(run) for name, run in held["runs"].items()}
    assert ended == dict.fromkeys(ended, "completed") | NOT_COMPLETED
    assert set(statuses.values()) == {"completed"}

    calls = node.shop.calls
    assert sorted(calls) == ["broken", "deliver", "flaky", "slow"]
    for name in ("deliver", "flaky", "slow"):
        assert [call.idempotency_key for call in calls[name]] == [held["keys"][name]]
    sent_secrets = [calls[name][0].headers["X-Key"] for name in ("deliver", "flaky")]
    assert sent_secrets == ["the machine's secret", "a secret for calls"]

    assert {each["id"]: each["state"] for each in await node.items("/entities/order")} == {
        "doubted": "delivered",
        "watched": "paid",
        "reserved": "delivered",
        "refunded": "refunded",
        "kept": "paid",
    }
    report = await node.do("POST /audit/verify", {"heads": held["heads"]})
    assert (report["entities"], report["problems"]) == (5, [])
