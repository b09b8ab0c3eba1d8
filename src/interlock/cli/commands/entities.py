"""`interlock entities`."""

from typing import Annotated, Literal

import typer

from interlock.cli.client.api import Api, Item, route
from interlock.cli.client.lookup import names_by_id, short
from interlock.cli.options import LimitOption, MachineArgument, instant, json_object, wrong_usage
from interlock.cli.output.tables import Columns, listing, show_fields, show_table, when
from interlock.cli.output.terminal import Output, say

app = typer.Typer(
    help="Create, inspect and move entities.\n\nExample: interlock entities list order"
)

EntityArgument = Annotated[str, typer.Argument(metavar="ID", help="The entity's id.")]
JsonOption = Annotated[
    str | None, typer.Option(metavar="OBJECT", help="Data to record with the event.")
]
Hold = Literal["reserved", "in_doubt"]
Outcome = Literal["happened", "did_not_happen", "retry"]


@app.command("list")
def list_entities(
    api: Api,
    machine: MachineArgument,
    state: Annotated[str | None, typer.Option(metavar="NAME", help="Only in this state.")] = None,
    hold: Annotated[Hold | None, typer.Option(help="Only those held by an effect.")] = None,
    limit: LimitOption = None,
) -> Output:
    """List a machine's entities.

    Example: interlock entities list order --state paid
    """
    found = api.items(route("entities", machine), limit, state=state, hold=hold)
    columns: Columns = {
        "id": "id",
        "state": "state",
        "hold": "hold",
        "updated": lambda each: when(each["updated_at"]),
    }
    return listing(found, columns, "No entities.")


@app.command()
def show(
    api: Api,
    machine: MachineArgument,
    entity: EntityArgument,
    as_of: Annotated[str | None, typer.Option(metavar="ISO", help="As it was then.")] = None,
) -> Output:
    """Show an entity's state and how it got there.

    Example: interlock entities show order 42 --as-of 2027-01-01T09:00:00Z
    """
    moment = as_of and instant(as_of, "--as-of").isoformat()
    found = api.get(route("entities", machine, entity), as_of=moment)

    def show_text() -> None:
        name = f"{machine} {found['id']}"
        show_fields(
            {"Entity": name, "State": found["state"], "Hold": found["hold"], "Seq": found["seq"]}
        )
        say()
        show_table(found["events"], _event_columns(api))

    return Output(found, show_text)


@app.command()
def history(
    api: Api, machine: MachineArgument, entity: EntityArgument, limit: LimitOption = None
) -> Output:
    """List an entity's whole log, reservations included.

    Example: interlock entities history order 42
    """
    events = api.items(route("entities", machine, entity, "events"), limit)
    return listing(events, _event_columns(api), "No events.")


@app.command()
def create(
    api: Api, machine: MachineArgument, entity: EntityArgument, json: JsonOption = None
) -> Output:
    """Create an entity in its machine's initial state.

    Example: interlock entities create order 42
    """
    request = {"id": entity, "data": json_object(json, "--json")}
    return _state(machine, api.post(route("entities", machine), request))


@app.command()
def transition(
    api: Api,
    machine: MachineArgument,
    entity: EntityArgument,
    event: Annotated[str | None, typer.Argument(metavar="EVENT", help="What happens.")] = None,
    to: Annotated[str | None, typer.Option(metavar="STATE", help="In place of EVENT.")] = None,
    json: JsonOption = None,
    expected_seq: Annotated[
        int | None, typer.Option(metavar="N", help="Refuse if it has moved on from this seq.")
    ] = None,
) -> Output:
    """Move an entity, if its machine allows that.

    Example: interlock entities transition order 42 pay
    """
    if (event is None) == (to is None):
        raise wrong_usage("give either an EVENT or --to STATE")
    data = json_object(json, "--json")
    request = {"event": event, "to": to, "data": data, "expected_seq": expected_seq}
    return _state(machine, api.post(route("entities", machine, entity, "events"), request))


@app.command()
def resolve(
    api: Api,
    machine: MachineArgument,
    entity: EntityArgument,
    outcome: Annotated[Outcome, typer.Argument(metavar="OUTCOME", help="What became of it.")],
) -> Output:
    """Settle an effect that is in doubt, as a keeper.

    Example: interlock entities resolve order 42 did_not_happen
    """
    resolved = api.post(route("entities", machine, entity, "resolve"), {"outcome": outcome})
    return _state(machine, resolved)


def _state(machine: str, entity: Item) -> Output:
    hold = f", and is held ({entity['hold']})" if entity["hold"] else ""
    return Output(entity, f'{machine} "{entity["id"]}" is {entity["state"]}{hold}.')


def _event_columns(api: Api) -> Columns:
    member = names_by_id(api, "members")
    return {
        "seq": "seq",
        "at": lambda event: when(event["at"]),
        "kind": "kind",
        "event": "event",
        "from": "from",
        "to": "to",
        "by": lambda event: member(event["actor"]),
        "run": lambda event: event["run"] and short(event["run"]),
        "data": "data",
    }
