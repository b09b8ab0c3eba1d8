"""Shows what applying a project did, or would do."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from interlock.cli.output.failures import diagnostics_in, impact_lines, show_diagnostics
from interlock.cli.output.terminal import CYAN, GREEN, RED, YELLOW, say

_ACTION_COLORS = {"created": GREEN, "updated": YELLOW, "deleted": RED}
_DIFF_COLORS = {"+": GREEN, "-": RED, "@": CYAN}


def show_applied(
    applied: Mapping[str, Any],
    sources: Mapping[str, str],
    folder: Path,
    hook_url: Callable[[str], str],
) -> None:
    """`applied` is the answer of `POST /apply`. `hook_url` is given a workflow's id."""
    show_diagnostics(diagnostics_in(applied), sources, folder)
    for change in applied["changes"]:
        if change["action"] != "unchanged" or change["note"]:
            _show_change(change, hook_url)
    show_impact(applied["impact"])


def summary(applied: Mapping[str, Any]) -> str:
    actions = [change["action"] for change in applied["changes"]]
    kinds = [kind for kind in (*_ACTION_COLORS, "unchanged") if kind in actions]
    return ", ".join(f"{actions.count(kind)} {kind}" for kind in kinds) or "no files"


def show_impact(impact: Mapping[str, Any]) -> None:
    if lines := list(impact_lines(impact)):
        say("Forcing switches these workflows off, cancels these runs and maps these entities:")
        for line in lines:
            say(f"  {line}", YELLOW)


def webhook_text(hook_url: str, secret: str | None, indent: str = "") -> str:
    header = f"\n{indent}X-Webhook-Secret: {secret}  (shown only this once)" if secret else ""
    return f"{indent}POST {hook_url}{header}"


def _show_change(change: Mapping[str, Any], hook_url: Callable[[str], str]) -> None:
    action, file = change["action"], f"  ({change['file']})" if change["file"] else ""
    note = f"  ({change['note']})" if change["note"] else ""
    say(f"  {action} {change['kind']:<8} {change['name']}{file}{note}", _ACTION_COLORS.get(action))
    # The first two lines of a diff only name the file.
    for line in (change["diff"] or "").split("\n")[2:]:
        say(f"      {line}", _DIFF_COLORS.get(line[:1]))
    if change["webhook_secret"] or change["new_webhook"]:
        say(webhook_text(hook_url(change["id"]), change["webhook_secret"], "      "))
