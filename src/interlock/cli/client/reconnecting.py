"""Waits for a server to come back, for the commands that follow a run or a channel."""

import time

from interlock.cli.client.api import Api, is_temporary
from interlock.cli.output.terminal import YELLOW, warn
from interlock.errors import InterlockError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 3.0


def wait_for_server(api: Api, error: InterlockError) -> None:
    """Return once the server answers again. Raises any error that waiting cannot fix."""
    if not _is_recoverable(api, error):
        raise error
    warn(f"lost the server at {api.url}; reconnecting", YELLOW)
    pause = _FIRST_PAUSE
    while True:
        time.sleep(pause)
        try:
            api.find_again()
            api.get("me")
        except InterlockError as again:
            if not _is_recoverable(api, again):
                raise
            pause = min(pause * 2, _LONGEST_PAUSE)
        else:
            return


def _is_recoverable(api: Api, error: InterlockError) -> bool:
    return is_temporary(error) or (error.details.get("status") == 401 and api.find_again())
