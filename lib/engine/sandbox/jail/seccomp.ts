import {
  type Architecture,
  AUDIT_ARCHITECTURES,
  GUARDED_SYSCALLS,
  HARMLESS_SYSCALLS,
  numbersOf,
} from "./syscalls";

const ALLOW = 0x7fff0000;
const KILL = 0x80000000;
const failWith = (errno: number) => 0x50000 | errno;
const DENY = failWith(1); // EPERM
const UNKNOWN = failWith(38); // ENOSYS, so that libraries fall back to an older call
const UNSUPPORTED = failWith(95); // ENOTSUP
const FAKE_SUCCESS = failWith(0);
/** The fork server answers in the kernel's place. */
const NOTIFY = 0x7fc00000;

const O_ACCMODE = 0x3;
const O_TRUNC = 0x200;
const MAP_SHARED_ANONYMOUS = 0x21;
const CLONE_PARENT = 0x8000;
const CLONE_THREAD = 0x10000;
const CLONE_NEW_NAMESPACES = 0x7e020000;
const AF_UNIX = 1;
const AF_INET = 2;
const AF_INET6 = 10;
const INTERNET_ADDRESS_BYTES = [16, 28];
const SOL_SOCKET = 1;
const MSG_FASTOPEN = 0x20000000;
/** The size of struct sockaddr_un, which LibreOffice passes whole. An Internet address is shorter. */
const UNIX_ADDRESS_BYTES = 110;
const SOCK_TYPE_MASK = 0xf;
const SOCK_STREAM = 1;
const IOCTLS = {
  TCGETS: 0x5401,
  TIOCGWINSZ: 0x5413,
  FIONREAD: 0x541b,
  FIONBIO: 0x5421,
  FIONCLEX: 0x5450,
  FIOCLEX: 0x5451,
};
const PRCTLS = { PR_SET_NAME: 15, PR_GET_NAME: 16, PR_CAPBSET_READ: 23, PR_SET_VMA: 0x53564d41 };
// oxfmt-ignore
const FCNTLS = {
  F_DUPFD: 0, F_GETFD: 1, F_SETFD: 2, F_GETFL: 3, F_SETFL: 4, F_GETLK: 5, F_SETLK: 6, F_SETLKW: 7,
  F_OFD_GETLK: 36, F_OFD_SETLK: 37, F_OFD_SETLKW: 38, F_DUPFD_CLOEXEC: 1030, F_GETPIPE_SZ: 1032,
};

/** A seccomp action, either fixed or depending on one argument of the call. */
type Rule = number | { argument: number; mask: number; cases: [value: number, Rule][]; otherwise: Rule };

function byArgument(argument: number, cases: [value: number, Rule][], otherwise: Rule = DENY): Rule {
  return { argument, mask: 0xffffffff, cases, otherwise };
}

function allowOnly(argument: number, values: number[], mask = 0xffffffff): Rule {
  return { argument, mask, cases: values.map((value) => [value, ALLOW]), otherwise: DENY };
}

function allowExcept(argument: number, values: number[], mask: number): Rule {
  return { argument, mask, cases: values.map((value) => [value, DENY]), otherwise: ALLOW };
}

export interface FilterOptions {
  architecture: Architecture;
  maySpawn: boolean;
  hasSockets: boolean;
  /** Whether Landlock keeps signals inside the jail, as it does from Linux 6.12. */
  signalsAreScoped: boolean;
}

function guardedRules({
  maySpawn,
  hasSockets,
  signalsAreScoped,
}: FilterOptions): Record<keyof typeof GUARDED_SYSCALLS, Rule> {
  const threadsOnly = maySpawn ? 0 : CLONE_THREAD;
  // Before Linux 6.2, Landlock lets a file be emptied by opening it without write access.
  const truncatingWithoutWrite = [O_TRUNC, O_TRUNC | O_ACCMODE];
  const streamsOnly = allowOnly(1, [SOCK_STREAM], SOCK_TYPE_MASK);
  const internet: Rule = hasSockets
    ? { argument: 1, mask: SOCK_TYPE_MASK, cases: [[SOCK_STREAM, NOTIFY]], otherwise: DENY }
    : DENY;
  return {
    open: allowExcept(1, truncatingWithoutWrite, O_TRUNC | O_ACCMODE),
    openat: allowExcept(2, truncatingWithoutWrite, O_TRUNC | O_ACCMODE),
    // Shared anonymous memory would not count against the memory limit.
    mmap: allowExcept(3, [MAP_SHARED_ANONYMOUS], MAP_SHARED_ANONYMOUS),

    clone: allowOnly(0, [threadsOnly], CLONE_NEW_NAMESPACES | CLONE_PARENT | threadsOnly),
    fork: maySpawn ? ALLOW : DENY,
    vfork: maySpawn ? ALLOW : DENY,
    // `kill(0)` is denied: the `timeout` command would signal the whole run, believing that it has its own group.
    kill: signalsAreScoped ? allowExcept(0, [0], 0xffffffff) : DENY,
    tgkill: signalsAreScoped ? ALLOW : DENY,
    // The supervisor counts and kills by process group, so nothing may leave it. `setsid` only seems to
    // succeed, because Python gives up on a program with `start_new_session` if it fails.
    setsid: FAKE_SUCCESS,
    setpgid: DENY,

    // LibreOffice won't start unless it can listen on a Unix socket. This one never gets a name or a peer: `bind` and
    // `listen` don't run, and a stream can't send without `connect`.
    socket: byArgument(0, [
      [AF_UNIX, maySpawn ? streamsOnly : DENY],
      [AF_INET, internet],
      [AF_INET6, internet],
    ]),
    // An Internet socket comes connected to the gateway. The kernel never runs `connect`, nor a send that implies one.
    connect: hasSockets
      ? byArgument(
          2,
          INTERNET_ADDRESS_BYTES.map((bytes) => [bytes, FAKE_SUCCESS]),
        )
      : DENY,
    sendto: allowOnly(3, [0], MSG_FASTOPEN),
    sendmsg: allowOnly(2, [0], MSG_FASTOPEN),
    setsockopt: byArgument(1, [[SOL_SOCKET, ALLOW]], FAKE_SUCCESS),
    bind: maySpawn ? byArgument(2, [[UNIX_ADDRESS_BYTES, FAKE_SUCCESS]]) : DENY,
    listen: maySpawn ? FAKE_SUCCESS : DENY,
    socketpair: streamsOnly,

    prlimit64: allowOnly(0, [0]),
    prctl: allowOnly(0, Object.values(PRCTLS)),
    ioctl: allowOnly(1, Object.values(IOCTLS)),
    fcntl: allowOnly(1, Object.values(FCNTLS)),

    // Landlock doesn't restrict these, so they must not run. But copying a file fails if they return EPERM.
    chmod: FAKE_SUCCESS,
    fchmod: FAKE_SUCCESS,
    fchmodat: FAKE_SUCCESS,
    utimensat: FAKE_SUCCESS,
    chown: FAKE_SUCCESS,
    fchown: FAKE_SUCCESS,
    lchown: FAKE_SUCCESS,
    fchownat: FAKE_SUCCESS,
    listxattr: UNSUPPORTED,
    flistxattr: UNSUPPORTED,
    llistxattr: UNSUPPORTED,
    getxattr: UNSUPPORTED,
    fgetxattr: UNSUPPORTED,
    lgetxattr: UNSUPPORTED,
    // Otherwise libgcrypt prints a warning whenever ffmpeg starts.
    mlock: FAKE_SUCCESS,
  };
}

type Instruction = [code: number, jumpIfTrue: number, jumpIfFalse: number, operand: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const and = (mask: number): Instruction => [0x54, 0, 0, mask];
const answer = (verdict: number): Instruction => [0x06, 0, 0, verdict];
const ifEqual = (value: number, body: Instruction[]): Instruction[] => [
  [0x15, 0, body.length, value],
  ...body,
];

// Offsets in the kernel's struct seccomp_data.
const SYSCALL_NUMBER = 0;
const ARCHITECTURE = 4;
const argumentAt = (index: number) => 16 + 8 * index;

function compileRule(rule: Rule): Instruction[] {
  if (typeof rule === "number") return [answer(rule)];
  return [
    load(argumentAt(rule.argument)),
    and(rule.mask),
    ...rule.cases.flatMap(([value, onMatch]) => ifEqual(value, compileRule(onMatch))),
    ...compileRule(rule.otherwise),
  ];
}

/** The allow-list as a classic BPF program. */
export function buildFilter(options: FilterOptions): Buffer {
  const { architecture } = options;
  const rules = guardedRules(options);
  const program: Instruction[] = [
    load(ARCHITECTURE),
    [0x15, 1, 0, AUDIT_ARCHITECTURES[architecture]],
    answer(KILL),
    load(SYSCALL_NUMBER),
    ...numbersOf(HARMLESS_SYSCALLS, architecture).flatMap(([, number]) =>
      ifEqual(number, compileRule(ALLOW)),
    ),
    ...numbersOf(GUARDED_SYSCALLS, architecture).flatMap(([name, number]) =>
      ifEqual(number, compileRule(rules[name])),
    ),
    answer(UNKNOWN),
  ];
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, jumpIfTrue, jumpIfFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.writeUInt8(jumpIfTrue, index * 8 + 2);
    bytes.writeUInt8(jumpIfFalse, index * 8 + 3);
    bytes.writeUInt32LE(operand >>> 0, index * 8 + 4);
  }
  return bytes;
}
