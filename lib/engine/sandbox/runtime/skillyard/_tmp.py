"""Redirects paths under /tmp to the run's private folder, as script-paths/tmp-redirect.ts does."""

from __future__ import annotations

import builtins
import functools
import io
import json
import os
import re
from typing import Any, Callable

from ._imports import on_import

AS_ARGUMENT = re.compile(r"(^|^-[\w:-]+=|file://)/tmp(?=$|/([^/]*))")
IN_COMMAND = re.compile(r"""(^|[\s"'`=<>(]|:-|file://)/tmp(?=$|[\s"'`;)}]|/([\w.-]*))""")
ONE_PATH = (
    "access chdir chmod listdir lstat mkdir open remove rmdir scandir stat statvfs unlink utime".split()
)
TWO_PATHS = ["rename", "replace"]

Function = Callable[..., Any]


def redirect_tmp(settings: str) -> None:
    redirect = json.loads(settings)

    def replace(found: re.Match[str]) -> str:
        return found[0] if found[2] in redirect["kept"] else found[1] + redirect["folder"]

    def move(value: Any, pattern: re.Pattern[str] = AS_ARGUMENT) -> Any:
        path = value.__fspath__() if hasattr(value, "__fspath__") else value
        return pattern.sub(replace, path) if isinstance(path, str) and "/tmp" in path else value

    def with_paths(function: Function, count: int = 1) -> Function:
        def call(*args: Any, **options: Any) -> Any:
            return function(*map(move, args[:count]), *args[count:], **options)

        # Unlike a function, a partial doesn't become a method when a class keeps it, as pathlib's did.
        return functools.update_wrapper(functools.partial(call), function)

    for name in ONE_PATH + TWO_PATHS:
        original = getattr(os, name)
        setattr(os, name, with_paths(original, 2 if name in TWO_PATHS else 1))
        # shutil looks a function up in these to learn what it can do.
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in supported:
                supported.add(getattr(os, name))
    builtins.open = io.open = with_paths(io.open)
    system = os.__dict__["system"]

    def run_moved(command: str) -> int:
        return system(move(command, IN_COMMAND))

    os.__dict__["system"] = run_moved

    def patch_subprocess(module: Any) -> None:
        start = module.Popen.__init__

        def start_moved(self: object, args: Any, *rest: Any, **options: Any) -> None:
            is_one = isinstance(args, (str, bytes, os.PathLike))
            moved = move(args, IN_COMMAND) if is_one else [move(arg) for arg in args]
            if "cwd" in options:
                options["cwd"] = move(options["cwd"])
            start(self, moved, *rest, **options)

        module.Popen.__init__ = start_moved

    on_import("subprocess", patch_subprocess)
    on_import("sqlite3", lambda module: setattr(module, "connect", with_paths(module.connect)))
