import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from interlock.errors import Invalid
from interlock.formats.schedule import CronSchedule, IntervalSchedule


def ms(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp() * 1000)


def following(schedule, after, count):
    times = []
    while len(times) < count and (after := schedule.next_after(after)) is not None:
        times.append(after)
    return times


@pytest.mark.parametrize(
    ("cron", "expected"),
    [
        ("0 9 * * 1-5", "2027-01-01T09:00 2027-01-04T09:00 2027-01-05T09:00"),
        ("0 9 * * 0", "2027-01-03T09:00"),
        ("0 9 * * 7", "2027-01-03T09:00"),
        ("0 9 ? * Saturday-SUN", "2027-01-02T09:00 2027-01-03T09:00 2027-01-09T09:00"),
        ("0 9 * * mon/2", "2027-01-01T09:00 2027-01-04T09:00"),
        ("0 0 9 * * 1", "2027-01-03T09:00"),
        ("0 0 9 * * 7", "2027-01-02T09:00"),
        ("0 0 9 * * MON", "2027-01-04T09:00"),
        ("0 0 13 * fri", "2027-08-13 2028-10-13"),
        ("0 0 29 February mon", "2044-02-29 2072-02-29 2112-02-29"),
        ("10/25 0 0 1 1 ? 2099", "2099-01-01T00:00:10 2099-01-01T00:00:35"),
        ("0 0 9, 16 - 17 * * *", "2027-01-01T09:00 2027-01-01T16:00 2027-01-01T17:00"),
        ("0 0 31 * *", "2027-01-31 2027-03-31"),
        ("@yearly", "2028-01-01"),
        ("@monthly", "2027-02-01"),
        ("@weekly", "2027-01-03"),
        ("@daily", "2027-01-02"),
        ("@hourly", "2027-01-01T01:00"),
    ],
)
def test_a_cron_fires_when_its_fields_say(cron, expected):
    times = [ms(time) for time in expected.split()]
    assert following(CronSchedule(cron), ms("2027-01-01"), len(times)) == times


@pytest.mark.parametrize(
    ("cron", "zone", "after", "expected"),
    [
        ("30 2 * * *", "Europe/Paris", "2027-03-27", "03-27T01:30 03-28T01:00 03-29T00:30"),
        ("30 2 * * *", "Europe/Paris", "2027-10-30", "10-30T00:30 10-31T00:30 11-01T01:30"),
        ("0 30 2 * * *", "America/New_York", "2027-03-14", "03-14T07:00 03-15T06:30"),
        ("30 1 * * *", "America/New_York", "2027-11-07", "11-07T05:30 11-08T06:30"),
        ("30 1 * * *", "America/New_York", "2027-11-07T06:10", "11-08T06:30"),
        ("30 * * * *", "America/New_York", "2027-11-07T05:00", "11-07T05:30 11-07T06:30"),
        ("0 2,3 * * *", "America/New_York", "2027-03-14", "03-14T07:00 03-15T06:00"),
        ("0 */2 * * *", "America/New_York", "2027-03-14T05:00", "03-14T08:00"),
        ("15 2 * * *", "Australia/Lord_Howe", "2027-10-02", "10-02T15:30 10-03T15:15"),
        ("45 1 * * *", "Australia/Lord_Howe", "2027-04-03", "04-03T14:45 04-04T15:15"),
    ],
)
def test_a_clock_change_neither_loses_nor_doubles_a_run(cron, zone, after, expected):
    times = [ms(f"2027-{time}") for time in expected.split()]
    assert following(CronSchedule(cron, zone), ms(after), len(times)) == times


def walk(minutes, hours, weekdays, fixed, zone, start, end):
    """Watch the wall clock a minute at a time."""

    def matches(wall):
        return wall.minute in minutes and wall.hour in hours and wall.isoweekday() in weekdays

    times, latest = [], None
    for at in range(start - 86_400_000, end + 1, 60_000):
        wall = datetime.fromtimestamp(at / 1000, zone).replace(tzinfo=None, fold=0)
        passed = [wall]
        if fixed and latest:
            minute = timedelta(minutes=1)
            passed = [wall - n * minute for n in range((wall - latest) // minute)]
        latest = max(wall, latest or wall)
        if at > start and any(map(matches, passed)):
            times.append(at)
    return times


@pytest.mark.parametrize(
    ("zone", "day"),
    [
        ("America/New_York", "2027-03-14"),
        ("America/New_York", "2027-11-07"),
        ("Australia/Lord_Howe", "2027-04-03"),
        ("Australia/Lord_Howe", "2027-10-02"),
        ("America/Santiago", "2024-04-07"),
        ("America/Santiago", "2024-09-08"),
        ("America/Nuuk", "2024-03-31"),
        ("Antarctica/Troll", "2024-10-27"),
        ("America/St_Johns", "2010-11-07"),
        ("Pacific/Apia", "2011-12-30"),
    ],
)
def test_firings_agree_with_watching_the_clock(zone, day):
    chance = random.Random(zone + day)
    for _ in range(8):
        minutes = chance.sample([0, 1, 15, 30, 45, 59], chance.randint(1, 3))
        fixed, step = chance.random() < 0.6, chance.randint(1, 3)
        hours = chance.sample([0, 1, 2, 3, 23], 3) if fixed else range(0, 24, step)
        weekdays = chance.sample(range(1, 8), 6)
        minute, hour, weekday = (",".join(map(str, part)) for part in (minutes, hours, weekdays))
        schedule = CronSchedule(f"{minute} {hour if fixed else f'*/{step}'} * * {weekday}", zone)
        start = ms(day) - chance.randrange(2000) * 60_000
        end = ms(day) + 2 * 86_400_000
        expected = walk(minutes, hours, weekdays, fixed, ZoneInfo(zone), start, end)
        assert schedule.due_between(start, end, 10_000) == (expected, 0)
        assert following(schedule, start, len(expected)) == expected


def test_five_fields_fire_when_cronsim_says():
    """Left out: what cronsim reads otherwise, which is a day with a weekday, and, when clocks
    change, a stepped hour or a wildcard minute in a fixed hour."""
    simulate = pytest.importorskip("cronsim").CronSim
    chance = random.Random(1)
    changes = [("America/New_York", "2027-03-13"), ("America/New_York", "2027-11-06")]
    changes += [("Europe/Paris", "2027-10-30"), ("America/Santiago", "2024-04-06")]
    for _ in range(300):
        zone, day = chance.choice(changes)
        minute = chance.choice(["0", "30", "15,45", "10-50/20"])
        hour = chance.choice(["*", "0", "1", "2", "23", "1-3"])
        date = chance.choice(["* * *", "* * 0", "* * sat,7", "* * 1/2", "*/2 3,9-11 *", "29 feb *"])
        cron, start = f"{minute} {hour} {date}", ms(day) + chance.randrange(1400) * 60_000
        theirs = simulate(cron, datetime.fromtimestamp(start / 1000, ZoneInfo(zone)))
        expected = [int(at.timestamp() * 1000) for at in islice(theirs, 6)]
        assert following(CronSchedule(cron, zone), start, 6) == expected, (cron, zone)


def test_a_year_of_seconds_is_counted_and_only_the_last_are_listed():
    end = ms("2028-01-01")
    due = CronSchedule("* * * * * *", "Europe/Berlin").due_between(ms("2027-01-01"), end + 999, 2)
    assert due == ([end - 1000, end], 365 * 86400 - 2)


@pytest.mark.parametrize("schedule", [IntervalSchedule(60), CronSchedule("* * * * *")])
def test_what_is_due_excludes_the_start_and_includes_the_end(schedule):
    assert schedule.due_between(0, 180_000, 2) == ([120_000, 180_000], 1)
    assert schedule.due_between(0, 180_000, 0) == ([], 3)
    assert schedule.due_between(0, 59_999, 5) == ([], 0)
    assert schedule.due_between(180_000, 0, 5) == ([], 0)


def test_an_interval_counts_from_the_given_moment():
    assert IntervalSchedule(90).next_after(1234) == 91_234


@pytest.mark.parametrize(
    "cron", ["0 0 30 2 *", "0 0 31 4,6 *", "0 0 0 29 2 * 2027", "0 0 0 1 1 mon 2027"]
)
def test_a_cron_with_no_date_never_fires(cron):
    schedule = CronSchedule(cron)
    assert schedule.never_fires
    assert schedule.next_after(0) is None


def test_a_stepped_hour_that_is_always_skipped_has_no_next_time():
    assert CronSchedule("30 2/23 25-31 3 sun", "Europe/Paris").next_after(ms("2027-01-01")) is None


def test_a_cron_ends_with_its_last_year_or_the_calendar():
    schedule = CronSchedule("0 0 0 1 1 * 2020")
    assert not schedule.never_fires
    assert schedule.next_after(ms("2020-01-01")) is None
    assert CronSchedule("@daily", "Asia/Tokyo").next_after(ms("9999-12-31")) is None


@pytest.mark.parametrize(
    ("cron", "gap"),
    [("* * * * * *", 1), ("0,50 * * * *", 600), ("0 1,23 * * *", 7200), ("@daily", 86400)],
)
def test_the_shortest_gap_counts_the_wrap_into_the_next_hour_or_day(cron, gap):
    assert CronSchedule(cron).shortest_gap_seconds == gap


def test_only_the_same_schedule_has_the_same_signature():
    schedules = [
        CronSchedule("0 9 * * *"),
        CronSchedule("0 8 * * *"),
        CronSchedule("0 9 * * *", "Asia/Tokyo"),
        IntervalSchedule(60),
        IntervalSchedule(61),
    ]
    assert len({schedule.signature for schedule in schedules}) == len(schedules)
    assert CronSchedule(" 0  9 * * * ").signature == schedules[0].signature


@pytest.mark.parametrize(
    ("cron", "hint"),
    [
        ("* * * *", "has 4"),
        ("60 * * * *", "0 to 59"),
        ("* 22-2 * * *", "backwards"),
        ("*/0 * * * *", "1 to 59"),
        ("*/60 * * * *", "1 to 59"),
        ("? * * * *", "minute"),
        ("0 0 0 * * 0", "1 is Sunday"),
        ("0 0 * * 8", "0 to 7"),
        ("0 0 * * mondy", '"monday"'),
        ("0 0 L * *", "day"),
        ("1,,2 * * * *", "minute"),
        ("٣ * * * *", "minute"),
        ("0 0 0 * * * 2101", "2100"),
        ("０ 9 * * *", "U.FF10"),
        ("0 9, 17 * * *", "a space divides"),
        ("@reboot", "@daily"),
        ("9" * 5000 + " * * * *", "minute"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_cron_is_refused_with_a_way_out(cron, hint):
    with pytest.raises(Invalid, match=hint) as refusal:
        CronSchedule(cron)
    assert refusal.value.code == "invalid_cron"


@pytest.mark.parametrize(
    ("zone", "hint"),
    [
        ("Europe/Berln", '"Europe/Berlin"'),
        ("new york", '"America/New_York"'),
        ("Europe", "zone"),
        ("", "IANA"),
        ("../x", "IANA"),
        ("localtime", "zone"),
        ("a\0b", "zone"),
        ("x" * 500, "IANA"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_time_zone_is_refused_with_a_way_out(zone, hint):
    with pytest.raises(Invalid, match=hint) as refusal:
        CronSchedule("@daily", zone)
    assert refusal.value.code == "invalid_timezone"
