"""Applies a plan from jail-plan.ts to this process, as jail.ts does. Any step that fails raises."""

from __future__ import annotations

import binascii
import ctypes
import os
import signal
import stat
from typing import Any

PR_SET_PDEATHSIG = 1
PR_SET_NO_NEW_PRIVS = 38
CAPABILITY_VERSION_3 = 0x20080522
LANDLOCK_RULE_PATH_BENEATH = 1
SECCOMP_SET_MODE_FILTER = 1
# Without the second flag, a signal often makes `socket` fail with EINTR.
NEW_LISTENER, WAIT_KILLABLE_RECV = 8, 32

raw_syscall = ctypes.CDLL(None, use_errno=True).syscall
raw_syscall.argtypes = [ctypes.c_void_p] * 6
raw_syscall.restype = ctypes.c_long

# Any C struct of up to four 64-bit fields.
Struct = ctypes.c_uint64 * 4


def confine(plan: dict[str, Any], last_kept: int) -> int:
    """Closes the descriptors after `last_kept`. For a plan with a gateway, returns the filter's listener."""

    def syscall(name: str, *args: object) -> int:
        result: int = raw_syscall(plan["syscalls"][name], *args, *[0] * (5 - len(args)))
        if result < 0:
            raise OSError(ctypes.get_errno(), f"{name} failed")
        return result

    # Descriptors may be inherited from whatever started the server, and Landlock doesn't restrict those.
    syscall("close_range", last_kept + 1, 0xFFFFFFFF)
    syscall("prctl", PR_SET_NO_NEW_PRIVS, 1)
    syscall("capset", Struct(CAPABILITY_VERSION_3), Struct())
    syscall("prctl", PR_SET_PDEATHSIG, int(signal.SIGKILL))

    ruleset = syscall("landlock_create_ruleset", Struct(*plan["ruleset"]), 24, 0)
    for path, rights_of_folder, rights_of_file in plan["rules"]:
        try:
            descriptor = os.open(path, os.O_PATH)
        except (FileNotFoundError, NotADirectoryError):
            continue
        rights = rights_of_folder if stat.S_ISDIR(os.fstat(descriptor).st_mode) else rights_of_file
        syscall("landlock_add_rule", ruleset, LANDLOCK_RULE_PATH_BENEATH, Struct(rights, descriptor))
        os.close(descriptor)
    syscall("landlock_restrict_self", ruleset)
    os.close(ruleset)

    os.nice(max(0, plan["niceness"] - os.nice(0)))
    if plan["cpus"]:
        cpus = binascii.a2b_base64(plan["cpus"])
        syscall("sched_setaffinity", 0, len(cpus), cpus)
    for resource, value in plan["limits"]:
        syscall("setrlimit", resource, Struct(value, value))
    program = binascii.a2b_base64(plan["filter"])
    address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    flags = NEW_LISTENER | WAIT_KILLABLE_RECV if "gateway" in plan else 0
    return syscall("seccomp", SECCOMP_SET_MODE_FILTER, flags, Struct(len(program) // 8, address))
