import { Command, CommanderError, Option } from "commander";

import { SCAFFOLD_KINDS } from "@/lib/engine/bundle/scaffold";
import { messageOf, Refusal, SetupError } from "@/lib/platform/errors/errors";
import { ROLES } from "@/lib/platform/kernel/roles";
import { version } from "@/package.json";

import { AGENTS } from "./install/folders";
import { output, replaceControlCharacters } from "./output";

// Prisma sends a transaction's queries without waiting for each. pg queues them, and warns users of it.
process.noDeprecation = true;

// Read before the arguments are parsed, since parsing them may be what fails.
const wantsJson = process.argv.includes("--json");

const program = new Command("skillyard")
  .description("A console and registry for a team's AI agent skills.")
  .version(version)
  .showHelpAfterError("Add --help for usage.")
  .configureOutput(wantsJson ? { writeErr: () => {} } : {})
  .hook("preAction", (_, called) => void (output.json = Boolean(called.opts().json)))
  .exitOverride();

const INSTALL_HELP = `
A skill is namespace/slug or a name, and install takes a @version or @label too.
With no folder named, it works on those that have a skillyard.lock, or else on
Claude Code's.

Examples:
  skillyard install default/pdf-tools --agent codex
  skillyard install --collection default/onboarding
  skillyard install                     what a colleague's lockfile says
  skillyard update --global`;

const command = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option("--json", "print JSON");

/** A command's code is loaded only when it is called, so that the others start quickly. */
function lazy<Args extends unknown[]>(load: () => Promise<(...args: Args) => void | Promise<void>>) {
  return async (...args: Args) => (await load())(...args);
}

program.commandsGroup("Using skills:");

command(program, "login [url]", "log in through the browser, or with an API token on standard input").action(
  lazy(async () => (await import("./commands/login")).login),
);

command(program, "token", "print a valid token, for scripts and hooks").action(
  lazy(async () => (await import("./commands/token")).printToken),
);

command(program, "logout", "remove the saved token, and revoke a browser login").action(
  lazy(async () => (await import("./commands/login")).logout),
);

command(program, "search [words...]", "search the catalog, by name or by request")
  .option("--namespace <name>", "only skills in this namespace")
  .option("--tag <tag>", "only skills with this tag")
  .option("--limit <count>", "maximum number of results", "20")
  .action(lazy(async () => (await import("./commands/search")).search));

command(program, "info <skill>", "show a skill's description, parameters, risk and versions").action(
  lazy(async () => (await import("./commands/info")).info),
);

const repeatable = (flags: string, description: string) =>
  new Option(flags, `${description}; can be repeated`).argParser((value, earlier?: string[]) => [
    ...(earlier ?? []),
    value,
  ]);

const installCommand = (usage: string, description: string) =>
  command(program, usage, description)
    .addOption(new Option("--agent <agent>", "use this agent's skills folder").choices(AGENTS))
    .option("-g, --global", "use the folder in your home directory, not the project's")
    .addOption(new Option("--dir <folder>", "use another folder").conflicts(["agent", "global"]))
    .option("--force", "overwrite local changes")
    .addHelpText("after", INSTALL_HELP);

installCommand(
  "install [skills...]",
  "install skills in an agent's folder; with no names, install those in the lockfile",
)
  .addOption(repeatable("--collection <id>", "install a collection, which update then follows"))
  .action(lazy(async () => (await import("./install/commands")).install));

installCommand(
  "update [skills...]",
  "update installed skills and collections, and replace or remove recalled copies",
)
  .addOption(
    new Option(
      "--auto",
      "for a start hook: update the project's folders and your own, and print only changes",
    ).conflicts(["dir", "global", "force"]),
  )
  .option("--no-required", "don't add your required collections, for an agent that has them as plugins")
  .action(lazy(async () => (await import("./install/commands")).update));

installCommand("uninstall [skills...]", "remove installed skills or collections")
  .addOption(repeatable("--collection <id>", "remove a collection and its skills"))
  .action(lazy(async () => (await import("./install/uninstall")).uninstall));

const fileOption = () => repeatable("--file <path>", "send a file or a folder as input");

const workspaceOption = () => new Option("--workspace", "run in the task's workspace");

command(program, "run <skill-or-path>", "run a skill on the server, or a folder here with no server")
  .argument("[command...]", "after --, one of its scripts and the arguments, as in -- scripts/check.py a.pdf")
  .option("--input <json>", "the skill's input", "{}")
  .addOption(fileOption())
  .option("--dry-run", "record its effects without performing them, as a folder's run always does")
  .option("--task <id>", "share state and artifacts with your other runs in this task")
  .addOption(workspaceOption())
  .option("--reason <text>", "a reason to show the approver")
  .option("--wait", "wait for approval, if needed, and for the result")
  .option("--fields", "with --json, include each effect's whole content")
  .option("--debug", "show each step, its input and its time")
  .action(lazy(async () => (await import("./commands/run")).run));

command(program, "snippet <skill-or-path> [script]", "run your own code with a skill's files and packages")
  .option("-c, --code <code>", "the code, if it is not in a file or on standard input")
  .option("--language <name>", "python, javascript or shell; by default that of the script, or python")
  .addOption(fileOption())
  .option("--task <id>", "share artifacts with your other runs in this task")
  .addOption(workspaceOption())
  .option("--reason <text>", "a reason to show the approver")
  .option("--wait", "wait for approval, if needed, and for the result")
  .action(lazy(async () => (await import("./commands/snippet")).snippet));

command(program, "workspace <task>", "list the files in a task's workspace")
  .option("--namespace <name>", "only the task's workspace in this namespace")
  .option("--download <folder>", "save its files in a new or empty folder")
  .addOption(new Option("--empty", "delete all its files").conflicts("download"))
  .action(lazy(async () => (await import("./commands/workspace")).workspace));

command(
  program,
  "route <request...>",
  "find the best skill for a request and explain why, without running it",
)
  .option("--namespace <name>", "only skills in this namespace")
  .option("--limit <count>", "how many candidates to list")
  .action(lazy(async () => (await import("./commands/route")).route));

program.commandsGroup("Writing skills:");

command(program, "init [folder]", "create a small working skill to start from")
  .addOption(new Option("--kind <kind>", "the kind of skill").choices(SCAFFOLD_KINDS).default("python"))
  .action(lazy(async () => (await import("./commands/init")).init));

command(program, "check <path>", "check a skill, a folder of skills or an archive, offline")
  .option("--mute <rules>", "advice rules to hide, separated by commas")
  .option("--strict", "fail on warnings too; advice never fails")
  .action(lazy(async () => (await import("./commands/check")).check));

command(program, "publish <source>", "publish a folder, an archive or a git URL")
  .option("--namespace <name>", "the namespace to publish to", "default")
  .option("--hold", "publish without making the version live")
  .option(
    "--replace",
    "publish as a new version of someone else's skill of that name, even if it is very different",
  )
  .option("--ref <ref>", "a git URL's branch, tag or commit")
  .option("--path <folder>", "a folder within a git URL")
  .action(lazy(async () => (await import("./commands/publish")).publish));

command(program, "test [folder]", "test routing with a folder's golden cases, and run its tests/ as dry runs")
  .option("--golden-only", "leave out tests/, which needs the sandbox")
  .option(
    "--evaluate",
    "also run the cases in evals/ with the skill and without it; this calls the chat model",
  )
  .option("--against <skill>", "with --evaluate: an earlier version, as a folder or as a skill on the server")
  .option("--repeats <count>", "with --evaluate: how often to run each case (default: 3)")
  .option("--min-pass-rate <percent>", "with --evaluate: fail below this pass rate")
  .action(lazy(async () => (await import("./commands/test")).test));

command(program, "sync <source-id>", "sync a source now, and wait for the outcome").action(
  lazy(async () => (await import("./commands/sync")).sync),
);

program.commandsGroup("Running a server:");

command(program, "serve", "start the console, the API and a worker")
  .option("--no-worker", "leave runs to separate workers")
  .addOption(new Option("--dev", "reload on edits; for a checkout").hideHelp())
  .action(lazy(async () => (await import("./commands/serve")).serve));

command(program, "demo", "start a temporary local instance with demo data").action(
  lazy(async () => (await import("./commands/demo")).demo),
);

command(program, "worker", "start a worker without the console").action(
  lazy(async () => (await import("./commands/worker")).worker),
);

command(
  program,
  "doctor [programs...]",
  "show what this machine can run, or whether skills can start these programs",
).action(lazy(async () => (await import("./commands/doctor")).doctor));

const admin = program
  .command("admin")
  .description("work on the data folder or DATABASE_URL, with or without a server");

command(admin, "create-user <email>", "create an account")
  .requiredOption("--role <roles>", `one or more, separated by commas: ${ROLES.join(", ")}`)
  .option("--namespace <name>", "give the roles in this namespace only")
  .option("--name <name>", "the display name")
  .option("--password-stdin", "read the password from standard input")
  .action(lazy(async () => (await import("./commands/admin")).addUser));

command(admin, "set-password <email>", "replace a forgotten password")
  .requiredOption("--password-stdin", "read the password from standard input")
  .action(lazy(async () => (await import("./commands/admin")).resetPassword));

command(admin, "sign-in-link <email>", "print a link that signs a person in once").action(
  lazy(async () => (await import("./commands/admin")).printSignInLink),
);

command(admin, "unlink <email>", "unlink an account from single sign-on").action(
  lazy(async () => (await import("./commands/admin")).unlink),
);

command(admin, "create-token <email>", "create an API token for a person, and print it")
  .option("--name <name>", "the token's name", "command line")
  .option("--scope <scope>", "report, read, run or full", "full")
  .option("--namespace <names...>", "limit the token to these namespaces")
  .action(lazy(async () => (await import("./commands/admin")).addToken));

command(admin, "backup <file>", "back up everything except the secret key to a new file").action(
  lazy(async () => (await import("./commands/backup")).backup),
);

command(admin, "restore <file>", "restore a backup into an empty data folder or database").action(
  lazy(async () => (await import("./commands/backup")).restore),
);

command(admin, "reopen", "show what to check after a restore, and open the instance again").action(
  lazy(async () => (await import("./commands/backup")).reopen),
);

command(admin, "database-url", "print a URL for psql").action(
  lazy(async () => (await import("./commands/admin")).printDatabaseUrl),
);

function explain(error: unknown): string {
  if (error instanceof Refusal || error instanceof SetupError) return error.message;
  // From scripts/client-package.mjs.
  if (error instanceof Error && "code" in error && error.code === "SKILLYARD_CLIENT_ONLY")
    return error.message;
  if (error instanceof CommanderError)
    return error.code === "commander.help"
      ? "Name a command. --help lists them."
      : error.message.replace(/^error: /, "");
  return `Something went wrong: ${messageOf(error).trim().split("\n").at(-1)}`;
}

program.parseAsync().catch((error: unknown) => {
  // Commander throws after --help and --version too, and words its own errors for a person.
  const isCommanders = error instanceof CommanderError;
  if (isCommanders && error.exitCode === 0) return;
  if (wantsJson) console.log(JSON.stringify({ error: explain(error) }));
  else if (!isCommanders) console.error(replaceControlCharacters(explain(error)));
  process.exitCode = 1;
});
