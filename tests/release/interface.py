"""The public interface as facts, such as `interlock serve --retain: default 30d | takes a value`.

Each function gives one file of recorded/. `python -m tests.release.record_interface` writes them.
"""

import asyncio
import inspect
import re
from collections import defaultdict
from dataclasses import asdict
from enum import Enum
from importlib import import_module
from pathlib import Path

import typer

import interlock
from interlock.cli.app import COMMANDS, build_app
from interlock.definition.expression.functions import FUNCTION_NAMES
from interlock.definition.schema import machine_schema, workflow_schema
from interlock.definition.template import filters
from interlock.engine.engine import Engine
from interlock.engine.kernel.host import Host
from interlock.limits import DEFAULT_LIMITS
from interlock.relay.transport.routes import add_relay
from interlock.scenarios import parse as scenario_keys
from interlock.server import openapi
from interlock.server.api import ROUTES
from interlock.server.app import HttpServer
from tests.release.facts import REQUIRES, file_of
from tests.support.parsing import ACTIONS

PACKAGE = Path(interlock.__file__).parent
PUBLIC_MODULES = ("interlock", "interlock.testing")
_PROTOCOLS = ("__enter__", "__aenter__", "__call__")
_PLAIN = (str, int, float, type(None), Enum)


def python():
    facts = defaultdict(set)
    for module in map(import_module, PUBLIC_MODULES):
        for name in module.__all__:
            _add_object(facts, f"{module.__name__}.{name}", getattr(module, name))
    return facts


def commands():
    facts = defaultdict(set)
    for name in COMMANDS:
        root = typer.main.get_command(build_app([name]))
        _add_command(facts, f"interlock {name}", root.commands[name])
    facts["interlock"] = {flag for parameter in root.params for flag in parameter.opts}
    for name, value in asdict(DEFAULT_LIMITS).items():
        facts[f"limit {name}"] = {f"default {value}"}
    return facts | _listed("environment", _in_source(r"\bINTERLOCK_[A-Z_]+"))


def routes():
    facts, document = defaultdict(set), openapi.describe(ROUTES)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            _add_operation(facts, f"{method.upper()} {path}", operation)
    requests = {
        name for key, names in facts.items() if key.endswith(" body") for name in names - {"object"}
    }
    for name, schema in document["components"]["schemas"].items():
        _add_schema(facts, f"object {name}", schema)
        # That an answer always has one more field breaks nobody.
        if name not in requests:
            facts.pop(f"object {name}{REQUIRES}", None)
    undocumented = {line: set() for line in asyncio.run(_served()) if line not in facts}
    return facts | undocumented | _listed("error", _error_codes())


def _error_codes():
    """A code is found where it is raised. A recorded one may have moved into a constant since."""
    recorded = re.findall(r"(?m)^error (\w+)", file_of(routes).read_text(encoding="utf-8"))
    raised = _in_source(r'(?:\bcode ?= ?|\bFailed\()"([a-z_]+)"')
    return raised | _in_source(r'"([a-z_]+)"').intersection(recorded)


def language():
    facts = defaultdict(set)
    for name, schema in (
        ("workflow", workflow_schema(ACTIONS.built_in_specs(), strict=True)),
        ("machine", machine_schema()),
    ):
        _add_schema(facts, name, schema)
        for part, definition in schema.get("definitions", {}).items():
            _add_schema(facts, part, definition)
    for verb, options in scenario_keys._KEYS_OF_STEP.items():
        facts[f"scenario step {verb}"] = set(options)
    facts["scenario step expect"] = set(scenario_keys._SUBJECTS)
    facts["scenario"] = set(scenario_keys.SETUP_FIELDS)
    manual = (Path(__file__).parents[2] / "docs/diagnostics.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"`([a-z]+(?:-[a-z0-9]+)+)`", manual))
    facts |= _listed("diagnostic", documented & _in_source(r'"([a-z0-9-]+)"'))
    return facts | _listed("function", FUNCTION_NAMES) | _listed("filter", filters._USAGE)


AREAS = (python, commands, routes, language)


def _listed(kind, names):
    return {f"{kind} {name}": set() for name in names}


def _in_source(pattern):
    texts = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    return {found for text in texts for found in re.findall(pattern, text)}


def _add_object(facts, name, value):
    facts[name] |= {"async"} if inspect.iscoroutinefunction(value) else set()
    if inspect.isclass(value):
        _add_class(facts, name, value)
    elif inspect.isroutine(value):
        _add_signature(facts, name, value)


def _add_class(facts, name, cls):
    own = [each for each in cls.__mro__ if each.__module__.startswith("interlock")]
    exported = {each.__name__ for each in own[1:]} & set(interlock.__all__)
    facts[name] |= {f"extends {base}" for base in exported}
    if issubclass(cls, interlock.InterlockError):
        facts[name].add(f"code {cls.code}")
    if "__init__" in vars(cls):
        _add_signature(facts, name, cls)
    for each in own:
        if each.__name__ in exported:
            continue
        for member in (*vars(each), *inspect.get_annotations(each)):
            if not member.startswith("_") or member in _PROTOCOLS:
                _add_object(facts, f"{name}.{member}", getattr(cls, member, None))


def _add_signature(facts, name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters, 1):
        found = facts[f"{name}({parameter.name})"]
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            found.add(f"position {position}")
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found.add("any number")
        elif parameter.default is parameter.empty:
            facts[name + REQUIRES].add(parameter.name)
        elif isinstance(parameter.default, _PLAIN):
            found.add(f"default {parameter.default!r}")


def _add_command(facts, name, command):
    facts.setdefault(name, set())
    position = 0
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            position += 1
            label, found = f"argument {position}", set()
        else:
            label, *aliases = (*parameter.opts, *parameter.secondary_opts)
            found = {*aliases, "flag" if parameter.is_flag else "takes a value"}
        found |= {f"choice {choice}" for choice in getattr(parameter.type, "choices", ())}
        if parameter.multiple or parameter.nargs == -1:
            found.add("any number")
        if parameter.envvar:
            found.add(f"${parameter.envvar}")
        if parameter.required:
            facts[name + REQUIRES].add(label)
        elif parameter.default is not None and parameter.default is not False:
            found.add(f"default {parameter.default}")
        facts[f"{name} {label}"] = found
    for verb, each in getattr(command, "commands", {}).items():
        _add_command(facts, f"{name} {verb}", each)


def _add_operation(facts, name, operation):
    facts.setdefault(name, set())
    for parameter in operation["parameters"]:
        if parameter["in"] == "query":
            facts[name].add(f"?{parameter['name']}")
    contents = {"body": operation.get("requestBody", {})}
    contents |= {code: each for code, each in operation["responses"].items() if code < "400"}
    for part, holder in contents.items():
        if part == "body" and holder.get("required"):
            facts[name + REQUIRES].add("body")
        elif part != "body":
            facts.setdefault(f"{name} {part}", set())
        for content in holder.get("content", {}).values():
            _add_schema(facts, f"{name} {part}", content["schema"])


def _add_schema(facts, name, schema):
    if not isinstance(schema, dict):
        return
    kinds = schema.get("type", [])
    facts[name] |= {kinds} if isinstance(kinds, str) else set(kinds)
    facts[name] |= {"null" if each is None else f'"{each}"' for each in schema.get("enum", ())}
    if "$ref" in schema:
        facts[name].add(schema["$ref"].rpartition("/")[2])
    if schema.get("required"):
        facts[name + REQUIRES] |= set(schema["required"])
    for key, each in schema.get("properties", {}).items():
        # An empty schema in a branch only repeats a key that all branches share.
        if each or not name.endswith(")"):
            _add_schema(facts, f"{name}.{key}", each)
    _add_schema(facts, f"{name}[]", schema.get("items"))
    _add_schema(facts, f"{name}.*", schema.get("additionalProperties"))
    for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        tested = each.get("if", {}).get("properties", {}).values()
        if case := next((key["const"] for key in tested if "const" in key), None):
            _add_schema(facts, f"{name}({case})", each["then"])
        elif "type" in each or "enum" in each or "$ref" in each:
            _add_schema(facts, name, each)


async def _served():
    """Every route of a real server, so also those of the relay and the console."""
    engine = await Engine.open(None, "key", host=Host())
    try:
        served = HttpServer(engine, add_relay)._runner.app.router.routes()
        lines = {f"{route.method} {route.resource.canonical}" for route in served}
    finally:
        await engine.close()
    return {line for line in lines if not re.match(r"HEAD|\w+ /c/\{community\}/.", line)}
