"""A server's own files: its key, its lock, and `server.json`, by which local clients find it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from interlock.errors import Conflict
from interlock.store.file_lock import FileLock


class DataFolder:
    """Creates the folder if it is missing. Raises OSError if it cannot be used."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        is_new = not self.path.exists()
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if is_new:
            # It is often made inside a checkout, where `git add -A` would take the key.
            ignore = self.path / ".gitignore"
            ignore.touch(mode=0o600)
            ignore.write_text("*\n")
        self.key_file = self.path / "secret.key"
        self.database_url = f"sqlite:///{self.path / 'interlock.db'}"
        self.server_file = self.path / "server.json"


@contextmanager
def sole_server(database: Path) -> Iterator[None]:
    """A server takes over every lease in a SQLite file as it starts, so it must be the only one.

    Raises Conflict if another server holds the lock, and OSError if the lock file is unusable.
    """
    database = database.resolve()
    database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Every release has used this name and this kind of lock, so an older server is noticed too.
    with closing(FileLock(database, ".lock")) as lock:
        if not lock.try_acquire():
            raise Conflict(
                f"another server is using {database}; stop it, give this one its own --data, or"
                " put both on PostgreSQL",
                code="database_in_use",
            )
        yield
