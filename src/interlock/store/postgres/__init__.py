"""PostgreSQL, through asyncpg. Nothing outlives a transaction, so a pooler may sit in between."""
