"""Converts between Python and Postgres values, as psycopg does. The broker translates for MySQL."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Union, cast
from uuid import UUID

from ._json import dumps, loads

Params = Union[Sequence[Any], Mapping[str, Any], None]

# Postgres's type ids. For UNKNOWN, Postgres infers the type from the statement.
UNKNOWN, BOOL, BYTEA, INT8, INT4, FLOAT4, FLOAT8 = 0, 16, 17, 20, 23, 700, 701
DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL, NUMERIC, UUID_TYPE = 1082, 1083, 1114, 1184, 1186, 1700, 2950
JSON, JSONB = 114, 3802

PLACEHOLDER = re.compile(r"%(?:\(([^)]+)\))?([s%])")


def bind(sql: str, params: Params) -> tuple[str, list[Any]]:
    """Numbers the %s or %(name)s placeholders, and lists their values."""
    if params is None:
        return sql, []
    if isinstance(params, (str, bytes)):
        raise TypeError("params must be a sequence or a mapping, such as (value,)")
    names: list[str] = []

    def number(match: re.Match[str]) -> str:
        if match[2] == "%":
            return "%"
        if not match[1] or match[1] not in names:
            names.append(match[1])
        return f"${names.index(match[1]) + 1 if match[1] else len(names)}"

    numbered = PLACEHOLDER.sub(number, sql)
    if names and not isinstance(params, Mapping) and len(names) != len(params):
        raise TypeError(f"the statement has {len(names)} placeholders, and {len(params)} values were given")
    return numbered, [params[name] for name in names] if isinstance(params, Mapping) else list(params)


def type_of(value: object) -> int:
    if isinstance(value, bool):
        return BOOL
    if isinstance(value, int):
        return INT4 if value.bit_length() < 32 else INT8 if value.bit_length() < 64 else NUMERIC
    if isinstance(value, datetime):
        return TIMESTAMPTZ if value.tzinfo else TIMESTAMP
    kinds = {float: FLOAT8, Decimal: NUMERIC, date: DATE, timedelta: INTERVAL, bytes: BYTEA, UUID: UUID_TYPE}
    return next((oid for kind, oid in kinds.items() if isinstance(value, kind)), UNKNOWN)


def to_text(value: object) -> object:
    if value is None or (isinstance(value, int) and value.bit_length() < 32):
        return value
    if isinstance(value, str):
        # For a member of an Enum, str() gives its name.
        return str.__str__(value)
    if isinstance(value, (list, tuple)):
        return [to_text(item) for item in cast("Sequence[object]", value)]
    if isinstance(value, dict):
        return dumps(cast(object, value))
    if isinstance(value, (bytes, bytearray)):
        return f"\\x{value.hex()}"
    if isinstance(value, timedelta):
        return f"{value.days} days {value.seconds} seconds {value.microseconds} microseconds"
    return str(value)


def hint_of(value: object) -> object:
    if isinstance(value, (list, tuple)):
        return [hint_of(item) for item in cast("Sequence[object]", value)]
    return BYTEA if isinstance(value, bytearray) else type_of(value)


def to_arguments(values: list[Any]) -> dict[str, object]:
    """Postgres infers the types that `types` leaves unknown. MySQL can't, and is given them as `hints`."""
    types, hints = list(map(type_of, values)), list(map(hint_of, values))
    return {"params": to_text(values), "types": types, **({} if hints == types else {"hints": hints})}


def padded(text: str) -> str:
    """Before 3.11, Python reads only fractions of six digits and zones with minutes."""
    text = re.sub(r"\.\d+", lambda fraction: fraction[0].ljust(7, "0"), text)
    return re.sub(r"(?<=:\d\d)((?:\.\d+)?[+-]\d\d)$", r"\1:00", text)


def read_interval(text: str) -> timedelta:
    days = {"year": 365, "mon": 30, "day": 1}
    total = timedelta(
        sum(int(count) * days[unit] for count, unit in re.findall(r"(-?\d+) (year|mon|day)", text))
    )
    for sign, hours, minutes, seconds in re.findall(r"(-?)(\d+):(\d+):([\d.]+)", text):
        total += timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds)) * (
            -1 if sign else 1
        )
    return total


READERS: dict[int, Callable[[Any], object]] = {
    BYTEA: lambda text: bytes.fromhex(text[2:]),
    JSON: loads,
    JSONB: loads,
    INT8: int,
    FLOAT4: float,
    FLOAT8: float,
    DATE: date.fromisoformat,
    TIME: lambda text: time.fromisoformat(padded(text)),
    TIMESTAMP: lambda text: datetime.fromisoformat(padded(text)),
    TIMESTAMPTZ: lambda text: datetime.fromisoformat(padded(text)),
    INTERVAL: read_interval,
    NUMERIC: Decimal,
    UUID_TYPE: UUID,
}


def read_value(value: Any, oid: int) -> object:
    """For an array, `oid` is that of its items."""
    if value is None or oid not in READERS:
        return value
    if isinstance(value, list):
        return [read_value(item, oid) for item in cast("list[object]", value)]
    # MySQL can store a date whose month or day is zero, which its drivers give as text.
    if oid in (DATE, TIMESTAMP) and re.match(r"0000|\d{4}-00|\d{4}-\d\d-00", value):
        return value
    return READERS[oid](value)
