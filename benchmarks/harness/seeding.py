"""Makes large stores quickly, by copying rows that the engine wrote. No server may be running."""

from benchmarks.harness.node import Hook
from benchmarks.harness.stores import Store


def copy_run(store: Store, hook: Hook, run: str, copies: int) -> None:
    """Each copy has a trace, values and a task of its own. `copy_id` gives their ids."""
    new_id = f"'{run[:24]}' || (100000000000 + n)"
    [(last,)] = store.query(f"SELECT seq FROM counter WHERE community = '{hook.community}'")
    own = {"id": new_id, "seq": f"{last} + n", "cause": f"'webhook:' || {new_id}"}
    _copy(store, "run", f"id = '{run}'", copies, own)
    for table in ("run_step", "run_value"):
        _copy(store, table, f"run = '{run}'", copies, {"run": new_id})
    task = {"id": f"replace(id, run, {new_id})", "run": new_id, "due_at": "due_at + n"}
    _copy(store, "task", f"run = '{run}'", copies, task)
    store.query(f"UPDATE counter SET seq = seq + {copies} WHERE community = '{hook.community}'")
    store.settle()


def copy_id(run: str, number: int) -> str:
    return f"{run[:24]}{100000000000 + number}"


def lengthen_log(store: Store, entity: str, copies: int) -> None:
    """Repeats an entity's last event. The copies keep its hash, so the chain will not verify."""
    [(last,)] = store.query(f"SELECT last_seq FROM entity WHERE id = '{entity}'")
    original = f"entity = '{entity}' AND seq = {last}"
    _copy(store, "entity_event", original, copies, {"seq": "seq + n"})
    store.query(f"UPDATE entity SET last_seq = last_seq + {copies} WHERE id = '{entity}'")
    store.settle()


def _copy(store: Store, table: str, original: str, copies: int, changed: dict[str, str]) -> None:
    columns = store.columns(table)
    values = ", ".join(changed.get(column, column) for column in columns)
    store.query(
        "WITH RECURSIVE copy (n) AS"
        f" (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < {copies}),"
        f" original AS MATERIALIZED (SELECT * FROM {table} WHERE {original})"
        f" INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM copy CROSS JOIN original"
    )
