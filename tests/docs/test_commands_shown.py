"""A command that a page shows exists, and takes the options shown."""

import re
from functools import cache

import pytest
import typer

from interlock.cli.app import COMMANDS, build_app
from tests.docs.pages import PAGES, ROOT, name_of


@cache
def command_named(name):
    return typer.main.get_command(build_app([name])).commands[name]


def options_of(command):
    return {"--help", *(name for each in command.params for name in each.opts)}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_command_shown_exists_with_its_options(page):
    shown = r"(?:^|[`$(] ?)interlock ([a-z]+)\b ?([a-z-]*)([^`\n|)#]*)"
    for name, verb, rest in re.findall(shown, page.read_text(encoding="utf-8"), re.M):
        assert name in COMMANDS
        command = command_named(name)
        if verb and hasattr(command, "commands"):
            # `backup FILE` stands for `backup create FILE`.
            command = command.commands.get(verb) or command.commands["create"]
        assert set(re.findall(r"--[a-z-]+", f"{verb}{rest}")) <= options_of(command), name


def test_the_reference_names_every_command():
    reference = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    for name in COMMANDS:
        for verb in getattr(command_named(name), "commands", [""]):
            assert f"`{name} {verb}".strip() in reference
