"""A project as it is cloned, moved and watched, through the real command and a real server."""

import shutil

import pytest

from interlock.cli.client.api import Api
from interlock.cli.client.discovery import announced_in
from interlock.cli.commands.watching import Watcher
from interlock.cli.sources.files import read_folder
from tests.cli.test_folders import FLOW, git


def write(offline, folder, *names, text="hi"):
    for name in names:
        offline.write(f"{folder}/{name}.yaml", FLOW % (name, "manual", text))


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_folder_that_git_moves_deletes_as_before(run, offline):
    write(offline, "repo/before", "Stays", "Goes")
    repo, clone = offline.folder / "repo", offline.folder / "clone"
    for command in (["init"], ["add", "."], ["commit", "-m", "Begin"], ["clone", ".", clone]):
        git(repo, *command)
    run("apply clone/before")
    git(clone, "mv", "before", "after")
    (clone / "after/Goes.yaml").unlink()
    assert "1 deleted" in run("apply clone/after")


def test_a_projects_name_is_needed_only_once(run, offline):
    write(offline, "us/auto", "Dollar", "Cent")
    write(offline, "eu/auto", "Euro")
    run("apply eu/auto")
    run("apply us/auto --project us")
    (offline.folder / "us/auto/Cent.yaml").unlink()
    assert "1 deleted" in run("apply us/auto")


def test_watching_undoes_no_apply_from_elsewhere(run, offline, server):
    write(offline, "watched", "Hotfixed", "Saved")
    shutil.copytree(folder := offline.folder / "watched", offline.folder / "hotfix")
    run("apply watched")
    watcher = Watcher(Api(announced_in(server.data)), folder, read_folder(folder))
    write(offline, "hotfix", "Hotfixed", text="mended")
    run("apply hotfix --project watched")
    write(offline, "watched", "Saved", text="again")
    for _ in range(2):
        watcher.poll()
    versions = {each["name"]: each["version"] for each in server.admin.items("/workflows")}
    assert (versions["Hotfixed"], versions["Saved"]) == (2, 2)
