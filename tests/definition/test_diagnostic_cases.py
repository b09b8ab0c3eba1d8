"""Each `cases/NAME.yaml` must give `cases/NAME.out`. Set UPDATE_CASES=1 to rewrite the latter."""

import os
import re
from pathlib import Path

import pytest

from interlock.definition.report import render_diagnostic
from interlock.limits import Limits
from tests.support.parsing import parse_definition

CASES = sorted((Path(__file__).parent / "cases").glob("*.yaml"))
MANUAL = Path(__file__).parents[2] / "docs" / "diagnostics.md"


def parse(case):
    data = case.read_bytes()
    changed = re.findall(rb"^# limits: (\w+)=(\d+)", data)
    limits = Limits(**{name.decode(): int(value) for name, value in changed})
    return parse_definition(data, case.name, limits=limits)


def report(case):
    source = case.read_text("utf-8", errors="replace")
    return "".join(render_diagnostic(d, source) + "\n" for d in parse(case).diagnostics)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_faulty_file_gives_its_expected_report(case):
    expected = case.with_suffix(".out")
    if os.environ.get("UPDATE_CASES"):
        expected.write_text(report(case), "utf-8")
    assert report(case) == expected.read_text("utf-8")
    assert parse(case).diagnostics
    assert all(diagnostic.hint for diagnostic in parse(case).diagnostics)


def test_the_manual_lists_exactly_the_codes_that_the_cases_give():
    of_one_file = MANUAL.read_text("utf-8").split("## Machine graphs")[0]
    rows = dict(re.findall(r"^\| `([a-z-]+)` \| ([a-z ]+) \|", of_one_file, re.MULTILINE))
    found = [diagnostic for case in CASES for diagnostic in parse(case).diagnostics]
    assert set(rows) == {diagnostic.code for diagnostic in found}
    assert [d for d in found if rows[d.code] not in (d.level, "either")] == []


def test_the_report_in_the_manual_is_real_output():
    shown = re.search(r"```text\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    assert shown in "".join(map(report, CASES))
