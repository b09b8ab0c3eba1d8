"""Shows a list as a table, and a single thing as labelled lines."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from rich.cells import cell_len

from interlock.cli.output.terminal import BOLD, DIM, Output, one_line, paint, write

Item = dict[str, Any]
# By heading: a field's name, or a function of the item.
Columns = Mapping[str, str | Callable[[Item], Any]]


def listing(items: Sequence[Item], columns: Columns, nothing: str) -> Output:
    text = partial(show_table, items, columns) if items else nothing
    return Output({"items": items, "next": None}, text)


def show_table(items: Sequence[Item], columns: Columns) -> None:
    """A column that is empty all the way down is left out."""
    filled = [
        [heading.upper(), *(cell or "-" for cell in cells)]
        for heading, pick in columns.items()
        if any(cells := [as_cell(pick(each) if callable(pick) else each[pick]) for each in items])
    ]
    padded = [*map(_padded, filled[:-1]), *filled[-1:]]
    head, *rows = ("  ".join(row) for row in zip(*padded, strict=True))
    write("\n".join([paint(head, BOLD), *rows]))


def show_fields(fields: Mapping[str, Any]) -> None:
    filled = {label: cell for label, value in fields.items() if (cell := as_cell(value))}
    for label, cell in zip(_padded(list(filled)), filled.values(), strict=True):
        write(f"{paint(label, DIM)}  {cell}")


def as_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(as_cell, value))
    if isinstance(value, dict):
        return one_line(json.dumps(value, ensure_ascii=False)) if value else ""
    return "" if value is None else one_line(str(value))


def when(iso: str | None) -> str | None:
    """A time from the server, to the second."""
    return iso and f"{datetime.fromisoformat(iso):%Y-%m-%dT%H:%M:%SZ}"


def _padded(cells: Sequence[str]) -> list[str]:
    widths = [cell_len(cell) for cell in cells]
    widest = max(widths, default=0)
    return [cell + " " * (widest - width) for cell, width in zip(cells, widths, strict=True)]
