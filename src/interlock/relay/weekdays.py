"""Tells a member who saves a workflow through the relay on which days its cron runs.

Buzz's apps differ on whether 1 is Sunday or Monday, so the same numbers may have been meant either
way. Elsewhere numbers mean what they do in any crontab, and need no remark.
"""

from interlock.definition.cron import numbered_weekdays
from interlock.definition.workflow import Workflow


def weekday_remarks(definition: Workflow | None) -> list[str]:
    cron = definition and definition.trigger.schedule and definition.trigger.args["cron"]
    # A cron with more than five fields already gets a warning that names the days.
    days = numbered_weekdays(cron) if cron and len(cron.split()) == 5 else []
    if not days:
        return []
    listed = " and ".join(filter(None, [", ".join(days[:-1]), days[-1]]))
    return [f'the cron "{cron}" runs on {listed}; if other days were meant, write their names']
