"""Inside the jail: waits for its run, and then calls the skill's function or runs its script."""

from __future__ import annotations

import atexit
import errno
import gc
import os
import site
import sys
from collections.abc import Coroutine
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, cast

from skillyard._channel import CapabilityError, open_pipe, receive_assignment, send_to_broker
from skillyard._exit import finalize_objects, skip_teardown
from skillyard._json import dumps, loads
from skillyard._patches import patch_on_import
from skillyard._script import run_script


def call_function(path: str, name: str) -> None:
    request = loads(sys.stdin.read())
    module = sys.modules["__skill__"] = ModuleType("__skill__")
    module.__file__ = path
    SourceFileLoader("__skill__", path).exec_module(module)
    function = getattr(module, name, None)
    if not callable(function):
        raise LookupError(f"{os.path.basename(path)} has no function named {name}")

    value = function(request)
    if isinstance(value, Coroutine):
        import asyncio

        value = asyncio.run(cast("Coroutine[Any, Any, object]", value))
    try:
        send_to_broker(f'{{"type": "result", "value": {dumps(value, "result")}}}')
    except (TypeError, ValueError) as error:
        report("invalid_output", str(error))


def report(code: str, message: str, cause: str | None = None, place: object = None) -> None:
    fields = {"code": code, "message": message, "cause": cause, "place": place}
    send_to_broker(dumps({"type": "error", **fields}))


def causes_of(error: BaseException) -> list[BaseException]:
    """The chain of causes, since libraries wrap a broker's error in their own."""
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    return causes


def describe(error: BaseException) -> tuple[str, str]:
    """The run's error code, and a sentence."""
    sentence = f"{type(error).__name__}: {error}"
    for cause in causes_of(error):
        if isinstance(cause, CapabilityError) and cause.code == "permission_denied":
            return cause.code, str(cause)
        if isinstance(cause, PermissionError):
            return "permission_denied", sentence
        if isinstance(cause, OSError) and cause.errno == errno.EFBIG:
            return "disk_limit", sentence
    return "memory_limit" if isinstance(error, MemoryError) else "skill_error", sentence


def classify(error: BaseException) -> str | None:
    """The failure's cause, for errors that the input can't have caused."""
    if isinstance(error, ImportError):
        return "missing_package"
    entry = error.__traceback__
    while entry and entry.tb_next:
        entry = entry.tb_next
    if (
        isinstance(error, FileNotFoundError)
        and entry
        and entry.tb_frame.f_globals.get("__name__") == "subprocess"
    ):
        return "missing_program"
    return "bug" if isinstance(error, (SyntaxError, NameError)) else None


def location_of(error: BaseException, folder: str) -> dict[str, object] | None:
    """The innermost line of the skill's own code, instead of a traceback."""
    location: dict[str, object] | None = None
    entry = error.__traceback__
    while entry:
        path = entry.tb_frame.f_code.co_filename
        if path.startswith(folder):
            location = {"file": os.path.relpath(path, folder), "line": entry.tb_lineno}
        entry = entry.tb_next
    return location


def main() -> None:
    # Python starts without the machine's site packages, and so without exit().
    site.setquit()
    open_pipe()
    patch_on_import()
    assignment = receive_assignment()
    folder: str = assignment["folder"]
    file: str = assignment["file"]
    function: str | None = assignment["function"]
    args: list[str] = assignment["args"]
    os.environ.update(assignment["environment"])
    sys.argv[1:] = [folder, file, function or "", *args]
    path = os.path.join(folder, file)
    sys.path[:0] = [os.path.dirname(path), folder]
    if moments := os.environ.pop("SKILLYARD_MOMENTS", None):
        from skillyard._replay import install

        install(moments)
    if redirect := os.environ.get("SKILLYARD_TMP"):
        from skillyard._tmp import redirect_tmp

        redirect_tmp(redirect)
    if "SKILLYARD_WORKSPACE" in os.environ:
        from skillyard._workspace import guard_imports

        guard_imports()
    # From here on, `gc.get_objects` lists only what the skill makes.
    gc.freeze()
    # These run in reverse order, after the skill's threads and its own handlers.
    atexit.register(skip_teardown)
    atexit.register(finalize_objects)
    try:
        if function:
            call_function(path, function)
        else:
            run_script(path, folder, args)
    except BaseException as error:
        # Keep Python's normal exit, which sets the right status.
        atexit.unregister(skip_teardown)
        if not isinstance(error, Exception):
            raise
        code, sentence = describe(error)
        report(code, sentence, classify(error) if code == "skill_error" else None, location_of(error, folder))
        sys.exit(1)


if __name__ == "__main__":
    main()
