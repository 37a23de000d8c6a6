import { z } from "zod";

const ID = "[a-z0-9_-]{1,64}/[a-z0-9-]{1,200}";
const VERSION = "[\\w.+-]{1,256}";

export const skillId = z
  .string()
  .regex(new RegExp(`^${ID}$`), "must be namespace/slug, such as default/my-skill");

/** A skill's id with an optional `@version`. */
export const skillReference = z
  .string()
  .trim()
  .regex(
    new RegExp(`^${ID}(@${VERSION})?$`),
    "must be namespace/slug, with an optional @version, such as default/my-skill@1.0.0",
  );

export const versionNumber = z
  .string()
  .regex(new RegExp(`^${VERSION}$`), "must be a version number such as 1.2.0");
