"""A duration is refused with a reason, or is whole seconds that are written and read back alike."""

from interlock.errors import Invalid
from interlock.formats.duration import format_duration, parse_duration

SEEDS = [b"90", b" 15 m ", b"1h30m", b"1w 3d", b"1.5 hours"]
WORDS = ["９", "\u00a0", "minutes", "9" * 19]


def check(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    try:
        seconds = parse_duration(text)
    except Invalid:
        return
    assert seconds >= 0
    assert "".join(text.split()).isascii()
    if seconds < 2**64:
        assert parse_duration(format_duration(seconds)) == seconds
