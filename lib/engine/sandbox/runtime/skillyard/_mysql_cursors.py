"""The cursors of PyMySQL and mysql.connector, which differ in how they write and read values."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, cast

from . import db
from ._sql_values import JSON, Params

BIT = 16
SET_AUTOCOMMIT = re.compile(
    r"\s*set\s+(?:session\s+|@@(?:session\.)?)?autocommit\s*=\s*(?:(1|on|true)|0|off|false)[\s;]*", re.I
)


class SessionCursor(db.Cursor):
    """Keeps what MySQL says about each column. The columns of a sample answer have none of that."""

    columns: list[dict[str, Any]] = []

    def _take(self, reply: Any) -> None:
        super()._take(reply)
        self.columns = [{"name": each["name"], **each.get("mysql", {})} for each in reply["columns"]]
        types = [column.get("type", 0) for column in self.columns]
        self.description = [db.Column(each["name"], kind) for each, kind in zip(self.columns, types)] or None
        # A dry run's write has no count, and its id stays unknown.
        if self.lastrowid is None and not self.columns and self.rowcount >= 0:
            self.lastrowid = 0

    def _read(self, value: Any, column: Any) -> object:
        """These drivers leave JSON for the script to parse."""
        return value if column["type"] == JSON else super()._read(value, column)


class Cursor:
    """What the two drivers share."""

    def __init__(self, connection: Any, as_dicts: bool) -> None:
        self.connection = connection
        self._as_dicts = as_dicts
        self._cursor = SessionCursor(connection.session)
        self._keys: list[str] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)

    def _to_value(self, value: Any) -> Any:
        if isinstance(value, time.struct_time):
            return datetime(*value[:6])
        if isinstance(value, (list, tuple, set, frozenset)):
            return [self._to_value(item) for item in cast("Iterable[Any]", value)]
        # These drivers write a time as it reads, and drop its zone.
        return value.replace(tzinfo=None) if isinstance(value, datetime) else value

    def _to_params(self, args: Any) -> Params:
        if isinstance(args, Mapping):
            return {name: self._to_value(value) for name, value in cast("Mapping[str, Any]", args).items()}
        return None if args is None else self._to_value(args if isinstance(args, (list, tuple)) else [args])

    def _run(self, query: str, sets: Iterable[Any]) -> int:
        if match := SET_AUTOCOMMIT.fullmatch(query):
            self.connection.set_autocommit(match[1])
            return 0
        with self.connection.driver_errors():
            self._cursor.executemany(query, map(self._to_params, sets))
        self._keys = [column["name"] for column in self._cursor.columns]
        return self._cursor.rowcount

    def _shape(self, row: db.Row) -> Any:
        return dict(zip(self._keys, row)) if self._as_dicts else row

    def fetchone(self) -> Any:
        return next(iter(self), None)

    def fetchmany(self, size: int | None = None) -> Any:
        return list(map(self._shape, self._cursor.fetchmany(size or self.arraysize)))

    def fetchall(self) -> Any:
        return list(self)

    def nextset(self) -> None:
        """Only a procedure's first set of rows is kept."""

    def __iter__(self) -> Iterator[Any]:
        return map(self._shape, self._cursor)

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *_error: object) -> None:
        self._cursor.close()


class PyMysqlCursor(Cursor):
    def execute(self, query: str, args: Any = None) -> int:
        return self.executemany(query, [args])

    def executemany(self, query: str, args: Iterable[Any]) -> int:
        count = self._run(query, args)
        # The first column of a name keeps it, and a later one is named with its table.
        for index, column in enumerate(self._cursor.columns):
            if column["name"] in self._keys[:index]:
                self._keys[index] = f"{column.get('table', '')}.{column['name']}"
        self.connection.last_result = (self._cursor.lastrowid, count)
        return count

    def mogrify(self, query: str, args: Any = None) -> str:
        escape, params = self.connection.escape, self._to_params(args)
        if isinstance(params, Mapping):
            return query % {name: escape(value) for name, value in params.items()}
        return query if params is None else query % tuple(escape(value) for value in params)

    def _collect(self, rows: list[Any]) -> Any:
        return rows if self._as_dicts and rows else tuple(rows)

    def fetchmany(self, size: int | None = None) -> Any:
        return self._collect(super().fetchmany(size))

    def fetchall(self) -> Any:
        return self._collect(super().fetchall())


class ConnectorCursor(Cursor):
    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(self._keys)

    @property
    def with_rows(self) -> bool:
        return bool(self._keys)

    def execute(self, operation: str, params: Any = None) -> None:
        self._run(operation, [None if params in ((), [], {}) else params])

    def executemany(self, operation: str, seq_params: Iterable[Any]) -> None:
        self._run(operation, seq_params)

    def _to_value(self, value: Any) -> Any:
        """This driver writes a float as it reads, and without an exponent MySQL takes that as exact."""
        if not isinstance(value, float):
            return super()._to_value(value)
        return None if math.isnan(value) else value if "e" in str(value) else Decimal(str(value))

    def _shape(self, row: db.Row) -> Any:
        return super()._shape(tuple(map(read_bits_or_set, row, self._cursor.columns)))


def read_bits_or_set(value: Any, column: dict[str, Any]) -> object:
    if isinstance(value, bytes) and column.get("type") == BIT:
        return int.from_bytes(value, "big")
    if isinstance(value, str) and column.get("isSet"):
        return {member for member in value.split(",") if member}
    return value
