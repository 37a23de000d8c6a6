import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";

import getStream from "get-stream";

import { Refusal } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

const MAX_OUTPUT_LENGTH = 64_000_000;

/** The environment that git runs in: a user's own settings and credentials, or none. */
export interface GitAccess {
  env: Record<string, string | undefined>;
  /** Runs git in its own process group, so its child processes stop with it. git then can't prompt for a password. */
  detached: boolean;
}

const INHERITED_VARIABLES = /^(PATH|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR))$/i;

/** For git on the server: `config` is all of its settings, and it has none of the machine's hooks, filters or credentials. */
export function isolatedEnv(home: string, config: Record<string, string>): GitAccess["env"] {
  const settings = Object.entries(config);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.test(name))),
    HOME: home,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ALLOW_PROTOCOL: "http:https",
    GIT_ALLOC_LIMIT: "256m",
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  };
}

type GitInput = string | Uint8Array | AsyncIterable<Uint8Array>;

export class RedirectRefusal extends Refusal {
  constructor() {
    super(
      "git_failed",
      msg(
        "repository_moved",
        "The repository has moved, and Skillyard doesn't follow redirects. Enter its new URL.",
      ),
    );
  }
}

export class Git {
  constructor(
    readonly folder: string,
    private readonly access: GitAccess,
    private readonly signal: AbortSignal,
  ) {}

  run(args: string[], input: GitInput = ""): Promise<string> {
    return this.read(args, (output) => getStream(output, { maxBuffer: MAX_OUTPUT_LENGTH }), input);
  }

  async read<Result>(
    args: string[],
    consume: (output: Readable) => Promise<Result>,
    input: GitInput = "",
  ): Promise<Result> {
    const { signal, access } = this;
    signal.throwIfAborted();
    // Missing objects are fetched explicitly. A lazy fetch from a static file server never ends.
    const env = {
      ...access.env,
      GIT_NO_LAZY_FETCH: "1",
      GIT_DIR: this.folder,
      GIT_LITERAL_PATHSPECS: "1",
      LC_ALL: "C",
    };
    const child = spawn("git", args, { env: env as unknown as NodeJS.ProcessEnv, detached: access.detached });
    await once(child, "spawn").catch(() => {
      throw new Refusal(
        "unavailable",
        msg(
          "git_not_installed",
          "git is not installed on the machine that runs Skillyard. Install it, or publish a folder or an archive.",
        ),
      );
    });
    const stop = () => {
      if (child.exitCode === null && child.signalCode === null)
        process.kill(access.detached ? -child.pid! : child.pid!);
    };
    signal.addEventListener("abort", stop);
    try {
      let stderr = "";
      child.stderr.on("data", (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-2000)));
      const [result, [code]] = await Promise.all([
        consume(child.stdout),
        once(child, "close"),
        feed(child.stdin, input),
      ]);
      signal.throwIfAborted();
      if (code !== 0 && /error: 30\d/.test(stderr)) throw new RedirectRefusal();
      if (code !== 0) throw new Refusal("git_failed", describeGitFailure(stderr));
      return result;
    } finally {
      signal.removeEventListener("abort", stop);
      stop();
    }
  }
}

/** Rejects only if the input fails. If git stops reading, its exit code says why. */
async function feed(stdin: Writable, input: GitInput): Promise<void> {
  stdin.on("error", () => {});
  if (typeof input === "string" || input instanceof Uint8Array) return void stdin.end(input);
  for await (const bytes of input) {
    if (stdin.destroyed) return;
    if (!stdin.write(bytes)) await new Promise((written) => stdin.write("", written));
  }
  stdin.end();
}

function describeGitFailure(stderr: string): Message {
  if (/could not read Username|Authentication failed|error: 40[13]/.test(stderr)) {
    return msg(
      "repository_access_denied",
      "Access to the repository was denied. Check the URL, and that the token has read access.",
    );
  }
  const ref = /couldn't find remote ref (\S+)|not our ref (\S+)/.exec(stderr);
  if (ref)
    return msg(
      "repository_ref_not_found",
      "The repository has no branch, tag or commit named {ref}. For a commit, use its full ID.",
      { ref: ref[1] ?? ref[2]! },
    );
  const [, rejection] = /^ ! \[(?:remote )?rejected\].* \((.*)\)$/m.exec(stderr) ?? [];
  if (rejection)
    return msg(
      "push_rejected",
      "The Git host rejected the push ({detail}). Check that the token may push directly to this branch.",
      { detail: rejection.replace(/\p{Cc}/gu, "") },
    );
  const cause = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1];
  if (!cause) return msg("git_failed_silently", "git failed without giving a reason.");
  return msg("git_failed", "git failed: {detail}", {
    detail: cause.replace(/(?<=\/\/)[^\s/@]+@/g, "").replace(/\p{Cc}/gu, ""),
  });
}
