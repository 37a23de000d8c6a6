// Linux system call numbers. Arm's are from the kernel's asm-generic/unistd.h, and untested on an Arm machine.

export const AUDIT_ARCHITECTURES = { x64: 0xc000003e, arm64: 0xc00000b7 };
export type Architecture = keyof typeof AUDIT_ARCHITECTURES;

/** Arm has only the newer form of some calls. */
type Table = Record<string, [x64: number, arm64?: number]>;

export function numbersOf<Name extends string>(
  table: Record<Name, Table[string]>,
  architecture: Architecture,
): [Name, number][] {
  return (Object.entries(table) as [Name, Table[string]][]).flatMap(([name, [x64, arm64]]) => {
    const number = { x64, arm64 }[architecture];
    return number === undefined ? [] : [[name, number]];
  });
}

/** Allowed whatever their arguments. */
// oxfmt-ignore
export const HARMLESS_SYSCALLS = {
  // Files, within what Landlock grants
  read: [0, 63], write: [1, 64], readv: [19, 65], writev: [20, 66], pread64: [17, 67], pwrite64: [18, 68],
  preadv: [295, 69], pwritev: [296, 70], preadv2: [327, 286], pwritev2: [328, 287], creat: [85],
  close: [3, 57], close_range: [436, 436], lseek: [8, 62], stat: [4], fstat: [5, 80], lstat: [6],
  newfstatat: [262, 79], statx: [332, 291], statfs: [137, 43], fstatfs: [138, 44], access: [21],
  faccessat: [269, 48], faccessat2: [439, 439], readlink: [89], readlinkat: [267, 78], getdents: [78],
  getdents64: [217, 61], getcwd: [79, 17], chdir: [80, 49], fchdir: [81, 50], mkdir: [83], mkdirat: [258, 34],
  rmdir: [84], unlink: [87], unlinkat: [263, 35], rename: [82], renameat: [264, 38], renameat2: [316, 276],
  ftruncate: [77, 46], fsync: [74, 82], fdatasync: [75, 83], flock: [73, 32], fadvise64: [221, 223],
  umask: [95, 166], sendfile: [40, 71], copy_file_range: [326, 285],
  // Descriptors and waiting
  dup: [32, 23], dup2: [33], dup3: [292, 24], pipe: [22], pipe2: [293, 59], poll: [7], ppoll: [271, 73],
  select: [23], pselect6: [270, 72], epoll_create: [213], epoll_create1: [291, 20], epoll_ctl: [233, 21],
  epoll_wait: [232], epoll_pwait: [281, 22], epoll_pwait2: [441, 441], eventfd: [284], eventfd2: [290, 19],
  timerfd_create: [283, 85], timerfd_settime: [286, 86],
  // Sockets that the program was given, which lead only to the worker or to itself
  getsockname: [51, 204], getpeername: [52, 205], getsockopt: [55, 209], 
  recvfrom: [45, 207], recvmsg: [47, 212], shutdown: [48, 210],
  // Memory
  mprotect: [10, 226], munmap: [11, 215], mremap: [25, 216], brk: [12, 214], madvise: [28, 233],
  msync: [26, 227], membarrier: [324, 283], pkey_alloc: [330, 289], pkey_free: [331, 290],
  pkey_mprotect: [329, 288],
  // Its own signals, and time
  rt_sigaction: [13, 134], rt_sigprocmask: [14, 135], rt_sigreturn: [15, 139], rt_sigsuspend: [130, 133],
  rt_sigtimedwait: [128, 137], sigaltstack: [131, 132], restart_syscall: [219, 128], pause: [34], alarm: [37],
  setitimer: [38, 103], getitimer: [36, 102], timer_create: [222, 107], timer_settime: [223, 110],
  timer_delete: [226, 111], nanosleep: [35, 101], clock_nanosleep: [230, 115], clock_gettime: [228, 113],
  clock_getres: [229, 114], gettimeofday: [96, 169], time: [201], times: [100, 153],
  // Threads, starting and exiting
  futex: [202, 98], set_robust_list: [273, 99], set_tid_address: [218, 96], rseq: [334, 293],
  arch_prctl: [158], sched_yield: [24, 124], sched_getaffinity: [204, 123], sched_getparam: [143, 121],
  sched_getscheduler: [145, 120], getcpu: [309, 168], execve: [59, 221], exit: [60, 93],
  exit_group: [231, 94], wait4: [61, 260], waitid: [247, 95],
  // Information about the process
  getpid: [39, 172], getppid: [110, 173], gettid: [186, 178], getuid: [102, 174], geteuid: [107, 175],
  getgid: [104, 176], getegid: [108, 177], getresuid: [118, 148], getresgid: [120, 150],
  getgroups: [115, 158], getpgrp: [111], getpgid: [121, 155], getsid: [124, 156], getrlimit: [97, 163],
  getrusage: [98, 165], getpriority: [140, 141], getrandom: [318, 278], uname: [63, 160], sysinfo: [99, 179],
  capget: [125, 90],
} satisfies Table;

/** Each has a rule of its own in the filter. */
// oxfmt-ignore
export const GUARDED_SYSCALLS = {
  open: [2], openat: [257, 56], mmap: [9, 222], clone: [56, 220], fork: [57], vfork: [58], kill: [62, 129],
  tgkill: [234, 131], socketpair: [53, 199], prlimit64: [302, 261], ioctl: [16, 29], fcntl: [72, 25],
  prctl: [157, 167], listxattr: [194, 11], flistxattr: [196, 13], llistxattr: [195, 12], socket: [41, 198],
  connect: [42, 203], bind: [49, 200], setsid: [112, 157], setpgid: [109, 154], chmod: [90], fchmod: [91, 52],
  fchmodat: [268, 53], utimensat: [280, 88], listen: [50, 201], getxattr: [191, 8], lgetxattr: [192, 9],
  chown: [92], fchown: [93, 55], lchown: [94], fchownat: [260, 54],
  fgetxattr: [193, 10], mlock: [149, 228], setsockopt: [54, 208], sendto: [44, 206], sendmsg: [46, 211],
} satisfies Table;

/** The calls that set up the jail. */
// oxfmt-ignore
export const JAIL_SYSCALLS = {
  setrlimit: [160, 164], prctl: [157, 167], fcntl: [72, 25], capset: [126, 91], seccomp: [317, 277],
  close_range: [436, 436], sched_setaffinity: [203, 122],
  landlock_create_ruleset: [444, 444], landlock_add_rule: [445, 445], landlock_restrict_self: [446, 446],
} satisfies Table;
