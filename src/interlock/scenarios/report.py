"""Writes a report as text, as JSON or as JUnit XML."""

from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from msgspec.structs import asdict

from interlock.definition.diagnostics import Diagnostic
from interlock.definition.document import decode_source
from interlock.definition.files import read_source
from interlock.definition.report import render_diagnostic
from interlock.errors import Invalid
from interlock.formats.text import printable
from interlock.scenarios.coverage import Coverage
from interlock.scenarios.runner import Report, Result

_KINDS = ("step", "transition")


def as_text(report: Report) -> str:
    lines = []
    for file, results in groupby(report.results, lambda result: result.file):
        lines.append(file)
        for result in results:
            lines.append(f"  {'ok  ' if result.passed else 'FAIL'}  {result.name}")
            lines += [f"        {line}" for line in _explanation(result)]
    failed = len(report.failed)
    lines += ["", *_coverage_lines(report.coverage)]
    lines.append(f"{len(report.results) - failed} passed, {failed} failed")
    return "\n".join(map(_printable, lines))


def as_json(report: Report) -> dict[str, Any]:
    coverage = report.coverage
    return {
        "passed": len(report.results) - len(report.failed),
        "failed": len(report.failed),
        "scenarios": [_result_json(result) for result in report.results],
        "coverage": {
            f"{kind}s": {
                "total": coverage.total(kind),
                "uncovered": [asdict(part) for part in coverage.missed(kind)],
            }
            for kind in _KINDS
        },
    }


def as_junit(report: Report) -> bytes:
    root = ElementTree.Element("testsuites", _totals("interlock", report.results))
    for file, group in groupby(report.results, lambda result: result.file):
        results = list(group)
        suite = ElementTree.SubElement(root, "testsuite", _totals(file, results))
        for result in results:
            _add_case(suite, result)
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return xml + b"\n"


def _explanation(result: Result) -> list[str]:
    lines = []
    for diagnostic in result.diagnostics:
        lines += render_diagnostic(diagnostic, _source(diagnostic)).split("\n")
    for problem in result.problems:
        lines.append(f"{result.file}:{problem.span.line}:{problem.span.column}: {problem.message}")
        lines += [f"  {line}" for line in problem.details]
    return [*lines, *(f"note: {note}" for note in result.notes)]


def _source(diagnostic: Diagnostic) -> str | None:
    try:
        return decode_source(read_source(Path(diagnostic.file)), diagnostic.file)
    except Invalid:
        return None


def _coverage_lines(coverage: Coverage) -> list[str]:
    lines = []
    for kind in _KINDS:
        total, missed = coverage.total(kind), coverage.missed(kind)
        if total:
            lines.append(f"{total - len(missed)} of {total} {kind}s covered")
        lines += [f"  not covered: {part.file}:{part.line}: {part.name}" for part in missed]
    return lines


def _result_json(result: Result) -> dict[str, Any]:
    failures = [
        {
            "file": result.file,
            "line": problem.span.line,
            "column": problem.span.column,
            "message": problem.message,
            "difference": list(problem.details),
        }
        for problem in result.problems
    ]
    return {
        "file": result.file,
        "line": result.line,
        "name": result.name,
        "status": "passed" if result.passed else "failed",
        "seconds": round(result.seconds, 3),
        "failures": failures,
        "diagnostics": [diagnostic.to_json() for diagnostic in result.diagnostics],
        "notes": result.notes,
    }


def _totals(name: str, results: list[Result]) -> dict[str, str]:
    return {
        "name": _printable(name),
        "tests": str(len(results)),
        "failures": str(sum(bool(result.problems) for result in results)),
        "errors": str(sum(bool(result.diagnostics) for result in results)),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _add_case(suite: ElementTree.Element, result: Result) -> None:
    file = _printable(result.file)
    place = {"classname": file, "file": file, "line": str(result.line)}
    case = ElementTree.SubElement(
        suite, "testcase", {"name": _printable(result.name), **place}, time=f"{result.seconds:.3f}"
    )
    if not result.passed:
        lines = [_printable(line) for line in _explanation(result)]
        tag = "error" if result.diagnostics else "failure"
        ElementTree.SubElement(case, tag, message=lines[0]).text = "\n".join(lines)


def _printable(line: str) -> str:
    """Control characters would drive a terminal, and XML cannot hold them."""
    return printable(line, kept="\u200d")
