"""`interlock import`."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from interlock.cli.commands.attach import KeyFileOption, RelayArgument, given_keys
from interlock.cli.commands.serve import DataOption
from interlock.cli.options import DEFAULT_DATA, FormatOption, usage_of
from interlock.cli.output.failures import show_diagnostics, tally
from interlock.cli.output.terminal import GREEN, RED, Format, count, one_line, say, say_json
from interlock.cli.sources.definitions import parse_files
from interlock.cli.sources.files import read_paths
from interlock.definition.diagnostics import errors_in
from interlock.engine.kernel.vault import RELAY_KEY, Vault, load_or_create_key
from interlock.errors import Invalid
from interlock.hosts.buzz.client import web_url
from interlock.hosts.buzz.differences import as_refused, changed_meanings
from interlock.hosts.buzz.importing import fetch_definitions, save_definitions
from interlock.nostr.keys import Keys
from interlock.server.process.data_folder import DataFolder

_ACTIONS = {
    "written": "wrote",
    "unchanged": "unchanged:",
    "kept": "kept, though the relay's differs:",
}


def import_workflows(
    relay_url: RelayArgument,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", file_okay=False, help="Where the files go.")
    ] = Path("workflows"),
    key_file: KeyFileOption = None,
    data: DataOption = DEFAULT_DATA,
    format: FormatOption = Format.TEXT,
) -> None:
    """Copy a Buzz relay's workflows to a folder, and check them. No file is overwritten.

    It sees the channels that its key can read: give a member's key for private ones.

    Example: interlock import wss://buzz.example.com workflows --key-file my.key
    """
    with usage_of("RELAY_URL"):
        url = web_url(relay_url)
    try:
        keys = given_keys(key_file) or _bots_keys(data)
        saved = save_definitions(asyncio.run(fetch_definitions(url, keys)), folder)
    except OSError as error:
        message = f'cannot use "{error.filename or folder}": {error.strerror}'
        raise Invalid(message, code="unwritable_file") from None
    project = parse_files(read_paths([folder]) if saved else {})
    found = [as_refused(each) for each in project.check()]
    for each in saved:
        if (parsed := project.workflows.get(str(each.file))) and parsed.partial:
            found += changed_meanings(parsed.partial, project.sources[str(each.file)])
    found.sort(key=lambda diagnostic: (diagnostic.file, diagnostic.span))
    if format is Format.JSON:
        listed = [each.to_json() for each in saved]
        say_json({"workflows": listed, "diagnostics": [each.to_json() for each in found]})
    elif saved:
        show_diagnostics(found, project.sources)
        for each in saved:
            say(f"{_ACTIONS[each.action]} {each.file} (#{one_line(each.definition.channel_name)})")
        summary = f"Found {count(len(saved), 'workflow')}: {tally(found)}."
        say(summary, RED if errors_in(found) else GREEN)
        say("Buzz still runs its own copies. Delete them there before `interlock attach`.")
    else:
        say(f"Found no workflows in the channels that the key {keys.public} can read.")
        say("For private channels, add that key to them or give a member's with --key-file.")
    raise typer.Exit(int(bool(errors_in(found))))


def _bots_keys(data: Path) -> Keys:
    secret = os.environ.get("INTERLOCK_SECRET_KEY")
    secret = load_or_create_key(DataFolder(data).key_file) if secret is None else secret
    return Keys(Vault(secret).derive(RELAY_KEY))
