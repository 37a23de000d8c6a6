from __future__ import annotations

from html import escape
from pathlib import Path
from typing import Any

MOST_BARS = 25
LABEL_LENGTH = 16
WIDTH, LEFT, RIGHT, TOP, ROW = 760, 220, 130, 44, 26


def text(x: float, y: float, words: str, style: str = "") -> str:
    # XML has no way to write a control character.
    shown = escape("".join(each if each.isprintable() else " " for each in words))
    return f'<text x="{x:.1f}" y="{y}" {style}>{shown}</text>'


def main(request: dict[str, Any]) -> dict[str, object]:
    labels: list[str] = request["labels"]
    values: list[float] = request["values"]
    if len(labels) != len(values):
        return {"status": "error", "content": f"There are {len(labels)} labels and {len(values)} values."}
    largest = sorted(zip(labels, values), key=lambda bar: -abs(bar[1]))[:MOST_BARS]
    bars = sorted(largest, key=lambda bar: -bar[1])
    title = request["title"] + (
        f" (the largest {len(bars)} of {len(labels)})" if len(bars) < len(labels) else ""
    )

    low, high = min(0, bars[-1][1]), max(0, bars[0][1])
    scale = (WIDTH - LEFT - RIGHT) / ((high - low) or 1)
    parts = [text(12, 24, title, 'font-weight="bold"')]
    for index, (label, value) in enumerate(bars):
        x, y, length = LEFT + (min(0, value) - low) * scale, TOP + index * ROW, abs(value) * scale
        short = label if len(label) <= LABEL_LENGTH else f"{label[:LABEL_LENGTH]}…"
        colour = "#b62424" if value < 0 else "#2f56d0"
        parts += [
            text(LEFT - 8, y + 14, short, 'text-anchor="end"'),
            f'<rect x="{x:.1f}" y="{y}" width="{length:.1f}" height="18" rx="2" fill="{colour}"/>',
            text(x + length + 6, y + 14, f"{value:,.15g}"),
        ]
    size = f'viewBox="0 0 {WIDTH} {TOP + len(bars) * ROW + 8}" font-family="sans-serif" font-size="13"'
    paper = '<rect width="100%" height="100%" fill="white"/>'
    picture = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{paper}{"".join(parts)}</svg>'
    Path("chart.svg").write_text(picture, encoding="utf-8")
    return {"file": "chart.svg", "bars": len(bars)}
