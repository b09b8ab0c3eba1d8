"""A spinner for long work. It is drawn only on a terminal, and leaves nothing behind."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from interlock.cli.output.terminal import one_line


@contextmanager
def working(doing: str, *, wanted: bool = True) -> Iterator[Callable[[str], None]]:
    """Gives a function that changes the text. Nothing else may print meanwhile."""
    if not (wanted and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"):
        yield lambda text: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(one_line(doing), total=None)
        yield lambda text: progress.update(task, description=one_line(text))
