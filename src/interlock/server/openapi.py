"""The OpenAPI document, made from the routes' own declarations."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from interlock.server.answers import PROBLEM_TYPE
from interlock.server.bodies import Body
from interlock.server.routing import API, Route, Yaml

_REFERENCE = "#/components/schemas/{name}"
_TEXT = {"type": "string"}
_PROBLEM = {
    "type": "object",
    "required": ["status", "code", "detail"],
    "properties": {
        "type": _TEXT,
        "title": _TEXT,
        "status": {"type": "integer"},
        "code": _TEXT,
        "detail": _TEXT,
        "diagnostics": {"type": "array", "items": {"type": "object"}},
    },
}
_SECURITY = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "nip98": {"type": "http", "scheme": "Nostr", "description": "A signed event (NIP-98)"},
}


def describe(routes: Sequence[Route]) -> dict[str, Any]:
    bodies = [route.body for route in routes if route.body not in (Body, Yaml)]
    _, schemas = msgspec.json.schema_components(bodies, ref_template=_REFERENCE)
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Interlock",
            "version": version("interlock"),
            "description": "Every path also works under /c/{community id or name}.",
        },
        "paths": paths,
        "components": {"schemas": {**schemas, "Problem": _PROBLEM}, "securitySchemes": _SECURITY},
    }


def _operation(route: Route) -> dict[str, Any]:
    words = re.findall(r"\w+", f"{route.method.lower()} {route.path.removeprefix(API)}")
    refusal = {PROBLEM_TYPE: {"schema": {"$ref": _REFERENCE.format(name="Problem")}}}
    operation: dict[str, Any] = {
        "operationId": "_".join(words),
        "summary": route.summary,
        "tags": [route.group],
        "parameters": _parameters(route),
        "security": [{name: []} for name in _SECURITY] if route.for_members else [],
        "responses": {
            str(route.status): {"description": "Done"},
            "default": {"description": "Refused", "content": refusal},
        },
    }
    if route.body is Yaml:
        operation["requestBody"] = {"content": {"application/yaml": {"schema": _TEXT}}}
    elif route.body is not Body:
        schema = {"$ref": _REFERENCE.format(name=route.body.__name__)}
        operation["requestBody"] = {"content": {"application/json": {"schema": schema}}}
    return operation


def _parameters(route: Route) -> list[dict[str, Any]]:
    places = [(name, "path") for name in re.findall(r"\{(\w+)\}", route.path)]
    places += [(name, "query") for name in route.query]
    if route.for_members and route.method != "GET":
        places.append(("Idempotency-Key", "header"))
    return [
        {"name": name, "in": place, "required": place == "path", "schema": _TEXT}
        for name, place in places
    ]
