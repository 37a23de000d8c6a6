"""Lets scikit-learn work without /proc."""

from __future__ import annotations

from typing import Any

from ._imports import on_import


def patch(threadpoolctl: Any) -> None:
    # It finds that /proc/self/maps exists, and then can't open it. The C library has the same list.
    threadpoolctl._HAS_PROCFS = False


def patch_thread_pools() -> None:
    on_import("threadpoolctl", patch)
