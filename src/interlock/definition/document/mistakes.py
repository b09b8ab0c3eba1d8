"""Explains the mistakes that people make in YAML, each by its cause and not by its symptom."""

import re
from collections.abc import Sequence

from interlock.definition.document.events import PLACEHOLDER, Fault, YamlSyntaxError
from interlock.definition.document.nodes import Scalar
from interlock.definition.document.problems import Problems, quoted
from interlock.definition.document.source import Source

# A pattern whose group marks the mistake, with the code, the message and the hint.
_Cause = tuple[re.Pattern[str], tuple[str, str, str]]

_SMART_QUOTES = "“”„‟‘’‚‛"
QUOTE_IT = "put the whole value in quotes"
_RETYPE_QUOTES = "retype them as straight quotes, ' or \""

# Keys whose text is sent to people, and keys whose text only labels the file.
_PROSE = ("text", "message", "topic", "reason", "body", "title", "subject", "content", "summary")
_LABELS = ("name", "description", "comment", "note", "notes")

_SMART = f"[{_SMART_QUOTES}]"
_ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u205f\u3000\ufeff]"
_KEY = r"^[ -]*\w[\w-]*"
_VALUE_START = r"(?:^|[:\-] |[\[{,]) *"
_IN_SMART_QUOTES = re.compile(rf"(?!’){_SMART}(?:.*{_SMART}|[^{_SMART_QUOTES}]*)", re.DOTALL)
_HASH_WORD = re.compile(r"[ \t](#[^\s#]\S*)")
_TAB = ("tab-indent", "a tab cannot indent YAML", "indent with spaces")
_SMART_QUOTE = ("smart-quotes", "curly quotes do not quote anything in YAML", _RETYPE_QUOTES)
_PLACEHOLDER = ("unquoted-placeholder", 'YAML reads an unquoted "{{" as a map', QUOTE_IT)
_SPACE = ("odd-space", "this looks like a space, but YAML reads it as text", "retype the space")
_NO_SPACE = ("yaml-syntax", 'a space must follow the ":" of a key', 'write "key: value"')
_WIDE_COLON = ("yaml-syntax", "a full-width colon ends no key", 'retype it as ": "')
_BULLET = ("yaml-syntax", "only a plain hyphen starts an item of a list", 'retype it as "- "')
_FENCE = ("yaml-syntax", "this is a Markdown code fence, not YAML", "remove the fences")
_CONFLICT = ("yaml-syntax", "this marks an unresolved merge conflict", "keep one side of it")
_DOCUMENT_MARKER = re.compile(r"(?<![^\r\n])(?:---|\.\.\.)(?!\S)")
_UNFINISHED_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*+\\[xuU]?\Z")
# These make a line plain text, which runs on until the colon of the next.
_RUN_ON_CAUSES = (
    (re.compile(r"^ *([•◦‣·–—−－]) "), _BULLET),
    (re.compile(rf"{_KEY}(：)"), _WIDE_COLON),
    (re.compile(rf"{_KEY}:({_ODD_SPACE})"), _SPACE),
    (re.compile(rf"{_KEY}:([^ \t/])"), _NO_SPACE),
)
# Looked for on the line where the parser gave up, in this order.
_CAUSES = (
    (re.compile(r"^ *(\t+)"), _TAB),
    (re.compile(r"^ *(```+)"), _FENCE),
    (re.compile(r"^(<{7}|={7}|>{7})"), _CONFLICT),
    *_RUN_ON_CAUSES[:2],
    (re.compile(rf"(?:^ *|[:\-])({_ODD_SPACE})"), _SPACE),
    (re.compile(rf"{_VALUE_START}({_SMART})"), _SMART_QUOTE),
    (re.compile(rf"{_VALUE_START}(\{{\{{)"), _PLACEHOLDER),
)


def explain_syntax_error(error: YamlSyntaxError, source: Source, problems: Problems) -> None:
    text, fault = source.text, error.fault
    here, opener = text[error.offset : error.offset + 1], text[error.opened : error.opened + 1]
    in_token = fault is Fault.TOKEN
    is_unclosed = not here or (in_token and _DOCUMENT_MARKER.match(text, error.offset))
    starts_wrongly = fault is Fault.KEY or (in_token and opener in ("*", "&", "!"))
    offset = error.opened if is_unclosed or starts_wrongly else error.offset
    line = source.line_around(offset)
    searches: list[tuple[tuple[int, int], Sequence[_Cause]]] = [(line, _CAUSES)]
    if fault is Fault.START_OF_TOKEN and here == ":":
        searches.append((source.line_around(max(line[0] - 1, 0)), _RUN_ON_CAUSES))
    for (start, end), causes in searches:
        for pattern, cause in causes:
            found = pattern.search(text[start:end])
            if found and start + found.start(1) <= error.offset:
                problems.error(source.span(start + found.start(1), start + found.end(1)), *cause)
                return
    message, hint = _explanation(error, source, opener)
    problems.error(source.span(offset, offset + 1), "yaml-syntax", message, hint)


def _explanation(error: YamlSyntaxError, source: Source, opener: str) -> tuple[str, str]:
    """A message and a hint. `opener` is the character at `error.opened`."""
    before = source.text[source.line_around(error.offset)[0] : error.offset]
    match error.fault, opener:
        case Fault.KEY, _:
            return 'this line has no ":" after its key', 'write "key: value", or indent the line'
        case Fault.START_OF_TOKEN, ":":
            hint = f'if the ":" is text, {QUOTE_IT}; if not, line the key up with its neighbours'
            return 'a ":" cannot stand here', hint
        case (
            (Fault.START_OF_TOKEN, _)
            | (Fault.TOKEN, "*" | "&" | "!" | "|" | ">")
            | (Fault.OTHER, "-" | "?" | ":")
        ):
            return f"a value that starts with {quoted(opener)} needs quotes", QUOTE_IT
        case Fault.TOKEN, '"' if _UNFINISHED_ESCAPE.search(before):
            hint = "double the backslash, or use single quotes, where it is plain text"
            return "this backslash starts no escape that YAML knows", hint
        case Fault.TOKEN, '"' | "'":
            return "this quote is never closed", f"add the closing {opener}"
        case Fault.FLOW_COLLECTION, _:
            line, closer = (
                source.span(error.opened, error.opened).line,
                "]" if opener == "[" else "}",
            )
            hint = "add it, or quote any value that holds one of , : [ ] { }"
            return f'the {quoted(opener)} on line {line} lacks a "," or its "{closer}"', hint
        case Fault.BLOCK_COLLECTION, _ if before.strip():
            return "there is more text after the end of this value", QUOTE_IT
        case Fault.BLOCK_COLLECTION, _:
            return "this line is not indented like its neighbours", "line it up with them"
    return f"this is not valid YAML: {error}", "check the quotes, brackets and indentation"


def check_bare_key(key: Scalar, problems: Problems) -> None:
    """Report a key in braces that has no colon after it, and so no value."""
    if ":" in key.text:
        message, hint = f"{quoted(key.text)} is all one key, with no value", _NO_SPACE[2]
    else:
        message = f"the comma before {quoted(key.text)} ends the value, so this is a key"
        hint = f"{QUOTE_IT}, or give this key a value"
    problems.report(key.span, "key-without-value", message, hint)


def check_unquoted(
    scalar: Scalar, problems: Problems, *, in_flow: bool, is_key: bool, under: str
) -> None:
    """Report a plain scalar that YAML reads differently from how it looks. `under` is its key."""
    text = scalar.text
    found = PLACEHOLDER.search(text) if in_flow else PLACEHOLDER.match(text)
    if found:
        problems.error(scalar.span_of(*found.span()), *_PLACEHOLDER)
    if _IN_SMART_QUOTES.fullmatch(text):
        message = "curly quotes do not quote anything in YAML, so they are part of the text"
        is_value = under not in (*_PROSE, *_LABELS)
        problems.report(scalar.span, "smart-quotes", message, _RETYPE_QUOTES, is_error=is_value)
    if re.match(_ODD_SPACE, text) and is_key:
        problems.report(scalar.span_of(0, 1), *_SPACE)
    if not is_key and (cut := _HASH_WORD.match(scalar.source.text, scalar.end)):
        message = f"{quoted(cut[1])} starts a comment, so the value ends before it"
        hint = f'{QUOTE_IT}, or a space after the "#" if it is a comment'
        is_lost = under not in _LABELS and (under in _PROSE or not text or "{{" in cut[1])
        span = scalar.source.span(*cut.span(1))
        problems.report(span, "comment-cuts-value", message, hint, is_error=is_lost)
