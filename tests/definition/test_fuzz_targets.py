from importlib import import_module

import pytest


@pytest.mark.parametrize(
    "name", ["cron", "definitions", "durations", "expressions", "relay_frames", "templates"]
)
def test_each_fuzz_target_holds_on_its_seeds(name):
    target = import_module(f"fuzz.{name}")
    assert target.SEEDS
    for seed in target.SEEDS:
        target.check(seed)
