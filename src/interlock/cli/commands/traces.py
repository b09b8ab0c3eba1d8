"""A run and its steps, as a person reads them."""

import time
from collections.abc import Iterator
from itertools import dropwhile

import typer

from interlock.cli.client.api import Api, Item, route
from interlock.cli.client.lookup import short
from interlock.cli.client.reconnecting import wait_for_server
from interlock.cli.output.invocation import command_line
from interlock.cli.output.tables import as_cell, show_fields, when
from interlock.cli.output.terminal import DIM, GREEN, RED, YELLOW, Format, say, say_json
from interlock.errors import InterlockError

BUSY = ("pending", "running")
FINISHED = ("completed", "failed", "cancelled")

_COLORS = {"completed": GREEN, "failed": RED, "cancelled": RED, "skipped": DIM}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0
# Seconds for which a command lingers to show the outcome of what it set off.
_MOMENT = 2.0


def whole_run(api: Api, run_id: str) -> Item:
    return with_whole_trace(api, api.get(route("runs", run_id)))


def with_whole_trace(api: Api, run: Item) -> Item:
    """A large one comes in parts."""
    after = run.pop("steps_next", None)
    while after:
        part = api.get(route("runs", run["id"]), after=after)
        run["steps"] += part["steps"]
        after = part.get("steps_next")
    return run


def show_run(run: Item) -> None:
    show_fields(
        {
            "Run": run["id"],
            "Workflow": f"{run['workflow_name']} (version {run['version']})",
            "Trigger": run["trigger"],
            "Parent": run["parent_run"],
            "Rerun of": run["rerun_of"],
            "Started": when(run["created_at"]),
            "Finished": when(run["finished_at"]),
            "Status": run["status"],
            "Waits for": run["waiting_for_entity"],
            "Error": error_text(run["error"]),
        }
    )
    for step in run["steps"]:
        say(f"\n{_step_line(step)}", _COLORS.get(step["status"], YELLOW))
        for label in ("input", "output"):
            if value := as_cell(step[label]):
                say(f"  {label}: {value}")
        _show_remarks(step)


def report_start(api: Api, run: Item, wait: bool, format: Format, earlier: int = 0) -> None:
    """Show how a run that was just set going gets on, after its first `earlier` steps.

    Exits 1 if it is seen to end badly.
    """
    if wait:
        watch_run(api, run["id"], format, earlier)
        return
    run = settled(api, run["id"])
    if format is Format.JSON:
        say_json(run)
    else:
        for step in run["steps"][earlier:]:
            _show_progress(step)
        show_outcome(run)
    raise typer.Exit(int(run["status"] in ("failed", "cancelled")))


def watch_run(api: Api, run_id: str, format: Format, earlier: int = 0) -> None:
    shown: dict[int, str] = {}
    for run in _polled(api, run_id, patiently=True):
        for place, step in enumerate(run["steps"][earlier:] if format is Format.TEXT else ()):
            if shown.get(place) != (line := _step_line(step)):
                shown[place] = line
                _show_progress(step)
        if run["status"] in FINISHED:
            break
    if format is Format.JSON:
        say_json(run)
    else:
        show_outcome(run)
    raise typer.Exit(int(run["status"] != "completed"))


def report_resumed(api: Api, approval: Item) -> None:
    """Show what a run does once this approval is decided."""
    run = settled(api, approval["run"], decided=approval["id"])
    steps = dropwhile(lambda step: _approval_of(step) != approval["id"], run["steps"])
    for step in list(steps)[1:]:
        _show_progress(step)
    show_outcome(run)


def settled(
    api: Api, run_id: str, *, deadline: float | None = None, decided: str | None = None
) -> Item:
    """The run once it has ended or waits for something other than the approval that is `decided`.

    After a moment it is returned as it is.
    """
    deadline = deadline or moment_from_now()
    return next(
        run
        for run in _polled(api, run_id)
        if (run["status"] not in BUSY and decided not in _open_approvals(run))
        or time.monotonic() >= deadline
    )


def moment_from_now() -> float:
    return time.monotonic() + _MOMENT


def show_outcome(run: Item) -> None:
    status, error = run["status"], error_text(run["error"])
    state = {"waiting_approval": "waits for approval", "cancelled": "was cancelled"}.get(
        status, status if status in FINISHED else f"is {status}"
    )
    if entity := run["waiting_for_entity"]:
        state = f"waits for {entity}"
    sentence = f'Run {short(run["id"])} of "{run["workflow_name"]}" {state}'
    say(f"{sentence}: {error}" if error else f"{sentence}.", _COLORS.get(status, YELLOW))
    for approval in _open_approvals(run):
        say(f"  {command_line('approvals', 'approve', short(approval))}")


def error_text(error: Item | None) -> str | None:
    if error is None:
        return None
    place = f'at step "{error["step"]}", ' if error.get("step") else ""
    return f"{place}{error['message']} [{error['code']}]"


def _open_approvals(run: Item) -> list[str]:
    waiting = (step for step in run["steps"] if step["finished_at"] is None)
    return list(filter(None, map(_approval_of, waiting)))


def _approval_of(step: Item) -> str | None:
    is_request = step["action"] == "request_approval" and step["output"]
    return step["output"].get("approval_id") if is_request else None


def _polled(api: Api, run_id: str, *, patiently: bool = False) -> Iterator[Item]:
    """`patiently` waits out the restart of a server that has answered once."""
    pause = _FIRST_PAUSE
    while True:
        try:
            yield whole_run(api, run_id)
        except InterlockError as error:
            if not patiently or pause == _FIRST_PAUSE:
                raise
            wait_for_server(api, error)
        time.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE)


def _step_line(step: Item) -> str:
    items = "".join(f"[{index}]" for index in step["items"] or ())
    line = f"{step['id']}{items} ({step['action'] or 'group'}): {step['status']}"
    if step["waiting_until"]:
        line += f" until {when(step['waiting_until'])}"
    return f"{line}, attempt {step['attempts']}" if step["attempts"] > 1 else line


def _show_progress(step: Item) -> None:
    has_spoken = step["action"] == "send_message" and step["status"] == "completed"
    said = (step["input"] or {}).get("text") if has_spoken else None
    line = _step_line(step) + (f', said "{as_cell(said)}"' if said else "")
    say(line, _COLORS.get(step["status"], YELLOW))
    _show_remarks(step)


def _show_remarks(step: Item) -> None:
    for note in step["notes"]:
        say(f"  note: {as_cell(note)}")
    if step["error"]:
        say(f"  error: {as_cell(step['error']['message'])}", RED)
