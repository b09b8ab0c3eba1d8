"""Text with `{{ path | filter }}` placeholders."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from interlock.definition.scope import MISSING, Scope
from interlock.definition.template.errors import TemplateError
from interlock.definition.template.filters import Filter, as_text, parse_filter
from interlock.definition.template.places import Place, Slot, can_pick_host, join
from interlock.limits import MIB

LARGEST_OUTPUT = 4 * MIB


@dataclass(frozen=True, slots=True)
class Placeholder:
    """`start` and `end` are offsets into the template, and take in the braces."""

    path: tuple[str, ...]
    filter: str | None
    start: int
    end: int
    # What is wrong with the filter, if anything.
    problem: str | None
    # What stays in the output when the path has no value.
    spelling: str
    _apply: Filter | None = field(compare=False, repr=False)

    def value(self, scope: Scope, missing: list[str] | None = None) -> Any:
        """The filtered value; or `MISSING`, with the name added to `missing`."""
        # Flat names such as `trigger_text` belong to expressions.
        value = scope.lookup(self.path) if self.path[0] in scope.roots else MISSING
        if self.problem and value is not MISSING:
            raise TemplateError(f"In {self.spelling}: {self.problem}")
        if self._apply:
            value = self._apply(value)
        if value is MISSING and missing is not None:
            missing.append(".".join(self.path))
        return value


class Template:
    """Any text is a template. Values go in once and are never read as placeholders."""

    def __init__(self, source: str) -> None:
        self.source = source
        literals, placeholders, at = [], [], 0
        while (start := source.find("{{", at)) >= 0 and (close := source.find("}}", start)) >= 0:
            literals.append(source[at:start])
            at = close + 2
            placeholders.append(_placeholder(source[start + 2 : close].strip(), start, at))
        self._literals = (*literals, source[at:])
        self.placeholders = tuple(placeholders)
        self.reads = frozenset(each.path for each in placeholders)
        self.is_constant = not placeholders

    def __repr__(self) -> str:
        return f"Template({self.source!r})"

    @cached_property
    def picks_host(self) -> bool:
        """Whether, as a URL, something other than a secret can affect scheme, host or port."""
        is_secret = [each.path[0] == "secrets" for each in self.placeholders]
        return can_pick_host(self._literals, is_secret)

    def render(
        self, scope: Scope, place: Place = Place.TEXT, missing: list[str] | None = None
    ) -> str:
        """The text with its values, escaped for `place`, or `TemplateError`.

        A placeholder with no value stays, and its name is added to `missing`.
        """
        slots, size = [], 0
        for each in self.placeholders:
            value = each.value(scope, missing)
            text = each.spelling if value is MISSING else as_text(value)
            size += len(text)
            check_size(size)
            slots.append(Slot(each.spelling, text, value is not MISSING, value is None))
        output = join(place, self._literals, slots)
        check_size(len(output))
        return output

    def without_value(self, scope: Scope) -> list[str]:
        """The names that are missing, or that are null or empty and have no filter."""
        return [
            ".".join(each.path)
            for each in self.placeholders
            if (value := each.value(scope)) is MISSING or (value in (None, "") and not each.filter)
        ]


def check_size(size: int) -> None:
    if size > LARGEST_OUTPUT:
        raise TemplateError(f"The rendered template is larger than {LARGEST_OUTPUT // MIB} MiB")


def _placeholder(inner: str, start: int, end: int) -> Placeholder:
    name, bar, rest = inner.partition("|")
    path = tuple(name.strip().split("."))
    filter_text = rest.strip() if bar else None
    apply = problem = None
    if filter_text is not None:
        try:
            apply = parse_filter(filter_text, on_secret=path[0] == "secrets")
        except TemplateError as error:
            problem = error.message
    return Placeholder(path, filter_text, start, end, problem, "{{" + inner + "}}", apply)
