"""Keeps a workspace off the import path, since another skill may have left modules in it.

An entry of the path that leads into the working folder is searched in the skill's own folder instead. So
`sys.path.append("scripts")` and `python -m scripts.tool` still find the skill's modules.
"""

from __future__ import annotations

import os
import sys
import zipimport
from importlib import machinery
from typing import Any, cast

from ._imports import on_import

STARTUP_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "startup")
VARIABLES = ("SKILLYARD_WORKSPACE", "SKILLYARD_SKILL_FOLDER", "SKILLYARD_PYTHON_LAUNCHER", "PYTHONSAFEPATH")


def may_skip_guard(command: Any) -> bool:
    """Whether it starts this Python with what may be the option -E, which the launcher takes out."""
    if not isinstance(command, (list, tuple)):
        return False
    words = [os.fsdecode(word) for word in cast("list[str]", command)]
    has_option = any(word.startswith("-") and "E" in word for word in words[1:])
    return has_option and os.path.realpath(words[0]) == os.path.realpath(sys.executable)


def guard_imports() -> None:
    settings = {name: os.environ.get(name, "") for name in VARIABLES}
    work_folder, skill_folder = settings["SKILLYARD_WORKSPACE"], settings["SKILLYARD_SKILL_FOLDER"]

    def in_skill(entry: str) -> str | None:
        """The same place in the skill's folder, if the entry leads into the working folder."""
        path = os.path.realpath(entry)
        return skill_folder + path[len(work_folder) :] if (path + "/").startswith(work_folder + "/") else None

    def find_in_skill(entry: str) -> machinery.FileFinder:
        if not (folder := in_skill(entry)):
            raise ImportError(entry)
        if os.path.isfile(entry):
            # Python also asks about the script that it starts. This raises unless the file is an archive.
            zipimport.zipimporter(entry)
        return machinery.FileFinder(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
        )

    def patch_subprocess(module: Any) -> None:
        """Whatever environment a program is given, it may be another Python, or start one."""
        start = module.Popen.__init__

        def start_guarded(self: object, *args: Any, env: Any = None, **options: Any) -> None:
            given = os.environ if env is None else env
            folder = os.fsdecode(options.get("cwd") or ".")
            named = given["PYTHONPATH"].split(":") if given.get("PYTHONPATH") else []
            entries = [os.path.abspath(os.path.join(folder, entry)) for entry in named]
            path = dict.fromkeys([STARTUP_FOLDER, *(in_skill(entry) or entry for entry in entries)])
            has_executable = len(args) > 2 or options.get("executable")
            if not has_executable and may_skip_guard(args[0] if args else options.get("args")):
                options["executable"] = settings["SKILLYARD_PYTHON_LAUNCHER"]
            start(self, *args, env={**given, **settings, "PYTHONPATH": ":".join(path)}, **options)

        module.Popen.__init__ = start_guarded

    sys.path_hooks.insert(0, find_in_skill)
    sys.path_importer_cache.clear()
    on_import("subprocess", patch_subprocess)


def restore_first_path() -> None:
    """PYTHONSAFEPATH protects a Python that skips the guard. With it, the usual first entry is safe."""
    if getattr(sys.flags, "safe_path", False):
        is_script = sys.argv[0] not in ("", "-", "-c", "-m")
        sys.path.insert(0, os.path.dirname(os.path.realpath(sys.argv[0])) if is_script else "")
