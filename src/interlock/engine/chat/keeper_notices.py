"""Sends notifications for the entity code, which cannot import chat and so leaves them as tasks."""

from interlock.core.authority import KEEPER
from interlock.engine.chat import posting
from interlock.engine.entities.reservations import KeeperNoticeTask
from interlock.engine.kernel.work import Work
from interlock.store.channels import CHANNELS
from interlock.store.members import members_with_role
from interlock.store.runs import RUNS
from interlock.store.tasks import TaskRow


async def send(work: Work, task: TaskRow) -> None:
    notice = KeeperNoticeTask.of(task)
    run = await RUNS.get(work.tx, notice.run) if notice.run else None
    channel = run and await CHANNELS.require(work.tx, run.channel)
    if run and channel and not channel.archived:
        posting.post(
            work, channel, posting.own_poster(work, run), posting.cut_to_limit(work, notice.text)
        )
    for keeper in await members_with_role(work.tx, KEEPER):
        await posting.notify(work, keeper.id, notice.text)
