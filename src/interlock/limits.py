"""Every size and time limit, with its default. Operators change them with `serve --limit`."""

from dataclasses import dataclass

KIB = 1024
MIB = 1024 * KIB
YEAR_SECONDS = 366 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Limits:
    definition_bytes: int = 256 * KIB
    definition_steps: int = 500
    definition_nesting: int = 32
    definition_nodes: int = 100_000
    expression_length: int = 4096
    expression_nesting: int = 64
    body_bytes: int = MIB
    json_nesting: int = 100
    message_bytes: int = 64 * KIB
    call_seconds: int = 10
    step_seconds: int = 300
    executing_runs: int = 100
    loop_items: int = 10_000
    # Steps that one run may take, counting each item: nested loops multiply.
    run_steps: int = 1_000_000
    wait_seconds: int = YEAR_SECONDS
    min_interval_seconds: int = 60
    chain_depth: int = 10


DEFAULT_LIMITS = Limits()
