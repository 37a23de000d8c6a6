"""Keeps a workspace off the import path, since another skill may have left modules in it.

An entry of the path that leads into the working folder is searched in the skill's own folder instead. So
`sys.path.append("scripts")` and `python -m scripts.tool` still find the skill's modules.
"""

from __future__ import annotations

import functools
import os
import sys
import zipimport
from importlib import machinery


def guard_imports() -> None:
    work_folder, skill_folder = os.environ["SKILLYARD_WORKSPACE"], os.environ["SKILLYARD_SKILL_FOLDER"]
    # This one loads the guard whatever environment it is started with.
    sys.executable = os.environ.get("SKILLYARD_PYTHON", sys.executable)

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

    sys.path_hooks.insert(0, find_in_skill)
    sys.path_importer_cache.clear()


@functools.cache
def guard_started_python() -> None:
    """For a Python that the run starts. It may read the .pth file that calls this more than once."""
    guard_imports()
    # PYTHONSAFEPATH protects a Python that skips the guard. With the guard, the usual first entry is safe.
    if getattr(sys.flags, "safe_path", False) and not sys.flags.isolated:
        is_script = sys.argv[0] not in ("", "-", "-c", "-m")
        sys.path.insert(0, os.path.dirname(os.path.realpath(sys.argv[0])) if is_script else "")
