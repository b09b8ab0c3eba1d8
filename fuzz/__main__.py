"""Runs one target under atheris. What it learns, and any failing input, go to build/fuzz/."""

import argparse
import hashlib
import importlib
import pkgutil
import sys
from pathlib import Path

import atheris

_HERE = Path(__file__).parent
# The API is fuzzed over HTTP, by a program of its own.
_NOT_TARGETS = ("_", "api")
# An input that takes longer counts as a hang.
_SECONDS_AN_INPUT = 10


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m fuzz", description=__doc__, epilog="Other options go to libFuzzer."
    )
    modules = (module.name for module in pkgutil.iter_modules([str(_HERE)]))
    targets = [name for name in modules if not name.startswith(_NOT_TARGETS)]
    parser.add_argument("target", choices=targets)
    parser.add_argument("--seconds", type=int, default=60, help="default: %(default)s")
    parser.add_argument("--folder", type=Path, default=_HERE.parent / "build" / "fuzz")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run this one input")
    options, passed_on = parser.parse_known_args()

    with atheris.instrument_imports(include=["interlock", "fuzz"]):
        target = importlib.import_module(f"fuzz.{options.target}")
    if options.replay:
        target.check(options.replay.read_bytes())
        return
    folder = options.folder / options.target
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for seed in target.SEEDS:
        (corpus / hashlib.sha256(seed).hexdigest()).write_bytes(seed)
    words = folder / "words"
    words.write_text("".join(map(_dictionary_line, getattr(target, "WORDS", ()))) or "#\n")
    flags = {
        "max_total_time": options.seconds,
        "timeout": _SECONDS_AN_INPUT,
        "artifact_prefix": f"{folder}/",
        "print_final_stats": 1,
        "dict": words,
    }
    arguments = [f"-{name}={value}" for name, value in flags.items()]
    atheris.Setup([sys.argv[0], str(corpus), *arguments, *passed_on], target.check)
    atheris.Fuzz()


def _dictionary_line(word: str) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n'


main()
