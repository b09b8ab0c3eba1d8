"""The machine that the library's tests share, and ways to reach behind the library."""

import sqlite3
from contextlib import closing

from interlock import Machine
from tests.support import postgres

SOURCE = """
machine: order
initial: initiated
final: [delivered, canceled, refunded]
transitions:
  pay: {from: initiated, to: paid}
  cancel: {from: initiated, to: canceled}
  note: {from: paid, to: paid}
  refund: {from: paid, to: refunded, requires: {approval: '@finance'}}
  deliver: {from: paid, to: delivered, actors: [merchant]}
"""
ORDER = Machine.parse(SOURCE, "order.yaml")


def execute(url, sql):
    if not url.startswith("sqlite"):
        return postgres.execute(url, sql)
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
        return connection.executescript(sql)


def end_leases(url):
    """Stands in for waiting until they end."""
    execute(url, "UPDATE task SET due_at = 1 WHERE kind = 'hold'")


def refusal(call, *args, **kwargs):
    """The code of the error that a call raises."""
    try:
        call(*args, **kwargs)
    except Exception as error:
        return getattr(error, "code", repr(error))
    raise AssertionError("it was not refused")
