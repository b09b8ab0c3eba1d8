"""Adds the options that follow from a command's signature, so that no command repeats them."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from interlock.cli.options import DataOption, FormatOption
from interlock.cli.output.terminal import Format, Output


def wired(command: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a command for Typer.

    A command with the parameter `api` is given a client, and gets the option `--data` that finds
    the server. A command that returns an `Output` gets `--format`, and its result is printed.
    """
    signature = inspect.signature(command, eval_str=True)
    needs_api, has_output = "api" in signature.parameters, signature.return_annotation is Output

    @wraps(command)
    def run(**arguments: Any) -> None:
        if needs_api:
            # Only now, so that the other commands do not load an HTTP client.
            from interlock.cli.client.api import connect

            arguments["api"] = connect(arguments.pop("data"))
        format = arguments.pop("format") if has_output else None
        output = command(**arguments)
        if format:
            output.show(format)

    parameters = [each for each in signature.parameters.values() if each.name != "api"]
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
