"""Holds the values given for a run against the workflow's declared `inputs`."""

from collections.abc import Collection, Mapping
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


def inputs_from(
    declared: Mapping[str, Input], payload: Any, needed: Collection[str] = ()
) -> dict[str, Any]:
    """Each input from the payload's field of that name, or its default if there is none.

    A field that does not fit is Invalid (`invalid_inputs`) if it is `needed`, else passed over.
    """
    given = payload if isinstance(payload, Mapping) else {}
    inputs = {}
    for name, wanted in declared.items():
        value = _as_declared(wanted, given.get(name))
        problem = value is not None and _problem(wanted, value)
        if problem and name in needed:
            raise Invalid(f'the input "{name}" {problem}', code="invalid_inputs")
        value = wanted.default if value is None or problem else value
        if value is not None:
            inputs[name] = value
    return inputs


def typed_from_text(declared: Mapping[str, Input], texts: Mapping[str, str]) -> dict[str, Any]:
    """Values typed at a command line or in a form, read as the types that were declared."""
    return {name: _as_declared(declared.get(name, Input()), text) for name, text in texts.items()}


def _as_declared(wanted: Input, value: Any) -> Any:
    """A form has only text, and a sender of JSON may write an id or a version as a number."""
    if wanted.type == "string":
        return compact_json(value) if isinstance(value, int | float) else value
    if isinstance(value, str):
        with suppress(Invalid):
            return parse_json(value) if value else None
    return value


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
