"""The server's log on standard error: one record a line, as text or as JSON."""

import json
import logging
import re

from interlock.formats.instants import iso_instant
from interlock.formats.text import printable

# The fields that a record may carry in `extra`.
FIELDS = ("community", "workflow", "run", "step", "task", "trigger", "action", "code")

# Interlock's own lines hold no credentials, but an exception's text may. Each match keeps `\1`.
_CREDENTIALS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(/hooks/runs/)[\w/-]+",
        r"([?&](?:secret|token|code|password)=)[^\s&'\"]+",
        r"(\b(?:Bearer|Nostr) )[\w.~+/=-]{16,}",
        r"(://)[^\s/@]+(?=@)",
    )
]
_PLAIN = re.compile(r"[\w.:-]+", re.ASCII)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record))


class TextFormatter(logging.Formatter):
    """A traceback is indented, so that no text in it can pass for another record."""

    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        words = [entry["time"], entry["level"].upper(), printable(entry["message"])]
        words += [f"{name}={_quoted(entry[name])}" for name in FIELDS if name in entry]
        trace = map(printable, entry.get("traceback", "").splitlines())
        return "\n    ".join([" ".join(words), *trace])


def configure(format: str, level: str) -> None:
    """For the whole process. Libraries stay at `warning`, or they would log requests."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if format == "json" else TextFormatter())
    own = logging.getLevelNamesMapping()[level.upper()]
    logging.basicConfig(handlers=[handler], level=max(own, logging.WARNING), force=True)
    logging.captureWarnings(True)
    logging.getLogger("interlock").setLevel(own)


def _entry(record: logging.LogRecord) -> dict[str, str]:
    # A traceback that had to be cleared of secrets comes as the message's further lines.
    message, _, trace = record.getMessage().partition("\n")
    if record.exc_info:
        trace += "\n" + logging.Formatter().formatException(record.exc_info)
    entry = {
        "time": iso_instant(int(record.created * 1000), "milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": _scrubbed(message),
    }
    entry |= {name: str(value) for name in FIELDS if (value := getattr(record, name, None))}
    if trace := trace.strip():
        entry["traceback"] = _scrubbed(trace)
    return entry


def _scrubbed(text: str) -> str:
    for pattern in _CREDENTIALS:
        text = pattern.sub(r"\1[redacted]", text)
    return text


def _quoted(value: str) -> str:
    return value if _PLAIN.fullmatch(value) else json.dumps(value)
