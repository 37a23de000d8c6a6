import { z } from "zod";

import { RISKS } from "@/lib/bundle/risk";

import { VERSION_STATUSES } from "./versions";

export const risk = z.enum(RISKS);
export const versionStatus = z.enum(VERSION_STATUSES);

/** A skill as one of its versions describes it. */
export const skillView = z.object({
  id: z.string(),
  namespace: z.string(),
  name: z.string(),
  description: z.string(),
  tags: z.array(z.string()),
  version: z.string(),
  status: versionStatus,
  risk,
  /** The owner's name. The bundled examples have none. */
  owner: z.string().nullable(),
});

export const versionChange = z.object({ skill: z.string(), version: z.string(), status: versionStatus });

export type SkillView = z.output<typeof skillView>;
