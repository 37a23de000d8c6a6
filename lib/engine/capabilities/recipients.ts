import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import { msg } from "@/lib/platform/messages/message";

const MAX_RECIPIENTS = 10_000;

/** Also takes "Name <address>", as smtplib does. */
const address = z
  .string()
  .max(1000)
  .transform((written) => (/<([^<>]*)>\s*$/.exec(written)?.[1] ?? written).trim().toLowerCase())
  .pipe(
    z
      .email({
        pattern: z.regexes.html5Email,
        error: issue(msg("field_not_email", "Must be an email address.")),
      })
      .max(254),
  );

/** Accepts one address or a list, and gives a list without duplicates. */
export const recipients = z
  .preprocess(
    (to) => (typeof to === "string" ? [to] : to),
    z
      .array(address)
      .min(1, issue(msg("recipients_empty", "Must have at least one recipient.")))
      .max(
        MAX_RECIPIENTS,
        issue(msg("recipients_too_many", "Must have at most {max} recipients.", { max: MAX_RECIPIENTS })),
      ),
  )
  .transform((addresses) => [...new Set(addresses)]);
