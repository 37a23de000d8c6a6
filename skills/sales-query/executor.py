from __future__ import annotations

from typing import Any

import skillyard

# Only these reach the statement, since any skill in the task can write the state.
COLUMNS = ("region", "product_line", "product")

# Today counts as the latest Sunday, since it may be Monday already where the report is read.
DAYS = """
    SELECT coalesce(%(first_day)s::date, last_day - 6), last_day
    FROM coalesce(%(last_day)s::date, current_date - extract(dow FROM current_date)::int) AS last_day"""


def main(request: dict[str, str]) -> dict[str, Any]:
    earlier: dict[str, Any] = skillyard.state.get("sales_query", {})
    wanted = [*earlier.get("columns", ["region"]), request.get("add_column")]
    columns = [name for name in dict.fromkeys(wanted) if name in COLUMNS]
    # New dates replace both of the old ones.
    dates = request if request.keys() & {"first_day", "last_day"} else earlier
    with skillyard.db.connect("sales-db") as database:
        [(first, last)] = database.execute(
            DAYS, {name: dates.get(name) for name in ("first_day", "last_day")}
        )
        if first > last:
            return {"status": "error", "content": f"The first day, {first}, is after the last, {last}."}
        listed = ", ".join(columns)
        figures = f"SELECT {listed}, sum(amount)::numeric FROM sales WHERE sold_on BETWEEN %s AND %s"
        statement = f"{figures} GROUP BY {listed} ORDER BY sum(amount) DESC, {listed}"
        rows = [list(row) for row in database.execute(statement, [first, last])]

    asked = {"first_day": str(first), "last_day": str(last)}
    skillyard.state.set("sales_query", {**asked, "columns": columns})
    return {**asked, "columns": [*columns, "amount"], "rows": rows, "total": sum(row[-1] for row in rows)}
