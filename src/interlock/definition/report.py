"""Renders a diagnostic for a terminal, with its line of the source underlined."""

from functools import lru_cache

from interlock.definition.diagnostics import Diagnostic, Span
from interlock.definition.document.source import Source
from interlock.formats.text import without_controls

_TAB_WIDTH = 4
# Of a longer line, such as minified JSON, only the part around the problem is shown.
_LONGEST_LINE = 160
_LEAD_IN = 40
_BOLD, _DIM, _HINT = "1", "2", "36"
_LEVEL_COLORS = {"error": "1;31", "warning": "1;33"}

_source_of = lru_cache(maxsize=1)(Source)


def render_diagnostic(diagnostic: Diagnostic, source: str | None, *, color: bool = False) -> str:
    """Several lines, with no line break at the end. No control character of the input survives."""

    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if color else text

    span, tone = diagnostic.span, _LEVEL_COLORS[diagnostic.level]
    place = paint(_BOLD, f"{_printable(diagnostic.file)}:{span.line}:{span.column}:")
    mark = paint(tone, "warning:") + " " if diagnostic.level == "warning" else ""
    code = paint(_DIM, f"[{diagnostic.code}]")
    lines = [f"{place} {mark}{_printable(diagnostic.message)} {code}"]
    # A file that was refused for its size is too costly to split into lines.
    has_lines = source is not None and diagnostic.code != "too-large"
    line = _source_of(source).line(span.line) if has_lines else None
    if line is not None:
        shown, indent, width = _excerpt(line, span)
        number = str(span.line)
        lines.append(f"{paint(_DIM, number + ' |')} {shown}".rstrip())
        lines.append(
            f"{paint(_DIM, ' ' * len(number) + ' |')} {' ' * indent}{paint(tone, '^' * width)}"
        )
    lines += [f"{paint(_HINT, 'note:')} {_printable(note)}" for note in diagnostic.notes]
    if diagnostic.hint:
        lines.append(f"{paint(_HINT, 'hint:')} {_printable(diagnostic.hint)}")
    return "\n".join(lines)


def _excerpt(line: str, span: Span) -> tuple[str, int, int]:
    """The text to show, and the indent and width of its underline, in terminal cells."""
    start = min(span.column - 1, len(line))
    first = max(start - _LEAD_IN, 0) if len(line) > _LONGEST_LINE else 0
    last = first + _LONGEST_LINE
    end = min(start + span.length, last)
    before = ("..." if first else "") + _printable(line[first:start])
    marked = _printable(line[start:end])
    after = _printable(line[end:last]) + ("..." if last < len(line) else "")
    return before + marked + after, _cells(before), max(_cells(marked), 1)


def _printable(text: str) -> str:
    return without_controls(text.replace("\t", " " * _TAB_WIDTH))


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
