"""Databases by way of the broker: `query` for one statement, and `connect` for code written to the DB-API."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ._channel import CapabilityError, call
from ._sql_values import Params, bind, read_value, to_arguments

apilevel = "2.0"
threadsafety = 1
paramstyle = "pyformat"

Row = tuple[Any, ...]


class Warning(Exception): ...


class Error(Exception):
    sqlstate: str | None = None


class InterfaceError(Error): ...


class DatabaseError(Error): ...


class DataError(DatabaseError): ...


class OperationalError(DatabaseError): ...


class IntegrityError(DatabaseError): ...


class InternalError(DatabaseError): ...


class ProgrammingError(DatabaseError): ...


class NotSupportedError(DatabaseError): ...


# Keyed by the class of the SQLSTATE code, which is its first two characters.
_ERRORS = {
    "0A": NotSupportedError,
    "22": DataError,
    "23": IntegrityError,
    "25": InternalError,
    "42": ProgrammingError,
}
_sessions = itertools.count(1)


def _call(name: str, **args: object) -> Any:
    try:
        return call(name, **args)
    except CapabilityError as cause:
        error = _ERRORS.get((cause.sqlstate or "")[:2], OperationalError)(str(cause))
        error.sqlstate = cause.sqlstate
        raise error from cause


def query(connection: str, sql: str, params: Params = None) -> list[dict[str, Any]]:
    """The rows of one statement, which commits by itself. They are JSON, so a skill can return them."""
    numbered, values = bind(sql, params)
    return _call("db.query", connection=connection, sql=numbered, **to_arguments(values))


def connect(name: str, *, autocommit: bool = False) -> Connection:
    return Connection(name, autocommit)


class Column(NamedTuple):
    name: str
    type_code: int
    display_size: None = None
    internal_size: None = None
    precision: None = None
    scale: None = None
    null_ok: None = None


class Connection:
    """Its changes last only once they are committed, as they are at the end of a `with` block."""

    def __init__(self, name: str, autocommit: bool) -> None:
        self.name = name
        self.autocommit = autocommit
        self.session = next(_sessions)
        self.closed = False

    def cursor(self) -> Cursor:
        return Cursor(self)

    def execute(self, sql: str, params: Params = None) -> Cursor:
        return self.cursor().execute(sql, params)

    def commit(self) -> None:
        self._end("commit")

    def rollback(self) -> None:
        self._end("rollback")

    def close(self) -> None:
        self._end("close")
        self.closed = True

    def _end(self, how: str) -> None:
        _call("db.end", connection=self.name, session=self.session, how=how)

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, kind: object, *_rest: object) -> None:
        self._end("rollback" if kind else "commit")

    def __del__(self) -> None:
        _dropped.append((self.name, self.session))


# Closed before the next statement, because a finalizer may run during a call and can't make another.
_dropped: list[tuple[str, int]] = []


class Cursor:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.description: list[Column] | None = None
        self.rowcount = -1
        self.lastrowid: int | None = None
        self.arraysize = 1
        self._rows: Iterator[Row] = iter(())

    def execute(self, sql: str, params: Params = None) -> Cursor:
        return self.executemany(sql, [params])

    def executemany(self, sql: str, params_seq: Iterable[Params]) -> Cursor:
        if self.connection.closed:
            raise InterfaceError("the connection is closed")
        while _dropped:
            name, session = _dropped.pop()
            _call("db.end", connection=name, session=session, how="close")
        bound = [bind(sql, params) for params in params_seq]
        if not bound:
            return self
        reply = _call(
            "db.execute",
            connection=self.connection.name,
            session=self.connection.session,
            autocommit=self.connection.autocommit,
            sql=bound[0][0],
            runs=[to_arguments(values) for _, values in bound],
        )
        self._take(reply)
        return self

    def _take(self, reply: Any) -> None:
        columns = [Column(column["name"], column["type"]) for column in reply["columns"]]
        self.description = columns or None
        self.rowcount = reply["rowCount"]
        # A long id arrives as text, and a sample answer's may be any text.
        new_id = reply.get("insertId")
        self.lastrowid = int(new_id) if str(new_id).isdigit() else None
        self._rows = (
            tuple(self._read(value, column) for value, column in zip(row, reply["columns"]))
            for row in reply["rows"]
        )

    def _read(self, value: Any, column: Any) -> object:
        return read_value(value, column["type"])

    def fetchone(self) -> Row | None:
        return next(self._rows, None)

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return list(itertools.islice(self._rows, size or self.arraysize))

    def fetchall(self) -> list[Row]:
        return list(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def close(self) -> None:
        self._rows = iter(())

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
