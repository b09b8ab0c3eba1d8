"""PostgreSQL, through asyncpg. Nothing outlives a transaction, so a pooler may sit in between."""

from interlock.store.postgres.driver import PostgresDriver

__all__ = ["PostgresDriver"]
