// Decides whether a path is safe for every skill to read. A grant covers all that is below the path, and has no exceptions.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

// oxfmt-ignore
const SYSTEM_PRIVATE = [
  "/proc", "/sys", "/dev", "/run", "/var/log", "/var/lib/postgresql", "/var/lib/mysql", "/var/lib/docker",
  "/var/lib/kubelet", "/etc/shadow", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private", "/etc/pki/tls/private",
  "/etc/letsencrypt", "/etc/systemd", "/etc/default", "/etc/sysconfig", "/etc/environment", "/etc/skillyard",
  "/etc/postgresql", "/etc/pgbouncer", "/etc/mysql", "/etc/pip.conf", "/etc/npmrc", "/etc/gitconfig",
];
// oxfmt-ignore
const HOME_PRIVATE = [
  ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".config", ".pip", ".postgresql", ".pgpass", ".netrc",
  ".npmrc", ".gitconfig", ".git-credentials",
];

/** Follows links as far as the path exists: the data folder may not have been created yet. */
function resolve(location: string): string {
  try {
    return fs.realpathSync.native(location);
  } catch {
    return path.join(resolve(path.dirname(location)), path.basename(location));
  }
}

/** By inode, as Landlock's rules are, so that a bind mount or a hard link is no disguise. */
function identityOf(location: string): string {
  try {
    const { dev, ino } = fs.statSync(location, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return location;
  }
}

/** The identities of a path and of each folder above it. */
function lineageOf(real: string): string[] {
  return [identityOf(real), ...(real === "/" ? [] : lineageOf(path.dirname(real)))];
}

/** A chroot or a container's folder may have a /proc of its own. */
function listProcMounts(): string[] {
  const mounts = process.platform === "linux" ? fs.readFileSync("/proc/self/mounts", "utf8") : "";
  return Array.from(mounts.matchAll(/^\S+ (\S+) proc /gm), ([, folder]) =>
    folder!.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))),
  );
}

/** Returns a function that names the private path that a grant of `real` would expose, if there is one. */
export function privatePathFinder(dataFolder: string): (real: string) => string | undefined {
  const trace = (location: string) => ({ location, lineage: lineageOf(resolve(location)) });
  const closed = [
    dataFolder,
    PACKAGE_ROOT,
    ...(fs.existsSync(".env") ? [path.resolve(".env")] : []),
    ...SYSTEM_PRIVATE,
    ...listProcMounts(),
    ...HOME_PRIVATE.map((name) => path.join(os.homedir(), name)),
  ].map(trace);
  // A folder inside one of these may be granted, but never the whole.
  const shared = [os.tmpdir(), "/tmp", "/var/tmp", "/home"].map(trace);
  const runFolders = path.join(resolve(os.tmpdir()), "skillyard-");

  return (real) => {
    if (real.startsWith(runFolders)) return os.tmpdir();
    const lineage = lineageOf(real);
    const above = [...closed, ...shared].find((each) => each.lineage.includes(lineage[0]!));
    return (above ?? closed.find((each) => lineage.includes(each.lineage[0]!)))?.location;
  };
}
