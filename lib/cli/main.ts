#!/usr/bin/env node
import { Command, Option } from "commander";

import { messageOf, Refusal, SetupError } from "@/lib/base/errors";
import { SCAFFOLD_KINDS } from "@/lib/bundle/scaffold";
import { ROLES } from "@/lib/kernel/roles";
import { version } from "@/package.json";

import type { CreateUserOptions } from "./admin";
import type { CheckOptions } from "./check";
import type { InitOptions } from "./init";
import type { PublishOptions } from "./publish";
import type { RouteOptions } from "./route";
import type { RunOptions } from "./run";
import type { ServeOptions } from "./serve";
import type { TestOptions } from "./test";

// Prisma sends a transaction's queries without waiting for each. pg queues them, and warns users of it.
process.noDeprecation = true;

// Each command's code is loaded when it is called, so that the others start quickly.
const program = new Command("skillyard")
  .description("A console and registry for a team's AI agent skills.")
  .version(version)
  .showHelpAfterError("Add --help to see how it is used.");

const command = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option("--json", "print JSON");

command(program, "serve", "start the console, the API and a worker")
  .option("--no-worker", "leave runs to separate workers")
  .addOption(new Option("--dev", "reload on edits; for a checkout").hideHelp())
  .action(async (options: ServeOptions) => (await import("./serve")).serve(options));

command(program, "worker", "take runs from the queue, with no console").action(
  async (options: { json?: boolean }) => (await import("./work")).work(options),
);

command(program, "doctor", "say what this machine can run, and what would let it run more").action(
  async (options: { json?: boolean }) => (await import("./doctor")).doctor(options),
);

command(program, "init [folder]", "write a small skill that works, to start from")
  .addOption(new Option("--kind <kind>", "what it runs").choices(SCAFFOLD_KINDS).default("python"))
  .action(async (folder: string | undefined, options: InitOptions) =>
    (await import("./init")).init(folder ?? ".", options),
  );

command(program, "check <path>", "read and judge a skill, a folder of skills or an archive, offline")
  .option("--mute <rules>", "advice to leave out, with commas")
  .option("--strict", "fail on warnings too; advice never fails")
  .action(async (path: string, options: CheckOptions) => (await import("./check")).check(path, options));

command(
  program,
  "publish <source>",
  "publish a folder, an archive or a git URL, to SKILLYARD_URL with SKILLYARD_TOKEN",
)
  .option("--namespace <name>", "where it goes", "default")
  .option("--hold", "store it without making it live")
  .option("--replace", "it is the same skill as someone else's of that name, however different")
  .option("--ref <ref>", "a git URL's branch, tag or commit")
  .option("--path <folder>", "a folder within a git URL")
  .action(async (source: string, options: PublishOptions) =>
    (await import("./publish")).publish(source, options),
  );

command(program, "run <skill-or-path>", "run a skill on the server, or a folder here with no server")
  .option("--input <json>", "its input", "{}")
  .option("--dry-run", "record its effects without performing them, as a folder's run always does")
  .option("--debug", "show each step, its input and its time")
  .action(async (target: string, options: RunOptions) => (await import("./run")).run(target, options));

command(program, "route <request...>", "find the skill for a request, and say why; nothing is run")
  .option("--namespace <name>", "look only there")
  .option("--limit <count>", "how many candidates to list")
  .action(async (words: string[], options: RouteOptions) => (await import("./route")).route(words, options));

command(
  program,
  "test [folder]",
  "route the golden cases of a folder's skills among them, and run their tests/ as dry runs",
)
  .option("--golden-only", "leave out tests/, which needs the sandbox")
  .action(async (folder: string | undefined, options: TestOptions) =>
    (await import("./test")).test(folder ?? ".", options),
  );

command(program, "sync <source-id>", "sync a source now, and wait for the outcome").action(
  async (id: string, options: { json?: boolean }) => (await import("./sync")).sync(id, options),
);

const admin = program
  .command("admin")
  .description("work on the data folder or DATABASE_URL, with or without a server");

command(admin, "create-user <email>", "make an account")
  .requiredOption("--role <roles>", `one or more, with commas: ${ROLES.join(", ")}`)
  .option("--namespace <name>", "give the roles in this namespace only")
  .option("--name <name>", "how the console names them")
  .requiredOption("--password-stdin", "read the password from standard input")
  .action(async (email: string, options: CreateUserOptions) =>
    (await import("./admin")).addUser(email, options),
  );

command(admin, "set-password <email>", "replace a forgotten password")
  .requiredOption("--password-stdin", "read the password from standard input")
  .action(async (email: string, options: { json?: boolean }) =>
    (await import("./admin")).resetPassword(email, options),
  );

command(admin, "create-token <email>", "make an API token for a person, and print it")
  .option("--name <name>", "how the console names it", "command line")
  .action(async (email: string, options: { name: string; json?: boolean }) =>
    (await import("./admin")).addToken(email, options),
  );

command(admin, "database-url", "print a URL for psql").action(async (options: { json?: boolean }) =>
  (await import("./admin")).printDatabaseUrl(options),
);

try {
  await program.parseAsync();
} catch (error) {
  const isExpected = error instanceof Refusal || error instanceof SetupError;
  const message = isExpected
    ? error.message
    : `Something went wrong: ${messageOf(error).trim().split("\n").at(-1)}`;
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: message }));
  else console.error(message);
  process.exitCode = 1;
}
