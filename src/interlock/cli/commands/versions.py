"""The saved versions of a workflow or of a machine."""

from typing import Annotated

import typer

from interlock.cli.client.api import Api
from interlock.cli.client.lookup import names_by_id
from interlock.cli.output.tables import Columns, listing, when
from interlock.cli.output.terminal import Format, say_document
from interlock.errors import NotFound

SourceOption = Annotated[bool, typer.Option("--source", help="Print only its file.")]
VersionOption = Annotated[
    int | None, typer.Option("--source", metavar="VERSION", help="Print that version's file.")
]
ExpectedVersionOption = Annotated[
    int | None,
    typer.Option(
        metavar="VERSION", min=0, help="The one that the file was made from; refused if it is old."
    ),
]


def show(api: Api, path: str, source_of: int | None, limit: int | None, format: Format) -> None:
    if source_of is not None:
        sources = {each["version"]: each["source"] for each in api.items(path)}
        if source_of not in sources:
            raise NotFound(f"there is no version {source_of}; the latest is {max(sources)}")
        say_document(sources[source_of])
        return
    member = names_by_id(api, "members")
    columns: Columns = {
        "version": "version",
        "saved": lambda each: when(each["created_at"]),
        "by": lambda each: member(each["author"]),
        "note": lambda each: "forced" if each.get("forced") else None,
    }
    listing(api.items(path, limit), columns, "No versions.").show(format)
