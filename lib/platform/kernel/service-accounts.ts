// A service account is a user that has tokens and no sign-in. Its address is what marks it, so the mark shows wherever
// users are named, the audit log included. No mailbox can exist under `.invalid`, and no person may take such an address.

import { type Message, phrase } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

const ADDRESS_SUFFIX = "@service-account.invalid";

/** Filters on users. */
export const SERVICE_ACCOUNTS = { email: { endsWith: ADDRESS_SUFFIX } } as const;
export const PEOPLE_ONLY = { NOT: SERVICE_ACCOUNTS } as const;

export function isServiceAccount({ email }: { email: string }): boolean {
  return email.endsWith(ADDRESS_SUFFIX);
}

export function serviceAccountName(email: string): Message {
  return phrase("{name} (service account)", { name: email.slice(0, -ADDRESS_SUFFIX.length) });
}

export function serviceAccountIdentity(name: string): { name: string; email: string } {
  const email = name + ADDRESS_SUFFIX;
  return { name: inEnglish(serviceAccountName(email)), email };
}
