"""The hook's command, as pre-commit runs it: at the root of a repository, with no file names."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from interlock.definition.files import reads_like_definition
from tests.support.parsing import ACTIONS

ROOT = Path(__file__).parents[2]
WORKFLOW = "name: W\ntrigger:\n  on: manual\nsteps:\n  - id: a\n    action: stop\n"
UNRELATED = {
    "compose.yaml": "services:\n  db: {image: postgres}\n",
    "azure-pipelines.yml": "trigger: [main]\nsteps:\n  - task: Xcode@5\n    action: build\n",
    "ci/build.yml": "on: schedule\njobs:\n  test:\n    machine: true\n    steps: [checkout]\n",
    "chart/pod.yaml": "{{- if .Values.pod }}\nkind: [\n",
    "package.json": '{"name": "app"}',
}


def hook(repository, *arguments):
    [declared] = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    assert (declared["pass_filenames"], declared["always_run"]) == (False, True)
    command = [sys.executable, *shlex.split(declared["entry"])[1:], *arguments]
    subprocess.run(["git", "add", "--all"], cwd=repository, check=True)
    done = subprocess.run(command, cwd=repository, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout


def test_the_hook_checks_every_definition_and_nothing_else(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    for name, text in {**UNRELATED, ".old/w.yaml": WORKFLOW.replace("stop", "halt")}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert hook(tmp_path) == (0, "")
    assert hook(tmp_path, "mistyped")[0] == 2

    shutil.copytree(ROOT / "examples/quickstart", tmp_path / "flows")
    (tmp_path / "flows/order.yaml").rename(tmp_path / "order.yaml")
    status, report = hook(tmp_path, "--strict")
    assert (status, "Checked 5 files" in report) == (0, True)
    status, report = hook(tmp_path, "flows")
    assert (status, "[unknown-machine]" in report) == (1, True)


@pytest.mark.parametrize(
    "content",
    [
        WORKFLOW.encode("utf-16"),
        WORKFLOW.replace("\n", "\r\n").encode("utf-8-sig"),
        WORKFLOW.replace("trigger", "triger").encode(),
        WORKFLOW.replace("steps", "step").encode(),
        WORKFLOW.replace("stop", "[").encode(),
        b'{"name":"W","trigger":{"on":"manual"},"steps":[]}',
        b"machine: order\ninitial: new\ntransition: {\n",
    ],
)
def test_a_definition_is_recognised_in_any_encoding_and_with_a_mistake(content):
    assert reads_like_definition(content, ACTIONS.built_in_names)
