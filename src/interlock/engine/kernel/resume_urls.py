"""The secret URL through which a webhook reaches one waiting run."""

import hmac

from interlock.engine.kernel.work import Work


def resume_token(work: Work, run_id: str) -> str:
    subject = f"{work.tx.community}/{run_id}".encode(errors="replace")
    return hmac.digest(work.node.vault.derive("resume url"), subject, "sha256").hex()[:40]


def resume_url(work: Work, run_id: str) -> str:
    base = f"{work.node.public_url}/c/{work.tx.community}"
    return f"{base}/hooks/runs/{run_id}/{resume_token(work, run_id)}"
