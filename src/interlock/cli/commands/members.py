"""`interlock members`."""

from typing import Annotated

import typer

from interlock.cli.client.api import Api, route
from interlock.cli.client.lookup import member_id
from interlock.cli.options import LimitOption, MemberArgument, listed
from interlock.cli.output.tables import listing
from interlock.cli.output.terminal import Output, say
from interlock.errors import NotFound
from interlock.formats.text import name_key

app = typer.Typer(
    help="Manage members, their roles and their tokens.\n\nExample: interlock members list"
)


@app.command("list")
def list_members(api: Api, limit: LimitOption = None) -> Output:
    """List the community's members.

    Example: interlock members list
    """
    columns = {"name": "name", "roles": "roles", "id": "id"}
    return listing(api.items("members", limit), columns, "No members.")


@app.command()
def add(
    api: Api,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call them.")],
    role: Annotated[
        list[str] | None, typer.Option("--role", metavar="ROLE", help="Repeat it, or use commas.")
    ] = None,
    pubkey: Annotated[
        str | None, typer.Option(metavar="HEX", help="Their own Nostr key, in place of a token.")
    ] = None,
) -> Output:
    """Add a member, and show their token once.

    Example: interlock members add alice --role finance
    """
    added = api.post("members", {"name": name, "roles": listed(role), "pubkey": pubkey})
    token = f"\nToken (shown only this once): {added['token']}" if added.get("token") else ""
    return Output(added, f"Added {name} ({added['id']}).{token}")


@app.command()
def roles(
    api: Api,
    member: MemberArgument,
    only: Annotated[
        list[str] | None, typer.Argument(metavar="ROLE...", help="These replace all their roles.")
    ] = None,
    add: Annotated[list[str] | None, typer.Option(metavar="ROLE", help="Grant it.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="ROLE", help="Take it away.")] = None,
) -> Output:
    """Show or change a member's roles.

    Example: interlock members roles alice --add oncall --remove finance
    """
    path = _route(api, member)
    found = api.get(path)
    if only or add or remove:
        held = [*(_roles(only) or found["roles"]), *_roles(add)]
        if absent := [role for role in _roles(remove) if role not in held]:
            raise NotFound(f'{found["name"]} does not have the role "{absent[0]}"')
        found = api.send("PATCH", path, {"roles": sorted(set(held) - set(_roles(remove)))})
    return Output(found, f"{found['name']}: {', '.join(found['roles']) or 'no roles'}")


@app.command()
def remove(api: Api, member: MemberArgument) -> None:
    """Remove a member from the community.

    Example: interlock members remove alice
    """
    api.send("DELETE", _route(api, member))
    say(f"Removed {member}.")


@app.command()
def token(api: Api, member: MemberArgument) -> Output:
    """Print a further token for a member.

    Example: INTERLOCK_TOKEN=$(interlock members token alice) interlock dms
    """
    issued = api.post(f"{_route(api, member)}/tokens")
    return Output(issued, issued["token"])


@app.command()
def revoke(api: Api, member: MemberArgument) -> None:
    """Revoke all of a member's tokens.

    Example: interlock members revoke alice
    """
    api.send("DELETE", f"{_route(api, member)}/tokens")
    say(f"Revoked the tokens of {member}.")


def _route(api: Api, typed: str) -> str:
    return route("members", member_id(api, typed))


def _roles(written: list[str] | None) -> list[str]:
    return [name_key(role.removeprefix("@")) for role in listed(written)]
