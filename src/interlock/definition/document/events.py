"""Runs ruamel.yaml's parser, and corrects it where it departs from YAML 1.2 and JSON.

Its scanner refuses tabs between words and breaks lines at U+0085, U+2028 and U+2029. It decides
by `peek` and takes values by `prefix`, so it is shown a masked copy of the text, of the same
length, and still takes each value from the real one.
"""

import json
import re
from collections.abc import Iterator
from enum import Enum, auto

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent, Event
from ruamel.yaml.reader import Reader
from ruamel.yaml.scanner import ScannerError

PLACEHOLDER = re.compile(r"\{\{[^{}\r\n]*\}\}")

_ORDINARY = "z"
_TEXT_IN_1_2 = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
# Tabs after a line's first word or on a blank line; those that indent stay, to be refused.
_SEPARATING_TABS = re.compile(r"[^ \t\r\n][^\r\n]*|(?<![^\r\n])[ \t]+(?![^\r\n])")
_UNESCAPED_TAB = re.compile(r"(?<!\\)\t")


class Fault(Enum):
    """What the parser was reading when it gave up."""

    # A key, after which it found no colon.
    KEY = auto()
    # Any other token, such as an alias or a quoted text, which starts at `opened`.
    TOKEN = auto()
    # Nothing, since no token can start here.
    START_OF_TOKEN = auto()
    # A map or a list that starts at `opened`, in brackets or by indentation.
    FLOW_COLLECTION = auto()
    BLOCK_COLLECTION = auto()
    OTHER = auto()


class YamlSyntaxError(Exception):
    """The parser gave up at `offset`. Its own message is only ever shown, and never matched."""

    def __init__(self, message: str, fault: Fault, offset: int, opened: int) -> None:
        super().__init__(message)
        self.fault = fault
        self.offset = offset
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
    events = yaml.parse(_masked(text))
    yield next(events)  # The start of the stream, with which the scanner is created.
    # The keys whose colon is yet to come. ruamel drops its reference to them after an error.
    pending_keys = yaml.scanner.possible_simple_keys
    collections: list[CollectionStartEvent] = []
    try:
        for event in events:
            if isinstance(event, CollectionStartEvent):
                collections.append(event)
            elif isinstance(event, CollectionEndEvent):
                collections.pop()
            yield event
    except MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else reader.index
        opened = error.context_mark.index if error.context_mark else offset
        fault = Fault.OTHER
        if isinstance(error, ScannerError):
            fault = Fault.TOKEN if error.context_mark else Fault.START_OF_TOKEN
            if any(key.mark is error.context_mark for key in pending_keys.values()):
                fault = Fault.KEY
        elif collections and opened < offset:
            fault = Fault.FLOW_COLLECTION if collections[-1].flow_style else Fault.BLOCK_COLLECTION
        raise YamlSyntaxError(error.problem or "", fault, offset, opened) from None
    except (YAMLError, ValueError, OverflowError, LookupError, AssertionError):
        # The scanner raises these for an escape past U+10FFFF or an unknown %YAML version.
        offset = min(reader.index, len(text))
        raise YamlSyntaxError("this cannot be read", Fault.OTHER, offset, offset) from None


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
