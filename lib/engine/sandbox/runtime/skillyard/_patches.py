"""Points network libraries at the broker, and fits multiprocessing and `which` to the jail."""

from __future__ import annotations

import functools
import importlib
import os
from typing import Any, Callable, NoReturn

from ._channel import CapabilityError
from ._imports import on_import
from ._thread_pools import patch_thread_pools

NO_SOCKETS = (
    "This run has no sockets. Use urllib or requests with http.get or http.send, smtplib with smtp.send, "
    "or skillyard.db.connect with database.read or database.write."
)
# These need /proc and Unix sockets, which the jail never gives.
BROWSERS = {"chrome", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"}


def hide_browsers(shutil: Any) -> None:
    """A script that finds a browser prefers it to its other way of making a PDF, which would work."""
    which = shutil.which

    @functools.wraps(which)
    def which_starts(cmd: Any, *args: Any, **options: Any) -> Any:
        return None if os.path.basename(cmd) in BROWSERS else which(cmd, *args, **options)

    shutil.which = which_starts


def refuse_socket(*_args: object, **_options: object) -> NoReturn:
    raise CapabilityError("permission_denied", NO_SOCKETS)


def patch_from(shim: str) -> Callable[[Any], None]:
    return lambda module: importlib.import_module(shim, __package__).patch(module)


def patch_on_import() -> None:
    on_import("multiprocessing", patch_from("._processes"))
    patch_thread_pools()
    on_import("shutil", hide_browsers)
    on_import("smtplib", patch_from("._smtp"))
    on_import("pymysql", patch_from("._mysql"))
    on_import("mysql.connector", patch_from("._mysql"))
    if authority_file := os.environ.get("SKILLYARD_AUTHORITY"):
        from ._sockets import use_sockets

        return use_sockets(authority_file)
    # Every client resolves its host first, and would otherwise report a misleading DNS error.
    on_import("socket", lambda module: setattr(module, "getaddrinfo", refuse_socket))
    on_import("http.client", patch_from("._http"))
    on_import("urllib3.connection", patch_from("._http"))
