"""Runs the measures, and prints their figures against the targets. See docs/performance.md."""

import argparse
import json
import os
import sys
import time
import traceback
from pathlib import Path

from benchmarks import chart, report
from benchmarks.harness.lab import POSTGRES, SQLITE, Lab, Skipped
from benchmarks.measures import growth, peers, speed, waiting

BOTH = (SQLITE, POSTGRES)
MEASURES = {
    "elsewhere": (growth.elsewhere, BOTH),
    "unmatched": (growth.unmatched, BOTH),
    "long_log": (growth.long_log, BOTH),
    "million": (waiting.million, BOTH),
    "long_runs": (growth.long_runs, BOTH),
    "timers": (waiting.timers, BOTH),
    "slow_fsync": (speed.slow_fsync, BOTH),
    "two_nodes": (speed.two_nodes, (POSTGRES,)),
    "few_calls": (speed.few_calls, BOTH),
    "calls": (speed.calls, BOTH),
    "interlock": (speed.interlock, BOTH),
    "dbos": (peers.dbos, BOTH),
    "temporal": (peers.temporal, (SQLITE,)),
    "check": (speed.check, (SQLITE,)),
}


def main() -> int:
    options = _options()
    results: dict = {"load_average": []}
    failed = False
    with Lab(options.folder.absolute(), options.scale) as lab:
        for name in options.measures or MEASURES:
            measure, databases = MEASURES[name]
            for database in (each for each in databases if options.only in (None, each)):
                began = time.monotonic()
                try:
                    outcome = results.setdefault(name, {})[database] = measure(lab, database)
                except Skipped as why:
                    outcome = f"*** SKIPPED: {why} ***"
                except Exception:
                    failed, outcome = True, f"*** FAILED ***\n{traceback.format_exc()}"
                results["load_average"].append(os.getloadavg()[0])
                took = time.monotonic() - began
                print(f"{name} on {database} ({took:.0f} s): {outcome}", file=sys.stderr)
                (options.folder / "results.json").write_text(json.dumps(results, indent=1))
    print(report.tables(results))
    if drawn := chart.svg(results):
        (options.folder / "performance.svg").write_text(drawn)
    return int(failed)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"any of: {', '.join(MEASURES)}")
    parser.add_argument("--only", choices=BOTH, help="leave the other database out")
    parser.add_argument("--scale", type=float, default=1, help="below 1 for a quick, rough run")
    parser.add_argument(
        "--folder", type=Path, default=Path("build/bench"), help="for the peers and the results"
    )
    options = parser.parse_args()
    if unknown := set(options.measures) - set(MEASURES):
        parser.error(f"there is no measure called {', '.join(sorted(unknown))}")
    options.folder.mkdir(parents=True, exist_ok=True)
    return options


if __name__ == "__main__":
    sys.exit(main())
