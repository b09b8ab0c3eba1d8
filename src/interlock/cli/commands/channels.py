"""`interlock channels`."""

from typing import Annotated, Literal

import typer

from interlock.cli.client.api import Api, route
from interlock.cli.client.lookup import channel_id, member_id, short
from interlock.cli.commands import messages
from interlock.cli.options import ChannelArgument, LimitOption, MemberArgument
from interlock.cli.output.tables import Columns, listing
from interlock.cli.output.terminal import Output, say

app = typer.Typer(
    help="Manage, read and post in channels.\n\nExample: interlock channels read general"
)
app.command()(messages.post)
app.command()(messages.read)
app.command()(messages.react)
Role = Literal["owner", "admin", "member"]


@app.command("list")
def list_channels(api: Api, limit: LimitOption = None) -> Output:
    """List channels.

    Example: interlock channels list
    """
    columns: Columns = {
        "id": lambda each: short(each["id"]),
        "name": "name",
        "private": "private",
        "archived": lambda each: each["archived"] or None,
        "topic": "topic",
    }
    return listing(api.items("channels", limit), columns, "No channels.")


@app.command()
def create(
    api: Api,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    public: Annotated[bool, typer.Option("--public", help="Let any member join.")] = False,
) -> Output:
    """Create a channel that you own.

    Example: interlock channels create ops --public
    """
    made = api.post("channels", {"name": name, "private": not public})
    return Output(made, f"Created #{made['name']} ({made['id']}).")


@app.command()
def archive(api: Api, channel: ChannelArgument) -> None:
    """Archive a channel, so that nothing more is posted in it.

    Example: interlock channels archive ops
    """
    say(f"Archived #{api.send('PATCH', _route(api, channel), {'archived': True})['name']}.")


@app.command()
def unarchive(api: Api, channel: ChannelArgument) -> None:
    """Open an archived channel again.

    Example: interlock channels unarchive ops
    """
    say(f"Reopened #{api.send('PATCH', _route(api, channel), {'archived': False})['name']}.")


@app.command()
def topic(
    api: Api,
    channel: ChannelArgument,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="The new topic.")] = None,
) -> None:
    """Show or set a channel's topic.

    Example: interlock channels topic ops "Release week"
    """
    path = _route(api, channel)
    found = api.get(path) if text is None else api.send("PATCH", path, {"topic": text})
    if not found["topic"]:
        say(f"#{found['name']} has no topic.")
    else:
        say(found["topic"] if text is None else f"The topic of #{found['name']} is set.")


@app.command()
def members(api: Api, channel: ChannelArgument, limit: LimitOption = None) -> Output:
    """List a channel's members.

    Example: interlock channels members ops
    """
    found = api.items(f"{_route(api, channel)}/members", limit)
    return listing(found, {"name": "name", "role": "role", "id": "id"}, "No members.")


@app.command()
def add(
    api: Api,
    channel: ChannelArgument,
    member: MemberArgument,
    role: Annotated[
        Role | None, typer.Option(help="Their role there. Default: the one they have, or member.")
    ] = None,
) -> None:
    """Add a member to a channel, or change their role in it.

    Example: interlock channels add ops alice --role admin
    """
    path = f"{_route(api, channel)}/members/{member_id(api, member)}"
    say(f"{member} is in {channel}, as {api.send('PUT', path, {'role': role})['role']}.")


@app.command()
def remove(api: Api, channel: ChannelArgument, member: MemberArgument) -> None:
    """Take a member out of a channel.

    Example: interlock channels remove ops alice
    """
    api.send("DELETE", f"{_route(api, channel)}/members/{member_id(api, member)}")
    say(f"Removed {member} from {channel}.")


def _route(api: Api, typed: str) -> str:
    return route("channels", channel_id(api, typed))
