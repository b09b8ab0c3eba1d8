"""docs/guarantees.md names tests by links whose text is the test's name, with spaces."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "guarantees.md"
CITATION = re.compile(r"\[([^\]]+)\]\((\.\./tests/[^)]+\.py)\)")


def test_every_test_that_the_page_names_exists():
    cited = CITATION.findall(PAGE.read_text(encoding="utf-8"))
    missing = [
        (name, path)
        for name, path in cited
        if f"def test_{name.replace(' ', '_')}(" not in (PAGE.parent / path).read_text("utf-8")
    ]
    assert cited
    assert missing == []


def test_every_promise_has_a_limit_and_a_test():
    text = PAGE.read_text(encoding="utf-8")
    tables = re.findall(r"^\| Promise \| Limit \| Test \|\n.*\n((?:\|.*\n)+)", text, re.M)
    rows = [line.strip("|").split("|") for table in tables for line in table.splitlines()]
    assert rows
    assert [row[0] for row in rows if not (row[1].strip() and CITATION.search(row[2]))] == []
