"""`interlock console`."""

import webbrowser
from typing import Annotated

import typer

from interlock.cli.client.api import Api
from interlock.cli.output.terminal import say


def console(
    api: Api,
    browser: Annotated[bool, typer.Option("--open", help="Open it in a browser too.")] = False,
) -> None:
    """Print a link that signs you in to the web console. It works once, within 15 minutes.

    Example: interlock console --open
    """
    url = api.post("console/links")["url"]
    say(url)
    if browser:
        webbrowser.open(url)
