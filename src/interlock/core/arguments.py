"""Turns a step's parsed fields into plain values, escaping each for the place it is going."""

from collections.abc import Mapping
from typing import Any

from interlock.definition.fields import Field, Kind
from interlock.definition.scope import Scope
from interlock.definition.template import Place, Template
from interlock.errors import Invalid

_NOT_RENDERED = (Kind.STEPS, Kind.CONDITION)


def render_arguments(
    fields: Mapping[str, Field], parsed: Mapping[str, Any], scope: Scope, missing: list[str]
) -> dict[str, Any]:
    """JSON values by field. Placeholders that had no value are added to `missing`."""
    rendered: dict[str, Any] = {}
    for name, field in fields.items():
        if field.kind in _NOT_RENDERED:
            continue
        value = parsed.get(name)
        if value is None:
            rendered[name] = None
        elif field.kind is Kind.BODY:
            rendered[name] = value.render(scope, _body_place(parsed.get("headers"), scope), missing)
        else:
            rendered[name] = _render(field.kind, value, scope, missing)
    return rendered


def render_identifier(template: Template, scope: Scope, what: str, code: str) -> str:
    """A value that picks something out, and so must have all its parts."""
    text, missing = template.render(scope), template.without_value(scope)
    if missing or not text.strip():
        cause = f"{', '.join(missing)} has no value" if missing else "it is empty"
        raise Invalid(f"cannot work out the {what} from {template.source}: {cause}", code=code)
    return text


def _render(kind: Kind, value: Any, scope: Scope, missing: list[str]) -> Any:
    match kind:
        case Kind.TEMPLATE:
            return value.render(scope, Place.TEXT, missing)
        case Kind.TEMPLATES:
            return [template.render(scope, Place.TEXT, missing) for template in value]
        case Kind.URL:
            return value.render(scope, Place.URL, missing)
        case Kind.HEADERS:
            return {name: text.render(scope, Place.HEADER, missing) for name, text in value.items()}
        case Kind.JSON | Kind.JSON_MAP:
            return value.render(scope, missing)
        case Kind.EXPRESSIONS:
            return {name: expression.evaluate_json(scope) for name, expression in value.items()}
        case Kind.NAMES | Kind.STATUSES:
            return list(value)
        case _:
            return value


def _body_place(headers: Mapping[str, Template] | None, scope: Scope) -> Place:
    for name, template in (headers or {}).items():
        if name.lower() == "content-type":
            content_type = template.render(scope).lower()
            if "json" in content_type:
                return Place.JSON_BODY
            if "x-www-form-urlencoded" in content_type:
                return Place.FORM_BODY
    return Place.BODY
