// Publishes the demo's skills, and later their updates, deprecation and canary.

import path from "node:path";

import { findSkills } from "@/lib/engine/bundle/upload/find-skills";
import { listFolder } from "@/lib/engine/bundle/upload/folder";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { setConnection } from "@/lib/features/connections/set-connection";
import { setSecret } from "@/lib/features/connections/set-secret";
import { loadExamples } from "@/lib/features/registry/publishing/shared/load-examples";
import { publishAll } from "@/lib/features/registry/publishing/shared/publish-all";
import { deprecateSkill } from "@/lib/features/registry/releases/deprecate-skill";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { setLabel } from "@/lib/features/registry/releases/set-label";
import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { createSource } from "@/lib/features/registry/sources/create-source";
import { syncSources } from "@/lib/features/registry/sources/jobs/sync-sources";
import { keepRequest } from "@/lib/features/routing/golden-cases/keep-request";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { inEnglish } from "@/lib/platform/messages/translator";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import type { DemoInbox } from "./inbox";
import type { DemoTeam } from "./people";

const SKILLS = path.join(PACKAGE_ROOT, "lib/surfaces/demo/skills");

export async function addConnections({ admin }: DemoTeam, salesUrl: string, inbox: DemoInbox): Promise<void> {
  for (const [namespace, name, url] of [
    ["examples", "sales-db", salesUrl],
    ["examples", "mail", inbox.mailUrl],
    ["examples", "sales-webhook", `${inbox.url}/sales`],
    ["support", "sales-db", salesUrl],
    ["finance", "sales-db", salesUrl],
    ["finance", "mail", inbox.mailUrl],
  ] as const)
    await execute(setConnection, admin, { namespace, name, url });
  await execute(setSecret, admin, { namespace: "support", name: "RATES_TOKEN", value: "a made-up token" });
}

export async function fillCatalog(team: DemoTeam, signal: AbortSignal): Promise<void> {
  await loadExamples();
  await execute(createSource, team.admin, { folder: path.join(SKILLS, "default") });
  await runJob(syncSources, signal);
  for (const namespace of ["support", "finance"]) {
    const published = await publish(team, namespace, await listFolder(path.join(SKILLS, namespace)));
    for (const { skill, version } of published.filter(({ status }) => status === "in_review"))
      await execute(reviewVersion, team.approver, { skill, version, decision: "approve" });
  }
  for (const [skill, kind, text] of [
    ["support/parcel-tracker", "should", "track the parcel for order 1042"],
    ["support/parcel-tracker", "should_not", "what will shipping cost"],
    ["support/currency-converter", "should", "convert 80 pounds into euros"],
    ["support/tou-su-hui-fu", "example", "帮我回复这条差评"],
  ] as const)
    await execute(keepRequest, team.publisher, { skill, kind, text });
}

export async function replacePostcodeCheck(team: DemoTeam): Promise<void> {
  const skill = "support/address-checker";
  await publishUpdate(team, skill);
  await execute(setLabel, team.publisher, { skill, label: "stable", version: "1.0.0" });
  await execute(deprecateSkill, team.publisher, {
    skill: "support/postcode-check",
    replacement: skill,
    input: { address: "{{ input.line }}" },
  });
}

export async function startCanary(team: DemoTeam): Promise<void> {
  const { skill, version } = await publishUpdate(team, "support/gong-dan-fen-lei", { hold: true });
  await execute(releaseVersion, team.publisher, {
    skill,
    version: "1.0.0",
    canary: { version, percent: 30 },
  });
}

/** Publishes a skill's next version: its first version's files, overlaid with those in updates/. */
export async function publishUpdate(team: DemoTeam, skill: string, options: { hold?: true } = {}) {
  const [namespace, slug] = skill.split("/") as [string, string];
  const listed = await Promise.all(
    [namespace, "updates"].map((folder) => listFolder(path.join(SKILLS, folder, slug))),
  );
  const files = new Map(listed.flat().map((file) => [file.path, { ...file, path: `${slug}/${file.path}` }]));
  return (await publish(team, namespace, [...files.values()], options))[0]!;
}

async function publish({ publisher }: DemoTeam, namespace: string, files: SourceFile[], options = {}) {
  const results = await publishAll(await findSkills(files, namespace), {
    actor: publisher,
    namespace,
    name: namespace,
    optionsFor: () => options,
  });
  return results.map((result) => {
    if ("error" in result)
      throw new Error(`The demo's ${result.path} was refused: ${inEnglish(result.error)}`);
    return result;
  });
}
