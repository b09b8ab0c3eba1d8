"""The map of the code names only what exists."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src/interlock"
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")


def test_every_path_on_the_page_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", PAGE)
    assert len(paths) > 50
    assert [path for path in paths if not (SOURCE / path).exists() | (ROOT / path).exists()] == []


def test_every_function_named_after_a_file_is_in_that_file():
    named = re.findall(r"`([\w/]+\.py)`\s`(\w+)`", PAGE)
    assert len(named) > 10
    for path, function in named:
        assert f"def {function}(" in (SOURCE / path).read_text(encoding="utf-8"), path


def test_the_map_lists_the_layers_in_the_order_that_is_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    tables = PAGE.partition("## Glossary")[0].split("| In `engine` |")
    for table, contract in zip(tables, settings["tool"]["importlinter"]["contracts"], strict=False):
        enforced = [layer.split(" | ")[0] for layer in reversed(contract["layers"])]
        listed = re.findall(r"^\| `(\w+)", table, re.MULTILINE)
        assert listed == [name for name in enforced if name != "errors"]
