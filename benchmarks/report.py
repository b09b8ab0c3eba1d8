"""The results as Markdown tables. A figure whose measure did not run is shown as such."""

import statistics
from collections.abc import Callable
from functools import partial

from benchmarks.harness.lab import POSTGRES, SQLITE

# From every measure's results on one database, to the text of a cell.
Cell = Callable[[dict], str]

# What "no measurable cost" is held to: two identical servers differ by nearly as much.
NOISE = 1.1


def tables(results: dict) -> str:
    load = results["load_average"]
    return "\n\n".join(
        [
            _side_by_side(results),
            _by_database(results, ["Measure", "Target"], TARGETS),
            _by_database(results, ["Measure"], OTHERS),
            f"Load average: median {statistics.median(load):.1f}, highest {max(load):.1f}",
        ]
    )


def _side_by_side(results: dict) -> str:
    rows = [["System", "Runs/s", "p50 ms", "p99 ms", "Idle MiB", "Start to first run, s"]]
    formats = {"runs_per_s": ",.0f", "p50_ms": ".1f", "p99_ms": ".1f", "idle_mib": ".0f"}
    for name, figures in systems(results).items():
        cells = [format(figures[key], spec) for key, spec in formats.items()]
        rows.append([name, *cells, f"{figures['start_s']:.2f}"])
    return _table(rows)


def systems(results: dict) -> dict[str, dict]:
    names = {"interlock": "Interlock", "dbos": "DBOS", "temporal": "Temporal"}
    return {
        f"{name}, {database}": results[key][database]
        for database in (SQLITE, POSTGRES)
        for key, name in names.items()
        if database in results.get(key, {})
    }


def _by_database(results: dict, headings: list[str], lines: list[tuple]) -> str:
    rows = [[*headings, SQLITE, POSTGRES]]
    for *words, cell in lines:
        rows.append([*words, *(_cell(results, each, cell) for each in (SQLITE, POSTGRES))])
    return _table(rows)


def _cell(results: dict, database: str, cell: Cell) -> str:
    found = {name: each[database] for name, each in results.items() if database in each}
    try:
        return cell({**found, "database": database})
    except KeyError:
        return "not run"


def _table(rows: list[list[str]]) -> str:
    heading, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([heading, "|---" * len(rows[0]) + "|", *body])


def _judged(text: str, is_met: bool) -> str:
    return text if is_met else f"**{text}: missed**"


def _faster(peer: str, wanted: dict[str, int], found: dict) -> str:
    ratio = found["interlock"]["runs_per_s"] / found[peer]["runs_per_s"]
    return _judged(f"{ratio:.1f}x", ratio >= wanted[found["database"]])


def _share(ours: tuple[str, str], of_dbos: str, most: float, found: dict) -> str:
    ratio = found[ours[0]][ours[1]] / found["dbos"][of_dbos]
    return _judged(f"{ratio:.0%}", ratio <= most)


def _growth(pair: dict, unit: str, is_met: Callable[[float], bool]) -> str:
    digits = 2 if pair["small"] < 10 else 0
    small, large = (f"{pair[size]:,.{digits}f}" for size in ("small", "large"))
    ratio = pair["large"] / pair["small"]
    return _judged(f"{small} → {large} {unit} ({ratio:.2f}x)", is_met(ratio))


def _at_most(measure: str, most: float, found: dict) -> str:
    return _growth(found[measure], "ms", lambda ratio: ratio <= most)


def _calls(found: dict) -> str:
    rate, ceiling = found["calls"]["runs_per_s"], found["calls"]["ceiling"]
    return _judged(f"{rate:,.0f} runs/s ({rate / ceiling:.0%})", rate >= 0.8 * ceiling)


def _extra_memory(found: dict) -> str:
    extra = found["million"]["idle_mib"]["large"] - found["million"]["idle_mib"]["small"]
    return _judged(f"{extra:+.1f} MiB", extra < 20)


def _idle_cpu(found: dict) -> str:
    percent = found["million"]["idle_cpu_percent"]["large"]
    return _judged(f"{percent:.2f}%", percent < 1)


def _start(found: dict) -> str:
    return _growth(found["million"]["start_s"], "s", lambda ratio: ratio <= 1.2)


def _throughput(found: dict) -> str:
    return _growth(found["million"]["runs_per_s"], "runs/s", lambda ratio: ratio >= 0.8)


def _worst_listing(found: dict) -> str:
    worst = max(found["million"]["list_ms"].values(), key=lambda ms: ms["large"] / ms["small"])
    return _growth(worst, "ms", lambda ratio: ratio <= 2)


def _timers(found: dict) -> str:
    text = "drained in {drain_s:.1f} s; triggers took {p50_ms:.0f} ms, at worst {slowest_ms:.0f}"
    return text.format(**found["timers"])


def _linear(of: str, found: dict) -> str:
    small, large = found["long_runs"][of]["small"], found["long_runs"][of]["large"]
    time, size = large["ms"] / small["ms"], large["kib"] / small["kib"]
    return _judged(f"time {time:.1f}x, bytes {size:.1f}x", max(time, size) <= 12)


def _slow_fsync(system: str, found: dict) -> str:
    return "{runs_per_s:,.0f} runs/s; p50 {p50_ms:.1f} ms".format(**found["slow_fsync"][system])


def _two_nodes(case: str, found: dict) -> str:
    return f"{found['two_nodes'][case]:,.0f} runs/s"


def _cpu(measure: str, found: dict) -> str:
    ours, theirs = found[measure]["cpu_ms"], found[measure]["database_cpu_ms"]
    return f"{ours:.2f} ms" + (f" + {theirs:.2f} in PostgreSQL" if theirs else "")


def _written(found: dict) -> str:
    return f"{found['interlock']['written_kib']:.0f} KiB"


def _few_calls(found: dict) -> str:
    rate, ceiling = found["few_calls"]["runs_per_s"], found["few_calls"]["ceiling"]
    return f"{rate:,.0f} runs/s ({rate / ceiling:.0%} of the limit)"


TARGETS = [
    (
        "Runs a second, against DBOS",
        "10x; on PostgreSQL 5x",
        partial(_faster, "dbos", {SQLITE: 10, POSTGRES: 5}),
    ),
    ("Runs a second, against Temporal", "15x", partial(_faster, "temporal", {SQLITE: 15})),
    ("p50, of DBOS's p50", "33%", partial(_share, ("interlock", "p50_ms"), "p50_ms", 1 / 3)),
    ("p99, of DBOS's p50", "100%", partial(_share, ("interlock", "p99_ms"), "p50_ms", 1)),
    ("Idle memory, of DBOS's", "100%", partial(_share, ("interlock", "idle_mib"), "idle_mib", 1)),
    ("Start, of DBOS's", "100%", partial(_share, ("interlock", "start_s"), "start_s", 1)),
    (
        "`interlock check`, of DBOS's start",
        "25%",
        partial(_share, ("check", "seconds"), "start_s", 0.25),
    ),
    ("Runs that call a 100 ms service", "80% of the limit", _calls),
    ("1,000,000 waiting runs: memory", "under 20 MiB more", _extra_memory),
    ("1,000,000 waiting runs: idle CPU", "under 1%", _idle_cpu),
    ("1,000,000 waiting runs: start", "within 20%", _start),
    ("1,000,000 waiting runs: throughput", "within 20%", _throughput),
    ("Listing among 1,000,000 runs, the worst of six filters", "2x", _worst_listing),
    ("10,000 timers in one second", "none lost; triggers answered", _timers),
    ("A message, with 1 → 1,000 workflows unmatched", "5x", partial(_at_most, "unmatched", 5)),
    (
        "A message, with 0 → 10,000 workflows elsewhere",
        f"no cost ({NOISE}x)",
        partial(_at_most, "elsewhere", NOISE),
    ),
    ("A transition, after 100 → 100,000 events", "2x", partial(_at_most, "long_log", 2)),
    ("50 → 500 steps", "linear (12x)", partial(_linear, "steps")),
    ("1,000 → 10,000 items", "linear (12x)", partial(_linear, "items")),
]
OTHERS = [
    ("CPU for a three-message run", partial(_cpu, "interlock")),
    ("Written for one (on PostgreSQL, its log)", _written),
    ("CPU for a calling run", partial(_cpu, "calls")),
    ("Calling runs, with `executing_runs=20`", _few_calls),
    ("5 ms fsync: Interlock", partial(_slow_fsync, "interlock")),
    ("5 ms fsync: DBOS", partial(_slow_fsync, "dbos")),
    ("One node, one community", partial(_two_nodes, "one")),
    ("Two nodes, one community", partial(_two_nodes, "two")),
    ("Two nodes, a community each", partial(_two_nodes, "two_communities")),
    ("Two nodes, one community, calling runs", partial(_two_nodes, "two_calling")),
]
