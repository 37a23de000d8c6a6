// Reads a run's row with its relations, in one statement.

import {
  readVersion,
  VERSION_TABLES,
  type VersionColumns,
  versionColumns,
} from "@/lib/features/registry/shared/find-version";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { type Approval, type Db, Prisma, queryPlain } from "@/lib/platform/database/database";
import { type JsonOf, jsonRow } from "@/lib/platform/database/json-row";

import type { RunStatus } from "../lifecycle/status";
import type { StoredToken } from "../shared/requester";

const { sql } = Prisma;

interface Named {
  name: string;
  email: string;
}

export type RunRow = Prisma.RunGetPayload<object> & {
  version: StoredVersion;
  requester: Named;
  token: StoredToken | null;
  approval: (Approval & { decider: Named | null }) | null;
};

export interface RunLists {
  effects: Prisma.EffectGetPayload<object>[];
  refusedCalls: Prisma.RefusedCallGetPayload<object>[];
  files: Prisma.RunFileGetPayload<object>[];
  resumedAs: { id: string } | null;
}

/** These can be megabytes long, so they are not wrapped in JSON. */
const PAYLOADS = { input: true, result: true, log: true } as const;

const RUN = jsonRow("run", "runs", PAYLOADS);
const TOKEN = jsonRow("apiToken", "api_tokens", { hash: true });
const APPROVAL = jsonRow("approval", "approvals");
const EFFECT = jsonRow("effect", "effects");
const REFUSED_CALL = jsonRow("refusedCall", "refused_calls");
const FILE = jsonRow("runFile", "run_files");

interface Columns extends VersionColumns, Pick<RunRow, keyof typeof PAYLOADS | "requester"> {
  run: JsonOf<typeof RUN>;
  token: JsonOf<typeof TOKEN> | null;
  approval: { row: JsonOf<typeof APPROVAL>; decider: Named | null } | null;
  effects?: JsonOf<typeof EFFECT>[];
  refusedCalls?: JsonOf<typeof REFUSED_CALL>[];
  files?: JsonOf<typeof FILE>[];
  resumedAs?: string | null;
}

const named = (userId: string) =>
  Prisma.raw(`(SELECT json_build_object('name', name, 'email', email) FROM users WHERE id = ${userId})`);

const listColumns = () => sql`,
  to_json(ARRAY(SELECT ${EFFECT.sql()} FROM effects WHERE run_id = runs.id ORDER BY id)) AS effects,
  to_json(ARRAY(SELECT ${REFUSED_CALL.sql()} FROM refused_calls WHERE run_id = runs.id ORDER BY id)) AS "refusedCalls",
  to_json(ARRAY(SELECT ${FILE.sql()} FROM run_files WHERE run_id = runs.id ORDER BY id)) AS files,
  (SELECT id FROM runs later WHERE resumed_from = runs.id) AS "resumedAs"`;

export function selectRun(db: Db, id: string, options: { withLists: false }): Promise<RunRow | null>;
export function selectRun(
  db: Db,
  id: string,
  options: { withLists: true; statuses?: RunStatus[] },
): Promise<(RunRow & RunLists) | null>;
export async function selectRun(
  db: Db,
  id: string,
  { withLists, statuses }: { withLists: boolean; statuses?: RunStatus[] },
): Promise<RunRow | null> {
  const [row] = await queryPlain<Columns[]>(
    db,
    sql`
    SELECT ${RUN.sql()} AS run, input, result, log, ${versionColumns()}, ${named("runs.requester_id")} AS requester,
      (SELECT ${TOKEN.sql()} FROM api_tokens WHERE id = runs.token_id) AS token,
      (SELECT json_build_object('row', ${APPROVAL.sql()}, 'decider', ${named("decider_id")})
        FROM approvals WHERE run_id = runs.id) AS approval
      ${withLists ? listColumns() : Prisma.empty}
    FROM ${VERSION_TABLES} JOIN runs ON runs.version_id = versions.id
    WHERE runs.id = ${id} ${statuses ? sql`AND runs.status::text = ANY(${statuses})` : Prisma.empty}`,
  );
  if (!row) return null;
  const { input, result, log, requester, token, approval, resumedAs } = row;
  return {
    ...RUN.read(row.run),
    input,
    result,
    log,
    version: readVersion(row),
    requester,
    token: token && TOKEN.read(token),
    approval: approval && { ...APPROVAL.read(approval.row), decider: approval.decider },
    ...(withLists && {
      effects: row.effects!.map(EFFECT.read),
      refusedCalls: row.refusedCalls!.map(REFUSED_CALL.read),
      files: row.files!.map(FILE.read),
      resumedAs: resumedAs ? { id: resumedAs } : null,
    }),
  };
}
