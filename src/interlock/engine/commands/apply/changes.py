"""The state of one apply while it is under way, and the changes that it reports."""

import difflib
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from interlock.definition.diagnostics import Diagnostic
from interlock.engine.commands.apply.folders import Source
from interlock.engine.entities.machine_versions import Impact
from interlock.engine.kernel.work import Work
from interlock.store.projects import FileRecord

KEPT = "kept until its file changes; `apply --force` restores it"
CHANGED_SINCE = f"changed since this folder was applied, and {KEPT}"


class Change(Struct, frozen=True):
    kind: Literal["machine", "channel", "workflow"]
    name: str
    action: Literal["created", "updated", "unchanged", "deleted"]
    file: str | None = None
    id: str | None = None
    diff: str = ""
    webhook_secret: str | None = None
    # Anything else that a person should know about the change.
    note: str | None = None
    # Whether the workflow has a webhook address that it did not have before.
    new_webhook: bool = False


class Applied(Struct):
    changes: list[Change] = []
    diagnostics: list[Diagnostic] = []
    impact: Impact = field(default_factory=Impact)

    def without_webhooks(self) -> "Applied":
        """The result to show for a dry run, whose addresses and secrets were never saved."""
        changes = [replace(each, webhook_secret=None, new_webhook=False) for each in self.changes]
        return replace(self, changes=changes)


class Applying(Struct):
    work: Work
    source: Source
    force: bool
    only_changes: bool
    result: Applied = field(default_factory=Applied)
    # The record that will be stored for the folder, by file name.
    files: dict[str, FileRecord] = {}

    def report(self, change: Change) -> None:
        self.result.changes.append(change)


def diff(stored: str, new: str, file: str) -> str:
    lines = difflib.unified_diff(stored.splitlines(), new.splitlines(), "stored", file, lineterm="")
    return "\n".join(lines)
