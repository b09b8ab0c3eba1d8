"""Secrets, encrypted."""

from interlock.store.table import Row, Table


class SecretRow(Row, frozen=True, kw_only=True):
    # Empty for a workflow's secret.
    machine: str
    name: str
    seq: int
    sealed: str
    setter: str
    hosts: tuple[str, ...]
    channels: tuple[str, ...]
    updated_at: int
    # The value before a rotation, which still verifies signatures for a while.
    previous_sealed: str | None = None
    previous_until: int | None = None


SECRETS = Table("secret", SecretRow, "machine", "name")
