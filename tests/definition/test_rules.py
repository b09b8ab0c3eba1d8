import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import interlock
from interlock.definition import checks


def test_every_rule_is_listed_in_a_registry_or_used_by_another_rule():
    package = Path(interlock.__file__).parent
    files = [*package.glob("definition/**/*.py"), *package.glob("actions/**/*.py")]
    source = "".join(file.read_text("utf-8") for file in files)
    used = set(re.findall(r"(?<!def )\bcheck_\w+", source))
    modules = pkgutil.iter_modules(checks.__path__, f"{checks.__name__}.")
    rules = {
        name
        for module in modules
        for name, _ in inspect.getmembers(importlib.import_module(module.name), inspect.isfunction)
        if name.startswith("check_")
    }
    assert len(rules) > 40
    assert rules - used == set()
