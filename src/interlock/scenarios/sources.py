"""Finds scenario files, and the workflows and machines that a scenario runs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from interlock.actions.registry import Actions
from interlock.core.project import Project, read_project
from interlock.definition.diagnostics import DefinitionError, errors_in
from interlock.definition.files import definitions_under, files_under, is_scenario, storable_name
from interlock.definition.workflow import Throttle, Workflow
from interlock.errors import NotFound
from interlock.formats.suggest import did_you_mean
from interlock.limits import YEAR_SECONDS
from interlock.scenarios.model import ScenarioError, Setup

_ONCE = Throttle(limit=1, per=1000 * YEAR_SECONDS)


class Sources(Struct, frozen=True):
    project: Project
    # The plug-ins that its workflows use.
    plugins: Actions
    # The names of the scenario's own copies that are used, since their files were not found.
    fallbacks: tuple[str, ...]

    @property
    def workflows(self) -> list[Workflow]:
        return [parsed.unwrap() for parsed in self.project.workflows.values()]


def find_scenario_files(paths: Iterable[Path]) -> list[Path]:
    """Raises NotFound for a path that is absent or holds none."""
    found: dict[Path, Path] = {}
    for path in map(_existing, paths):
        files = [file for file in files_under(path, set()) if file == path or is_scenario(file)]
        if not files:
            raise NotFound(f"there is no *.test.yaml file in {path}", code="no_scenarios")
        for file in files:
            found.setdefault(Path(os.path.realpath(file)), file)
    return list(found.values())


def load_sources(scenario_file: Path, setup: Setup) -> Sources:
    """Raises DefinitionError if what the scenario runs would not pass `interlock check`."""
    plugins = Actions()

    def read(files: Mapping[str, str | bytes]) -> Project:
        return read_project(files, plugins.catalog)

    files: dict[str, str | bytes] = {**_definitions(scenario_file, setup.files)}
    if setup.workflows:
        files = {file: files[file] for file in _chosen(read(files), setup.workflows)}
    present = set(_names(read(files)).values()) if setup.fallback else set()
    copies = {
        storable_name(f"{scenario_file}#{name}"): text for name, text in setup.fallback.items()
    }
    names = _names(read(copies))
    used = {file: text for file, text in copies.items() if names.get(file) not in present}
    project = read({**files, **used})
    if errors := errors_in(project.check()):
        raise DefinitionError(errors)
    _require_workflows(project, setup, scenario_file)
    for file, parsed in project.workflows.items():
        adapted = _adapted(parsed.unwrap(), setup)
        project.workflows[file] = replace(parsed, value=adapted, partial=adapted)
    return Sources(project, plugins, tuple(file.rpartition("#")[2] for file in used))


def unknown(kind: str, name: str, known: Iterable[str], hint: str) -> ScenarioError:
    if near := did_you_mean(name, known):
        hint = f'did you mean "{near}"?'
    return ScenarioError(f'there is no {kind} "{name}"; {hint}')


def _existing(path: Path) -> Path:
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise NotFound(f"there is no file or folder {path}", code="no_such_path")
    return path


def _definitions(scenario_file: Path, written: Iterable[str]) -> dict[str, bytes]:
    seen = {os.path.realpath(scenario_file)}
    paths = (_existing(Path(os.path.normpath(scenario_file.parent / each))) for each in written)
    found = (each for path in paths for each in definitions_under(path, seen))
    return {storable_name(str(file)): content for file, content in found}


def _names(project: Project) -> dict[str, tuple[str, str]]:
    """What each file defines: its kind and its name."""
    workflows = (parsed.partial for parsed in project.workflows.values())
    return {
        **{each.definition.file: ("machine", each.name) for each in project.machines.values()},
        **{each.file: ("workflow", each.name) for each in workflows if each},
    }


def _chosen(project: Project, wanted: Sequence[str]) -> list[str]:
    names = _names(project)
    chosen = [file for file, (kind, name) in names.items() if kind == "machine" or name in wanted]
    missing = [name for name in wanted if ("workflow", name) not in names.values()]
    # A file too broken to have a name may be the wanted one, and a fallback must not hide that.
    broken = (file for file in project.sources if file not in names)
    return [*chosen, *(f for f in broken if any(name in project.sources[f] for name in missing))]


def _require_workflows(project: Project, setup: Setup, scenario_file: Path) -> None:
    names = [parsed.unwrap().name for parsed in project.workflows.values()]
    for name in (*setup.workflows, *setup.run_once):
        if name not in names:
            raise unknown("workflow", name, names, 'name its file under "files"')
    if not names and not project.machines:
        raise ScenarioError(f'there is no workflow beside {scenario_file}; name some under "files"')


def _adapted(workflow: Workflow, setup: Setup) -> Workflow:
    changes: dict[str, Any] = {"channel": setup.channel or workflow.channel}
    if workflow.name in setup.run_once:
        changes |= {"throttle": _ONCE, "enabled": True}
    return replace(workflow, **changes)
