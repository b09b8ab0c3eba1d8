"""A JSON value whose strings are templates."""

from collections.abc import Iterator
from typing import Any

from interlock.definition.jsontext import compact_json
from interlock.definition.scope import MISSING, Scope
from interlock.definition.template.errors import TemplateError
from interlock.definition.template.places import Place
from interlock.definition.template.text import Template, check_size


class JsonTemplate:
    """Renders to a value, not to text, so nothing put into it can change its shape."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self._by_source = {text: Template(text) for text in _strings(value)}
        self.templates = tuple(self._by_source.values())
        self.reads = frozenset(path for each in self.templates for path in each.reads)

    def __repr__(self) -> str:
        return f"JsonTemplate({self.value!r})"

    def render(self, scope: Scope) -> Any:
        """The value, or `TemplateError`. A string that is one placeholder keeps its type."""
        size = 0

        def counted(value: Any) -> Any:
            nonlocal size
            size += len(value if isinstance(value, str) else compact_json(value))
            check_size(size)
            return value

        def fill(part: Any) -> Any:
            if isinstance(part, str):
                return counted(_typed(self._by_source[part], scope))
            if isinstance(part, list | tuple):
                return [fill(item) for item in part]
            return fill_map(part) if isinstance(part, dict) else part

        def fill_map(part: dict[Any, Any]) -> dict[str, Any]:
            filled = {}
            for key, item in part.items():
                name = counted(self._by_source[str(key)].render(scope, Place.NAME))
                if name in filled:
                    raise TemplateError(f"The key `{key}` renders the same as an earlier key")
                filled[name] = fill(item)
            return filled

        return fill(self.value)


def _typed(template: Template, scope: Scope) -> Any:
    if template.whole is None:
        return template.render(scope)
    value = template.whole.value(scope)
    return template.whole.spelling if value is MISSING else value


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield str(key)
            yield from _strings(item)
