"""Run a campaign and report it. The exit status is 1 if the checker found a violation."""

import argparse
import asyncio
import logging
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from chaos import campaign, checks
from chaos.campaign import Outcome, Settings
from chaos.postgres import find_programs

SHOWN = 5


def main() -> int:
    settings, programs = _read_arguments(), find_programs()
    if programs is None:
        sys.exit("PostgreSQL's server programs (initdb, pg_ctl) are not installed")
    print(settings, flush=True)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    folder, started = Path(tempfile.mkdtemp(prefix="interlock-chaos-")), time.monotonic()
    try:
        outcome = asyncio.run(_run_until_signalled(settings, programs, folder))
        _print_figures(outcome, time.monotonic() - started)
        found = checks.violations(outcome.record)
        _print_verdict(found)
        for log in folder.glob("*.log") if found else ():
            print(f"\nThe end of {log.name}:", *log.read_text().splitlines()[-30:], sep="\n")
        return 1 if found else 0
    except (KeyboardInterrupt, asyncio.CancelledError):
        return 130
    finally:
        shutil.rmtree(folder)


async def _run_until_signalled(settings: Settings, programs: Path, folder: Path) -> Outcome:
    running = asyncio.create_task(campaign.run(settings, programs, folder))
    for number in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, running.cancel)
    return await running


def _read_arguments() -> Settings:
    parser, default = argparse.ArgumentParser("python -m chaos", description=__doc__), Settings()
    add = parser.add_argument
    add("--seed", type=int, default=default.seed, help="picks the load and the faults")
    add("--runs", type=int, default=default.runs, help="how many triggers to send")
    add("--faults", type=int, default=default.faults, help="how many faults to attempt")
    add("--seconds", type=float, default=default.seconds, help="how long to spread them over")
    add("--most-seconds", type=float, default=default.most_seconds, help="when to stop early")
    add("--no-fencing", dest="fencing", action="store_false", help="the checker should then fail")
    settings = Settings(**vars(parser.parse_args()))
    if settings.runs < 1 or settings.faults < 0 or not settings.seconds > 0:
        parser.error("--runs and --seconds must be above 0, and --faults not below it")
    return settings


def _print_figures(outcome: Outcome, seconds: float) -> None:
    record = outcome.record
    accepted = sum(trigger.accepted for trigger in record.triggers)
    claims = {(write.task, write.node) for write in record.lease_writes if write.is_claim}
    figures = {
        "seconds": round(seconds),
        "runs": _tally(Counter(run.workflow for run in record.runs)),
        "faults": _tally(outcome.faults),
        "triggers": f"{accepted} accepted, {len(record.triggers) - accepted} unanswered",
        "requests with no answer, or 503": outcome.unanswered_requests,
        "calls": f"{len(record.calls)} under {len({call.key for call in record.calls})} keys",
        "calls that moved to another node": len(claims) - len({task for task, _ in claims}),
        "orders": _tally(Counter(order.state for order in record.orders)),
    }
    for name, figure in figures.items():
        print(f"{name}: {figure}")


def _print_verdict(found: dict[str, list[str]]) -> None:
    for name in (check.__name__ for check in checks.CHECKS):
        print("FAIL" if name in found else "ok  ", name.replace("_", " "))
        for violation in found.get(name, [])[:SHOWN]:
            print(f"       {violation}")
    print(f"violations: {sum(map(len, found.values()))}")


def _tally(counts: Counter[str]) -> str:
    return f"{counts.total()} ({', '.join(f'{n} {name}' for name, n in counts.most_common())})"


if __name__ == "__main__":
    sys.exit(main())
