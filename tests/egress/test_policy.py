"""These URLs are only classified. Nothing here resolves or connects."""

import pytest

from interlock.egress.policy import EgressDenied, EgressPolicy
from interlock.egress.urls import Target
from interlock.errors import Invalid
from tests.support.shared import SHARED, needs_shared


def verdict(url, *allowed):
    try:
        EgressPolicy(allowed).check_url(url)
    except EgressDenied:
        return "deny"
    return "allow"


@needs_shared
def test_every_row_of_the_outside_table_gets_its_verdict():
    lines = (SHARED / "egress.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t")[:2] for line in lines if not line.startswith("#")][1:]
    assert rows
    assert [[url, verdict(url)] for url, _ in rows] == rows


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.2",
        "10.1.2.3",
        "169.254.1.1",
        "100.100.1.1",
        "230.1.1.1",
        "[::1]",
        "[fd12::1]",
        "[64:ff9b::a01:203]",
        "[::ffff:10.1.2.3]",
        "[2003::1%25lo]",
        "localhost",
        "LOCALHOST.",
        "app.localhost",
        "ｌocalhost",
        "127.2",
        "0x7f.1",
        "a.0x",
        "12.0.0.1.",
        "１2.0.0.1",
        "012.0.0.1",
        "a@b.test",
        "a.test\\b",
        "a b.test",
        "a..test",
        "a%2etest",
        "a.test:0",
        "a.test:70000",
        "a.test:8o",
        "a.test:1:2",
        "[a.test]",
        "[2003::1",
        "",
        "a.test\n",
        "\ud800.test",
        "a／b.test",
        "a" * 64,
    ],
    ids=ascii,
)
def test_internal_and_ambiguous_hosts_are_denied_without_quoting_the_path(host):
    with pytest.raises(EgressDenied) as denial:
        EgressPolicy().check_url(f"http://{host}/hunter2?key=hunter2")
    assert "hunter2" not in denial.value.message


@pytest.mark.parametrize(
    ("url", "target"),
    [
        ("HTTPS://Api.Example.test/a@b", Target("https", "api.example.test", 443)),
        ("http://12.0.0.1:81?x", Target("http", "12.0.0.1", 81)),
        ("http://[2003:0::A]#x", Target("http", "2003::a", 80)),
        ("http://straße.test", Target("http", "xn--strae-oqa.test", 80)),
    ],
)
def test_a_public_url_gives_its_target(url, target):
    assert EgressPolicy().check_url(url) == target


@pytest.mark.parametrize(
    ("entry", "admitted", "denied"),
    [
        ("10.0.0.5", "10.0.0.5:9", "10.0.0.6"),
        ("10.0.0.5:80", "10.0.0.5", "10.0.0.5:81"),
        ("10.0.0.0/24", "10.0.0.255", "10.0.1.0"),
        ("::1", "[::1]:9", "127.0.0.1"),
        ("[::1]:9", "[::1]:9", "[::1]"),
        ("LocalHost:9", "localhost.:9", "localhost"),
        ("127.0.0.1", "localhost", "[::ffff:127.0.0.1]"),
        ("0.0.0.0/0", "10.0.0.5", "10.5"),
    ],
)
def test_an_allowed_entry_admits_only_what_it_names(entry, admitted, denied):
    assert verdict(f"http://{admitted}/", entry) == "allow"
    assert verdict(f"http://{denied}/", entry) == "deny"


def test_an_allowed_name_lends_its_addresses_to_no_other_name():
    policy = EgressPolicy(["ci.test"])
    policy.check_address("10.0.0.5", Target("http", "ci.test", 80))
    with pytest.raises(EgressDenied, match=r"private.*--allow-egress a\.ci\.test:80"):
        policy.check_address("10.0.0.5", Target("http", "a.ci.test", 80))


@pytest.mark.parametrize(
    "entry", ["", "*", "http://a.test", "10.0.0.0/33", "a.test/x", "a:0", "127.1"]
)
def test_a_bad_entry_is_refused(entry):
    with pytest.raises(Invalid, match="--allow-egress"):
        EgressPolicy([entry])
