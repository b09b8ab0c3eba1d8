import asyncio

from interlock.server.overload.lookups import SharedReads


async def test_a_read_is_shared_by_those_who_asked_before_it_began_and_by_nobody_later(world):
    reads, begun, may_end = SharedReads(world.engine), asyncio.Event(), asyncio.Event()

    async def job(work):
        begun.set()
        await may_end.wait()
        return work

    first, second, impatient = (asyncio.create_task(reads.ask("same", job)) for _ in range(3))
    await begun.wait()
    late = asyncio.create_task(reads.ask("same", job))
    impatient.cancel()
    await asyncio.sleep(0)
    may_end.set()
    assert await first is await second
    assert await late is not await first
