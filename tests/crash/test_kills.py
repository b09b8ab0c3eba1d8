"""`kill -9` of a real server on SQLite."""

import itertools
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

from tests.support.live_server import LiveServer, eventually

KILLS = 4
SENDERS = 4
ECHO = """
    name: Echo
    trigger: {on: message_posted}
    steps:
      - {id: begun, action: send_message, text: '{{trigger.text}} begun'}
      - {id: done, action: send_message, text: '{{trigger.text}} done'}
"""
CALL = """
    name: Call
    trigger: {on: webhook}
    steps:
      - {id: begun, action: send_message, text: '{{payload.ref}} begun'}
      - {id: call, action: call_webhook, url: 'SERVICE/{{payload.ref}}'}
      - {id: wait, action: delay, duration: 1s}
      - {id: done, action: send_message, text: '{{payload.ref}} done'}
"""


class Senders:
    """Each sends messages and webhooks, never the same one twice, until the server is gone."""

    def __init__(self, admin, hook):
        self.admin, self.hook, self.channel = admin, hook, admin.channel()
        self.numbers = itertools.count()
        self.accepted, self.sent = set(), set()
        self.answers = threading.Semaphore(0)

    def send_until_killed(self):
        with suppress(OSError, HTTPException):
            for number in self.numbers:
                self.sent.add(ref := f"ref{number}")
                if number % 2:
                    self.admin.say(ref, self.channel)
                else:
                    assert self.admin.hook(self.hook, {"ref": ref}).status == 202
                self.accepted.add(ref)
                self.answers.release()


def test_after_kills_under_load_each_accepted_trigger_has_one_run_and_each_message_is_there_once(
    mock, tmp_path
):
    chance = random.Random(1)
    with ThreadPoolExecutor(SENDERS) as threads, LiveServer(tmp_path) as server:
        admin = server.admin
        admin.save(ECHO)
        senders = Senders(admin, admin.save(CALL.replace("SERVICE", mock.url)))
        for _ in range(KILLS):
            sending = [threads.submit(senders.send_until_killed) for _ in range(SENDERS)]
            for _ in range(chance.randrange(20, 80)):
                assert senders.answers.acquire(timeout=20)
            server.kill()
            for sender in sending:
                sender.result()
            server.start()
        eventually(lambda: {run["status"] for run in admin.items("/runs")} == {"completed"})
        runs, said = admin.items("/runs"), Counter(admin.said())
        messages = admin.items(f"/channels/{senders.channel}/messages")

    started = {text.split()[0] for text in said}
    hooked = {ref for ref in started if int(ref.removeprefix("ref")) % 2 == 0}
    assert senders.accepted <= started <= senders.sent
    assert len(runs) == len(started)
    assert said == Counter(f"{ref} {word}" for ref in started for word in ("begun", "done"))
    assert sorted(m["text"] for m in messages if not m["workflow"]) == sorted(started - hooked)
    keys = {(call.path[1:], call.headers["Idempotency-Key"]) for call in mock.calls}
    assert sorted(ref for ref, _ in keys) == sorted(hooked)
    assert len({key for _, key in keys}) == len(hooked)


def test_an_approval_and_each_vote_on_it_survive_a_kill(tmp_path):
    with LiveServer(tmp_path) as server:
        admin = server.admin
        ann, bob = (admin.member(name, ["judge"]) for name in ("ann", "bob"))
        gate = admin.save("""
            name: Gate
            trigger: {on: webhook}
            steps:
              - {id: ask, action: request_approval, from: '@judge', quorum: 2, message: 'Ship?'}
              - {id: tell, action: send_message, text: shipped}
        """)
        run = admin.hook(gate).json["run_id"]
        server.restart()
        [approval] = ann.items("/approvals?mine=true")
        approve = f"/approvals/{approval['id']}/approve"
        assert ann.post(approve)["status"] == "pending"
        server.restart()
        assert ann.request("POST", approve).status == 409
        assert bob.post(approve)["status"] == "approved"
        server.restart()
        assert admin.wait_for_run(run)["status"] == "completed"
        assert [text.split()[0] for text in admin.said()] == ["Ship?", "shipped"]
