"""Applies a project once the bot and the owner are in all its channels, and says what lacks."""

from collections.abc import Iterable
from contextlib import suppress

from interlock.core.authority import ANYONE, LABELS_OF_CHANNEL_ROLE, Audience, runs_channel
from interlock.core.project import DEFAULT_CHANNEL
from interlock.definition.diagnostics import DefinitionError, errors_in
from interlock.definition.template import Template
from interlock.engine.authority.audiences import members_in
from interlock.engine.authority.naming import channel_key
from interlock.engine.commands import apply, projects
from interlock.engine.commands.communities import the_operator
from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.engine.startup import Startup
from interlock.errors import InterlockError
from interlock.hosts.buzz import listings
from interlock.hosts.buzz.client import Refused, RelayClient
from interlock.hosts.buzz.directory import Directory
from interlock.hosts.buzz.listings import Description
from interlock.hosts.notices import Notices, how_to_add
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import is_uuid
from interlock.store.attached import HOST_CHANNELS


class Deployment:
    def __init__(
        self,
        engine: Engine,
        client: RelayClient,
        directory: Directory,
        notices: Notices,
        startup: Startup,
    ) -> None:
        self._engine = engine
        self._client = client
        self._directory = directory
        self._notices = notices
        self._startup = startup
        self._name, project = startup.folder.name, startup.project
        # With an error in a file there is nothing to wait for: applying reports it.
        files = () if errors_in(project.diagnostics) else project.workflows.items()
        self._workflows = {file: parsed.unwrap() for file, parsed in files}
        # By each channel that the project names: whether a workflow there calls outside.
        self._places: dict[str, bool] = {}
        for workflow in self._workflows.values():
            place = workflow.channel or DEFAULT_CHANNEL
            self._places[place] = self._places.get(place, False) or workflow.calls_outside
        # The ids of the channels that it has been applied to, by the names in its files.
        self._bound: dict[str, str] = {}
        self._visible: list[Description] = []
        self._asked_to_join: set[str] = set()
        # Applied, or given up until the next start.
        self.is_over = False

    async def join_open_channels(self) -> None:
        """Only for the first time: a bot that an admin has put out stays out."""
        await self._engine.read(self._engine.first_community.id, self._read_bound)
        missing = [place for place in self._places if not self._joined(place)]
        if not missing:
            return
        seen = await listings.read_descriptions(self._client, self._directory.relay_key)
        self._visible = list(seen.values())
        asked_before = len(self._asked_to_join)
        for place in missing:
            found = self._called(place, self._visible)
            if len(found) == 1 and not found[0].private and await self._is_untried(found[0].id):
                tags = [["h", found[0].id], ["p", self._client.keys.public], ["role", "bot"]]
                # A refusal leaves the bot outside, which `apply_if_ready` reports.
                with suppress(Refused):
                    await self._client.publish(self._client.sign(Kind.ADD_MEMBER, tags))
                self._asked_to_join.add(found[0].id)
        if len(self._asked_to_join) > asked_before:
            await self._directory.refresh()

    async def apply_if_ready(self) -> apply.Applied | None:
        """A fault that nobody on the host can mend is told, or on a first start raised."""
        lacks = [lack for place in self._places if (lack := self._lack(place))]
        if lacks:
            waits = f'The project "{self._name}" is applied as soon as that is done.'
            self._notices.trouble("project", "\n".join([*lacks, waits]))
            return None
        applied = await self._startup.apply()
        self.is_over = True
        if isinstance(applied, InterlockError):
            errors = errors_in(applied.diagnostics) if isinstance(applied, DefinitionError) else ()
            reasons = [str(each) for each in errors] or [f"{applied.message} [{applied.code}]"]
            told = f'The project "{self._name}" was NOT applied; what is stored goes on running.'
            self._notices.warn("\n".join([*reasons, told]))
            return None
        for label in await self._engine.read(self._engine.first_community.id, self._unknown_people):
            self._notices.warn(
                f'A workflow names "{label}", who is nobody here: names and roles on the host do'
                " not count. Run `interlock members add NAME --pubkey KEY [--role ROLE]`."
            )
        return applied

    async def _read_bound(self, work: Work) -> None:
        self._name = await self._startup.project_name(work)
        tracked = await projects.tracked_workflows(work, (await the_operator(work)).id, ())
        for place in self._places:
            if channel := projects.channel_bound_to(place, self._name, tracked):
                self._bound[place] = channel

    async def _unknown_people(self, work: Work) -> list[str]:
        written = [
            template.source
            for workflow in self._workflows.values()
            for step in workflow.all_steps.values()
            for template in step.args.get("to" if step.action == "send_dm" else "from") or ()
            if isinstance(template, Template) and template.is_constant
        ]
        labels = set(Audience.of(written).labels) - {ANYONE, *LABELS_OF_CHANNEL_ROLE["owner"]}
        return [each for each in sorted(labels) if not await members_in(work, Audience.of([each]))]

    def _lack(self, place: str) -> str | None:
        bot, owner, joined = self._client.keys.public, self._directory.owner, self._joined(place)
        name = self._directory.name_of(joined[0].id) if joined else f"#{place.removeprefix('#')}"
        alike = joined or self._called(place, self._visible)
        if len(alike) > 1:
            ids = ", ".join(each.id for each in alike)
            return f"Several channels are called {name}. Write one's id as `channel:`: {ids}"
        if not joined and place in self._bound:
            advice = how_to_add(bot, self._bound[place])
            return f"The bot is not in {name}. {advice}\nOr write another's id as `channel:`."
        if not joined:
            known_id = [place] if is_uuid(place) else [each.id for each in alike]
            return f"The bot is not in {name}. {how_to_add(bot, *known_id)}"
        role = self._directory.rosters[joined[0].id].roles.get(owner)
        if joined[0].archived:
            return f"{name} is archived. Restore it, or take its workflows out of the project."
        if role is None:
            return f"The workflows' owner, {owner}, is not in {name}. Add them to it."
        if self._places[place] and not runs_channel(role):
            return (
                f"A workflow in {name} calls outside, which needs an owner who is an admin there."
                f" Make {'the bot' if owner == bot else owner} one, or start with --owner KEY."
            )
        return None

    def _joined(self, place: str) -> list[Description]:
        return self._called(
            place, map(self._directory.descriptions.__getitem__, self._directory.rosters)
        )

    async def _is_untried(self, channel: str) -> bool:
        community = self._engine.first_community.id
        was_in = await self._engine.read(community, lambda w: HOST_CHANNELS.get(w.tx, channel))
        return was_in is None and channel not in self._asked_to_join

    def _called(self, place: str, channels: Iterable[Description]) -> list[Description]:
        place = self._bound.get(place, place)
        found = [
            each
            for each in channels
            if each.id == place
            or (channel_key(each.name) == channel_key(place) and not each.is_direct)
        ]
        return [each for each in found if not each.archived] or found[:1]
