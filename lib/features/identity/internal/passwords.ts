import { randomBytes, scrypt, type ScryptOptions, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";

import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

// One of the scrypt settings that OWASP recommends. Each hash takes 32 MiB.
const COST = { N: 2 ** 15, r: 8, p: 3 };

export const newPassword = z
  .string()
  .min(8, issue(msg("password_too_short", "The password must be at least 8 characters.")))
  .max(1000);

export function checkPasswordsEnabled(): void {
  if (!readSettings().allowsPasswords)
    throw new Refusal("forbidden", msg("passwords_off", "Passwords are turned off. Use single sign-on."));
}

const scryptAsync = promisify<string, Buffer, number, ScryptOptions, Buffer>(scrypt);

function deriveKey(password: string, salt: Buffer, cost: typeof COST): Promise<Buffer> {
  // NFKC, so that a Chinese input method's full-width letters are the same password.
  return scryptAsync(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r });
}

/** The hash includes its cost, so that old hashes still work after the cost is raised. */
export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16);
  const key = await deriveKey(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt.toString("base64"), key.toString("base64")].join("$");
}

/** Takes as long without a hash as with one, so that timing doesn't reveal who has an account. */
export async function passwordMatches(password: string, hash?: string | null): Promise<boolean> {
  if (!hash) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", key = ""] = hash.split("$");
  const cost = { N: Number(N), r: Number(r), p: Number(p) };
  const derived = await deriveKey(password, Buffer.from(salt, "base64"), cost);
  return timingSafeEqual(derived, Buffer.from(key, "base64"));
}
