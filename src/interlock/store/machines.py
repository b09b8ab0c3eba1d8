"""Machines and their versions."""

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class MachineRow(Row, frozen=True):
    name: str
    seq: int
    version: int
    digest: str
    updated_at: int


class MachineVersionRow(Row, frozen=True):
    machine: str
    seq: int
    source: str
    author: str | None
    forced: bool
    created_at: int


MACHINES = Table("machine", MachineRow, "name")
MACHINE_VERSIONS = Table("machine_version", MachineVersionRow, "machine", "seq", append_only=True)


async def all_machines(tx: Transaction) -> list[MachineRow]:
    return await MACHINES.where(tx, "TRUE ORDER BY seq")
