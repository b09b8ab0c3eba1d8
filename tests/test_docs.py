"""The manual's examples load, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from interlock.core.project import read_project
from interlock.definition.diagnostics import errors_in

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]


def name_of(page):
    return str(page.relative_to(ROOT))


def whole_definitions(page):
    blocks = re.findall(r"^```yaml\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [block for block in blocks if re.search(r"^(trigger|transitions):", block, re.M)]


@pytest.mark.parametrize("page", list(filter(whole_definitions, PAGES)), ids=name_of)
def test_every_workflow_and_machine_shown_loads(page):
    files = {f"block {n}": block for n, block in enumerate(whole_definitions(page), 1)}
    errors = errors_in(read_project(files).diagnostics)
    # A plug-in's action is unknown until its package is installed.
    tolerated = "unknown-action" if page.name == "plugins.md" else None
    assert [str(error) for error in errors if error.code != tolerated] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_to_a_file_leads_to_one(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
