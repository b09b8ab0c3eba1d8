"""The side-by-side figures as an SVG bar chart."""

from benchmarks.report import systems

PANELS = (
    ("Three-message runs a second (more is better)", "runs_per_s", ",.0f"),
    ("Median latency, ms (less is better)", "p50_ms", ".1f"),
)
LABEL_WIDTH, PANEL_WIDTH, LONGEST_BAR = 170, 340, 270
TOP, ROW_HEIGHT, BAR_HEIGHT = 48, 30, 20
OURS, THEIRS = "#0b6bcb", "#9aa4af"


def svg(results: dict) -> str | None:
    measured = systems(results)
    if not measured:
        return None
    width, height = LABEL_WIDTH + PANEL_WIDTH * len(PANELS), TOP + ROW_HEIGHT * len(measured) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#1f2328">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for row, name in enumerate(measured):
        parts.append(_text(LABEL_WIDTH - 12, _baseline(row), name, ' text-anchor="end"'))
    for column, policy in enumerate(PANELS):
        parts += _panel(measured, LABEL_WIDTH + PANEL_WIDTH * column, *policy)
    return "\n".join([*parts, "</svg>\n"])


def _panel(measured: dict[str, dict], left: int, title: str, key: str, spec: str) -> list[str]:
    parts = [_text(left, TOP - 18, title, ' font-weight="bold" font-size="12"')]
    largest = max(figures[key] for figures in measured.values())
    for row, (name, figures) in enumerate(measured.items()):
        length = round(LONGEST_BAR * figures[key] / largest)
        colour = OURS if name.startswith("Interlock") else THEIRS
        parts += [
            f'<rect x="{left}" y="{TOP + ROW_HEIGHT * row}" width="{length}"'
            f' height="{BAR_HEIGHT}" fill="{colour}"/>',
            _text(left + length + 6, _baseline(row), format(figures[key], spec)),
        ]
    return parts


def _baseline(row: int) -> int:
    return TOP + ROW_HEIGHT * row + BAR_HEIGHT - 5


def _text(x: int, y: int, text: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}"{attributes}>{text}</text>'
