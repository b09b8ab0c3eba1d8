"""`interlock secrets`."""

import sys
from getpass import getpass
from typing import Annotated

import typer

from interlock.cli.client.api import Api, route
from interlock.cli.client.lookup import channel_id, names_by_id
from interlock.cli.options import LimitOption, listed, wrong_usage
from interlock.cli.output.tables import Columns, listing, when
from interlock.cli.output.terminal import Output, one_line, say
from interlock.cli.sources.files import read_standard_input

app = typer.Typer(
    help="Set and delete secrets. None can be read back.\n\nExample: interlock secrets set DEPLOY"
)

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="As in {{secrets.NAME}}.")]
MachineOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="It belongs to this machine's effects.")
]


@app.command("list")
def list_secrets(api: Api, limit: LimitOption = None) -> Output:
    """List secrets and where each may be used.

    Example: interlock secrets list
    """
    channel, member = names_by_id(api, "channels"), names_by_id(api, "members")
    columns: Columns = {
        "name": "name",
        "machine": "machine",
        "hosts": lambda each: each["hosts"] or "any",
        "channels": lambda each: [channel(one) for one in each["channels"]],
        "set by": lambda each: member(each["setter"]),
        "updated": lambda each: when(each["updated_at"]),
    }
    return listing(api.items("secrets", limit), columns, "No secrets.")


@app.command("set")
def set_secret(
    api: Api,
    name: NameArgument,
    value: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Default: standard input, or a prompt.")
    ] = None,
    host: Annotated[
        list[str] | None,
        typer.Option("--host", metavar="HOST", help="It may be sent only to these. Repeatable."),
    ] = None,
    channel: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Others' workflows there may use it. Repeatable."),
    ] = None,
    any_host: Annotated[bool, typer.Option("--any-host", help="Remove its hosts.")] = False,
    unshare: Annotated[bool, typer.Option("--unshare", help="Remove its channels.")] = False,
    machine: MachineOption = None,
    for_workflows: Annotated[
        bool, typer.Option("--for-workflows", help="Even if a machine's secret has this name.")
    ] = False,
    grace: Annotated[
        str | None,
        typer.Option(metavar="DURATION", help="How long the old value still verifies signatures."),
    ] = None,
) -> Output:
    """Set or replace a secret. Its hosts and channels stay, unless you give others.

    Example: interlock secrets set DEPLOY --host deploy.example.com < token.txt
    """
    if any_host and host:
        raise wrong_usage("it contradicts --host", "--any-host")
    if unshare and channel:
        raise wrong_usage("it contradicts --channel", "--unshare")
    if for_workflows and machine:
        raise wrong_usage("it contradicts --machine", "--for-workflows")
    channels = [channel_id(api, each) for each in listed(channel)]
    if value is None:
        is_typed = sys.stdin is not None and sys.stdin.isatty()
        value = getpass(f"Value of {one_line(name)}: ") if is_typed else read_standard_input()
    if not value:
        raise wrong_usage("the value is empty; pipe it in, type it at the prompt or use --value")
    scope = {
        "hosts": [] if any_host else listed(host) or None,
        "channels": [] if unshare else channels or None,
        "machine": "" if for_workflows else machine or None,
    }
    saved = api.send("PUT", route("secrets", name), {"value": value, "grace": grace, **scope})
    hosts = ", ".join(saved["hosts"]) or "any host"
    return Output(saved, f"Set {name}. It may be sent to {hosts}.")


@app.command()
def delete(api: Api, name: NameArgument, machine: MachineOption = None) -> None:
    """Delete a secret.

    Example: interlock secrets delete DEPLOY
    """
    api.send("DELETE", route("secrets", name), machine=machine)
    say(f"Deleted {name}.")
