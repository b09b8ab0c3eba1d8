"""Reads and checks the parameters in a request's URL."""

import re
from collections.abc import Collection
from datetime import datetime
from urllib.parse import unquote_to_bytes

from aiohttp import web

from interlock.errors import Invalid
from interlock.formats.instants import unix_ms
from interlock.formats.jsontext import require_clean
from interlock.limits import NO_LIMIT
from interlock.store.table import Page

PAGING = ("limit", "after", "order")
DEFAULT_PAGE = 100
LARGEST_PAGE = 1000
_NUMBER = re.compile("[0-9]{1,19}")
_UPPER_UUID = re.compile("[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}")


class Query:
    """Each method raises Invalid (`invalid_query`) for a wrong value. An empty value is absent."""

    def __init__(self, request: web.Request) -> None:
        self._values = request.query
        self._as_sent = request.rel_url.raw_query_string.split("&")

    def allow_only(self, names: Collection[str]) -> None:
        for name in self._values:
            if name not in names:
                raise wrong_parameter(
                    name[:100], f"is unknown here; it takes {', '.join(names) or 'none'}"
                )

    def texts(self, name: str) -> list[str]:
        return [value for value in self._values.getall(name, ()) if value]

    def text(self, name: str) -> str | None:
        values = self.texts(name)
        if len(values) > 1:
            raise wrong_parameter(name, "is given more than once")
        return values[0] if values else None

    def id(self, name: str) -> str | None:
        value = self.text(name)
        return value and canonical_id(value)

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        value = self.text(name)
        if value is not None and value not in choices:
            raise wrong_parameter(name, f"is one of {', '.join(choices)}")
        return value

    def flag(self, name: str, *, default: bool = False) -> bool:
        """A bare `?dry_run` is true."""
        if name not in self._values:
            return default
        # An unset shell variable leaves `?force=`, and guessing either way could do harm.
        if f"{name}=" in self._as_sent:
            raise wrong_parameter(name, "is true or false")
        return self.choice(name, ("true", "false", "1", "0")) not in ("false", "0")

    def number(self, name: str, least: int = 0, most: int = NO_LIMIT) -> int | None:
        value = self.text(name)
        return None if value is None else whole_number(value, name, least, most)

    def instant(self, name: str) -> int | None:
        """Unix milliseconds. A time with no offset is UTC."""
        value = self.text(name)
        if value is None:
            return None
        try:
            # The "+" of an offset arrives as a space unless it was escaped.
            time = datetime.fromisoformat(re.sub(r"(T\S+) ", r"\1+", value))
        except ValueError:
            raise wrong_parameter(
                name, "is an ISO 8601 time, such as 2027-01-31T09:00:00Z"
            ) from None
        return unix_ms(time)

    def page(self) -> Page:
        limit = self.number("limit", 1, LARGEST_PAGE) or DEFAULT_PAGE
        return Page(limit, self.number("after"), self.choice("order", ("asc", "desc")) == "desc")


def require_clean_url(part: str, what: str) -> None:
    """`part` must be raw, because aiohttp repairs or keeps an escape that is not UTF-8."""
    try:
        text = unquote_to_bytes(part.encode(errors="surrogateescape")).decode()
    except UnicodeDecodeError as error:
        message = f"byte {error.start + 1} of {what} is not UTF-8"
        raise Invalid(message, code="invalid_text") from None
    require_clean(text, what)


def canonical_id(text: str) -> str:
    """Some platforms print a UUID in upper case."""
    return text.lower() if _UPPER_UUID.fullmatch(text) else text


def whole_number(text: str, name: str, least: int = 0, most: int = NO_LIMIT) -> int:
    if not _NUMBER.fullmatch(text) or not least <= int(text) <= most:
        bounds = f"from {least}" + ("" if most == NO_LIMIT else f" to {most}")
        raise wrong_parameter(name, f"is a whole number {bounds}")
    return int(text)


def wrong_parameter(name: str, problem: str) -> Invalid:
    return Invalid(f'the parameter "{name}" {problem}', code="invalid_query", field=name)
