"""The parser's entry points, with the built-in actions."""

from functools import partial

from interlock.actions.registry import Actions
from interlock.core import project
from interlock.definition import load

ACTIONS = Actions().catalog

parse_workflow = partial(load.parse_workflow, actions=ACTIONS)
parse_definition = partial(load.parse_definition, actions=ACTIONS)
read_project = partial(project.read_project, actions=ACTIONS)
