"""Lets PyMySQL and mysql.connector work as they are. The skill's connection says where to and as whom."""

from __future__ import annotations

import re
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from . import db
from ._channel import CapabilityError, call
from ._mysql_cursors import ConnectorCursor, Cursor, PyMysqlCursor

SERVER_ERROR = re.compile(r"(.*) \(MySQL error (\d+)\)", re.DOTALL)
UNKNOWN_ERROR = 2000


class Connection:
    """What the two drivers share. A `with` block closes it, and does not commit."""

    def __init__(self, **options: Any) -> None:
        host, database = options.get("host"), options.get("database") or options.get("db")
        try:
            name = call("db.findMysql", host=str(host or ""), database=str(database or ""))
        except CapabilityError as error:
            raise self.to_error(UNKNOWN_ERROR, str(error), None) from error
        self._options = options
        self._open(name, bool(options.get("autocommit")))

    def _open(self, name: str, autocommit: bool) -> None:
        options = self._options
        self.session = db.connect(name, autocommit=autocommit)
        self.set_charset_collation(collation=options.get("collation"))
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

    def _run(self, sql: str, *values: object) -> Any:
        """Returns the answer's first value, if it has one."""
        with self.driver_errors():
            return (self.session.execute(sql, values or None).fetchone() or [None])[0]

    def set_charset_collation(self, charset: str | None = None, collation: str | None = None) -> None:
        """The character set stays utf8mb4, which has the characters of every other."""
        if collation:
            self._run("SET collation_connection = %s", collation)

    set_charset = set_character_set = set_charset_collation

    def get_server_info(self) -> str:
        return self._run("SELECT VERSION()")

    def reconnect(self, *_args: object, **_options: object) -> None:
        self.close()
        self._open(self.session.name, self.session.autocommit)

    def set_autocommit(self, value: object) -> None:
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

    def ping(self, reconnect: bool = True, *_args: object, **_options: object) -> None:
        """The broker connects when a statement is sent."""
        if reconnect and self.session.closed:
            self.reconnect()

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
            self.last_result: tuple[int | None, int] = (0, 0)

        def to_error(self, number: int, message: str, sqlstate: str | None) -> Exception:
            return pymysql.err.error_map.get(number, pymysql.err.OperationalError)(number, message)

        def cursor(self, cursor: type | None = None) -> Cursor:
            return PyMysqlCursor(
                self, issubclass(cursor or self.cursorclass, pymysql.cursors.DictCursorMixin)
            )

        def autocommit(self, value: object) -> None:
            self.set_autocommit(value)

        def escape(self, value: object) -> str:
            return pymysql.converters.escape_item(value, "utf8mb4")

        literal = escape

        def escape_string(self, text: str) -> str:
            return pymysql.converters.escape_string(text)

        def insert_id(self) -> int | None:
            return self.last_result[0]

        def affected_rows(self) -> int:
            return self.last_result[1]

        def get_autocommit(self) -> bool:
            return self.session.autocommit

        @property
        def open(self) -> bool:
            return not self.session.closed

    pymysql.connect = pymysql.Connect = pymysql.Connection = PyMysqlConnection


def patch_connector(connector: Any) -> None:
    def setting(name: str) -> property:
        return property(
            lambda self: self._run(f"SELECT @@session.{name}"),
            lambda self, value: self._run(
                f"SET {name} = %s", value if isinstance(value, str) else ",".join(value)
            ),
        )

    class ConnectorConnection(Connection):
        def to_error(self, number: int, message: str, sqlstate: str | None) -> Exception:
            return connector.errors.get_mysql_exception(number, message, sqlstate)

        def cursor(self, *_args: object, dictionary: bool | None = None, **_options: object) -> Cursor:
            return ConnectorCursor(self, bool(dictionary))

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
            self.set_autocommit(value)

        database = property(lambda self: self._run("SELECT DATABASE()"), Connection.select_db)
        server_info = property(Connection.get_server_info)
        time_zone = setting("time_zone")
        sql_mode = setting("sql_mode")
        disconnect = Connection.close

    connector.connect = connector.Connect = ConnectorConnection


def patch(module: Any) -> None:
    (patch_pymysql if module.__name__ == "pymysql" else patch_connector)(module)
