"""Buzz's apps number weekdays in two ways, so a save's answer names the days."""

import pytest

from tests.support.relay import result_of

SCHEDULED = "{name: S, trigger: {on: schedule, cron: '%s'}, steps: [{id: a, action: stop}]}"


@pytest.mark.parametrize(
    ("cron", "days"),
    [
        ("0 9 * * 2,3,4,5,6", "Tuesday, Wednesday, Thursday, Friday and Saturday"),
        ("0 9 * * 0,6", "Saturday and Sunday"),
        ("0 9 * * 1", "Monday"),
        ("0 0 9 * * 1", "Sunday"),
    ],
)
async def test_a_save_names_the_days_that_numbers_pick(ann, cron, days):
    [remark] = result_of(await ann.send(ann.definition(SCHEDULED % cron)))["warnings"]
    assert f" runs on {days};" in remark


@pytest.mark.parametrize("cron", ["0 9 * * mon-fri", "0 9 1 * *", "0 9 * * 0-6", "@weekly"])
async def test_a_cron_that_cannot_be_misread_gets_no_remark(ann, cron):
    assert "warnings" not in result_of(await ann.send(ann.definition(SCHEDULED % cron)))
