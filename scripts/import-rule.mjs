// Who may import what, as an oxlint rule. docs/architecture.md gives the reasons.

import path from "node:path";

const ROOT = path.resolve(import.meta.dirname, "..");

/** A tier imports only from itself and from those before it. */
const TIERS = ["lib/platform/", "lib/engine/", "lib/features/", "lib/surfaces/", "components/", "app/"];

const DATABASE = /^lib\/platform\/(database|encryption|jobs|kernel|postgres\/(?!postgres-client))/;

const STORAGE = /^lib\/(platform\/(database|jobs|postgres)|surfaces\/(cli|worker|demo))\//;

/**
 * Why one file may not import another; null if it may. Both paths are from the project's root.
 * @param {string} from
 * @param {string} to
 */
function importObstacle(from, to) {
  const tierOf = (/** @type {string} */ file) => TIERS.findIndex((tier) => file.startsWith(tier));
  if (tierOf(from) < 0)
    return from.startsWith("lib/") ? "A file in lib/ belongs in one of its four tiers." : null;
  if (to === "package.json") return null;
  if (tierOf(to) < 0 || tierOf(to) > tierOf(from))
    return `${TIERS[tierOf(from)]} imports only from its own tier and those below it.`;

  const owner = /^(.*\/)(internal|tests)\//.exec(to)?.[1];
  if (owner && !from.startsWith(owner)) return `Only files under ${owner} may import this.`;
  if (to === "lib/features/jobs" && !from.startsWith("lib/surfaces/worker/"))
    return "Only the worker loads every job.";
  if (to.startsWith("lib/surfaces/worker/") && !/^lib\/surfaces\/(cli|demo|worker)\//.test(from))
    return "Only the command line starts a worker.";
  if (from.startsWith("lib/engine/") && DATABASE.test(to)) return "The engine works without a database.";
  if (!from.startsWith("lib/") && STORAGE.test(to)) return "The console reaches data through operations.";
  return null;
}

/** @typedef {{ source?: { value?: string, quasis?: { value: { cooked: string } }[] } | null }} ImportNode */

export const imports = {
  /** @param {{ filename: string, report: (problem: { node: object, message: string }) => void }} context */
  create(context) {
    const from = path.relative(ROOT, context.filename);
    const check = (/** @type {ImportNode} */ node) => {
      const written = node.source?.value ?? node.source?.quasis?.[0]?.value.cooked ?? "";
      if (!/^(\.|@\/)/.test(written)) return;
      const to = path.join(
        written.startsWith("@/") ? "." : path.dirname(from),
        written.replace(/^@\/|\.[jt]sx?$/g, ""),
      );
      const message = importObstacle(from, to);
      if (message) context.report({ node, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      TSImportType: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
