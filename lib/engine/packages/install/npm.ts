import fs from "node:fs/promises";
import path from "node:path";

import { z } from "zod";

import { readSettings } from "@/lib/platform/settings/settings";

import { toNpmDependencies } from "../table";
import { type Installation, type Installer, packagesFolder, runInstaller } from "./installer";

const lockFile = z.looseObject({
  packages: z.record(
    z.string(),
    z.looseObject({
      version: z.string().optional(),
      resolved: z.string().optional(),
      dependencies: z.record(z.string(), z.string()).optional(),
    }),
  ),
});

export const npm: Installer = {
  output: "node_modules",
  async resolve(specs, skillLock, installation) {
    const { draft, report } = installation;
    await writeProject(draft, toNpmDependencies(specs), skillLock);
    // Without the registry's address, the lock holds no credential, and works on a mirror too.
    const options = ["--package-lock-only", "--lockfile-version=3", "--omit-lockfile-registry-resolved"];
    if (!(await runNpm(["install", ...options], installation))) return null;
    const { packages } = lockFile.parse(
      JSON.parse(await fs.readFile(path.join(draft, "package-lock.json"), "utf8")),
    );
    // npm may run the scripts of a package that it takes from a folder or a repository.
    if (
      Object.values(packages).some(({ resolved }) => resolved !== undefined && !/^https?:/.test(resolved))
    ) {
      report("A package depends on a folder or a repository, and only published packages are installed");
      return null;
    }
    const lock = JSON.stringify({
      lockfileVersion: 3,
      packages: { ...packages, "": { dependencies: toNpmDependencies(specs) } },
    });
    const versions = Object.entries(packages).flatMap(([location, { version }]) =>
      location && version ? `${location.split("node_modules/").at(-1)}@${version}` : [],
    );
    return (await npm.install(lock, installation))
      ? { versions: [...new Set(versions)].toSorted(), lock }
      : null;
  },
  async install(lock, installation) {
    await writeProject(
      installation.draft,
      lockFile.parse(JSON.parse(lock)).packages[""]!.dependencies!,
      lock,
    );
    await fs.mkdir(path.join(installation.draft, npm.output), { recursive: true });
    // `npm ci` would refuse a lock that lacks an optional package which the registry doesn't have.
    return runNpm(["install", "--no-save"], installation);
  },
  blames: /(?:No matching version found for |404 .*')(@?[\w./-]+)@/,
};

async function writeProject(
  draft: string,
  dependencies: Record<string, string>,
  lock: string,
): Promise<void> {
  await fs.writeFile(path.join(draft, "package.json"), JSON.stringify({ dependencies }));
  if (lock) await fs.writeFile(path.join(draft, "package-lock.json"), lock);
}

function runNpm(args: string[], installation: Installation): Promise<boolean> {
  return runInstaller(
    {
      // A package's own dependency could name a git repository, whose scripts npm runs even with --ignore-scripts.
      // oxfmt-ignore
      command: [
        "npm", ...args, "--prefix=.", "--ignore-scripts", "--git=false", "--no-audit", "--no-fund",
        "--no-update-notifier", "--loglevel=http", "--logs-max=0",
      ],
      env: registryVariables(),
      defaults: { npm_config_cache: packagesFolder("cache", "npm") },
      toLogLine(line) {
        const fetched = /^npm http .*\/([^/]+)\.tgz/.exec(line)?.[1];
        const failed = / attempt \d+ failed with .*/.exec(line)?.[0];
        if (failed) return `The npm registry:${failed}`;
        return fetched
          ? `Fetched ${fetched}`
          : /^npm (error|ERR!) (?!.*\b[Ll]og(s|level)?\b).*/.exec(line)?.[0];
      },
    },
    installation,
  );
}

function registryVariables(): Record<string, string> {
  const registry = readSettings().packages.index.npm;
  if (!registry) return {};
  const { protocol, host, pathname, username, password } = new URL(registry);
  const address = `//${host}${pathname.replace(/\/?$/, "/")}`;
  const [user, secret] = [decodeURIComponent(username), decodeURIComponent(password)];
  const credential =
    user && secret
      ? { [`npm_config_${address}:_auth`]: Buffer.from(`${user}:${secret}`).toString("base64") }
      : (user || secret) && { [`npm_config_${address}:_authToken`]: user || secret };
  return { npm_config_registry: protocol + address, ...credential };
}
