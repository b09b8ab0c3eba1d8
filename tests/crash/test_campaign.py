"""The short form of `make chaos`."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

from chaos import campaign, checks, faults, load
from chaos.campaign import Settings
from chaos.postgres import find_programs


@pytest.fixture
def programs():
    if (found := find_programs()) is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("THE FAULT CAMPAIGN IS NOT RUN: install PostgreSQL's server")
    return found


async def test_a_campaign_with_each_fault_is_clean_and_one_without_fencing_is_not(
    programs, tmp_path_factory
):
    # Side by side, since each spends most of its time waiting for a lease to end.
    fenced, unfenced = await asyncio.gather(
        *(
            campaign.run(settings, programs, tmp_path_factory.mktemp("nodes"))
            for settings in (
                Settings(runs=200, faults=len(faults.KINDS), seconds=10),
                Settings(runs=100, faults=1, seconds=4, fencing=False),
            )
        )
    )
    assert checks.violations(fenced.record) == {}
    assert set(fenced.faults) == set(faults.KINDS)
    assert {run.workflow for run in fenced.record.runs} == {name for name, *_ in checks.ENDINGS}
    assert "no_stale_worker_wrote" in checks.violations(unfenced.record)


def test_a_seed_fixes_the_load_and_the_faults():
    def plans(seed):
        return list(load.plan(seed, 500)), faults.plan(seed, 30)

    assert plans(1) == plans(1)
    assert all(ours != theirs for ours, theirs in zip(plans(1), plans(2), strict=True))


def test_the_campaign_and_its_checker_load_nothing_of_interlock():
    probe = "import sys, chaos.__main__; print('interlock' in sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], cwd=Path(__file__).parents[2])
    assert loaded.strip() == b"False"
