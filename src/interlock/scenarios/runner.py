"""Runs scenario files. A problem with one file gives a failed result, and stops no other."""

import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct, field

from interlock.definition.diagnostics import DefinitionError, Diagnostic, Span, errors_in
from interlock.definition.files import read_source
from interlock.engine.entities.waitlists import awaited_entity
from interlock.engine.kernel.work import Work
from interlock.engine.waiting.listeners import BLANK_MATCH, MATCH_ERROR, UNKNOWN_SENDER
from interlock.errors import InterlockError, Invalid, NotFound
from interlock.scenarios.coverage import Coverage
from interlock.scenarios.execution import Execution, Problem
from interlock.scenarios.model import Scenario, Setup
from interlock.scenarios.observer import subject_of
from interlock.scenarios.parse import parse_scenarios
from interlock.scenarios.sandbox import ALL, Sandbox, declined, open_sandbox
from interlock.scenarios.sources import Sources, find_scenario_files, load_sources
from interlock.store.events import EVENTS
from interlock.store.runs import RUNS

_HINTS_SHOWN = 5
_SURPRISING_REASONS = ("filter_error", "workflow_disabled", "invalid_inputs", "missing_value")


class Result(Struct):
    file: str
    name: str
    line: int = 1
    seconds: float = 0
    problems: list[Problem] = []
    # Errors in the scenario file itself, or in what it runs.
    diagnostics: list[Diagnostic] = []
    notes: list[str] = []

    @property
    def passed(self) -> bool:
        return not self.problems and not self.diagnostics


class Report(Struct):
    results: list[Result] = []
    coverage: Coverage = field(default_factory=Coverage)

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if not result.passed]


async def run_scenarios(paths: Iterable[Path], keyword: str | None = None) -> Report:
    """`keyword` picks scenarios by part of their name or file. Raises NotFound if none is left."""
    report = Report()
    for file in find_scenario_files(paths):
        report.results += await _run_file(file, keyword or "", report.coverage)
    if not report.results:
        raise NotFound(f'no scenario has "{keyword}" in its name', code="no_scenarios")
    return report


async def _run_file(file: Path, keyword: str, coverage: Coverage) -> list[Result]:
    try:
        parsed = parse_scenarios(read_source(file), str(file))
    except Invalid as error:
        return [Result(str(file), file.name, problems=[Problem(Span(), error.message)])]
    if parsed.value is None:
        return [Result(str(file), file.name, diagnostics=list(parsed.diagnostics))]
    results = [
        await _run(file, scenario, coverage)
        for scenario in parsed.value
        if keyword.casefold() in f"{file.name} {scenario.name}".casefold()
    ]
    # The file's warnings are shown once. They may be why a scenario passes or fails.
    for first in results[:1]:
        first.notes[:0] = map(str, parsed.diagnostics)
    return results


async def _run(file: Path, scenario: Scenario, coverage: Coverage) -> Result:
    result, began = Result(str(file), scenario.name, scenario.span.line), time.perf_counter()
    try:
        sources = load_sources(file, scenario.setup)
        result.notes += [f"ran the scenario's own copy of {name}" for name in sources.fallbacks]
        async with open_sandbox(scenario.setup, sources) as sandbox:
            result.problems = await Execution(sandbox).run(scenario)
            await sandbox.read(partial(coverage.add, sandbox))
            result.notes += _mocks_of_unknown_steps(scenario.setup, sources)
            kinds = None if result.problems else _surprises(scenario)
            result.notes += await sandbox.read(partial(_hints, sandbox, kinds))
            result.notes += await sandbox.read(_missed_events)
    except DefinitionError as error:
        result.diagnostics = errors_in(error.diagnostics)
    except InterlockError as error:
        result.problems = [Problem(scenario.span, f"the set-up failed: {error.message}")]
    result.seconds = time.perf_counter() - began
    return result


def _mocks_of_unknown_steps(setup: Setup, sources: Sources) -> list[str]:
    steps = {step for workflow in sources.workflows for step in workflow.all_steps}
    named = dict.fromkeys(mock.step.partition(":")[0] for mock in setup.mocks if mock.step)
    return [
        f'a mock names the step "{step}", which is in no workflow'
        for step in named
        if step not in steps
    ]


def _surprises(scenario: Scenario) -> set[str]:
    """The run statuses and decisions that a scenario does not check, but may be why it passes."""
    asked = {each.subject for step in scenario.steps if isinstance(step, tuple) for each in step}
    return {
        *(() if asked & {"run", "runs"} else ("failed", "pending")),
        *(() if "decisions" in asked else _SURPRISING_REASONS),
    }


async def _hints(sandbox: Sandbox, only: set[str] | None, work: Work) -> list[str]:
    """The latest errors of runs, and reasons why none started. `only` selects some kinds."""
    ended = [
        f'a run of "{sandbox.workflow_name(run)}" ended {run.status}'
        + (f' at step "{run.error.step}"' if run.error.step else "")
        + f": {run.error.message} [{run.error.code}]"
        for run in await RUNS.page(work.tx, ALL)
        if run.error and (only is None or run.status in only)
    ]
    early = [
        f'a run of "{sandbox.workflow_name(run)}" still waits for the entity {entity}'
        for run in await RUNS.page(work.tx, ALL, status="pending")
        if (only is None or run.status in only) and (entity := await awaited_entity(work, run))
    ]
    unstarted = [
        f'"{sandbox.workflow_name(row)}" did not start: {row.message} [{row.reason}]'
        for row in await declined(work, ALL)
        if only is None or row.reason in only
    ]
    return [*ended[-_HINTS_SHOWN:], *early[-_HINTS_SHOWN:], *unstarted[-_HINTS_SHOWN:]]


async def _missed_events(work: Work) -> list[str]:
    """The notices to owners about a wait or a `cancel_on` that may have missed its event."""
    found = [
        event.content.partition("\n")[0]
        for event in await EVENTS.page(work.tx, ALL)
        if subject_of(work, event) == "notices"
        and any(
            f"[{reason}]" in event.content for reason in (BLANK_MATCH, MATCH_ERROR, UNKNOWN_SENDER)
        )
    ]
    return list(dict.fromkeys(found))[-_HINTS_SHOWN:]
