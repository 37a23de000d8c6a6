// Linux system call numbers on x86_64.

export const AUDIT_ARCH_X86_64 = 0xc000003e;

/** Allowed whatever their arguments. */
// oxfmt-ignore
export const HARMLESS_SYSCALLS = {
  // Files, within what Landlock grants
  read: 0, write: 1, readv: 19, writev: 20, pread64: 17, pwrite64: 18, preadv: 295, pwritev: 296,
  preadv2: 327, pwritev2: 328, creat: 85, close: 3, close_range: 436, lseek: 8, stat: 4, fstat: 5, lstat: 6,
  newfstatat: 262, statx: 332, statfs: 137, fstatfs: 138, access: 21, faccessat: 269, faccessat2: 439,
  readlink: 89, readlinkat: 267, getdents: 78, getdents64: 217, getcwd: 79, chdir: 80, fchdir: 81,
  mkdir: 83, mkdirat: 258, rmdir: 84, unlink: 87, unlinkat: 263, rename: 82, renameat: 264, renameat2: 316,
  ftruncate: 77, fsync: 74, fdatasync: 75, flock: 73, fadvise64: 221, umask: 95, sendfile: 40,
  copy_file_range: 326,
  // Descriptors and waiting
  dup: 32, dup2: 33, dup3: 292, pipe: 22, pipe2: 293, poll: 7, ppoll: 271, select: 23, pselect6: 270,
  epoll_create: 213, epoll_create1: 291, epoll_ctl: 233, epoll_wait: 232, epoll_pwait: 281,
  epoll_pwait2: 441, eventfd: 284, eventfd2: 290, timerfd_create: 283, timerfd_settime: 286,
  // The sockets that it was handed, which lead only to the worker or to itself
  getsockname: 51, getpeername: 52, getsockopt: 55, setsockopt: 54, sendto: 44, recvfrom: 45, sendmsg: 46,
  recvmsg: 47, shutdown: 48,
  // Memory
  mprotect: 10, munmap: 11, mremap: 25, brk: 12, madvise: 28, msync: 26, membarrier: 324, pkey_alloc: 330,
  pkey_free: 331, pkey_mprotect: 329,
  // Its own signals, and time
  rt_sigaction: 13, rt_sigprocmask: 14, rt_sigreturn: 15, rt_sigsuspend: 130, rt_sigtimedwait: 128,
  sigaltstack: 131, restart_syscall: 219, pause: 34, alarm: 37, setitimer: 38, getitimer: 36,
  timer_create: 222, timer_settime: 223, timer_delete: 226, nanosleep: 35, clock_nanosleep: 230,
  clock_gettime: 228, clock_getres: 229, gettimeofday: 96, time: 201, times: 100,
  // Threads and its own life
  futex: 202, set_robust_list: 273, set_tid_address: 218, rseq: 334, arch_prctl: 158, sched_yield: 24,
  sched_getaffinity: 204, sched_getparam: 143, sched_getscheduler: 145, getcpu: 309, execve: 59, exit: 60,
  exit_group: 231, wait4: 61, waitid: 247,
  // Facts about itself
  getpid: 39, getppid: 110, gettid: 186, getuid: 102, geteuid: 107, getgid: 104, getegid: 108,
  getresuid: 118, getresgid: 120, getgroups: 115, getpgrp: 111, getpgid: 121, getsid: 124, getrlimit: 97,
  getrusage: 98, getpriority: 140, getrandom: 318, uname: 63, sysinfo: 99, capget: 125,
};

/** Each has a rule of its own in the filter. */
// oxfmt-ignore
export const GUARDED_SYSCALLS = {
  open: 2, openat: 257, mmap: 9, clone: 56, fork: 57, vfork: 58, kill: 62, tgkill: 234, socketpair: 53,
  prlimit64: 302, ioctl: 16, fcntl: 72, prctl: 157, listxattr: 194, flistxattr: 196, llistxattr: 195,
  socket: 41, connect: 42, bind: 49, setsid: 112, setpgid: 109, chmod: 90, fchmod: 91, fchmodat: 268,
  utimensat: 280,
};

/** Made by the jail as it closes, and by no skill. */
// oxfmt-ignore
export const JAIL_SYSCALLS = {
  setrlimit: 160, capset: 126, seccomp: 317, landlock_create_ruleset: 444, landlock_add_rule: 445,
  landlock_restrict_self: 446,
};
