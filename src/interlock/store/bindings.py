"""The id that each name in a version of a workflow is bound to."""

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class BindingRow(Row, frozen=True, kw_only=True):
    workflow: str
    version: int
    # The digest of a channel's or a workflow's name, with its kind.
    name: str
    # The id; None while the name is unbound.
    target: str | None


class UnboundVersion(Row, frozen=True, kw_only=True):
    """A version that was saved by a release which did not bind names."""

    workflow: str
    version: int


BINDINGS = Table("binding", BindingRow, "workflow", "version", "name")
UNBOUND_VERSIONS = Table("unbound_version", UnboundVersion, "workflow", "version", append_only=True)


async def open_bindings(tx: Transaction, name: str) -> list[BindingRow]:
    return await BINDINGS.where(tx, "name = ? AND target IS NULL", name)


async def last_target(tx: Transaction, workflow: str, name: str) -> str | None:
    """The id that the name was bound to in the latest version that had it."""
    found = await BINDINGS.first(
        tx, "workflow = ? AND name = ? ORDER BY version DESC", workflow, name
    )
    return found.target if found else None


async def communities_with_unbound_versions(tx: Transaction) -> list[str]:
    return [each for (each,) in await tx.fetch("SELECT DISTINCT community FROM unbound_version")]
