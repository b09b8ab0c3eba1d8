"""SQLite: one writer's connection, and a few for readers.

Statements run on the event loop, where they take microseconds; a thread would pay for the GIL
on every row. Three slow things do not block the loop: waiting for another process's lock, the
commit's fsync, and a query that turns out to be slow.
"""
