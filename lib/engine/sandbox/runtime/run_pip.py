"""Runs pip, and stops it from starting programs.

Even with --only-binary, pip builds a dependency that a wheel names by URL, which would run that package's
code outside the jail. Building and cloning both need a new process.
"""

from __future__ import annotations

import runpy
import sys


def refuse_programs(event: str, args: tuple[object, ...]) -> None:
    if event != "subprocess.Popen":
        return
    # These two tell pip which wheels fit, on Alpine and on macOS.
    if str(args[0]).startswith("/lib/ld-musl-") or str(args[1]).endswith("print(platform.mac_ver()[0])']"):
        return
    raise PermissionError("A package would have to be built, and only wheels are installed")


sys.addaudithook(refuse_programs)
# This folder holds the jail's own modules.
del sys.path[0]
runpy.run_module("pip", run_name="__main__", alter_sys=True)
