"""The benchmark counts only work that the database shows was done."""

import shutil
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmark reads /proc", allow_module_level=True)

from benchmarks import report
from benchmarks.harness import rows, timing
from benchmarks.harness.lab import SQLITE, Lab
from benchmarks.harness.processes import BenchmarkError
from benchmarks.harness.stores import SQLite
from benchmarks.harness.workflows import THREE_MESSAGES

RUNS = 20


@pytest.fixture(scope="module")
def measured():
    with Lab() as lab, lab.node(SQLITE) as node:
        hook = node.save(THREE_MESSAGES)
        timing.drive([(node, hook)], RUNS)
        node.stop()
        node.store.settle()
        yield node.store, hook


@pytest.mark.parametrize(
    ("table", "damage", "complaint"),
    [
        ("run", "UPDATE run SET status = 'failed'", "completed runs: found 19"),
        ("run_step", "DELETE FROM run_step", "runs with 3 steps: found 19"),
        ("event", "DELETE FROM event", "messages missing: found 1"),
        ("event", "UPDATE event SET created_at = 1", "valid signatures: found 59"),
        ("event", "UPDATE event SET id = 'unaudited'", "messages not audited: found 1"),
    ],
)
def test_one_damaged_row_fails_a_verification_that_had_passed(
    measured, tmp_path, table, damage, complaint
):
    original, hook = measured
    store = SQLite(shutil.copy(original.path, tmp_path))
    rows.verify_runs(store, hook, RUNS, steps=3, messages=3)
    store.query(f"{damage} WHERE rowid = (SELECT max(rowid) FROM {table})")
    with pytest.raises(BenchmarkError, match=complaint):
        rows.verify_runs(store, hook, RUNS, steps=3, messages=3)


def test_the_report_tells_a_missed_target_from_a_met_one_and_from_no_figure():
    results = {
        "load_average": [1],
        "unmatched": {"SQLite": {"small": 1, "large": 6}, "PostgreSQL": {"small": 1, "large": 4}},
    }
    text = report.tables(results)
    assert "| **1.00 → 6.00 ms (6.00x): missed** | 1.00 → 4.00 ms (4.00x) |" in text
    assert "| 15x | not run | not run |" in text
