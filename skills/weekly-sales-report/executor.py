from __future__ import annotations

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import skillyard

SALES = """
    SELECT sold_on >= %(monday)s, product, coalesce(product_line, '(none)'), coalesce(region, '(none)'),
        coalesce(sum(amount), 0)::numeric
    FROM sales WHERE sold_on >= %(monday)s - 7 AND sold_on < %(monday)s + 7
    GROUP BY 1, 2, 3, 4"""


class Sales(NamedTuple):
    is_reported_week: bool
    product: str
    product_line: str
    region: str
    amount: Decimal


def compare(rows: list[Sales]) -> dict[str, Any]:
    amount = sum((row.amount for row in rows if row.is_reported_week), Decimal())
    before = sum((row.amount for row in rows if not row.is_reported_week), Decimal())
    change = float(round(100 * (amount - before) / abs(before), 1)) if before else None
    return {"amount": float(amount), "week_before": float(before), "change_percent": change}


def ranked_by(field: str, rows: list[Sales]) -> list[dict[str, Any]]:
    groups: defaultdict[str, list[Sales]] = defaultdict(list)
    for row in rows:
        groups[getattr(row, field)].append(row)
    compared = [{"name": name, **compare(group)} for name, group in groups.items()]
    return sorted(compared, key=lambda each: (-float(each["amount"]), str(each["name"])))


def in_words(figures: dict[str, Any]) -> str:
    change = figures["change_percent"]
    return f"{figures['amount']:,.2f} ({'none the week before' if change is None else f'{change:+}%'})"


def main(request: dict[str, str]) -> dict[str, Any]:
    with skillyard.db.connect("sales-db") as database:
        [(today,)] = database.execute("SELECT coalesce(%s::date, current_date)", [request.get("as_of")])
        monday: date = today - timedelta(days=today.weekday() + 7)
        rows = [Sales(*row) for row in database.execute(SALES, {"monday": monday})]

    report: dict[str, Any] = {
        "from": str(monday),
        "to": str(monday + timedelta(days=6)),
        "total": compare(rows),
        "by_product_line": ranked_by("product_line", rows),
        "by_region": ranked_by("region", rows),
        "top_products": [each for each in ranked_by("product", rows) if each["amount"] > 0][:5],
    }
    headline = f"Sales from {report['from']} to {report['to']}: {in_words(report['total'])}"
    lines = [headline]
    titles = {"by_product_line": "By product line", "by_region": "By region", "top_products": "Top products"}
    for key, title in titles.items():
        if report[key]:
            lines += ["", title, *(f"- {each['name']}: {in_words(each)}" for each in report[key])]
    skillyard.webhook.send("sales-webhook", {"text": "\n".join(lines), "report": report})
    return {"status": "success", "content": headline, **report}
