import json
import os
import shlex
import signal
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from interlock.cli.main import main
from tests.support.live_server import LiveServer

QUICKSTART = Path(__file__).parents[2] / "examples" / "quickstart"


@dataclass
class Result:
    out: str
    err: str


class Terminal:
    """Runs the real command in a folder of its own, with none of the caller's settings."""

    def __init__(self, folder, **env):
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("INTERLOCK_")}
        self.env = {**inherited, "PYTHONUTF8": "1", **env}

    def start(self, *arguments, env=None, flags=(), **streams):
        return subprocess.Popen(
            [sys.executable, *flags, "-m", "interlock", *map(str, arguments)],
            cwd=self.folder,
            env={**self.env, **(env or {})},
            encoding="utf-8",
            # A suite that is started in the background ignores Ctrl-C, and so would its children.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **{**dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE), **streams},
        )

    def __call__(self, *arguments, status=0, stdin="", **options):
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(stdin, timeout=60)
            finally:
                process.kill()
        assert "Traceback" not in err, err
        assert process.returncode == status, out + err
        return Result(out, err)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--format", "json", **options).out)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name


@pytest.fixture
def quickstart():
    return QUICKSTART


@pytest.fixture
def offline(tmp_path):
    return Terminal(tmp_path)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with LiveServer(tmp_path_factory.mktemp("server"), QUICKSTART) as running:
        yield running


@pytest.fixture
def interlock(tmp_path, server):
    """Finds the shared server through its data folder, as a local user's terminal does."""
    return Terminal(tmp_path, INTERLOCK_DATA=str(server.data))


@pytest.fixture
def run(server, tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, against the shared server, and gives all it printed."""
    for name in [name for name in os.environ if name.startswith("INTERLOCK_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("INTERLOCK_DATA", str(server.data))
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["interlock", *shlex.split(line)])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = "".join(capsys.readouterr())
        assert ended.value.code == status, printed
        return printed

    return run
