"""The projects that members have applied."""

from interlock.store.table import Row, Table


class ProjectRow(Row, frozen=True):
    member: str
    name: str
    # What identifies the folder that it was last applied from. One shared mark is a match.
    folder: tuple[str, ...]


PROJECTS = Table("project", ProjectRow, "member", "name")
