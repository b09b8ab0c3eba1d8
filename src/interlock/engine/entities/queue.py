"""The queue of steps that wait to move a held entity or to read its state, in order of arrival.

Each step has a listener, which it keeps until it is served. While the entity is free and the queue
is not empty, one task wakes the first step and then checks the queue again. That task belongs to
no run, so the queue moves on however the first step ends.
"""

from msgspec.structs import astuple

from interlock.engine.kernel.tasks import (
    AdvanceTask,
    TaskData,
    WaitTask,
    add_task,
    reschedule,
    signal,
)
from interlock.engine.kernel.topics import entity_free_topic
from interlock.engine.kernel.work import Work
from interlock.store.entities import ENTITIES, ENTITY_EVENTS
from interlock.store.signals import EntityFree
from interlock.store.tasks import LISTENERS, TASKS, ListenerRow, TaskRow, first_in_queue

_CHECK_AGAIN_MS = 250


class QueueTask(TaskData, frozen=True):
    """Wakes the first of the steps that wait for an entity."""

    kind = "queue"
    machine: str
    entity: str


async def join(work: Work, machine: str, entity_id: str, run: str, step_task: str) -> None:
    """A step that is in the queue already keeps its place."""
    if await LISTENERS.get(work.tx, run, step_task) is None:
        seq, topic = work.tx.next_seq(), entity_free_topic(machine, entity_id)
        # Listeners are indexed by topic and index key, so this key keeps the queue sorted.
        row = ListenerRow(run=run, id=step_task, seq=seq, topic=topic, index_key=f"{seq:019}")
        LISTENERS.put(work.tx, row)


async def leave(work: Work, run: str, step_task: str) -> None:
    if await LISTENERS.get(work.tx, run, step_task):
        LISTENERS.delete(work.tx, run, step_task)


async def has_others_ahead(work: Work, machine: str, entity_id: str, run: str) -> bool:
    """The run that was served last may go on, as long as the next one has not been woken."""
    first = await first_in_queue(work.tx, entity_free_topic(machine, entity_id))
    if first is None or first.run == run:
        return False
    entity = await ENTITIES.require(work.tx, machine, entity_id)
    last = await ENTITY_EVENTS.require(work.tx, machine, entity_id, entity.last_seq)
    waiting = await TASKS.get(work.tx, first.id)
    return last.run != run or (waiting is not None and waiting.signal is not None)


async def start(work: Work, machine: str, entity_id: str) -> None:
    """Called when a hold ends."""
    if await first_in_queue(work.tx, entity_free_topic(machine, entity_id)):
        # Tasks that are due together are taken in the order of their ids: this follows any run's.
        add_task(work, f"queue:{machine}/{entity_id}", work.now, QueueTask(machine, entity_id))


async def wake_first(work: Work, task: TaskRow) -> None:
    machine, entity_id = astuple(QueueTask.of(task))
    entity = await ENTITIES.require(work.tx, machine, entity_id)
    first = await first_in_queue(work.tx, entity_free_topic(machine, entity_id))
    if first is None or entity.hold is not None:
        return
    pause = 0
    waiting = await TASKS.get(work.tx, first.id)
    if waiting is None or waiting.kind not in (WaitTask.kind, AdvanceTask.kind):
        # The step has failed or its `if` has been evaluated, and its run has gone on.
        await leave(work, first.run, first.id)
    elif not await signal(work, first.id, EntityFree()):
        pause = _CHECK_AGAIN_MS
    reschedule(work, task, work.now + pause)
