"""The files that each folder held when a member last applied it."""

from typing import NamedTuple

from interlock.store.table import Row, Table


class FileRecord(NamedTuple):
    digest: str
    # None for a machine's file.
    workflow: str | None = None


class FolderRow(Row, frozen=True, kw_only=True):
    project: str
    member: str
    # One of the marks that identify the folder; empty if none was given.
    mark: str
    files: dict[str, FileRecord]
    # All the marks that the folder had then.
    marks: tuple[str, ...]


FOLDERS = Table("folder", FolderRow, "project", "member", "mark")
