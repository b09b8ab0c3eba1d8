"""Applies the folder that a server is started with."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from interlock.core.project import Project
from interlock.definition.diagnostics import errors_in
from interlock.engine.commands import apply
from interlock.engine.commands.apply import folders, matching
from interlock.engine.commands.communities import the_operator
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.work import Work
from interlock.errors import Refusal
from interlock.store.communities import SERVED, first_community, get_setting
from interlock.store.database import SYSTEM
from interlock.store.workflows import WORKFLOWS


class Folder(NamedTuple):
    name: str
    # By relative path.
    files: Mapping[str, bytes]
    # These distinguish it from another folder with the same name.
    marks: Sequence[str] = ()


class Startup(Struct, frozen=True):
    jobs: Jobs
    community: str
    folder: Folder
    project: Project
    # Whether the server has stored data to run on if the folder is refused.
    has_data: bool

    @classmethod
    async def read(cls, jobs: Jobs, folder: Folder) -> "Startup":
        """Parse the folder, which is for the first community."""
        project = await apply.read_files(jobs.node, folder.files)
        community = (await jobs.database.read(SYSTEM, first_community)).id
        return cls(jobs, community, folder, project, await jobs.read(community, _has_data))

    async def project_name(self, work: Work) -> str:
        name, _, marks = self.folder
        drafts = [] if errors_in(self.project.diagnostics) else matching.drafts_of(self.project)
        source = await folders.source_of(work, await the_operator(work), name, marks, drafts)
        return source.project

    async def apply(self) -> apply.Applied | Refusal:
        """Raise a refusal only at a first start. Later, stored runs must go on all the same."""
        name, _, marks = self.folder

        async def job(work: Work) -> apply.Applied:
            return await apply.apply(
                work, await the_operator(work), name, self.project, folder=marks, only_changes=True
            )

        try:
            return await self.jobs.write(self.community, job)
        except Refusal as refusal:
            if not self.has_data:
                raise
            return refusal


async def _has_data(work: Work) -> bool:
    return bool(await get_setting(work.tx, SERVED) or await WORKFLOWS.find_any(work.tx))
