"""Writing to the terminal. Text passes through `clean`, so only our own colours are escapes."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any, NamedTuple, TextIO

from interlock.formats.text import without_controls

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


class Output(NamedTuple):
    """The result of a command, in both formats."""

    json: Any
    # A sentence, or a function that prints.
    text: str | Callable[[], None]

    def show(self, format: Format) -> None:
        if format is Format.JSON:
            say_json(self.json)
        elif callable(self.text):
            self.text()
        else:
            say(self.text)


def clean(text: str) -> str:
    """The text with control and direction-changing characters spelt out. Line breaks stay."""
    return without_controls(text.replace("\r\n", "\n"), kept="\n\t")


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def has_color(stream: TextIO | None = None) -> bool:
    return _is_terminal(stream or sys.stdout) and not os.environ.get("NO_COLOR")


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str | None, stream: TextIO | None = None) -> str:
    text = clean(text)
    return f"\x1b[{style}m{text}\x1b[0m" if style and has_color(stream) else text


def say(text: str = "", style: str | None = None) -> None:
    write(paint(text, style))


def warn(text: str, style: str | None = None) -> None:
    """Print on standard error, which keeps the text out of what a script reads."""
    write(paint(text, style, sys.stderr), sys.stderr)


def write(safe: str, stream: TextIO | None = None) -> None:
    """Print text that has been cleaned already."""
    print(safe, file=stream or sys.stdout, flush=True)


def say_document(text: str) -> None:
    """Print a file's text. It is cleaned only for a terminal, so a redirected copy is exact."""
    if sys.stdout.isatty():
        say(text.removesuffix("\n"))
    else:
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
        sys.stdout.buffer.flush()


def say_json(value: Any, *, indent: int | None = 2) -> None:
    write(json.dumps(value, indent=indent))


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def working(doing: str, *, wanted: bool = True) -> Iterator[Callable[[str], None]]:
    """Show a spinner on a terminal, and yield a function that changes its text.

    The spinner leaves nothing behind. Nothing else may print while it is shown.
    """
    if not (wanted and _is_terminal(sys.stderr)):
        yield lambda text: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(one_line(doing), total=None)
        yield lambda text: progress.update(task, description=one_line(text))
