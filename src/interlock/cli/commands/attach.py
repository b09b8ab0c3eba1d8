"""`interlock attach`, and the options that it shares with `interlock import`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from interlock.cli.commands import serve
from interlock.cli.options import usage_of
from interlock.cli.output.terminal import YELLOW, say, warn
from interlock.cli.sources.files import read_file
from interlock.engine.kernel.vault import warn_if_exposed
from interlock.hosts.buzz.adapter import BuzzAdapter
from interlock.hosts.buzz.client import web_url
from interlock.hosts.context import Context
from interlock.hosts.link import Link, ShowApplied
from interlock.nostr.keys import Keys, read_public_key, read_secret_key

RelayArgument = Annotated[
    str, typer.Argument(metavar="RELAY_URL", help="The Buzz relay, such as wss://buzz.example.com.")
]
KeyFileOption = Annotated[
    Path | None,
    typer.Option(
        envvar="INTERLOCK_BOT_KEY_FILE",
        metavar="FILE",
        help="A secret key, as hex or nsec. Default: INTERLOCK_BOT_KEY, else the data folder's.",
    ),
]
OwnerOption = Annotated[
    str | None,
    typer.Option(
        envvar="INTERLOCK_OWNER",
        metavar="KEY",
        help="Whose standing in each channel the workflows have, as hex or npub. Default: the bot.",
    ),
]


def attach(
    relay_url: RelayArgument,
    folder: serve.FolderArgument = None,
    owner: OwnerOption = None,
    key_file: KeyFileOption = None,
    *,
    flags: serve.ServerFlags,
) -> None:
    """Run the engine and its API as a bot on a Buzz relay, until interrupted.

    Channels and members are the relay's. Workflows, runs, webhooks and machines stay here.

    Example: interlock attach wss://buzz.example.com workflows --owner npub1...
    """
    with usage_of("RELAY_URL"):
        url = web_url(relay_url)
    with usage_of("--owner"):
        owner = owner and read_public_key(owner, "the owner's key")
    keys, in_yellow = given_keys(key_file), lambda text: warn(text, YELLOW)

    def make_link(on_applied: ShowApplied, bot_keys: Keys) -> Link:
        return Link(
            Context(BuzzAdapter(url, bot_keys, in_yellow), say, in_yellow), on_applied, owner
        )

    serve.run_server(folder, flags, attach=make_link, keys=keys)


def given_keys(key_file: Path | None) -> Keys | None:
    if key_file is not None:
        warn_if_exposed(key_file)
        return read_secret_key(
            read_file(key_file).decode(errors="replace"), f"the key in {key_file}"
        )
    text = os.environ.get("INTERLOCK_BOT_KEY")
    return read_secret_key(text, "INTERLOCK_BOT_KEY") if text else None
