"""Loaded by every Python that a skill starts. It imports nothing unless the run needs it."""

import os
import sys
from typing import Any

RUNTIME_FOLDER = os.path.dirname(os.path.dirname(__file__))


def load(name: str) -> Any:
    sys.path.insert(0, RUNTIME_FOLDER)
    try:
        return getattr(__import__(f"skillyard.{name}"), name)
    finally:
        sys.path.remove(RUNTIME_FOLDER)


class Trigger:
    def find_spec(self, name: str, *_args: object) -> None:
        if name != "multiprocessing":
            return
        # Python is looping over this list, and would skip a finder if it became shorter.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        load("_processes").install()
        # scikit-learn imports multiprocessing first.
        load("_thread_pools").patch_thread_pools()


sys.meta_path.insert(0, Trigger())
if redirect := os.environ.get("SKILLYARD_TMP"):
    load("_tmp").redirect_tmp(redirect)
if "SKILLYARD_WORKSPACE" in os.environ:
    # For a Python that has not loaded the guard from a .pth file.
    load("_workspace").guard_started_python()
