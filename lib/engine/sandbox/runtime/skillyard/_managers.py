"""Lets multiprocessing.Manager work with no named socket.

A manager's address names a socket pair that processes inherit. To connect, a process makes a new pair, and
sends one end through the inherited one.
"""

from __future__ import annotations

import contextlib
import os
import socket
from typing import Any

from ._spawn import inherited

PREFIX = "socket-pair:"
STARTED_TOO_EARLY = "This process can't reach the Manager. Create the Manager before the Pool or Process."


class PairListener:
    def __init__(self, address: str, connection: Any) -> None:
        self._address, self._last_accepted = address, None
        self.connection = connection
        self.socket = socket.socket(fileno=int(address.split(":")[1]))

    def accept(self) -> Any:
        return self.connection(socket.recv_fds(self.socket, 1, 1)[1][0])

    def close(self) -> None:
        self.socket.close()


def connect(address: str) -> int:
    _, client, inode = map(int, address.split(":")[1:])
    if client not in inherited or os.fstat(client).st_ino != inode:
        raise ConnectionRefusedError(STARTED_TOO_EARLY)
    ours, theirs = socket.socketpair()
    with ours, theirs, socket.socket(fileno=os.dup(client)) as manager:
        socket.send_fds(manager, [b"c"], [theirs.fileno()])
        ours.setblocking(True)
        return ours.detach()


def is_pair(address: object) -> bool:
    return isinstance(address, str) and address.startswith(PREFIX)


def release(descriptor: int) -> None:
    inherited.discard(descriptor)
    with contextlib.suppress(OSError):
        os.close(descriptor)


def patch(managers: Any) -> None:
    connection, manager = managers.connection, managers.BaseManager
    listener, client = connection.SocketListener, connection.SocketClient
    start, finalize = manager.start, manager._finalize_manager

    def listen(address: Any, *args: object) -> Any:
        return PairListener(address, connection.Connection) if is_pair(address) else listener(address, *args)

    def open_client(address: Any) -> Any:
        return connection.Connection(connect(address)) if is_pair(address) else client(address)

    def start_on_pair(self: Any, *args: object, **options: object) -> None:
        if self._address is not None:
            return start(self, *args, **options)
        server_end, client_end = (end.detach() for end in socket.socketpair())
        inherited.update([server_end, client_end])
        self._address = f"{PREFIX}{server_end}:{client_end}:{os.fstat(client_end).st_ino}"
        try:
            start(self, *args, **options)
        finally:
            # Only the manager's process keeps this end, so connecting fails once that process is gone.
            release(server_end)

    def finalize_and_release(process: object, address: Any, *args: object) -> None:
        finalize(process, address, *args)
        if is_pair(address):
            release(int(address.split(":")[2]))

    connection.SocketListener, connection.SocketClient = listen, open_client
    manager.start, manager._finalize_manager = start_on_pair, staticmethod(finalize_and_release)
