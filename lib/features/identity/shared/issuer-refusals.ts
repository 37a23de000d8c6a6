import { type ErrorCode, Refusal } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

/** The sign-in page gets only a code in its URL, since anyone could forge a link with a sentence in it. */
export const ISSUER_REFUSALS = {
  forbidden: msg(
    "sso_no_account",
    "You don't have an account, and none of your groups has access. Ask an admin for access. The audit log shows which groups your sign-in provider sent.",
  ),
  unauthenticated: msg(
    "sso_email_not_verified",
    "Your sign-in provider didn't send a verified email address. Verify your address there, or ask an admin.",
  ),
  conflict: msg(
    "sso_email_taken",
    "The account with your email address is linked to a different user of your sign-in provider. Ask an admin.",
  ),
  too_large: msg(
    "sso_too_many_groups",
    "You are in too many groups for your sign-in provider to send them. Ask an admin for access.",
  ),
  unavailable: msg("account_disabled", "Your account is disabled. Ask an admin to enable it."),
} satisfies Partial<Record<ErrorCode, Message>>;

export const issuerRefusal = (code: keyof typeof ISSUER_REFUSALS) => new Refusal(code, ISSUER_REFUSALS[code]);
