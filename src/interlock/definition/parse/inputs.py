"""The typed `inputs` of a workflow."""

import re
from dataclasses import replace
from typing import Any

from interlock.definition.document import Map, MapReader, Node, Reader, Scalar, listed, quoted
from interlock.definition.document.nodes import is_null
from interlock.definition.document.reader import INT64
from interlock.definition.parse.embedded import check_is_fixed
from interlock.definition.workflow import Input

_TYPES = ("string", "integer", "number", "boolean", "list", "object")
TYPE_ALIASES = {"int": "integer", "float": "number", "bool": "boolean", "array": "list"}
_KEYS = ("type", "required", "default", "choices", "enum", "description")
_NAME = re.compile(r"\w[\w-]*")


def parse_inputs(workflow: MapReader) -> dict[str, Input]:
    fields, reader = workflow.map("inputs"), workflow.reader
    inputs = {}
    for name, (key, node) in fields.entries.items() if fields else ():
        if not _NAME.fullmatch(name):
            message = f"{quoted(name)} cannot be the name of an input"
            reader.error(key.span, "bad-name", message, 'use letters, digits, "_" and "-"')
        inputs[name] = _input(reader, node, f"the input {quoted(name)}")
    return inputs


def _input(reader: Reader, node: Node, what: str) -> Input:
    if is_null(node):
        return Input()
    if isinstance(node, Scalar):
        return Input(_type(reader, node) or "string")
    fields = reader.map(node, what)
    if fields is None:
        return Input()
    fields.check_keys(_KEYS)
    required, description = fields.boolean("required"), fields.text("description")
    type_node = fields.node("type")
    kind: Any = _type(reader, type_node) if type_node else "string"
    if kind is None:
        return Input()
    choices = _choices(fields, kind)
    return Input(kind, required, _default(fields, kind, choices), choices, description)


def _type(reader: Reader, node: Node) -> Any:
    if isinstance(node, Scalar) and node.text in TYPE_ALIASES:
        return TYPE_ALIASES[node.text]
    return reader.choice(node, '"type"', _TYPES)


def _choices(fields: MapReader, kind: str) -> tuple[Any, ...]:
    fields.at_most_one(("choices", "enum"))
    key = "choices" if "choices" in fields else "enum"
    items = fields.items(key)
    if items == []:
        message = f"{quoted(key)} lists nothing, so it restricts nothing"
        fields.reader.forbid(fields.key_span(key), "blank-value", message, "add one, or remove it")
    values = (_typed(fields.reader, item, "a choice", kind) for item in items or ())
    return tuple(value for value in values if value is not None)


def _default(fields: MapReader, kind: str, choices: tuple[Any, ...]) -> Any:
    node = fields.node("default")
    if node is None:
        return None
    hint = 'write the value itself, or use "default" where the input is read'
    check_is_fixed(fields.reader, node, '"default"', hint)
    value = _typed(fields.reader, node, '"default"', kind)
    if value is not None and choices and value not in choices:
        message = "the default is not one of the choices"
        fields.reader.error(node.span, "bad-choice", message, f"use {listed(map(str, choices))}")
    return value


def _typed(reader: Reader, node: Node, what: str, kind: str) -> Any:
    if kind == "string":
        return reader.text(node, what)
    if kind == "boolean":
        return reader.boolean(node, what)
    if kind == "integer":
        if isinstance(node, Scalar) and (whole := re.fullmatch(r"([-+]?\d+)\.0*", node.text)):
            node = replace(node, text=whole[1], type="integer") if node.type == "number" else node
        return reader.integer(node, what, INT64[0])
    if isinstance(node, Scalar):
        fits = kind == "number" and node.type in ("integer", "number")
    else:
        fits = kind == ("object" if isinstance(node, Map) else "list")
    if fits:
        return reader.value(node)
    wanted = "a map" if kind == "object" else f"a {kind}"
    reader.wrong_type(node, what, wanted, 'change it, or the input\'s "type"')
    return None
