import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.definition import extremes


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_each_limit_admits_its_most_and_refuses_more_by_name_under_a_cap():
    command, root = [sys.executable, "-m", extremes.__name__], Path(__file__).parents[2]
    child = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert child.returncode == 0, child.stderr
    errors = json.loads(child.stdout)
    for name, (_, said) in extremes.CASES.items():
        assert said in errors[name][0] if said else errors[name] == [], (name, errors[name][:1])
    assert len(errors["long machine"]) == 500
