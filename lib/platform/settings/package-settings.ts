import { z } from "zod";

import { httpUrl } from "./model-settings";

/** A comma also appears inside an entry, as in `pandas[excel,html]>=2,<3`. */
const SEPARATOR = /,?\s+|,(?=[a-z@])(?![^[]*\])/i;
const PYTHON_PACKAGE =
  /^[a-z\d][\w.-]*(?<!\.(?:whl|zip|tar|gz|bz2|xz|tgz))(\[[\w.,-]+\])?(,?([<>]=?|[=!~]=)\d[\w.*+]*)*$/i;
const NPM_PACKAGE = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*(@([~^]|>=)?\d+(\.(\d+|x)){0,2}(-[\w.]+)?)?$/i;

const packageList = (pattern: RegExp, example: string) =>
  z
    .string()
    .default("")
    .transform((list) => list.split(SEPARATOR).filter(Boolean))
    .refine(
      (entries) => entries.every((entry) => pattern.test(entry)),
      `must be package names with optional versions, such as "${example}"`,
    );

export const packageEnvironment = z.object({
  SKILLYARD_WELL_KNOWN_PACKAGES: z.stringbool("must be on or off").default(true),
  SKILLYARD_INSTALL_EARLY: z.stringbool("must be on or off").default(true),
  SKILLYARD_PYTHON_PACKAGES: packageList(PYTHON_PACKAGE, "lxml pandas>=2"),
  SKILLYARD_NPM_PACKAGES: packageList(NPM_PACKAGE, "docx sharp@^0.34"),
  SKILLYARD_PYTHON_INDEX: httpUrl.optional(),
  SKILLYARD_NPM_REGISTRY: httpUrl.optional(),
});

export function packageSettingsOf(env: z.output<typeof packageEnvironment>) {
  return {
    /** Whether an undeclared import of a well-known package is installed. */
    usesTable: env.SKILLYARD_WELL_KNOWN_PACKAGES,
    /** Whether workers install a new version's packages before its first run. */
    installsEarly: env.SKILLYARD_INSTALL_EARLY,
    /** What every script gets. */
    base: { python: env.SKILLYARD_PYTHON_PACKAGES, npm: env.SKILLYARD_NPM_PACKAGES },
    /** These may hold a credential. Without one, the machine's own pip or npm settings apply. */
    index: { python: env.SKILLYARD_PYTHON_INDEX, npm: env.SKILLYARD_NPM_REGISTRY },
  };
}
