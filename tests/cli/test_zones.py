"""A host's own zone files decide nothing."""

from importlib.resources import files

DAILY = """
name: Daily
trigger: {on: schedule, cron: '0 9 * * *', timezone: %s}
steps: [{id: a, action: stop}]
"""


def host_with(folder, name):
    """The environment of a host whose file for this zone has another zone's rules."""
    path = folder / "zones" / name
    path.parent.mkdir(parents=True)
    path.write_bytes(files("tzdata").joinpath("zoneinfo", "America", "Los_Angeles").read_bytes())
    return {"PYTHONTZPATH": str(folder / "zones")}


def test_the_packaged_rules_decide(offline, tmp_path):
    file = offline.write("daily.yaml", DAILY % "America/Vancouver")
    env = host_with(tmp_path, "America/Vancouver")
    first = offline.json("schedule", file, "--after", "2027-01-04", env=env)["items"][0]
    assert first == {"at": "2027-01-04T16:00:00Z", "local": "2027-01-04T09:00:00-07:00"}


def test_a_zone_that_only_this_host_has_is_refused(offline, tmp_path):
    file = offline.write("daily.yaml", DAILY % "Office/Main")
    result = offline("check", file, env=host_with(tmp_path, "Office/Main"), status=1)
    assert "is not a time zone" in result.out + result.err
