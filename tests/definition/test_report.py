import re

from interlock.definition.diagnostics import Diagnostic, Span
from interlock.definition.report import render_diagnostic


def render(source, column=1, length=1, message="bad", color=False, **more):
    diagnostic = Diagnostic("a.yaml", Span(1, column, length), "error", "code", message, **more)
    return render_diagnostic(diagnostic, source, color=color)


def test_notes_and_the_hint_follow_the_underlined_source():
    assert render("\ufeffto: done\r\n", 5, 4, notes=("why",), hint="fix").split("\n") == [
        "a.yaml:1:5: bad [code]",
        "1 | to: done",
        "  |     ^^^^",
        "note: why",
        "hint: fix",
    ]


def test_without_the_source_only_the_place_is_shown():
    assert render(None) == "a.yaml:1:1: bad [code]"


def test_the_underline_allows_for_tabs_and_wide_and_combining_characters():
    assert render("\t世e\u0301 界x", 6, 1).split("\n")[2] == "  | " + " " * 8 + "^^"


def test_control_characters_never_reach_the_terminal():
    nasty = "\x1b[2J\x07\x9b\u202e\ud800"
    report = render(nasty, message=nasty + "\n", hint=nasty, notes=(nasty,))
    assert len(report.split("\n")) == 5
    assert report.replace("\n", "").isprintable()


def test_of_a_long_line_only_the_part_round_the_problem_is_shown():
    _, line, underline = render("a" * 5000 + "HERE" + "b" * 5000, 5001, 4).split("\n")
    assert len(line) < 200
    assert line.index("HERE") == underline.index("^^^^")


def test_colour_changes_nothing_but_the_colour():
    colored = render("a: b", hint="fix", color=True)
    assert re.subn(r"\x1b\[[\d;]+m", "", colored)[0] == render("a: b", hint="fix") != colored
