"""Threads run in any order, so each job that is handed to one makes UUIDs from a seed of its own."""

from __future__ import annotations

import _thread
import hashlib
import os
import uuid
from typing import Any, Callable

from ._imports import on_import


def seeded_uuid(drawn: bytes) -> uuid.UUID:
    """It ends with a checksum, by which seeded-ids.ts knows that a replay makes it again."""
    head = uuid.UUID(bytes=drawn, version=4).bytes[:13]
    return uuid.UUID(bytes=head + hashlib.sha256(head).digest()[:3])


class Job:
    def __init__(self, seed: str) -> None:
        self.seed = seed
        self.pid = os.getpid()
        self.draws = 0
        self.children = 0

    def uuid4(self) -> uuid.UUID:
        self.draws += 1
        return seeded_uuid(hashlib.shake_256(f"{self.seed} {self.draws}".encode()).digest(16))


jobs: dict[int, Job] = {}


def current_job() -> Job | None:
    job = jobs.get(_thread.get_ident())
    return job if job and job.pid == os.getpid() else None


def as_job(work: Callable[..., object]) -> Callable[..., object]:
    parent = current_job()
    if not parent:
        return work
    parent.children += 1
    job = Job(f"{parent.seed}.{parent.children}")

    def run(*args: object, **options: object) -> object:
        jobs[_thread.get_ident()] = job
        try:
            return work(*args, **options)
        finally:
            jobs.pop(_thread.get_ident(), None)

    return run


def patch_executor(module: Any) -> None:
    real_submit = module.ThreadPoolExecutor.submit

    def submit(self: object, work: Callable[..., object], /, *args: object, **options: object) -> object:
        return real_submit(self, as_job(work), *args, **options)

    module.ThreadPoolExecutor.submit = submit


def patch_threading(module: Any) -> None:
    real_start = module.Thread.start

    def start(self: Any) -> None:
        # A thread with no arguments, or with a queue, finds its own work, which differs each time.
        args = [*self._args, *self._kwargs.values()]
        if args and not any(hasattr(arg, "get_nowait") for arg in args):
            self.run = as_job(self.run)
        real_start(self)

    module.Thread.start = start


def track_jobs(seed: str) -> None:
    main = _thread.get_ident()
    jobs[main] = Job(seed)

    def patch_queue(module: Any) -> None:
        real_get = module.Queue.get

        def get(*args: object, **options: object) -> object:
            if _thread.get_ident() != main:
                jobs.pop(_thread.get_ident(), None)
            return real_get(*args, **options)

        module.Queue.get = get

    on_import("concurrent.futures.thread", patch_executor)
    on_import("threading", patch_threading)
    on_import("queue", patch_queue)
