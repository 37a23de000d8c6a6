"""Makes multiprocessing work in the jail, which has no /dev/shm and no named sockets."""

from __future__ import annotations

import _thread
import contextlib
import functools
import os
import sys
import time
from typing import Any, NoReturn

from . import _spawn
from ._channel import BROKER
from ._imports import on_import
from ._patches import patch_from

STOP_POLL_SECONDS = 0.05


def fall_back_to_spawn(context: Any) -> None:
    """A fork server, Python 3.14's default, listens on a socket. Code that suits it suits `spawn` too."""
    contexts, default = context._concrete_contexts, context._default_context
    if default._default_context is contexts["forkserver"]:
        default._default_context = contexts["spawn"]
    contexts["forkserver"] = contexts["spawn"]


def stop_file(pid: int) -> str:
    return os.path.join(_spawn.shared["folder"], f".stop.{pid}")


def stop_by_file(popen_fork: Any) -> None:
    def send_signal(popen: Any, _number: int) -> None:
        if popen.returncode is None:
            open(stop_file(popen.pid), "w").close()

    popen_fork.Popen._send_signal = send_signal


def watch_stop_file(process: Any) -> None:
    bootstrap = process.BaseProcess._bootstrap

    def watch(path: str) -> NoReturn:
        while not os.path.exists(path):
            time.sleep(STOP_POLL_SECONDS)
        os.unlink(path)
        os._exit(1)

    def bootstrap_watched(*args: object, **options: object) -> int:
        _thread.start_new_thread(watch, (stop_file(os.getpid()),))
        return bootstrap(*args, **options)

    process.BaseProcess._bootstrap = bootstrap_watched


def may_signal() -> bool:
    try:
        os.kill(os.getpid(), 0)
    except PermissionError:
        return False
    return True


@functools.cache
def install() -> None:
    on_import("multiprocessing.context", fall_back_to_spawn)
    on_import("multiprocessing.util", _spawn.patch)
    on_import("multiprocessing.managers", patch_from("._managers"))
    if sys.platform != "linux":
        return
    # A Python that was built without ctypes can still start a Process.
    with contextlib.suppress(ImportError):
        from ._semaphores import replace_semaphores

        replace_semaphores()
    on_import("multiprocessing.heap", lambda heap: setattr(heap.Arena, "_dir_candidates", []))
    # Before Linux 6.12 the jail allows no signal, and a Pool must still be able to end its workers.
    if not may_signal():
        on_import("multiprocessing.popen_fork", stop_by_file)
        on_import("multiprocessing.process", watch_stop_file)


def patch(_multiprocessing: object) -> None:
    """For the run's own Python, whose workers share its pipe to the broker."""
    _spawn.inherited.add(BROKER)
    install()
