// The same policy for macOS's sandbox-exec. It is untested on a Mac, where the self-test decides whether it holds.

import type { JailPolicy } from "./policy";

export function macosCommand(policy: JailPolicy): JailPolicy["command"] {
  const { readable, writable, maySpawn, command } = policy;
  const paths = [...readable, ...writable];
  // Paths go in as parameters, so that none can be read as part of the profile.
  const beneath = (chosen: string[]) =>
    chosen.map((path) => `(subpath (param "PATH_${paths.indexOf(path)}"))`).join(" ");
  const profile = [
    "(version 1)",
    "(deny default)",
    "(allow file-read-metadata sysctl-read)",
    "(allow signal process-info* (target same-sandbox))",
    `(allow file-read* (literal "/") ${beneath(paths)})`,
    `(allow file-map-executable process-exec ${beneath(readable)})`,
    `(allow file-write* ${beneath(writable)})`,
    ...(maySpawn ? ["(allow process-fork)"] : []),
    // For Python's multiprocessing, whose semaphores have random names. macOS has no unnamed ones.
    ...(maySpawn ? ['(allow ipc-posix-sem (ipc-posix-name-prefix "/mp-"))'] : []),
  ];
  // macOS enforces no limit on a process's data, so memory is left to the watchdog.
  const limits = `ulimit -t ${policy.cpuSeconds} -f ${Math.ceil(policy.fileBytes / 1024)} -c 0 -n 256`;
  return [
    "/bin/bash",
    "--norc",
    "-c",
    `${limits} && exec /usr/bin/sandbox-exec "$@"`,
    "jail",
    ...paths.flatMap((path, index) => ["-D", `PATH_${index}=${path}`]),
    "-p",
    profile.join("\n"),
    ...command,
  ];
}
