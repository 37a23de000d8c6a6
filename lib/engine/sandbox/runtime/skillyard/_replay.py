"""A run that starts again after a pause must make the same ids, and see the time that it saw before."""

from __future__ import annotations

import _thread
import datetime
import gc
import hashlib
import json
import os
import secrets
import time
import uuid
from typing import Any, Callable, cast

from ._jobs import current_job, seeded_uuid, track_jobs

real_time = time.time


class Replay:
    def __init__(self, moments_file: str) -> None:
        self.moments = os.open(moments_file, os.O_RDONLY)
        self.position = 0
        self.owner = (os.getpid(), _thread.get_ident())
        self.seed = ""
        self.draws = 0
        self.clock: int | None = 0
        self.reads = 0
        self.first_read = 0.0

    def catch_up(self) -> None:
        """Once the replay is over, the moment no longer changes."""
        start = self.position
        if self.clock is None or not os.pread(self.moments, 1, start):
            return
        lines = os.pread(self.moments, os.fstat(self.moments).st_size - start, start)
        self.position = start + len(lines)
        for moment in map(json.loads, lines.splitlines()):
            if moment["seed"] != self.seed:
                self.seed, self.draws = moment["seed"], 0
            if moment["clock"] != self.clock:
                self.clock, self.reads = moment["clock"], 0

    def token_bytes(self, nbytes: int | None = None) -> bytes:
        length = 32 if nbytes is None else nbytes
        # Threads draw in any order, so one could get an id that another has already sent.
        if (os.getpid(), _thread.get_ident()) != self.owner:
            return os.urandom(length)
        self.catch_up()
        self.draws += 1
        return hashlib.shake_256(f"{self.seed} {self.draws}".encode()).digest(length)

    def uuid4(self) -> uuid.UUID:
        if (os.getpid(), _thread.get_ident()) == self.owner:
            return seeded_uuid(self.token_bytes(16))
        job = current_job()
        return job.uuid4() if job else uuid.UUID(bytes=os.urandom(16), version=4)

    def now(self) -> float:
        """In a replay it moves by whole seconds and a millisecond a read, so every replay is the same."""
        self.catch_up()
        if (clock := self.clock) is None:
            return real_time()
        if self.reads == 0:
            self.first_read = time.monotonic()
        self.reads += 1
        return (clock + self.reads) / 1000 + int(time.monotonic() - self.first_read)


def replace_clock(now: Callable[[], float]) -> None:
    def default_to_now(convert: Callable[[float], object]) -> Callable[[float | None], object]:
        return lambda seconds=None: convert(now() if seconds is None else seconds)

    def datetime_now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        return cls.fromtimestamp(now(), tz)

    def datetime_utcnow(cls: type[datetime.datetime]) -> datetime.datetime:
        return cls.fromtimestamp(now(), datetime.timezone.utc).replace(tzinfo=None)

    def strftime(pattern: str, moment: Any = None) -> str:
        return real_strftime(pattern, moment or time.localtime())

    real_strftime = time.strftime
    clock = cast("dict[str, Any]", vars(time))
    clock.update({name: default_to_now(clock[name]) for name in ("localtime", "gmtime", "ctime")})
    clock.update(time=now, time_ns=lambda: int(now() * 1e9), strftime=strftime)
    # The class is changed in place, since extensions such as pandas don't load with a subclass in its stead.
    methods = cast("dict[str, object]", gc.get_referents(vars(datetime.datetime))[0])
    methods.update(now=classmethod(datetime_now), utcnow=classmethod(datetime_utcnow))


def install(moments_file: str) -> None:
    replay = Replay(moments_file)
    replay.catch_up()
    secrets.token_bytes = replay.token_bytes
    uuid.uuid4 = replay.uuid4
    track_jobs(replay.seed)
    if replay.clock is not None:
        replace_clock(replay.now)
