"""Text with `{{ path | filter }}` placeholders."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from interlock.definition.roots import ROOTS
from interlock.definition.scope import MISSING, Scope
from interlock.definition.template.errors import MissingValue, TemplateError
from interlock.definition.template.filters import Filter, as_text, parse_filter
from interlock.definition.template.places import NEEDS_TEXT, Place, Slot, can_pick_host, join
from interlock.limits import MIB

LARGEST_OUTPUT = 4 * MIB


@dataclass(frozen=True, slots=True)
class Placeholder:
    """`start` and `end` are offsets into the template, and include the braces."""

    path: tuple[str, ...]
    filter: str | None
    start: int
    end: int
    # What is wrong with the filter, if anything.
    problem: str | None
    # The placeholder as written. It stays in the output if its root is unknown.
    spelling: str
    _apply: Filter | None = field(compare=False, repr=False)

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def value(self, scope: Scope, place: Place = Place.TEXT) -> Any:
        """The filtered value, or `MISSING` if the root is unknown. Raises MissingValue."""
        # Flat names such as `trigger_text` belong to expressions.
        in_scope = self.path[0] in scope.roots
        found = scope.lookup(self.path) if in_scope else MISSING
        if self.problem and found is not MISSING:
            raise TemplateError(f"In {self.spelling}: {self.problem}")
        is_needed = found is MISSING and in_scope and place is not Place.MESSAGE
        if is_needed and (why := scope.why_unreadable(self.path, guarded=self.has_default)):
            raise MissingValue(why)
        is_used = found is None and place is not Place.MESSAGE and not self.has_default
        if is_used and (why := scope.why_unusable(self.path)):
            raise MissingValue(why)
        value = self._apply(found) if self._apply else found
        if value is MISSING and (in_scope or self.path[0] in ROOTS):
            if place is Place.MESSAGE:
                return self.shown_as_missing
            raise MissingValue(f"{self.name} has no value")
        if place in NEEDS_TEXT and (_is_blank(found) or _is_blank(value)) and not self.has_default:
            raise MissingValue(f"{self.name} is {'null' if found is None else 'empty'}")
        if place is Place.NAME and value in ({}, []):
            raise MissingValue(f"{self.name} is empty")
        return value

    @property
    def shown_as_missing(self) -> str:
        return f"[missing: {self.name}]"

    @property
    def has_default(self) -> bool:
        return self.filter is not None and self.filter.startswith("default")


class Template:
    """Any text is a template. Values go in once and are never read as placeholders."""

    def __init__(self, source: str) -> None:
        self.source = source
        literals, placeholders, at = [], [], 0
        while (start := source.find("{{", at)) >= 0 and (close := source.find("}}", start)) >= 0:
            literals.append(source[at:start])
            at = close + 2
            placeholders.append(_placeholder(source[start:at], start, at))
        # The text before, between and after the placeholders.
        self.literals = (*literals, source[at:])
        self.placeholders = tuple(placeholders)
        self.reads = frozenset(each.path for each in placeholders)
        self.is_constant = not placeholders

    def __repr__(self) -> str:
        return f"Template({self.source!r})"

    @cached_property
    def picks_host(self) -> bool:
        """Whether, as a URL, something other than a secret can affect scheme, host or port."""
        is_secret = [each.path[0] == "secrets" for each in self.placeholders]
        return can_pick_host(self.literals, is_secret)

    @cached_property
    def whole(self) -> Placeholder | None:
        """The placeholder that is all of the template, if one is."""
        return self.placeholders[0] if self.literals == ("", "") else None

    def render(self, scope: Scope, place: Place = Place.TEXT) -> str:
        """The text with its values, escaped for `place`. Raises TemplateError."""
        slots, size = [], 0
        for each in self.placeholders:
            value = each.value(scope, place)
            text = each.spelling if value is MISSING else as_text(value)
            size += len(text)
            check_size(size)
            slots.append(Slot(each.spelling, text, value is not MISSING, value is None))
        output = join(place, self.literals, slots)
        check_size(len(output))
        if place is Place.MESSAGE and not output.strip():
            # An empty message cannot be posted, and this one must still go out.
            return " ".join(each.shown_as_missing for each in self.placeholders)
        return output


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def check_size(size: int) -> None:
    if size > LARGEST_OUTPUT:
        raise TemplateError(f"The rendered template is larger than {LARGEST_OUTPUT // MIB} MiB")


def _placeholder(written: str, start: int, end: int) -> Placeholder:
    name, bar, rest = written[2:-2].partition("|")
    path = tuple(name.strip().split("."))
    filter_text = rest.strip() if bar else None
    apply = problem = None
    if filter_text is not None:
        try:
            apply = parse_filter(filter_text, on_secret=path[0] == "secrets")
        except TemplateError as error:
            problem = error.message
    return Placeholder(path, filter_text, start, end, problem, written, apply)
