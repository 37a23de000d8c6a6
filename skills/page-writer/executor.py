from __future__ import annotations

from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

STYLE = """
body { font: 15px/1.5 sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid #ddd; padding: 0.4rem 0.6rem; text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums }
"""


def is_number(cell: object) -> bool:
    return isinstance(cell, (int, float)) and not isinstance(cell, bool)


def written(cell: object) -> str:
    if cell is None:
        return ""
    return f"{cell:,.15g}" if is_number(cell) else str(cell)


def main(request: dict[str, Any]) -> dict[str, object]:
    title: str = request["title"]
    columns: list[str] = request["columns"]
    rows: list[list[object]] = request["rows"]
    for number, row in enumerate(rows, 1):
        if len(row) != len(columns):
            return {"status": "error", "content": f"Row {number} has {len(row)} cells, not {len(columns)}."}
    classes = ["number" if any(is_number(row[at]) for row in rows) else "" for at in range(len(columns))]

    def as_html(tag: str, cells: list[Any]) -> str:
        marked = (
            f'<{tag} class="{name}">{escape(written(cell))}</{tag}>' for name, cell in zip(classes, cells)
        )
        return f"<tr>{''.join(marked)}</tr>"

    page = [f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>']
    page.append(f"<h1>{escape(title)}</h1><p>{escape(request['remark'])}</p>")
    if "picture" in request:
        # In an img, where no script in it can run.
        picture = b64encode(Path(request["picture"]).read_bytes()).decode()
        page.append(f'<img alt="A chart of the table below" src="data:image/svg+xml;base64,{picture}">')
    page += ["<table>", as_html("th", columns), *(as_html("td", row) for row in rows), "</table>"]
    Path("report.html").write_text("\n".join(page), encoding="utf-8")

    table = "\n".join(" | ".join(map(written, row)) for row in [columns, *rows])
    return {"file": "report.html", "text": "\n\n".join(filter(None, [title, request["remark"], table]))}
