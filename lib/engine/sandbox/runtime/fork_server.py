"""Stays resident, and forks a child for each run. The child jails itself before any of a skill's code loads.

This process never reads a plan, an input or a secret, so one run can inherit nothing of another's. It prints
the path of its socket, and ends, with every run, when its standard input does.
"""

from __future__ import annotations

import contextlib
import gc
import json
import os
import select
import shutil
import signal
import socket
import sys
import tempfile
from typing import NoReturn

import run_skill
from jail import confine
from run_sockets import RunSockets, receive_listener, send_listener
from skillyard._exit import package_folders

# A connection begins with its run's id, and a letter for what it is.
HEADER_BYTES = 41
CHANNEL, CONTROL = b"3", b"c"
# The descriptor by which a child sends its seccomp listener, before it runs anything.
TO_SERVER = 4

Connections = dict[bytes, socket.socket]


def send_message(control: socket.socket, **fields: object) -> None:
    with contextlib.suppress(OSError):
        control.sendall(json.dumps(fields).encode() + b"\n")


def signal_group(group: int, number: int) -> bool:
    """Whether the group still has members. Signal 0 only asks that."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)
        return True
    return False


class Server:
    def __init__(self) -> None:
        self.folder = tempfile.mkdtemp(prefix="skillyard-fork-")
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(os.path.join(self.folder, "socket"))
        self.listener.listen(1024)
        self.child_ended, self.wake = os.pipe2(os.O_NONBLOCK)
        self.from_children, self.to_server = socket.socketpair(type=socket.SOCK_DGRAM)
        self.run_sockets: dict[int, RunSockets] = {}
        self.watched = select.poll()
        for descriptor in (0, self.child_ended, self.listener, self.from_children):
            self.watched.register(descriptor, select.POLLIN)
        self.arriving: dict[bytes, Connections] = {}
        self.controls: dict[int, socket.socket] = {}
        # Groups of ended runs that still have processes. The worker kills those, unless it is killed first.
        self.lingering: list[int] = []

    def serve(self) -> Connections:
        """Returns only in a child, with its connections."""
        signal.set_wakeup_fd(self.wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda _number, _frame: None)
        print(self.listener.getsockname(), flush=True)
        # Keeps a child's garbage collection at exit from copying the memory pages that hold these objects.
        gc.freeze()
        while True:
            ready = dict(self.watched.poll(1000 if self.lingering else None))
            self.lingering = [group for group in self.lingering if signal_group(group, 0)]
            if 0 in ready:
                self.stop()
            if self.child_ended in ready:
                os.read(self.child_ended, 4096)
                self.reap()
            self.serve_sockets(ready)
            if self.listener.fileno() in ready and (connections := self.accept()) and self.fork(connections):
                return connections

    def serve_sockets(self, ready: dict[int, int]) -> None:
        for listener in ready.keys() & self.run_sockets.keys():
            if ready[listener] & select.POLLIN:
                self.run_sockets[listener].answer()
            elif ready[listener] & select.POLLHUP:
                # The run's last process has ended.
                self.watched.unregister(listener)
                os.close(self.run_sockets.pop(listener).listener)
        if self.from_children.fileno() in ready and (sockets := receive_listener(self.from_children)):
            self.run_sockets[sockets.listener] = sockets
            self.watched.register(sockets.listener, select.POLLIN)

    def accept(self) -> Connections | None:
        """A run's connections, once they are all there."""
        connection = self.listener.accept()[0]
        header = connection.recv(HEADER_BYTES, socket.MSG_WAITALL)
        if len(header) < HEADER_BYTES:
            return connection.close()
        connections = self.arriving.setdefault(header[:-1], {})
        connections[header[-1:]] = connection
        return self.arriving.pop(header[:-1]) if len(connections) == 2 else None

    def fork(self, connections: Connections) -> bool:
        child = os.fork()
        if child:
            self.controls[child] = connections[CONTROL]
            connections[CHANNEL].close()
            return False
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        others = [each for run in self.arriving.values() for each in run.values()]
        for connection in [self.listener, self.from_children, *self.controls.values(), *others]:
            connection.close()
        return True

    def reap(self) -> None:
        while self.controls:
            child, status = os.waitpid(-1, os.WNOHANG)
            if not child:
                return
            code = os.waitstatus_to_exitcode(status)
            # If the run was killed, its other processes are killed at once.
            if signal_group(child, signal.SIGKILL if code < 0 else 0):
                self.lingering.append(child)
            names = {each.value: each.name for each in signal.Signals} if code < 0 else {}
            with self.controls.pop(child) as control:
                send_message(
                    control, exit=[code, None] if code >= 0 else [None, names.get(-code, "a signal")]
                )

    def stop(self) -> NoReturn:
        for group in [*self.controls, *self.lingering]:
            signal_group(group, signal.SIGKILL)
        shutil.rmtree(self.folder, ignore_errors=True)
        os._exit(0)


def start_run(connections: Connections, to_server: int) -> None:
    os.setsid()
    # The worker opens its ends of these through /proc, and then sends the plan.
    (stdin, worker_in), (worker_out, stdout), (worker_err, stderr) = os.pipe(), os.pipe(), os.pipe()
    with connections[CONTROL] as control, control.makefile("rb") as lines:
        send_message(control, group=os.getpid(), pipes=[worker_in, worker_out, worker_err])
        plan = json.loads(lines.readline())
    with connections[CHANNEL] as channel:
        # Descriptor 3 may be in use by one of the pipes, so it is replaced last.
        for place, descriptor in enumerate([stdin, stdout, stderr, channel.fileno()]):
            os.dup2(descriptor, place)
    os.chdir(plan["workFolder"])
    if "gateway" in plan:
        os.dup2(to_server, TO_SERVER)
        send_listener(TO_SERVER, confine(plan, TO_SERVER), plan["gateway"])
    else:
        confine(plan, TO_SERVER - 1)

    command: list[str] = plan["command"]
    if command[1:] != ["-S", run_skill.__file__]:
        # Python ignores these signals, and the program that it execs would inherit that.
        for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored, signal.SIG_DFL)
        os.execve(command[0], command, plan["environment"])
    # The command would start this same Python on a runner that is already loaded, so call it directly.
    os.environ.clear()
    os.environ.update(plan["environment"])
    tempfile.tempdir = None
    sys.path[1:1] = package_folders()
    sys.argv = command[2:]
    run_skill.main()


if __name__ == "__main__":
    server = Server()
    start_run(server.serve(), server.to_server.detach())
