import { text } from "node:stream/consumers";

import { createUser } from "@/lib/features/identity/create-user";
import { createSignInLink } from "@/lib/features/identity/sign-in/create-sign-in-link";
import { setPassword } from "@/lib/features/identity/sign-in/set-password";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { unlinkAccount } from "@/lib/features/identity/unlink-account";
import { SetupError } from "@/lib/platform/errors/errors";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Role } from "@/lib/platform/kernel/roles";
import type { TokenScope } from "@/lib/platform/kernel/token-scope";
import { addressForPsql } from "@/lib/platform/postgres/database-address";
import { readSettings } from "@/lib/platform/settings/settings";

import { withInstance } from "../instance";
import { print } from "../output";

interface CreateUserOptions {
  role: string;
  namespace?: string;
  name?: string;
  passwordStdin?: boolean;
}

export async function addUser(
  email: string,
  { role, namespace, name, passwordStdin }: CreateUserOptions,
): Promise<void> {
  if (!passwordStdin && !readSettings().issuer)
    throw new SetupError(
      "Use --password-stdin. An account needs a password unless single sign-on is set up.",
    );
  const password = passwordStdin ? await readPassword() : undefined;
  const roles = role.split(",").map((each) => each.trim() as Role);
  const user = await withInstance(() =>
    execute(createUser, COMMAND_LINE, { email, name, password, roles, namespace }),
  );
  print(user, `Created an account for ${user.email}.`);
}

export async function resetPassword(email: string): Promise<void> {
  const password = await readPassword();
  const user = await withInstance(() => execute(setPassword, COMMAND_LINE, { email, password }));
  print(user, `Set a new password for ${user.email}, and signed them out.`);
}

export async function printSignInLink(email: string): Promise<void> {
  const link = await withInstance(() => execute(createSignInLink, COMMAND_LINE, { email }));
  print(link, link.url);
}

export async function unlink(email: string): Promise<void> {
  const user = await withInstance(() => execute(unlinkAccount, COMMAND_LINE, { email }));
  print(user, `Unlinked ${user.email} from single sign-on, and signed them out.`);
}

async function readPassword(): Promise<string> {
  return (await text(process.stdin)).replace(/\r?\n$/, "");
}

interface CreateTokenOptions {
  name: string;
  scope: TokenScope;
  namespace?: string[];
}

export async function addToken(
  owner: string,
  { name, scope, namespace: namespaces }: CreateTokenOptions,
): Promise<void> {
  const made = await withInstance(() =>
    execute(createToken, COMMAND_LINE, { owner, name, scope, namespaces }),
  );
  print(made, made.token);
}

/** Leaves the private Postgres running, so that the URL works even with no server. */
export async function printDatabaseUrl(): Promise<void> {
  const url = addressForPsql(await withInstance(async (databaseUrl) => databaseUrl, { leaveRunning: true }));
  print({ url }, url);
}
