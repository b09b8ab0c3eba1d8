"""`serve --watch`: applies a folder whenever it changes, as a client of its own server."""

import os
import time
from pathlib import Path
from threading import Thread

from interlock.cli.client.api import Api, may_pass, route
from interlock.cli.client.discovery import announced_in
from interlock.cli.output.changes import show_applied, summary
from interlock.cli.output.failures import show_failure, show_in_source
from interlock.cli.output.terminal import GREEN, YELLOW, say, warn
from interlock.cli.sources.files import as_text, project_name, read_folder
from interlock.cli.sources.folder_marks import folder_marks
from interlock.errors import InterlockError, NotFound

# Looking costs little for a project's few files, and works on every file system and mount.
POLL_SECONDS = 0.25
# Editors and git take a file away for a moment, which must not delete its workflow.
LOOKS_BEFORE_DELETING = 8

Files = dict[str, bytes]


def start_watching(folder: Path, applied: Files, data: Path) -> None:
    """As the operator, who applied the folder at start, whatever INTERLOCK_TOKEN says."""
    server = announced_in(data.expanduser())
    assert server is not None
    say(f"\nWatching {folder} for changes.")
    Thread(target=Watcher(Api(server), folder, applied).run, name="watch", daemon=True).start()


class Watcher:
    def __init__(self, api: Api, folder: Path, applied: Files) -> None:
        self._api = api
        self._folder = folder
        self._applied = self._tried = self._seen = applied
        self._steady_looks = 0
        self._trouble: str | None = None

    def look(self) -> None:
        """One pass. A change is applied once it has stood still, since a save takes many writes."""
        try:
            if (files := self._settled_change()) is not None:
                self._apply(files)
            self._trouble = None
        except InterlockError as error:
            if error.message != self._trouble:
                show_failure(error)
                _say_kept()
            self._trouble = error.message

    def run(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            self.look()

    def _settled_change(self) -> Files | None:
        if not os.path.isdir(self._folder):  # noqa: PTH112 (Path.is_dir raises if access is lost)
            raise NotFound(f'the folder "{self._folder}" is gone')
        files = read_folder(self._folder)
        self._steady_looks = self._steady_looks + 1 if files == self._seen else 0
        self._seen = files
        needed = LOOKS_BEFORE_DELETING if self._applied.keys() - files.keys() else 1
        return files if files != self._tried and self._steady_looks >= needed else None

    def _apply(self, files: Files) -> None:
        sources: dict[str, str] = {}
        try:
            sources = as_text(files)
            name, marks = project_name(self._folder), folder_marks(self._folder)
            request = {"project": name, "folder": marks, "files": sources, "only_changes": True}
            applied = self._api.post("apply", request)
        except InterlockError as error:
            if may_pass(error):
                raise
            self._tried = files
            if not show_in_source(error, sources, self._folder):
                show_failure(error)
            _say_kept()
            return
        self._applied = self._tried = files
        show_applied(applied, sources, self._folder, self._hook_url)
        say(f"Applied {self._folder}: {summary(applied)}.", GREEN)

    def _hook_url(self, workflow: str) -> str:
        return str(self._api.get(route("workflows", workflow))["webhook_url"])


def _say_kept() -> None:
    warn("Nothing was applied; the last good version goes on running.", YELLOW)
