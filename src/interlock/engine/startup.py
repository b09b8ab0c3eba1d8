"""Applies the folder that a server is started with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from interlock.core.project import Project
from interlock.definition.diagnostics import errors_in
from interlock.engine.commands import apply, folders, projects
from interlock.engine.commands.communities import the_operator
from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.errors import Refusal
from interlock.store.communities import SERVED, get_setting
from interlock.store.workflows import WORKFLOWS


class Folder(NamedTuple):
    name: str
    # By relative path.
    files: Mapping[str, bytes]
    # What tells it from another folder of that name.
    marks: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Startup:
    engine: Engine
    folder: Folder
    project: Project
    # Whether there is something stored to start on.
    has_data: bool

    @classmethod
    async def read(cls, engine: Engine, folder: Folder) -> "Startup":
        project = await apply.read_files(engine.node, folder.files)
        return cls(engine, folder, project, await engine.read(engine.first_community.id, _has_data))

    async def project_name(self, work: Work) -> str:
        name, _, marks = self.folder
        drafts = [] if errors_in(self.project.diagnostics) else projects.drafts_of(self.project)
        source = await folders.source_of(work, await the_operator(work), name, marks, drafts)
        return source.project

    async def apply(self) -> apply.Applied | Refusal:
        """A refusal stops only a first start: runs that are stored must not wait for a folder."""
        name, _, marks = self.folder

        async def job(work: Work) -> apply.Applied:
            return await apply.apply(
                work, await the_operator(work), name, self.project, folder=marks, only_changes=True
            )

        try:
            return await self.engine.write(self.engine.first_community.id, job)
        except Refusal as refusal:
            if not self.has_data:
                raise
            return refusal


async def _has_data(work: Work) -> bool:
    return bool(await get_setting(work.tx, SERVED) or await WORKFLOWS.first(work.tx, "TRUE"))
