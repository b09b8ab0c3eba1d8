"""Turns a real run into a scenario that replays it."""

import asyncio
import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from interlock.engine.kernel.work import Work
from interlock.scenarios.export.record import load_record
from interlock.scenarios.export.replay import scenario_of
from interlock.scenarios.export.replayable import require_replayable
from interlock.store.runs import RunRow

__all__ = ["export_run"]

_HEADER = """\
# Exported from a real run. `interlock test` plays it against the files beside it, and uses the
# copies under `fallback` for any that it does not find. Secrets are stand-ins.
"""


async def export_run(work: Work, run: RunRow) -> tuple[str, str]:
    """A file name and the scenario's text, which holds no secret, token or resume URL.

    Raises Conflict (`not_exportable`) for a run that no scenario can replay.
    """
    record = await load_record(work, run)
    for each in record.family():
        await require_replayable(work, each)
    document = await scenario_of(work, record)
    stem = re.sub(r"[^a-z0-9]+", "-", record.workflow.name.lower())[:60].strip("-") or "run"
    return f"{stem}-{run.id[-8:]}.test.yaml", _HEADER + await asyncio.to_thread(_dump, document)


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        is_plain = text.replace("\n", "").isprintable()
        is_block = is_plain and "\n" in text and not text[0].isspace() and text[-2:] != "\n\n"
        style = "|" if is_block else None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Representer.add_representer(str, _Representer.represent_text)


def _dump(document: dict[str, Any]) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.Representer = _Representer
    yaml.default_flow_style = False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    # Never folded: a fold inside a quoted string can lose a space.
    yaml.width = 2**30
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(document, text)
    return text.getvalue()
