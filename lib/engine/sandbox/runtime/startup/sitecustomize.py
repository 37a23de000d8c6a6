"""Loaded by every Python that a skill starts. Outside a workspace, it imports nothing until it is needed."""

import os
import sys

RUNTIME_FOLDER = os.path.dirname(os.path.dirname(__file__))


class Trigger:
    def find_spec(self, name: str, *_args: object) -> None:
        if name != "multiprocessing":
            return
        # Python is looping over this list, and would skip a finder if it became shorter.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        sys.path.insert(0, RUNTIME_FOLDER)
        try:
            from skillyard._processes import install
        finally:
            sys.path.remove(RUNTIME_FOLDER)
        install()


sys.meta_path.insert(0, Trigger())

if "SKILLYARD_WORKSPACE" in os.environ:
    sys.path.insert(0, RUNTIME_FOLDER)
    from skillyard._workspace import guard_imports, restore_first_path

    sys.path.remove(RUNTIME_FOLDER)
    guard_imports()
    restore_first_path()
