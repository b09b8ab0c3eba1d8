"""The least that a test of the store needs to write and read: notes, kept as settings."""

import asyncio

from interlock.store.database import SYSTEM


def note(name, value=""):
    """A job. Done twice, it fails, so no test can overlook that."""

    async def job(tx):
        tx.writes += 1
        await tx.fetch("INSERT INTO setting VALUES (?, ?)", name, value)
        return tx.next_seq()

    return job


async def notes(database):
    found = await database.read(SYSTEM, lambda tx: tx.fetch("SELECT name FROM setting"))
    return sorted(name for (name,) in found)


async def add_communities(database, *names):
    async def job(tx):
        for name in names:
            tx.for_new_community(name)

    await database.write(SYSTEM, job)


class Gate:
    """A job that writes a note and then keeps its transaction open until `open`."""

    def __init__(self, name="held"):
        self.entered, self._opened, self._name = asyncio.Event(), asyncio.Event(), name
        self.runs = 0

    async def __call__(self, tx):
        self.runs += 1
        seq = await note(self._name)(tx)
        self.entered.set()
        await self._opened.wait()
        return seq

    async def start(self, database, community=SYSTEM):
        self._writing = asyncio.create_task(database.write(community, self))
        await self.entered.wait()
        return self

    async def open(self):
        self._opened.set()
        return await self._writing
