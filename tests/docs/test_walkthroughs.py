"""The README and the tutorial, typed in as they are written.

In a `console` block, `…` stands for any output, and `<name>` for a word that later commands reuse.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.docs.pages import ROOT, blocks_of
from tests.support.live_server import LiveServer

# What the reader leaves running in another terminal, and the folder that it serves.
SERVERS = {"make run": "examples/quickstart", "interlock serve .": "."}


class Reader:
    def __init__(self, folder, servers):
        self.folder = folder
        self.servers = servers
        self.server = None
        self.copied = {}
        self.commands = 0

    def follow(self, page):
        for block in blocks_of(page):
            if block.file:
                (self.folder / block.file).write_text(block.text, encoding="utf-8")
            elif project := SERVERS.get(block.text.strip()):
                self.serve(self.folder / project)
            elif block.language == "console":
                for exchange in re.split(r"^\$ ", block.text, flags=re.M)[1:]:
                    command, _, shown = exchange.partition("\n")
                    self.type(command, shown)

    def type(self, command, shown):
        self.commands += 1
        env = {k: v for k, v in os.environ.items() if not k.startswith("INTERLOCK_")}
        printed = subprocess.run(
            re.sub(r"<(\w+)>", lambda name: self.copied[name[1]], command),
            shell=True,
            cwd=self.folder,
            env={**env, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=60,
        ).stdout
        pattern = re.sub(r"<(\w+)>", r"(?P<\1>\\S+)", re.escape(shown.strip()))
        matched = re.fullmatch(pattern.replace("…", ".*"), printed.strip(), re.S)
        assert matched, f"$ {command}\n{printed}\nbut the page shows\n{shown}"
        self.copied |= matched.groupdict()

    def serve(self, project):
        if self.server:
            self.server.restart()
            return
        server = LiveServer(self.folder.parent, project, env={"INTERLOCK_ADMIN_TOKEN": None})
        self.server = self.servers.enter_context(server)
        (self.folder / ".interlock").symlink_to(server.data)


@pytest.fixture
def reader(tmp_path):
    (tmp_path / "desk").mkdir()
    with ExitStack() as servers:
        yield Reader(tmp_path / "desk", servers)


def test_the_readme_does_what_it_shows(reader):
    (reader.folder / "examples").symlink_to(ROOT / "examples")
    reader.follow(ROOT / "README.md")
    assert reader.commands > 5
    assert reader.server.output.count("Admin token") == 1


def test_the_tutorial_does_what_it_shows(reader):
    reader.follow(ROOT / "docs/tutorial.md")
    assert reader.commands > 15
