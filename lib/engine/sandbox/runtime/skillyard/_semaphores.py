"""Keeps semaphores and shared memory in the run's temporary folder, since /dev/shm is the whole machine's."""

from __future__ import annotations

import ctypes
import importlib
import mmap
import os
import weakref
from typing import Any

from ._spawn import shared

# The size of sem_t.
SEMAPHORE_BYTES = 32
MAP_FAILED = ctypes.c_void_p(-1).value

native: Any = importlib.import_module("_multiprocessing")
libc = ctypes.CDLL(None, use_errno=True)
libc.mmap.restype = ctypes.c_void_p
libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
libc.sem_init.argtypes = [ctypes.c_void_p, ctypes.c_int, ctypes.c_uint]
NativeSemLock: Any = native.SemLock


def path_of(name: str) -> str:
    return os.path.join(shared["folder"], ".shared." + name.strip("/"))


def open_shared(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(path_of(name), flags, mode)


def unlink_shared(name: str) -> None:
    os.unlink(path_of(name))


def last_error() -> OSError:
    return OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


class SemLock:
    """Wraps the native class, since a subclass of that crashes Python 3.9."""

    SEM_VALUE_MAX = NativeSemLock.SEM_VALUE_MAX

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        with open(path_of(name), "xb") as file:
            file.write(bytes(SEMAPHORE_BYTES))
        self.attach(kind, maxvalue, name)
        if unlink:
            unlink_shared(name)
            self.name = None
        if libc.sem_init(self.native.handle, 1, value) < 0:
            raise last_error()

    @classmethod
    def _rebuild(cls, _handle: int, kind: int, maxvalue: int, name: str) -> SemLock:
        lock = cls.__new__(cls)
        lock.attach(kind, maxvalue, name)
        return lock

    def attach(self, kind: int, maxvalue: int, name: str) -> None:
        # Not Python's mmap, which would hold a descriptor for each lock.
        with open(path_of(name), "r+b") as file:
            access = mmap.PROT_READ | mmap.PROT_WRITE
            address = libc.mmap(None, SEMAPHORE_BYTES, access, mmap.MAP_SHARED, file.fileno(), 0)
        if address == MAP_FAILED:
            raise last_error()
        # With no name, the native class uses the address as it is.
        self.native = NativeSemLock._rebuild(address, kind, maxvalue, None)
        self.name: str | None = name
        # At exit, a daemon thread may still be waiting on the semaphore.
        weakref.finalize(self, libc.munmap, address, SEMAPHORE_BYTES).atexit = False

    # Callers keep these two as bound methods, which must keep the memory mapped.
    def acquire(self, *args: object, **options: object) -> bool:
        return self.native.acquire(*args, **options)

    def release(self, *_error: object) -> None:
        self.native.release()

    __enter__, __exit__ = acquire, release

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "native"), name)


def replace_semaphores() -> None:
    native.SemLock, native.sem_unlink = SemLock, unlink_shared
    vars(importlib.import_module("_posixshmem")).update(shm_open=open_shared, shm_unlink=unlink_shared)
