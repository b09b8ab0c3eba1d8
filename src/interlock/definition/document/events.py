"""ruamel.yaml's parser, brought into line with YAML 1.2 and JSON.

Its scanner refuses tabs between words and breaks lines at U+0085, U+2028 and U+2029. It decides
by `peek` and takes values by `prefix`, so it is shown a masked copy of the text, of the same
length, and still takes each value from the real one.
"""

import json
import re
from collections.abc import Iterator

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import Event
from ruamel.yaml.reader import Reader

PLACEHOLDER = re.compile(r"\{\{[^{}\r\n]*\}\}")

_ORDINARY = "z"
_TEXT_IN_1_2 = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
# Tabs after a line's first word or on a blank line; those that indent stay, to be refused.
_SEPARATING_TABS = re.compile(r"[^ \t\r\n][^\r\n]*|(?<![^\r\n])[ \t]+(?![^\r\n])")
_UNESCAPED_TAB = re.compile(r"(?<!\\)\t")


class YamlSyntaxError(Exception):
    """`offset` is where the parser gave up, and `opened` where the unfinished thing began."""

    def __init__(self, problem: str, offset: int, context: str = "", opened: int = 0) -> None:
        super().__init__(problem)
        self.problem = problem
        self.offset = offset
        self.context = context
        self.opened = opened


class _MaskedReader(Reader):
    real = ""

    def prefix(self, length: int = 1) -> str:
        return self.real[self.pointer : self.pointer + length]


def events_of(text: str) -> Iterator[Event]:
    """The events of `text`, lazily. Raises YamlSyntaxError where it stops being YAML."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Reader = _MaskedReader
    reader = yaml.reader
    reader.real = text + "\0"
    try:
        yield from yaml.parse(_masked(text))
    except MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else reader.index
        opened = error.context_mark.index if error.context_mark else offset
        raise YamlSyntaxError(error.problem or "", offset, error.context or "", opened) from None
    except (YAMLError, ValueError, OverflowError, LookupError, AssertionError):
        # The scanner lets these out for an escape past U+10FFFF or an unknown %YAML version.
        raise YamlSyntaxError("this cannot be read", min(reader.index, len(text))) from None


def _masked(text: str) -> str:
    masked = _TEXT_IN_1_2.sub(_ORDINARY, text)
    if _is_json(text):
        return re.sub(r"[\t\r\n]", " ", masked)
    if "\t" in masked:
        masked = _SEPARATING_TABS.sub(lambda found: _UNESCAPED_TAB.sub(" ", found[0]), masked)
    # An unquoted placeholder then reads as the text it was meant to be, and is reported as such.
    return PLACEHOLDER.sub(lambda found: _ORDINARY * 2 + found[0][2:-2] + _ORDINARY * 2, masked)


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True
