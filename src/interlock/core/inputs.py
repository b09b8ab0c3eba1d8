"""Holds the values given for a run against the workflow's declared `inputs`."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from interlock.definition.jsontext import compact_json, parse_json
from interlock.definition.suggest import did_you_mean
from interlock.definition.workflow import Input
from interlock.errors import Invalid

_TYPES: Mapping[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "list": (list,),
    "object": (dict,),
}


def check_inputs(declared: Mapping[str, Input], given: Mapping[str, Any]) -> dict[str, Any]:
    """The inputs with defaults filled in. A workflow that declares none takes any."""
    if not declared:
        return dict(given)
    problems = [(name, _unknown(name, declared)) for name in given if name not in declared]
    for name, wanted in declared.items():
        if problem := _problem(wanted, given.get(name)):
            problems.append((name, f'the input "{name}" {problem}'))
    if problems:
        diagnostics = [
            {"level": "error", "code": "invalid-input", "input": name, "message": message}
            for name, message in problems
        ]
        message = "; ".join(message for _, message in problems)
        raise Invalid(message, code="invalid_inputs", diagnostics=diagnostics)
    return inputs_from(declared, given)


def inputs_from(declared: Mapping[str, Input], payload: Any) -> dict[str, Any]:
    """Each input from the payload's field of that name if it fits, else its default."""
    given = payload if isinstance(payload, Mapping) else {}
    inputs = {}
    for name, wanted in declared.items():
        value = given.get(name)
        value = wanted.default if value is None or _problem(wanted, value) else value
        if value is not None:
            inputs[name] = value
    return inputs


def typed_from_text(declared: Mapping[str, Input], texts: Mapping[str, str]) -> dict[str, Any]:
    """Values typed at a command line or in a form, read as the types that were declared."""
    values: dict[str, Any] = dict(texts)
    for name, text in texts.items():
        if name in declared and declared[name].type != "string":
            with suppress(Invalid):
                values[name] = parse_json(text)
    return values


def _problem(wanted: Input, value: Any) -> str | None:
    if value is None:
        return "is required" if wanted.required and wanted.default is None else None
    if type(value) not in _TYPES[wanted.type]:
        return f"must be of type {wanted.type}, and is {compact_json(value):.80}"
    if wanted.choices and value not in wanted.choices:
        return f"must be one of {', '.join(map(compact_json, wanted.choices))}"
    return None


def _unknown(name: str, declared: Mapping[str, Input]) -> str:
    near = did_you_mean(name, declared)
    hint = f'did you mean "{near}"?' if near else f"it takes {', '.join(declared)}"
    return f'the workflow has no input "{name:.80}"; {hint}'
