"""`interlock communities`."""

from typing import Annotated

import typer

from interlock.cli.client.api import Api
from interlock.cli.commands.connected import connected
from interlock.cli.options import FormatOption, LimitOption
from interlock.cli.output.tables import show_list, show_result
from interlock.cli.output.terminal import Format

app = typer.Typer(
    help="List and create communities, as the operator.\n\nExample: interlock communities list"
)


@app.command("list")
@connected
def list_communities(
    api: Api, limit: LimitOption = None, format: FormatOption = Format.TEXT
) -> None:
    """List this server's communities.

    Example: interlock communities list
    """
    columns = {"name": "name", "host": "host", "id": "id"}
    show_list(api.items("communities", limit), columns, format, "No communities.")


@app.command()
@connected
def create(
    api: Api,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    host: Annotated[
        str | None, typer.Option("--host", metavar="HOST", help="The host name that leads to it.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Create a community, and show its first admin's token once.

    Example: interlock communities create acme --host chat.acme.example
    """
    made = api.post("communities", {"name": name, "host": host})
    token = f"Admin token (shown only this once): {made['token']}"
    show_result(made, format, f"Created {name} ({made['id']}).\n{token}")
