"""`serve --watch`: applies a folder whenever it changes, as a client of its own server."""

import os
import time
from pathlib import Path
from threading import Thread

from interlock.cli.client.api import Api, is_temporary
from interlock.cli.client.discovery import announced_in
from interlock.cli.output.changes import show_applied, summary
from interlock.cli.output.failures import show_failure
from interlock.cli.output.terminal import GREEN, YELLOW, say, warn
from interlock.cli.sources.files import as_text, project_name, read_folder
from interlock.cli.sources.folder_marks import folder_marks
from interlock.errors import InterlockError, NotFound

# Polling costs little for a project's few files, and works on every file system and mount.
POLL_SECONDS = 0.25
# Editors and git remove a file for a moment, which must not delete its workflow.
POLLS_BEFORE_DELETING = 8

Files = dict[str, bytes]


def start_watching(folder: Path, applied: Files, data: Path) -> None:
    """It acts as the operator, who applied the folder at start-up, and ignores INTERLOCK_TOKEN."""
    server = announced_in(data.expanduser())
    assert server is not None
    say(f"\nWatching {folder} for changes.")
    Thread(target=Watcher(Api(server), folder, applied).run, name="watch", daemon=True).start()


class Watcher:
    def __init__(self, api: Api, folder: Path, applied: Files) -> None:
        self._api = api
        self._folder = folder
        self._applied = self._tried = self._seen = applied
        self._steady_polls = 0
        self._last_error: str | None = None

    def poll(self) -> None:
        """Apply a change once two polls see the same files, since a save takes several writes."""
        files, sources = None, {}
        try:
            if (files := self._settled_change()) is not None:
                sources = as_text(files)
                self._apply(files, sources)
            self._last_error = None
        except InterlockError as error:
            if files is not None and not is_temporary(error):
                self._tried = files
            if error.message != self._last_error:
                show_failure(error, sources, self._folder)
                warn("Nothing was applied; the last good version goes on running.", YELLOW)
            self._last_error = error.message

    def run(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            self.poll()

    def _settled_change(self) -> Files | None:
        if not os.path.isdir(self._folder):  # noqa: PTH112 (Path.is_dir raises if access is lost)
            raise NotFound(f'the folder "{self._folder}" is gone')
        files = read_folder(self._folder)
        self._steady_polls = self._steady_polls + 1 if files == self._seen else 0
        self._seen = files
        needed = POLLS_BEFORE_DELETING if self._applied.keys() - files.keys() else 1
        return files if files != self._tried and self._steady_polls >= needed else None

    def _apply(self, files: Files, sources: dict[str, str]) -> None:
        name, marks = project_name(self._folder), folder_marks(self._folder)
        request = {"project": name, "folder": marks, "files": sources, "only_changes": True}
        applied = self._api.post("apply", request)
        self._applied = self._tried = files
        show_applied(applied, sources, self._folder, self._api.webhook_url)
        say(f"Applied {self._folder}: {summary(applied)}.", GREEN)
