"""Following something across a server's restarts."""

import time

from interlock.cli.client.api import Api, may_pass
from interlock.cli.output.terminal import YELLOW, warn
from interlock.errors import InterlockError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 3.0


def wait_for_server(api: Api, error: InterlockError) -> None:
    """Return once the server answers again. Raises a refusal, which waiting cannot mend."""
    if not _may_mend(api, error):
        raise error
    warn(f"lost the server at {api.url}; reconnecting", YELLOW)
    pause = _FIRST_PAUSE
    while True:
        time.sleep(pause)
        try:
            api.find_again()
            api.get("me")
        except InterlockError as again:
            if not _may_mend(api, again):
                raise
            pause = min(pause * 2, _LONGEST_PAUSE)
        else:
            return


def _may_mend(api: Api, error: InterlockError) -> bool:
    return may_pass(error) or (error.details.get("status") == 401 and api.find_again())
