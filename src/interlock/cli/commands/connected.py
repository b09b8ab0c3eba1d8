"""The decorator and the arguments that the commands which talk to a server share."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from interlock.cli.client.api import Api
from interlock.cli.client.discovery import find_server

DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="DIR", exists=True, file_okay=False, help="A local server's data folder."
    ),
]
ChannelArgument = Annotated[str, typer.Argument(metavar="CHANNEL", help="Its name or id.")]
MemberArgument = Annotated[str, typer.Argument(metavar="MEMBER", help="Their name or id.")]
WorkflowArgument = Annotated[
    str, typer.Argument(metavar="WORKFLOW", help="Its name, CHANNEL/NAME or its id.")
]
MachineArgument = Annotated[str, typer.Argument(metavar="MACHINE", help="Its name.")]


def connected(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an `Api` as its first argument, and the `--data` option that finds it."""

    @wraps(command)
    def run(*, data: Path | None = None, **arguments: Any) -> None:
        command(Api(find_server(data), partial(find_server, data)), **arguments)

    _, *own = inspect.signature(command).parameters.values()
    data = inspect.Parameter(
        "data", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=DataOption
    )
    # Typer reads both the signature and the annotations.
    vars(run)["__signature__"] = inspect.Signature([*own, data])
    run.__annotations__ = {each.name: each.annotation for each in (*own, data)}
    return run
