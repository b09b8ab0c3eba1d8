"""Plays a scenario's steps on its stage, and stops at the first that goes wrong."""

from dataclasses import dataclass
from functools import partial

from interlock.definition.diagnostics import Span
from interlock.engine.commands import chat
from interlock.engine.kernel.work import Work
from interlock.errors import InterlockError, Invalid
from interlock.scenarios.acts import ACTS
from interlock.scenarios.matching import difference, in_expected_order, matches
from interlock.scenarios.model import UNTIL_RETRIES_END, Act, Expectation, Scenario
from interlock.scenarios.observer import Observer
from interlock.scenarios.stage import ALL, Stage
from interlock.store.events import EVENTS
from interlock.store.table import Page
from interlock.store.tasks import NEVER, next_due

# Answers by agents with no time passing, beyond which they are taken to be in an endless loop.
MOST_ANSWERS = 200


@dataclass(frozen=True, slots=True)
class Problem:
    span: Span
    message: str
    details: tuple[str, ...] = ()


class Player:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._observer = Observer(stage)
        cast = stage.setup.members.items()
        self._agents = [(stage.member(name), each.answers) for name, each in cast if each.answers]
        self._answered_up_to = 0

    async def play(self, scenario: Scenario) -> list[Problem]:
        for step in scenario.steps:
            try:
                problems = await (self._act(step) if isinstance(step, Act) else self._expect(step))
            except InterlockError as error:
                span = step.span if isinstance(step, Act) else step[0].span
                problems = [Problem(span, error.message)]
            if problems:
                return problems
        return []

    async def _act(self, act: Act) -> list[Problem]:
        if act.verb == "wait":
            await self._wait(act.args["wait"])
        elif complaint := await self._attempt(act):
            return [Problem(act.span, complaint)]
        await self._settle()
        calls = dict.fromkeys(f"{each.method} {each.url}" for each in self._stage.caller.unmocked)
        return [
            Problem(act.span, f'no mock answers {call}; add one under "mocks"') for call in calls
        ]

    async def _attempt(self, act: Act) -> str | None:
        """How the outcome differs from the acceptance or refusal that was expected."""
        expected = act.args.get("refused")
        try:
            if refusal := await self._stage.write(partial(ACTS[act.verb], self._stage, act.args)):
                raise refusal
        except InterlockError as error:
            if error.code == "scenario_error":
                raise
            if error.code == expected:
                return None
            instead = f", not with {expected}" if expected else ""
            return f'"{act.verb}" was refused with {error.code}{instead}: {error.message}'
        return expected and f'"{act.verb}" was accepted, not refused with {expected}'

    async def _expect(self, expectations: tuple[Expectation, ...]) -> list[Problem]:
        problems = []
        for expectation in expectations:
            wanted, actual = await self._stage.read(partial(self._observer.look, expectation))
            if expectation.in_any_order and isinstance(wanted, list):
                actual = in_expected_order(wanted, actual)
            if not matches(wanted, actual):
                message = f'"{expectation.subject}" is not as expected (- expected, + actual)'
                details = tuple(difference(wanted, actual))
                problems.append(Problem(expectation.span, message, details))
        return problems

    async def _wait(self, length: int | str) -> None:
        clock = self._stage.clock
        if length == UNTIL_RETRIES_END:
            # Only so far: a schedule could go on starting calls that fail.
            latest = clock.now_ms + self._stage.engine.node.limits.wait_seconds * 1000
            while (due := await self._stage.read(_next_call)) <= latest:
                await self._pass_time(due)
        else:
            await self._pass_time(clock.now_ms + int(length) * 1000)

    async def _pass_time(self, until: int) -> None:
        """Agents get their turn at each time that something is due."""
        engine, clock = self._stage.engine, self._stage.clock
        while self._agents and (due := await self._settle()) < until:
            await engine.pass_time(clock, (due - clock.now_ms) / 1000)
        await engine.pass_time(clock, (until - clock.now_ms) / 1000)

    async def _settle(self) -> int:
        for _ in range(MOST_ANSWERS):
            next_due_at = await self._stage.engine.worker.settle()
            if not self._agents or not await self._stage.write(self._answer_a_mention):
                return next_due_at
        raise Invalid(f"agents have answered {MOST_ANSWERS} times in a row: the loop is endless")

    async def _answer_a_mention(self, work: Work) -> bool:
        for event in await EVENTS.page(work.tx, Page(ALL.limit, after=self._answered_up_to)):
            self._answered_up_to = event.seq
            mentions = event.mentions if event.is_message and event.recipient is None else ()
            called = [(agent, text) for agent, text in self._agents if agent.id in mentions]
            for agent, text in called:
                await chat.post_message(work, agent, event.channel, text, event.id)
            if called:
                return True
        return False


async def _next_call(work: Work) -> int:
    return min(due.outside or NEVER for due in await next_due(work.tx))
