"""Applies a project, which makes a community match a folder of files."""

from typing import Annotated

import msgspec

from interlock.engine.commands import apply
from interlock.engine.kernel.work import Work
from interlock.server import shapes
from interlock.server.requests.answers import Answer
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Body, Routes
from interlock.store.members import MemberRow

routes = Routes("workflows")

Mark = Annotated[str, msgspec.Meta(max_length=255)]


class ProjectFiles(Body, frozen=True):
    # A "/" would let one project's name pass for the start of another's.
    project: Annotated[str, msgspec.Meta(pattern="^[^/]+$", max_length=255)]
    files: dict[Annotated[str, msgspec.Meta(min_length=1, max_length=1000)], str]
    # Marks that distinguish the files' folder from another of the same name.
    folder: Annotated[list[Mark], msgspec.Meta(max_length=10)] | None = None
    # Whether to use `project` even if that folder was last applied under another name.
    named: bool = False
    only_changes: bool = False
    dry_run: bool = False
    force: bool = False
    map: dict[str, str] | None = None


@routes.call("POST /apply", "Apply a project, all or nothing", size_factor=8)
async def apply_project(call: Call[ProjectFiles]) -> Answer[shapes.Applied]:
    await call.authenticate()
    body = call.body
    project = await apply.read_files(call.engine.node, body.files)

    async def change(work: Work, actor: MemberRow) -> shapes.Applied:
        applied = await apply.apply(
            work,
            actor,
            body.project,
            project,
            folder=body.folder or (),
            named=body.named,
            only_changes=body.only_changes,
            force=body.force,
            mapping=body.map,
        )
        return shapes.Applied.from_result(applied.without_webhooks() if body.dry_run else applied)

    return await call.write(change, dry_run=body.dry_run)
