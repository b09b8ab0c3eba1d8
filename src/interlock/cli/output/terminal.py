"""Writing to the terminal. Text passes through `clean`, so only our own colours are escapes."""

import json
import os
import sys
import unicodedata
from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple, TextIO

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"

_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")
# Emoji sequences and several scripts need these.
_KEPT = "\n\t\u200c\u200d"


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
    if text.isprintable():
        return text
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in _UNSAFE and c not in _KEPT else c
        for c in text.replace("\r\n", "\n")
    )


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def has_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str | None, stream: TextIO | None = None) -> str:
    text = clean(text)
    return f"\x1b[{style}m{text}\x1b[0m" if style and has_color(stream or sys.stdout) else text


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
