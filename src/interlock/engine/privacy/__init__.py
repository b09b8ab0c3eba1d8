"""What one reader may see of a run. All code that shows a run, its approvals or decisions uses it.

A member who can read a channel can read its runs, except for credentials and for text from a DM or
from a private channel that the member is not in. This is worked out when the run is read, so it
follows changes of membership and costs the run nothing.
"""

from interlock.engine.privacy.masking import (
    RunView,
    approval_for,
    decisions_for,
    error_of,
    hides_any,
    replayable_run,
    report_to,
    view_of,
)

__all__ = [
    "RunView",
    "approval_for",
    "decisions_for",
    "error_of",
    "hides_any",
    "replayable_run",
    "report_to",
    "view_of",
]
