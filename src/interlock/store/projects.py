"""The files that each folder held when a member last applied it."""

from typing import NamedTuple

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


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


async def folders_of(tx: Transaction, member: str) -> list[FolderRow]:
    return await FOLDERS.where(tx, "member = ?", member)


async def folders_marked(tx: Transaction, mark: str) -> list[FolderRow]:
    return await FOLDERS.where(tx, "mark = ?", mark)
