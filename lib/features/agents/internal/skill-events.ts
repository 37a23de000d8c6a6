// Finds the uses of skills in agents' OpenTelemetry logs. Each agent names its event and attributes in its own way.

import { z } from "zod";

import type { Client } from "@/lib/platform/kernel/clients";
import { LIMITS } from "@/lib/platform/limits";

import { isReportableTime, type NewLoad, reportedSkillName } from "./loads";

interface EventFormat {
  client: Client;
  /** Agents put it in the record's own field, or in the `event.name` attribute. */
  names: string[];
  /** The attributes that hold the skill's name, its plugin, the id to count once, and the user's email address. */
  skill: string;
  plugin?: string;
  id: string;
  email: string;
  /** An attribute, and its value when the event names no skill of the team's. */
  ignored: [string, string];
}

const FORMATS: EventFormat[] = [
  {
    client: "codex",
    names: ["codex.skill_invocation"],
    skill: "skill.name",
    id: "turn.id",
    email: "user.email",
    ignored: ["skill.scope", "system"],
  },
  {
    client: "cursor",
    names: ["cursor.skill.activated"],
    skill: "cursor.skill.name",
    plugin: "cursor.plugin.name",
    id: "cursor.event.id",
    email: "cursor.user.email",
    ignored: ["cursor.skill.source", "builtin"],
  },
  {
    client: "claude-code",
    names: ["claude_code.skill_activated", "skill_activated"],
    skill: "skill.name",
    id: "prompt.id",
    email: "user.email",
    // Claude Code's placeholder, unless it is set to export tool details.
    ignored: ["skill.name", "custom_skill"],
  },
];

/** JSON may write a 64-bit integer as a number or a string. */
const integer = z.union([z.string(), z.number()]).nullish();
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    // The length is checked first, since parsing a million empty items takes seconds.
    .array(z.unknown())
    .max(LIMITS.logRecords)
    .pipe(z.array(item))
    .nullish()
    .transform((items) => items ?? []);

const attributes = listOf(
  z.object({
    key: z.string().nullish(),
    value: z.object({ stringValue: z.string().nullish(), intValue: integer }).nullish(),
  }),
);
const logRecord = z.object({
  eventName: z.string().nullish(),
  timeUnixNano: integer,
  observedTimeUnixNano: integer,
  attributes,
});
export const resourceLogs = listOf(
  z.object({
    resource: z.object({ attributes }).nullish(),
    scopeLogs: listOf(z.object({ logRecords: listOf(logRecord) })),
  }),
);

type Attributes = Map<string | null | undefined, string>;

export interface SkillEvent {
  load: Omit<NewLoad, "skillId">;
  /** Whose use the agent says it was. */
  email: string | undefined;
}

export function findSkillEvents(logs: z.output<typeof resourceLogs>): SkillEvent[] {
  return logs.flatMap(({ resource, scopeLogs }) => {
    const common = toMap(resource?.attributes ?? []);
    return scopeLogs.flatMap(({ logRecords }) =>
      logRecords.flatMap((record) => toSkillEvent(record, common) ?? []),
    );
  });
}

function toMap(list: z.output<typeof attributes>): Attributes {
  return new Map(list.map(({ key, value }) => [key, String(value?.stringValue ?? value?.intValue ?? "")]));
}

function toSkillEvent(record: z.output<typeof logRecord>, common: Attributes): SkillEvent | null {
  const own = toMap(record.attributes);
  const format = FORMATS.find(({ names }) =>
    names.some((name) => name === record.eventName || name === own.get("event.name")),
  );
  if (!format || own.get(format.ignored[0]) === format.ignored[1]) return null;

  const [skill, plugin] = [own.get(format.skill), format.plugin && own.get(format.plugin)];
  const name = (plugin && skill && readName(`${plugin}:${skill}`)) || readName(skill);
  if (!name) return null;

  // Zero means that the time is not known.
  const nanoseconds = Number(record.timeUnixNano) || Number(record.observedTimeUnixNano);
  const at = new Date(Math.round(nanoseconds / 1e6));
  return {
    load: {
      name,
      client: format.client,
      // An exporter retries a batch unchanged, so the time tells a repeat where there is no id.
      eventId: own.get(format.id) || (nanoseconds ? String(nanoseconds) : undefined),
      // A wrong clock must not lose the load.
      at: isReportableTime(at) ? at : undefined,
    },
    email: (own.get(format.email) || common.get(format.email))?.toLowerCase(),
  };
}

const readName = (given: string | undefined) => reportedSkillName.safeParse(given).data;
