"""Adds the options that follow from a command's signature, so that no command repeats them."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any, get_type_hints

from interlock.cli.options import DataOption, FormatOption
from interlock.cli.output.terminal import Format, Output


def wired(command: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a command for Typer.

    A command with the parameter `api` is given a client, and gets the option `--data` that finds
    the server. A command that returns an `Output` gets `--format`, and its result is printed.
    The parameter `flags` is a dataclass, and each of its fields becomes an option.
    """
    signature = inspect.signature(command, eval_str=True)
    needs_api, has_output = "api" in signature.parameters, signature.return_annotation is Output
    flags = signature.parameters["flags"].annotation if "flags" in signature.parameters else None

    @wraps(command)
    def run(**arguments: Any) -> None:
        if needs_api:
            # Only now, so that the other commands do not load an HTTP client.
            from interlock.cli.client.api import connect

            arguments["api"] = connect(arguments.pop("data"))
        if flags:
            arguments["flags"] = flags(*(arguments.pop(each.name) for each in fields(flags)))
        format = arguments.pop("format") if has_output else None
        output = command(**arguments)
        if format:
            output.show(format)

    parameters = []
    for each in signature.parameters.values():
        if flags and each.name == "flags":
            types = get_type_hints(flags, include_extras=True)
            parameters += [_option(f.name, types[f.name], f.default) for f in fields(flags)]
        elif each.name != "api":
            parameters.append(each)
    if has_output:
        parameters.append(_option("format", FormatOption, Format.TEXT))
    if needs_api:
        parameters.append(_option("data", DataOption, None))
    # Typer reads both the signature and the annotations.
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _option(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=default, annotation=annotation)
