"""Lets PyMySQL and mysql.connector work as they are. The skill's connection says where to and as whom."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, cast

from . import db
from ._channel import CapabilityError, call
from ._sql_values import JSON, Params

SERVER_ERROR = re.compile(r"(.*) \(MySQL error (\d+)\)", re.DOTALL)
UNKNOWN_ERROR = 2000


def to_value(value: Any) -> Any:
    """These drivers write a time as it reads, and drop its zone."""
    if isinstance(value, (list, tuple, set, frozenset)):
        return [to_value(item) for item in cast("Iterable[Any]", value)]
    return value.replace(tzinfo=None) if isinstance(value, datetime) else value


def to_params(args: Any) -> Params:
    if isinstance(args, Mapping):
        return {name: to_value(value) for name, value in cast("Mapping[str, Any]", args).items()}
    return None if args is None else to_value(args if isinstance(args, (list, tuple)) else [args])


class TextJsonCursor(db.Cursor):
    """These drivers leave JSON for the script to parse."""

    def _read(self, value: Any, type_code: int) -> object:
        return value if type_code == JSON else super()._read(value, type_code)


class Cursor:
    def __init__(self, connection: Connection, as_dicts: bool) -> None:
        self.connection = connection
        self._as_dicts = as_dicts
        self._cursor = TextJsonCursor(connection.session)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self._cursor.description or ())

    def execute(self, query: str, args: Any = None, *, params: Any = None) -> int:
        given = params if args is None else args
        return self.executemany(query, [None if given in self.connection.no_values else given])

    def executemany(self, query: str, args: Iterable[Any]) -> int:
        with self.connection.driver_errors():
            return self._cursor.executemany(query, map(to_params, args)).rowcount

    def _shape(self, row: db.Row) -> Any:
        return dict(zip(self.column_names, row)) if self._as_dicts else row

    def fetchone(self) -> Any:
        return next(iter(self), None)

    def fetchmany(self, size: int | None = None) -> list[Any]:
        return list(map(self._shape, self._cursor.fetchmany(size)))

    def fetchall(self) -> list[Any]:
        return list(self)

    def nextset(self) -> None:
        """Only a procedure's first set of rows is kept."""

    def __iter__(self) -> Iterator[Any]:
        return map(self._shape, self._cursor)

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *_error: object) -> None:
        self._cursor.close()


class Connection:
    """What the two drivers share. A `with` block closes it, and does not commit."""

    # The values, besides None, with which a statement's % signs are left alone.
    no_values: tuple[object, ...] = ()

    def __init__(self, **options: Any) -> None:
        host, database = options.get("host"), options.get("database") or options.get("db")
        try:
            name = call("db.findMysql", host=str(host or ""), database=str(database or ""))
        except CapabilityError as error:
            raise self.to_error(UNKNOWN_ERROR, str(error), None) from error
        self.session = db.connect(name, autocommit=bool(options.get("autocommit")))
        if options.get("time_zone"):
            self._run("SET time_zone = %s", options["time_zone"])
        if options.get("sql_mode") is not None:
            self._run("SET sql_mode = %s", options["sql_mode"])
        if options.get("init_command"):
            self._run(options["init_command"])

    def to_error(self, number: int, message: str, sqlstate: str | None) -> Exception:
        raise NotImplementedError

    @contextmanager
    def driver_errors(self) -> Generator[None, None, None]:
        try:
            yield
        except db.Error as error:
            match = SERVER_ERROR.fullmatch(str(error))
            number, message = (int(match[2]), match[1]) if match else (UNKNOWN_ERROR, str(error))
            raise self.to_error(number, message, error.sqlstate) from error

    def _run(self, sql: str, *values: object) -> None:
        with self.driver_errors():
            self.session.execute(sql, values or None)

    def _set_autocommit(self, value: object) -> None:
        # As in MySQL, switching it on commits.
        if value and not self.session.autocommit:
            self.commit()
        self.session.autocommit = bool(value)

    def select_db(self, name: str) -> None:
        self._run("USE `" + name.replace("`", "``") + "`")

    def begin(self) -> None:
        self._run("BEGIN")

    def commit(self) -> None:
        with self.driver_errors():
            self.session.commit()

    def rollback(self) -> None:
        with self.driver_errors():
            self.session.rollback()

    def ping(self, *_args: object, **_options: object) -> None:
        """The broker connects when a statement is sent."""

    def close(self) -> None:
        self.session.close()

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()


def patch_pymysql(pymysql: Any) -> None:
    class PyMysqlConnection(Connection):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options)
            self.cursorclass = options.get("cursorclass") or pymysql.cursors.Cursor

        def to_error(self, number: int, message: str, sqlstate: str | None) -> Exception:
            return pymysql.err.error_map.get(number, pymysql.err.OperationalError)(number, message)

        def cursor(self, cursor: type | None = None) -> Cursor:
            return Cursor(self, issubclass(cursor or self.cursorclass, pymysql.cursors.DictCursorMixin))

        def autocommit(self, value: object) -> None:
            self._set_autocommit(value)

        def get_autocommit(self) -> bool:
            return self.session.autocommit

        @property
        def open(self) -> bool:
            return not self.session.closed

    pymysql.connect = pymysql.Connect = pymysql.Connection = PyMysqlConnection


def patch_connector(connector: Any) -> None:
    class ConnectorConnection(Connection):
        no_values = ((), [], {})

        def to_error(self, number: int, message: str, sqlstate: str | None) -> Exception:
            return connector.errors.get_mysql_exception(number, message, sqlstate)

        def cursor(self, *_args: object, dictionary: bool | None = None, **_options: object) -> Cursor:
            return Cursor(self, bool(dictionary))

        def start_transaction(
            self, consistent_snapshot: bool = False, isolation_level: str = "", readonly: bool = False
        ) -> None:
            if isolation_level:
                self._run("SET TRANSACTION ISOLATION LEVEL " + isolation_level.replace("-", " "))
            modes = ["WITH CONSISTENT SNAPSHOT"] * consistent_snapshot + ["READ ONLY"] * bool(readonly)
            self._run("START TRANSACTION " + ", ".join(modes))

        def is_connected(self) -> bool:
            return not self.session.closed

        @property
        def autocommit(self) -> bool:
            return self.session.autocommit

        @autocommit.setter
        def autocommit(self, value: object) -> None:
            self._set_autocommit(value)

    connector.connect = connector.Connect = ConnectorConnection


def patch(module: Any) -> None:
    (patch_pymysql if module.__name__ == "pymysql" else patch_connector)(module)
