"""Hands out fresh databases and servers, and removes them afterwards."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from benchmarks.harness.node import Node
from benchmarks.harness.stores import Cluster, SQLite, Store, cluster, postgres_programs

SQLITE, POSTGRES = "SQLite", "PostgreSQL"


class Skipped(Exception):
    """Something that a measure needs is not installed."""


class Lab(ExitStack):
    """`scale` shrinks every count and duration, for trying the harness out."""

    def __init__(
        self, tools: Path | None = None, scale: float = 1, extra: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self.tools = tools
        self.scale = scale
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("INTERLOCK_")}
        self.environment = {**inherited, **(extra or {})}

    def scaled(self, count: int) -> int:
        return max(round(count * self.scale), 2)

    def tool(self, path: str, why: str) -> Path:
        if self.tools is None or not (self.tools / path).exists():
            raise Skipped(why)
        return self.tools / path

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="interlock-bench-") as folder:
            yield Path(folder)

    @contextmanager
    def store(self, database: str) -> Iterator[Store]:
        if database == POSTGRES:
            with self._cluster.database() as store:
                yield store
        else:
            with self.folder() as folder:
                yield SQLite(folder / "bench.db")

    @contextmanager
    def node_on(self, store: Store, *options: str) -> Iterator[Node]:
        with self.folder() as folder:
            node = Node(store, folder, self.environment, options)
            try:
                node.start()
                yield node
            finally:
                node.stop()

    @contextmanager
    def node(self, database: str, *options: str) -> Iterator[Node]:
        with self.store(database) as store, self.node_on(store, *options) as node:
            yield node

    @contextmanager
    def with_slow_fsync(self) -> Iterator["Lab"]:
        with self.folder() as folder:
            folder.chmod(0o755)  # PostgreSQL may run as another user
            library, source = folder / "slow_fsync.so", Path(__file__).with_name("slow_fsync.c")
            try:
                subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
            except FileNotFoundError:
                raise Skipped("there is no C compiler") from None
            with Lab(self.tools, self.scale, {"LD_PRELOAD": str(library)}) as slow:
                yield slow

    @cached_property
    def _cluster(self) -> Cluster:
        programs = postgres_programs()
        if programs is None:
            raise Skipped("PostgreSQL's server is not installed")
        return self.enter_context(cluster(programs, self.environment))
