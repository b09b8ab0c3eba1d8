"""A folder's project, through the real command and a real server."""

import shutil
import subprocess

import pytest

from interlock.cli.sources.folder_marks import folder_marks
from tests.support.live_server import LiveServer, eventually

FLOW = "name: %s\ntrigger: {on: %s}\nsteps: [{id: say, action: send_message, text: %s}]\n"


def git(folder, *arguments):
    who = ["-c", "user.name=Ana", "-c", "user.email=ana@example.com"]
    subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)


def is_same(one, other):
    return not set(folder_marks(one)).isdisjoint(folder_marks(other))


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_folder_is_known_in_a_clone_and_told_from_its_neighbour(offline):
    for team in ("billing", "ops"):
        offline.write(f"repo/{team}/workflows/a.yaml", team)
    repo, clone = offline.folder / "repo", offline.folder / "clone"
    for command in (["init"], ["add", "."], ["commit", "-m", "Begin"], ["clone", ".", clone]):
        git(repo, *command)
    assert is_same(repo / "billing/workflows", clone / "billing/workflows")
    assert not is_same(repo / "billing/workflows", repo / "ops/workflows")
    git(clone, "remote", "set-url", "origin", "git@example.com:team/fork.git")
    assert not is_same(repo / "billing/workflows", clone / "billing/workflows")


def test_two_folders_of_one_name_are_told_apart_and_a_moved_one_is_not(run, offline):
    offline.write("billing/twins/a.yaml", FLOW % ("Twin", "manual", "billing"))
    offline.write("ops/twins/a.yaml", FLOW % ("Twin", "webhook", "ops"))
    run("apply billing/twins")
    assert "[another_project]" in run("apply ops/twins", status=1)
    (offline.folder / "billing").rename(offline.folder / "finance")
    offline.write("finance/twins/a.yaml", FLOW % ("Finance", "manual", "finance"))
    assert "1 updated" in run("apply finance/twins")


def test_a_secret_keeps_its_scope_until_it_is_cleared(run, server):
    def scope():
        [secret] = [each for each in server.admin.items("/secrets") if each["name"] == "SCOPED"]
        return secret["hosts"], len(secret["channels"])

    run("secrets set SCOPED --value one --host a.example.com --channel general")
    run("secrets set SCOPED --value two")
    assert scope() == (["a.example.com"], 1)
    run("secrets set SCOPED --value three --any-host --unshare")
    assert scope() == ([], 0)


def test_a_machines_secret_gets_a_twin_for_workflows_only_on_request(run, offline):
    machine = "{machine: lock, initial: a, transitions: {go: {from: a, to: b}}}\n"
    run(f"machines save {offline.write('lock.yaml', machine)}")
    run("secrets set LOCK --machine lock --host a.example.com --value one")
    assert "--machine lock" in run("secrets set LOCK --value two", status=1)
    run("secrets set LOCK --value two --for-workflows")


def test_a_workflow_whose_owner_has_left_its_channel_is_shown_as_unable_to_run(run, server):
    leaver = server.admin.member("Leaver")
    run("channels add general Leaver")
    [general] = [each for each in server.admin.items("/channels") if each["name"] == "general"]
    leaver.post(f"/channels/{general['id']}/workflows", FLOW % ("Orphan", "manual", "hi"))
    run("channels remove general Leaver")
    assert "cannot run" in run("workflows show Orphan")


def test_adding_a_member_again_keeps_their_role(run, server):
    server.admin.member("Keeps", role="admin")
    assert "as admin" in run("channels add general Keeps")


@pytest.mark.parametrize(
    ("noun", "source"),
    [
        ("workflows", FLOW % ("Versioned", "manual", "hi")),
        ("machines", "{machine: gate, initial: a, transitions: {go: {from: a, to: b}}}\n"),
    ],
)
def test_a_save_from_an_older_version_is_refused(run, offline, noun, source):
    run(f"{noun} save {offline.write('a.yaml', source)}")
    run(f"{noun} save {offline.write('b.yaml', source + '# b')} --expected-version 1")
    assert "at version 2" in run(f"{noun} save a.yaml --expected-version 1", status=1)


def test_a_restart_keeps_what_is_stored_when_the_folder_is_wrong_or_behind(offline):
    signed = "webhook, verify: {scheme: github, secret: KEY}"
    offline.write("demo/a.yaml", FLOW % ("A", signed, "hi"))
    with LiveServer(offline.folder / "s", offline.folder / "demo") as server:
        eventually(lambda: "Open the console" in server.output)
        assert ("/hooks/" in server.output, "X-Webhook-Secret" in server.output) == (True, False)
        [first] = server.admin.items("/workflows")
        path = f"/workflows/{first['id']}"
        assert server.admin.request("POST", f"{path}/webhook-secret", {}).status == 409
        server.admin.put(path, FLOW % ("A", signed, "edited"))
        kept = server.restart().admin.get(path)
        assert (kept["version"], kept["file"], kept["differs_from_file"]) == (
            2,
            "demo/a.yaml",
            True,
        )

        offline.write("demo/a.yaml", "name: Broken")
        server.restart()
        eventually(lambda: "was NOT applied" in server.output)
        assert ("[missing-key]" in server.output, server.admin.get(path)) == (True, kept)
