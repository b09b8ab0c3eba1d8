"""With this folder on PYTHONPATH, a server kills itself at the point that DIE_AT names."""

import os
import signal

from interlock.engine.entities import effects, reservations


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def before_its_commit(tx):
    finish = tx.finish

    async def finish_and_die():
        await finish()
        die()

    tx.finish = finish_and_die


def after_its_commit(tx):
    tx.after_commit.insert(0, die)


def doom(name, arm):
    original = getattr(reservations, name)

    def doomed(work, *arguments, **options):
        arm(work.tx)
        return original(work, *arguments, **options)

    setattr(reservations, name, doomed)


match os.environ.get("DIE_AT"):
    case "before the reservation commits":
        doom("reserve", before_its_commit)
    case "after the reservation commits":
        doom("reserve", after_its_commit)
    case "after the claim, before the call":
        effects.EffectAttempt.make = die
    case "after the reply, before the commit":
        doom("commit", before_its_commit)
    case "after the commit":
        doom("commit", after_its_commit)
