"""`interlock communities`."""

from typing import Annotated

import typer

from interlock.cli.client.api import Api
from interlock.cli.options import LimitOption
from interlock.cli.output.tables import listing
from interlock.cli.output.terminal import Output

app = typer.Typer(
    help="List and create communities, as the operator.\n\nExample: interlock communities list"
)


@app.command("list")
def list_communities(api: Api, limit: LimitOption = None) -> Output:
    """List this server's communities.

    Example: interlock communities list
    """
    columns = {"name": "name", "host": "host", "id": "id"}
    return listing(api.items("communities", limit), columns, "No communities.")


@app.command()
def create(
    api: Api,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    host: Annotated[
        str | None, typer.Option("--host", metavar="HOST", help="The host name that leads to it.")
    ] = None,
) -> Output:
    """Create a community, and show its first admin's token once.

    Example: interlock communities create acme --host chat.acme.example
    """
    made = api.post("communities", {"name": name, "host": host})
    token = f"Admin token (shown only this once): {made['token']}"
    return Output(made, f"Created {name} ({made['id']}).\n{token}")
