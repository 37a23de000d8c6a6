"""Answers a run's `socket` calls with sockets that are already connected to its gateway in the worker.

The kernel never goes on with such a call, and the run's memory is never read, so the run has nothing to race.
"""

from __future__ import annotations

import contextlib
import errno
import fcntl
import json
import os
import socket
import struct
from typing import Any

# From the kernel's linux/seccomp.h. They are the same on x64 and Arm.
NOTIF_RECV, NOTIF_SEND, NOTIF_ADDFD = 0xC0502100, 0xC0182101, 0x40182103
ADDFD_FLAG_SEND = 2
NOTIFICATION = struct.Struct("QIIiIQ6Q")
# The gateway is on this machine, so it takes longer only if its backlog is full.
CONNECT_SECONDS = 0.1


class RunSockets:
    def __init__(self, listener: int, gateway: dict[str, Any]) -> None:
        self.listener = listener
        self.port: int = gateway["port"]
        self.token: bytes = gateway["token"].encode()
        self.sockets_left: int = gateway["sockets"]

    def answer(self) -> None:
        notification = bytearray(NOTIFICATION.size)
        # The caller may have been killed meanwhile.
        with contextlib.suppress(OSError):
            fcntl.ioctl(self.listener, NOTIF_RECV, notification)
            call, *_, _family, kind, _, _, _, _ = NOTIFICATION.unpack(notification)
            try:
                self.hand_over(call, kind)
            except OSError as error:
                refusal = struct.pack("QqiI", call, 0, -(error.errno or errno.ENOBUFS), 0)
                fcntl.ioctl(self.listener, NOTIF_SEND, bytearray(refusal))

    def hand_over(self, call: int, kind: int) -> None:
        if self.sockets_left <= 0:
            raise OSError(errno.EMFILE, "The run has opened too many sockets")
        self.sockets_left -= 1
        with socket.socket() as end:
            end.settimeout(CONNECT_SECONDS)
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                end.connect(("127.0.0.1", self.port))
            except OSError:
                # Other runs would wait at each try.
                self.sockets_left = 0
                raise
            end.sendall(self.token)
            end.setblocking(not kind & socket.SOCK_NONBLOCK)
            added = struct.pack("QIIII", call, ADDFD_FLAG_SEND, end.fileno(), 0, kind & socket.SOCK_CLOEXEC)
            fcntl.ioctl(self.listener, NOTIF_ADDFD, bytearray(added))


def send_listener(to_server: int, listener: int, gateway: dict[str, Any]) -> None:
    """In the child. It must keep neither descriptor, or the skill could answer its own calls."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM, 0, to_server) as connection:
        socket.send_fds(connection, [json.dumps(gateway).encode()], [listener])
    os.close(listener)


def receive_listener(from_children: socket.socket) -> RunSockets | None:
    message, descriptors, _, _ = socket.recv_fds(from_children, 1024, 1)
    return RunSockets(descriptors[0], json.loads(message)) if descriptors else None
