import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

export const connectionKey = {
  namespace: namespaceName,
  name: z
    .string()
    .trim()
    .max(100)
    .regex(
      /^[\p{L}\p{N}_-]+$/u,
      issue(msg("connection_name_invalid", "Use only letters, digits, hyphens and underscores.")),
    ),
};

/** Variables that the sandbox sets, or that would change what its programs load. */
const RESERVED =
  /^(PATH|HOME|TMPDIR|LANG|ENV|BASH_ENV|OPENSSL_CONF|NODE_(OPTIONS|PATH)|(PYTHON|LD_|DYLD_).*)$/;

export const secretKey = {
  namespace: namespaceName,
  name: z
    .string()
    .trim()
    .max(100)
    .regex(
      /^[A-Za-z_]\w*$/,
      issue(msg("secret_name_invalid", "Must be a variable name, such as RATES_TOKEN.")),
    )
    .refine(
      (name) => !RESERVED.test(name),
      issue(msg("secret_name_reserved", "This variable name is reserved for the sandbox.")),
    ),
};

export type NamespacedName = { namespace: string; name: string };

export const qualifiedName = ({ namespace, name }: NamespacedName) => `${namespace}/${name}`;

/** Each value has its own encryption key, so that ciphertext copied to another row can't be decrypted. */
export const encryptionPurpose = (kind: "connection" | "bot secret" | "secret", key: NamespacedName) =>
  `${kind} ${qualifiedName(key)}`;
