import path from "node:path";

import envPaths from "env-paths";
import { z } from "zod";

import { fieldsMessage, SetupError } from "@/lib/platform/errors/errors";
import { fieldErrors } from "@/lib/platform/errors/zod-errors";
import { inEnglish } from "@/lib/platform/messages/translator";
import { isAllowListEntry } from "@/lib/platform/network/addresses";
import { localUrl } from "@/lib/platform/network/destination";
import { toOrigin } from "@/lib/platform/network/origin";

import { groupRoles } from "./group-roles";
import { modelEnvironment, httpUrl, modelSettingsOf } from "./model-settings";
import { packageEnvironment, packageSettingsOf } from "./package-settings";

const number = z.coerce.number("must be a number");
const absolutePaths = z
  .string()
  .default("")
  .transform((list) =>
    list
      .split(",")
      .map((entry) => entry.trim())
      .filter(Boolean),
  )
  .refine(
    (entries) => entries.every((entry) => path.isAbsolute(entry) && !entry.includes(":")),
    "must be absolute paths, with commas between them",
  );

const environment = z.object({
  PORT: number.int().min(1).max(65535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  SKILLYARD_HOME: z.string().optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
  SKILLYARD_URL: httpUrl.optional(),
  SKILLYARD_SECRET: z.string().min(16, "must be at least 16 characters long").optional(),
  SKILLYARD_ALLOW_PRIVATE_HOSTS: z
    .string()
    .default("")
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .refine(
      (entries) => entries.every(isAllowListEntry),
      "must be hosts, host:ports or CIDR ranges, with commas between them",
    ),
  SKILLYARD_PROGRAMS: absolutePaths,
  SKILLYARD_TEST_PROGRAMS: z.stringbool("must be on or off").default(true),
  SKILLYARD_READABLE_PATHS: absolutePaths,
  SKILLYARD_PASSWORDS: z.stringbool("must be on or off").default(true),
  SKILLYARD_OIDC_ISSUER: z
    .url("must be an address")
    .regex(
      /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/,
      "must start with https://, unless it is on this machine",
    )
    .optional(),
  SKILLYARD_OIDC_CLIENT_ID: z.string().trim().optional(),
  SKILLYARD_OIDC_CLIENT_SECRET: z.string().trim().optional(),
  SKILLYARD_OIDC_NAME: z.string().trim().optional(),
  SKILLYARD_OIDC_SCOPES: z
    .string()
    .regex(/(^| )openid( |$)/, "must include openid")
    .default("openid email profile"),
  SKILLYARD_OIDC_GROUPS_CLAIM: z.string().trim().default("groups"),
  SKILLYARD_OIDC_ROLES: groupRoles.default([]),
  SKILLYARD_OIDC_ROLE_DAYS: number.int().min(1).max(3650).default(30),
  SKILLYARD_OIDC_TRUST_EMAIL: z.stringbool("must be on or off").default(false),
  ...modelEnvironment.shape,
  ...packageEnvironment.shape,
  SKILLYARD_ROUTING_SECONDS: number.positive().max(300).default(8),
  SKILLYARD_RATE_LIMIT: number.int().positive().default(6000),
  SKILLYARD_QUEUE_LIMIT: number.int().positive().default(1000),
  SKILLYARD_WORKER_RUNS: number.int().positive().default(100),
  SKILLYARD_WORKER_MEMORY_MB: number.int().positive().optional(),
  // The default is below Kubernetes's default grace period of 30 seconds.
  SKILLYARD_DRAIN_SECONDS: number.positive().max(86_400).default(25),
  SKILLYARD_LOG_REQUESTS: z.stringbool("must be true or false").default(false),
});

export type Settings = ReturnType<typeof readSettings>;
export type Issuer = NonNullable<Settings["issuer"]>;

const NAMES = Object.keys(environment.shape);
let lastRead: { values: (string | undefined)[]; env: z.output<typeof environment> } | undefined;

/** Most requests read the settings, some many times, so they are parsed again only if a variable has changed. */
function readEnvironment(): z.output<typeof environment> {
  const values = NAMES.map((name) => process.env[name] || undefined);
  if (lastRead?.values.every((value, at) => value === values[at])) return lastRead.env;
  const parsed = environment.safeParse(Object.fromEntries(NAMES.map((name, at) => [name, values[at]])));
  if (!parsed.success) throw new SetupError(inEnglish(fieldsMessage(fieldErrors(parsed.error))));
  lastRead = { values, env: parsed.data };
  return parsed.data;
}

export function readSettings() {
  const env = readEnvironment();
  return {
    port: env.PORT,
    host: env.HOST,
    home: path.resolve(/* turbopackIgnore: true */ env.SKILLYARD_HOME ?? defaultHome()),
    /** The address that people and programs use, with no trailing slash. */
    url: toOrigin(env.SKILLYARD_URL ?? localUrl(env.HOST, env.PORT), "SKILLYARD_URL"),
    databaseUrl: env.DATABASE_URL,
    secret: env.SKILLYARD_SECRET,
    allowedPrivateHosts: env.SKILLYARD_ALLOW_PRIVATE_HOSTS,
    /** Programs, and folders of programs, that skills may start besides those in /usr/bin. */
    addedPrograms: env.SKILLYARD_PROGRAMS,
    /** Whether a worker tries programs in the sandbox, and doesn't only check their files. */
    testsPrograms: env.SKILLYARD_TEST_PROGRAMS,
    readablePaths: env.SKILLYARD_READABLE_PATHS,
    allowsPasswords: env.SKILLYARD_PASSWORDS,
    /** Null without single sign-on. */
    issuer: issuerOf(env),
    /** How long roles from groups last. Not under `issuer`, because they still expire after single sign-on is turned off. */
    groupRoleDays: env.SKILLYARD_OIDC_ROLE_DAYS,
    tokenCallsPerMinute: env.SKILLYARD_RATE_LIMIT,
    waitingRunsPerPerson: env.SKILLYARD_QUEUE_LIMIT,
    workerRuns: env.SKILLYARD_WORKER_RUNS,
    workerMemoryMb: env.SKILLYARD_WORKER_MEMORY_MB,
    drainSeconds: env.SKILLYARD_DRAIN_SECONDS,
    logsRequests: env.SKILLYARD_LOG_REQUESTS,
    /** How long routing waits for each model. */
    routingSeconds: env.SKILLYARD_ROUTING_SECONDS,
    packages: packageSettingsOf(env),
    ...modelSettingsOf(env),
  };
}

function issuerOf(env: z.output<typeof environment>) {
  const {
    SKILLYARD_OIDC_ISSUER: url,
    SKILLYARD_OIDC_CLIENT_ID: clientId,
    SKILLYARD_OIDC_CLIENT_SECRET: clientSecret,
  } = env;
  if (!url && !clientId && !clientSecret && env.SKILLYARD_PASSWORDS) return null;
  if (!url || !clientId || !clientSecret)
    throw new SetupError(
      `${env.SKILLYARD_PASSWORDS ? "Single sign-on" : "With SKILLYARD_PASSWORDS off, signing in"} needs SKILLYARD_OIDC_ISSUER, SKILLYARD_OIDC_CLIENT_ID and SKILLYARD_OIDC_CLIENT_SECRET.`,
    );
  return {
    url,
    clientId,
    clientSecret,
    /** The name on the sign-in button. Without one, the button says "single sign-on" in the reader's language. */
    name: env.SKILLYARD_OIDC_NAME,
    scopes: env.SKILLYARD_OIDC_SCOPES,
    groupsClaim: env.SKILLYARD_OIDC_GROUPS_CLAIM,
    roles: env.SKILLYARD_OIDC_ROLES,
    /** Whether every email address counts as verified, even if the issuer does not say so. */
    trustsEmail: env.SKILLYARD_OIDC_TRUST_EMAIL,
  };
}

function defaultHome(): string {
  // Postgres refuses to run as root, and its own account can't enter root's home.
  return process.getuid?.() === 0 ? "/var/lib/skillyard" : envPaths("skillyard", { suffix: "" }).data;
}
