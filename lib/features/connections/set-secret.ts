import { z } from "zod";

import { encrypt } from "@/lib/platform/encryption/encryption";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { encryptionPurpose, qualifiedName, secretKey } from "./shared/names";
import { secretView } from "./shared/views";

export const setSecret = defineMutation({
  name: "secrets.set",
  summary: "Add or replace a secret, which the namespace's skills that declare it get as a variable.",
  route: "PUT /secrets/{namespace}/{name}",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({
    ...secretKey,
    value: text(16_000).min(
      6,
      issue(
        msg(
          "secret_too_short",
          "Must be at least 6 characters. A shorter secret can't be masked without hiding ordinary text.",
        ),
      ),
    ),
  }),
  output: secretView,
  target: qualifiedName,
  async handle({ value, ...key }, { tx, authorizeNamespace }) {
    await authorizeNamespace(key.namespace);
    const stored = { encryptedValue: await encrypt(value, encryptionPurpose("secret", key)) };
    const where = { namespace_name: key };
    return {
      result: await tx.secret.upsert({ where, create: { ...key, ...stored }, update: stored }),
      audit: {},
    };
  },
});
