"""Parsing definitions on this computer, with the actions of installed packages."""

from collections.abc import Mapping
from pathlib import Path

from interlock.actions.registry import Actions
from interlock.cli.output.failures import showing_source
from interlock.core.machine import Machine
from interlock.core.project import Project, read_project
from interlock.definition.diagnostics import DefinitionError, errors_in
from interlock.definition.files import read_source
from interlock.definition.workflow import Workflow


def parse_files(files: Mapping[str, bytes]) -> Project:
    return read_project(files, Actions().catalog)


def load_one(file: Path) -> Workflow | Machine:
    """Ends the command, showing the errors, if the file has any of its own."""
    project = parse_files({str(file): read_source(file)})
    with showing_source(project.sources):
        if errors_in(project.diagnostics):
            raise DefinitionError(project.diagnostics)
    if project.machines:
        return next(iter(project.machines.values()))
    return project.workflows[str(file)].unwrap()
