"""The `interlock` command with fencing switched off, to show that the checker notices."""

from unittest.mock import patch

from interlock.cli.main import main
from interlock.engine.kernel.work import Work
from interlock.store.tasks import TASKS, TaskRow


async def _whatever_the_fence(work: Work, task_id: str, fence: int) -> TaskRow | None:
    return await TASKS.get(work.tx, task_id)


if __name__ == "__main__":
    with patch("interlock.engine.worker.leases._if_still_ours", _whatever_the_fence):
        main()
