"""The project's Markdown pages, and the fenced blocks in them."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")])
_FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.S | re.M)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{name_of(self.page)}:{self.line}"

    @property
    def file(self):
        """The name that the reader is told to save it under."""
        named = re.match(r"# (\S+\.yaml)\n", self.text)
        return named and named[1]


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    return [
        Block(page, text.count("\n", 0, found.start()) + 1, found[1], textwrap.dedent(found[2]))
        for found in _FENCED.finditer(text)
    ]


def prose_of(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))
