"""Tells an owner when a workflow starts failing, or fails in a new way, without flooding them."""

from msgspec.structs import replace

from interlock.core.interpreter.outcomes import HANDLER_FAILED
from interlock.definition.text import shorten
from interlock.engine import privacy
from interlock.engine.chat.notices import QUIET_MS, send_to_owner
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.store.channels import channel_role
from interlock.store.intake import THROTTLE_HITS, ThrottleHit, count_throttle_hits
from interlock.store.runs import RunRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow

REMINDER_MS = 24 * QUIET_MS


async def note_ending(work: Work, run: RunRow) -> None:
    workflow = await WORKFLOWS.require(work.tx, run.workflow)
    if run.status == "completed" and workflow.failing:
        WORKFLOWS.put(work.tx, replace(workflow, failing=False))
    elif run.status == "failed" and run.error and await _is_news(work, workflow, run):
        WORKFLOWS.put(work.tx, replace(workflow, failing=True, owner_told_at=work.now))
        # It may go to a new owner, or to the channel's owners if the owner has left.
        is_owners = workflow.owner == run.owner and await channel_role(
            work.tx, run.channel, run.owner
        )
        error = run.error if is_owners else await privacy.error_of(work, run, None) or run.error
        place = f' at step "{run.error.step}"' if run.error.step else ""
        await send_to_owner(
            work,
            workflow,
            f"has started failing{place} [{run.error.code}]: {_both_ends(error.message)}\n"
            f"See `interlock runs show {run.id}`. You will not be told of each further"
            " run that fails in this way.",
        )


async def _is_news(work: Work, workflow: WorkflowRow, run: RunRow) -> bool:
    """A new spell of failures is, and so is a failure unlike any that was told of that day."""
    handler_failure = run.progress.ending and run.progress.ending.handler_failure
    failures = [(each.step, each.code) for each in (run.error, handler_failure) if each]
    bucket = f"told:{digest_of(repr(failures))[:32]}"
    if not await count_throttle_hits(work.tx, workflow.id, bucket):
        hit = ThrottleHit(
            workflow=workflow.id,
            bucket=bucket,
            seq=work.tx.next_seq(),
            expires_at=work.now + REMINDER_MS,
        )
        THROTTLE_HITS.put(work.tx, hit)
        return True
    is_quiet = workflow.owner_told_at is not None and work.now - workflow.owner_told_at < QUIET_MS
    return not (workflow.failing or is_quiet)


def _both_ends(message: str) -> str:
    first, then, second = message.partition(HANDLER_FAILED)
    return shorten(first, 1000) + then + shorten(second, 1000)
