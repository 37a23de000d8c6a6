// Replays the audit log, because the roles table holds only the current roles.

import { z } from "zod";

import type { AuditEvent } from "@/lib/platform/database/database";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { ROLE_NAMES } from "@/lib/platform/kernel/roles";
import { exportFormat, exportView } from "@/lib/platform/kernel/table-export";
import { phrase } from "@/lib/platform/messages/message";

import { period, readEventPages } from "./internal/event-filters";
import { exportFromLog } from "./internal/export-from-log";
import { SYSTEM_ACTORS } from "./shared/labels";

const ROLE_ACTIONS = [
  "people.create",
  "serviceAccounts.create",
  "invitations.accept",
  "invitations.claim",
  "people.setRoles",
  "people.setDisabled",
];

/** A tampered event changes no role, and must not stop the export. */
const roleChange = z
  .object({ roles: z.array(z.string()), disabled: z.boolean(), invitedBy: z.string() })
  .partial()
  .catch({});

interface RolePeriod {
  person: string;
  role: string;
  /** Null for an instance-wide role. */
  namespace: string | null;
  from: Date;
  givenBy: string;
  /** Null if the role is still held. */
  until: Date | null;
  endedBy: string | null;
}

type Grant = Pick<RolePeriod, "role" | "namespace">;

class RoleHistory {
  readonly periods: RolePeriod[] = [];
  readonly #people = new Map<string, { grants: Grant[]; isDisabled: boolean; open: RolePeriod[] }>();

  apply({ target: person, namespace, after, at, actor }: AuditEvent): void {
    const { roles, disabled, invitedBy } = roleChange.parse(after);
    const state = this.#people.get(person) ?? { grants: [], isDisabled: false, open: [] };
    this.#people.set(person, state);
    state.isDisabled = disabled ?? state.isDisabled;
    if (roles)
      state.grants = [
        ...state.grants.filter((grant) => grant.namespace !== namespace),
        ...roles.map((role) => ({ role, namespace })),
      ];

    const held = state.isDisabled ? [] : state.grants;
    const isAmong = (grants: Grant[], one: Grant) =>
      grants.some((other) => other.role === one.role && other.namespace === one.namespace);
    for (const each of state.open)
      if (!isAmong(held, each)) Object.assign(each, { until: at, endedBy: actor });
    const started = held
      .filter((grant) => !isAmong(state.open, grant))
      .map((grant) => ({
        person,
        ...grant,
        from: at,
        givenBy: invitedBy ?? actor,
        until: null,
        endedBy: null,
      }));
    state.open = [...state.open.filter(({ until }) => !until), ...started];
    this.periods.push(...started);
  }
}

export const exportRoleEvidence = defineQuery({
  name: "audit.exportRoles",
  summary: "Download who held which role at any time in a period, and who gave and ended it.",
  route: "GET /audit/evidence/roles",
  permission: "audit.read",
  input: z.object({ ...period, format: exportFormat }),
  output: exportView,
  async handle(input, { db, authorize, person }) {
    const { since, until } = input;
    await authorize({ namespace: null });
    const replay = new RoleHistory();
    for await (const events of readEventPages(db, { action: { in: ROLE_ACTIONS }, refusal: null }))
      for (const event of events) replay.apply(event);
    const inPeriod = replay.periods.filter(
      (each) =>
        (!until || each.from < new Date(until)) && (!since || !each.until || each.until > new Date(since)),
    );
    return exportFromLog({ db, person }, "audit.exportRoles", input, {
      name: "roles",
      columns: {
        person: phrase("User"),
        role: phrase("Role"),
        namespace: phrase("Namespace"),
        from: phrase("Granted at"),
        givenBy: phrase("Granted by"),
        until: phrase("Removed at"),
        endedBy: phrase("Removed by"),
      },
      labels: { role: ROLE_NAMES, givenBy: SYSTEM_ACTORS, endedBy: SYSTEM_ACTORS },
      pages: [inPeriod],
    });
  },
});
