"""Makes sure that everything a run has written reaches the disk before it exits."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import sys

BUFFERS = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
STARTUP_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "startup")


def package_folders() -> list[str]:
    """PYTHONPATH also names the folder of sitecustomize.py, for a Python that the skill starts."""
    folders = os.environ.get("PYTHONPATH", "").split(":")
    return [folder for folder in folders if folder not in ("", STARTUP_FOLDER)]


def finalize_objects() -> None:
    """Python's own exit may close a file before its buffer, or clear a module that a finalizer needs."""
    newest_first = [each for age in range(3) for each in reversed(gc.get_objects(age))]
    kinds = {kind for kind in set(map(type, newest_first)) if hasattr(kind, "__del__")} - {io.FileIO}
    finalizable = [each for each in newest_first if type(each) in kinds]
    buffers = [each for each in finalizable if type(each) in BUFFERS]
    flush(buffers)
    for each in finalizable:
        if type(each) not in BUFFERS:
            import ctypes

            # Unlike calling `__del__`, this keeps Python from calling it again.
            ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyObject_CallFinalizer", ctypes.pythonapi))(each)
    flush(buffers)


def flush(buffers: list[io.IOBase]) -> None:
    for each in buffers:
        with contextlib.suppress(ValueError):  # It is closed already.
            each.flush()


def skip_teardown() -> None:
    """Exits at once: freeing modules takes longer than a small run, and only native packages need it."""
    if not package_folders():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)
