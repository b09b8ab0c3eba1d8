"""Decides which stored workflow each file of a project is."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from interlock.core.authority import channel_key
from interlock.core.project import DEFAULT_CHANNEL, Project
from interlock.definition.workflow import Workflow
from interlock.engine.kernel.catalog import Draft
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.work import Work
from interlock.store.projects import FileRecord
from interlock.store.workflows import VERSIONS, WORKFLOWS, WorkflowRow, version_with_digest


def normalized(text: str) -> str:
    """Undo what a checkout or an editor may change: line endings and the byte order mark."""
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def record_of(source: str, workflow: str | None = None) -> FileRecord:
    return FileRecord(digest_of(normalized(source)), workflow)


def has_text(row: WorkflowRow, draft: Draft) -> bool:
    """Whether the workflow's current version is the draft."""
    return row.digest in _digests_of(draft.source)


def _digests_of(text: str) -> list[str]:
    """The digests under which the same text may be stored, the exact one first."""
    bare = normalized(text)
    forms = (bom + bare.replace("\n", end) for bom in ("", "\ufeff") for end in ("\n", "\r\n"))
    return [digest_of(form) for form in (text, *forms)]


class Tracked(Struct, frozen=True):
    """A workflow that came from a file, with that file as it was last applied."""

    row: WorkflowRow
    project: str
    file: str
    version: int
    source: str
    # The rest is read from that file. The channel is None if the text no longer loads.
    name: str
    channel_key: str | None
    outline: frozenset[str]

    def resembles(self, draft: Draft) -> bool:
        """Whether the two share most of their trigger and steps, as they do after an edit."""
        other = _outline(draft.parsed.unwrap())
        return (
            2 * len(self.outline & other) > min(len(self.outline), len(other)) or not self.outline
        )

    def has_text_of(self, draft: Draft) -> bool:
        return normalized(self.source) == normalized(draft.source)

    def is_moved_or_renamed_as(self, draft: Draft) -> bool:
        name = draft.parsed.unwrap().name
        return self._differs_only_in_name(draft) or name == self.name or draft.file == self.file

    def is_evidently(self, draft: Draft) -> bool:
        """Whether the file's path and text alone show that it is this workflow's file."""
        now = draft.parsed.unwrap()
        place = (draft.file, now.name, channel_key(now.channel or DEFAULT_CHANNEL))
        is_edit = place == (self.file, self.name, self.channel_key) and self.resembles(draft)
        is_renamed = draft.file == self.file and self._differs_only_in_name(draft)
        return is_edit or is_renamed or self.has_text_of(draft)

    def _differs_only_in_name(self, draft: Draft) -> bool:
        renamed = self.source.replace(self.name, draft.parsed.unwrap().name, 1)
        return normalized(renamed) == normalized(draft.source)


class Placed(Struct):
    """A file, the channel that it belongs in, and the stored workflow that it is."""

    draft: Draft
    channel: str
    row: WorkflowRow | None = None
    # Set if that workflow came from a project of this member's.
    tracked: Tracked | None = None

    @property
    def is_as_applied(self) -> bool:
        return self.tracked is not None and self.tracked.has_text_of(self.draft)

    @property
    def changes_nothing(self) -> bool:
        """Whether applying the file changes no workflow that belongs to a project."""
        was = self.tracked
        return was is None or self.is_as_applied or has_text(was.row, self.draft)

    @property
    def is_plain_edit(self) -> bool:
        """False if the file renames a project's workflow, or puts an unrelated one in its place."""
        was, draft = self.tracked, self.draft
        names = (draft.file, draft.parsed.unwrap().name)
        return was is not None and (was.file, was.name) == names and was.resembles(draft)


def drafts_of(project: Project) -> list[Draft]:
    return [Draft(project.sources[file], file, each) for file, each in project.workflows.items()]


async def tracked_workflows(work: Work, member: str, drafts: Sequence[Draft]) -> list[Tracked]:
    """The workflows of all the member's projects, with those deleted outside a project."""
    sources, found = {draft.file: draft.source for draft in drafts}, []
    for row in await WORKFLOWS.find(work.tx, order_by="seq", applied_by=member):
        project, file, version = row.project or "", row.file or "", row.applied_version
        if version is None and file in sources:
            # Release 0.1.0 did not record which version came from the file.
            for digest in _digests_of(sources[file]):
                version = version or await version_with_digest(work.tx, row.id, digest)
        stored = await VERSIONS.require(work.tx, row.id, version or row.version)
        try:
            definition = await work.node.catalog.version(work.tx, row.id, stored.seq)
            name, channel = definition.name, channel_key(definition.channel or DEFAULT_CHANNEL)
            outline = _outline(definition)
        except NoLongerLoads:
            name, channel, outline = row.name, None, frozenset()
        found.append(Tracked(row, project, file, stored.seq, stored.source, name, channel, outline))
    return found


def channel_bound_to(
    reference: str, project: str, tracked: Sequence[Tracked], file: str = ""
) -> str | None:
    """The id of the channel that this `channel:` meant when the project was last applied."""
    key = channel_key(reference)
    alike = [each for each in tracked if each.project == project and each.channel_key == key]
    best = min(alike, key=lambda each: (each.row.deleted, each.file != file), default=None)
    return best.row.channel if best else None


def match(files: Sequence[Placed], own: Sequence[Tracked]) -> list[Tracked]:
    """Pair each file with one of the project's workflows. Returns the workflows that are left.

    A workflow keeps its id, runs and webhook URL when either it or its file is renamed.
    """

    def same_name(draft: Draft, each: Tracked) -> bool:
        return draft.parsed.unwrap().name == each.name

    def renamed(draft: Draft, each: Tracked) -> bool:
        """False if files were renumbered, or a webhook's senders would start something else."""
        if draft.file != each.file:
            return False
        rivals = [(file.draft.source, each.source) for file in files if file.row is None]
        rivals += [(draft.source, other.source) for other in free]
        if max(_overlap(*pair) for pair in rivals) > _overlap(draft.source, each.source):
            return False
        return each.row.trigger_on != "webhook" or each.resembles(draft)

    rules: list[Callable[[Draft, Tracked], bool]] = [
        lambda draft, each: draft.file == each.file and same_name(draft, each),
        same_name,
        renamed,
    ]
    free = list(own)
    for is_match in rules:
        for file in (file for file in files if file.row is None):
            here = (each for each in free if each.row.channel == file.channel)
            if found := next((each for each in here if is_match(file.draft, each)), None):
                file.row, file.tracked = found.row, found
                free.remove(found)
    return free


def _outline(definition: Workflow) -> frozenset[str]:
    steps = (f"{id} {step.action}" for id, step in definition.all_steps.items())
    return frozenset([definition.trigger.on, *steps])


def _overlap(one: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    ours, theirs = (set(re.findall(r"\w+", text.lower())) for text in (one, other))
    return len(ours & theirs) / len(ours | theirs)
