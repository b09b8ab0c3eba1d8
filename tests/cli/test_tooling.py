"""What shells, editors and CI see: completions, schemas, annotations and the spinner."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from interlock.cli.checking import annotation
from interlock.definition.diagnostics import Diagnostic, Span

MISSPELT = "name: W\ntrigger: {on: manual}\nsteps: [{id: a, action: stop, reasn: x}]\n"
# Each loads the script, and prints what the shell is offered for the line in $LINE.
COMPLETE = {
    "bash": 'eval "$(interlock completion bash)"; COMP_WORDS=($LINE);'
    ' COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _interlock_completion interlock; echo "$COMPREPLY"',
    "zsh": 'compdef() { :; }; _arguments() { print -r -- "$@"; };'
    ' eval "$(interlock completion zsh)"; words=(${=LINE}); CURRENT=$#words; _interlock_completion',
    "fish": "interlock completion fish | source; complete --do-complete $LINE",
}


@pytest.mark.parametrize(
    ("shell", "line", "offered"),
    [
        ("bash", "appr", "approvals"),
        ("bash", "runs ret", "retry"),
        *((shell, "check --format gi", "github") for shell in COMPLETE),
    ],
)
def test_a_shell_completes_commands_and_choices(offline, shell, line, offered):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**offline.env, "PATH": path, "HOME": str(offline.folder), "LINE": f"interlock {line}"}
    done = subprocess.run([shell, "-c", COMPLETE[shell]], env=env, capture_output=True, text=True)
    assert offered in done.stdout, done.stderr


def test_init_points_each_file_at_a_schema_that_accepts_it(run, tmp_path):
    run("init demo")
    files = [each for each in (tmp_path / "demo").glob("*.yaml") if ".test." not in each.name]
    assert len(files) == 5
    for file in files:
        named = re.match(r"# yaml-language-server: \$schema=(.*)", file.read_text("utf-8"))[1]
        Draft7Validator(json.loads((file.parent / named).read_text())).validate(YAML().load(file))


def test_a_schema_in_a_project_is_not_taken_for_a_workflow(run, tmp_path):
    run("init demo")
    (tmp_path / "demo/schema.json").write_text(run("schema"))
    (tmp_path / "demo/machine.schema.json").write_text(run("schema machine"))
    assert run("check demo") == "Checked 5 files: no problems.\n"
    assert "0 failed" in run("test demo")


def test_github_annotations_name_the_place_from_the_repositorys_root(run, tmp_path, monkeypatch):
    (tmp_path / "a.yaml").write_text(MISSPELT)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    first, last = run("check a.yaml --format github --strict", status=1).splitlines()
    place = f"file={tmp_path.name}/a.yaml,line=3,endLine=3,col=31,endColumn=35,title=unknown-key"
    assert first.startswith(f"::warning {place}::a stop step has no key")
    assert first.endswith('%0Ahint: did you mean "reason"?')
    assert last == "Checked 1 file: 1 warning."


def test_no_name_or_message_breaks_out_of_its_annotation(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    found = Diagnostic("a,line=9::b\n.yaml", Span(), "error", "x", "100%0A\r\n::stop-commands::z")
    assert annotation(found) == (
        "::error file=a%2Cline=9%3A%3Ab%0A.yaml,line=1,endLine=1,col=1,endColumn=1,title=x"
        "::100%250A%0D%0A::stop-commands::z"
    )


@pytest.mark.parametrize(
    ("options", "status"),
    [("", 0), ("--strict", 1), ("--format=json --coverage", 0), ("--format github", 0)],
)
def test_check_answers_the_same_with_and_without_the_full_parser(run, tmp_path, options, status):
    (tmp_path / "a.yaml").write_text(MISSPELT)
    assert run(f"check a.yaml {options}", status) == run(f"check {options} -- a.yaml", status)


@pytest.mark.parametrize("options", ["--format", "--format xml", "--strct", "''"])
def test_wrong_usage_of_check_reaches_the_full_parser(run, options):
    run(f"check {options}", status=2)


def test_a_spinner_shows_on_a_terminal_and_nowhere_else(offline):
    for number in range(50):
        offline.write(f"{number}.yaml", MISSPELT.replace("W", f"W{number}"))
    assert offline("check", ".").err == ""
    ours, theirs = pty.openpty()
    with offline.start("check", ".", stderr=theirs, env={"TERM": "xterm"}) as process:
        os.close(theirs)
        drawn = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:  # noqa: PTH123
            while chunk := terminal.read(4096):
                drawn += chunk
        assert process.stdout.read().endswith("Checked 50 files: 50 warnings.\n")
    assert b"Checking 50 files" in drawn
