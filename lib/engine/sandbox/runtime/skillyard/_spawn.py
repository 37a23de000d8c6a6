"""Gives a process that multiprocessing spawns what a forked one would inherit."""

from __future__ import annotations

import os
import sys
import tempfile
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import Any

from ._channel import BROKER, open_pipe, pipe
from ._patches import patch_on_import

RUNTIME_FOLDER = os.path.dirname(os.path.dirname(__file__))
SKILL_MODULE = "__skill__"
GUARD_WORKSPACE = "from skillyard import _workspace; _workspace.guard_imports(); "

# Descriptors that each spawned worker keeps, under the same numbers.
inherited: set[int] = set()
# The same in all of a program's processes, even if it changes TMPDIR later.
shared: dict[str, Any] = {"folder": tempfile.gettempdir(), "entrypoint": None}


class EntrypointFinder:
    """Functions are sent to a worker by their module's name, and no file has the name of the entrypoint's."""

    def find_spec(self, name: str, *_args: object) -> ModuleSpec | None:
        return spec_from_file_location(name, shared["entrypoint"]) if name == SKILL_MODULE else None


def adopt(from_parent: dict[str, Any], descriptors: list[int]) -> None:
    shared.update(from_parent)
    inherited.update(descriptors)
    if shared["entrypoint"]:
        sys.meta_path.append(EntrypointFinder())
    if BROKER in inherited:
        open_pipe()
        pipe.has_forked = True
        patch_on_import()


def patch(util: Any) -> None:
    spawn = util.spawnv_passfds

    def spawn_prepared(program: str, args: list[str], descriptors: list[int]) -> int:
        if "-c" not in args:
            return spawn(program, args, descriptors)
        if SKILL_MODULE in sys.modules:
            shared["entrypoint"] = sys.modules[SKILL_MODULE].__file__
        # The other kind of child is the resource tracker.
        kept = sorted(inherited) if "--multiprocessing-fork" in args else []
        pipe.has_forked = True
        # The child has the runner's -S, so it doesn't load startup/sitecustomize.py.
        setup = (
            f"import sys; sys.path.insert(0, {RUNTIME_FOLDER!r}); from skillyard import _processes, _spawn; "
            f"_spawn.adopt({shared!r}, {kept!r}); _processes.install(); "
        )
        if "SKILLYARD_WORKSPACE" in os.environ:
            # Before Python 3.11, nothing else keeps -c from searching the working folder.
            setup = f"import sys; sys.path[:] = filter(None, sys.path); {setup}{GUARD_WORKSPACE}"
        code = args.index("-c") + 1
        return spawn(program, [*args[:code], setup + args[code], *args[code + 1 :]], [*descriptors, *kept])

    util.spawnv_passfds = spawn_prepared
