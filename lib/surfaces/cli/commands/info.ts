import { compact } from "es-toolkit";

import { listParameters } from "@/lib/engine/bundle/manifest/parameters";

import { connect } from "../api";
import { findServer } from "../credentials";
import { readSkill, resolveSkillReference, warningsOf } from "../find-skill";
import { print } from "../output";

const MAX_VERSIONS = 10;

export async function info(given: string): Promise<void> {
  const api = connect();
  const skill = await readSkill(api, await resolveSkillReference(api, given));
  const { id, manifest } = skill;
  const details = {
    Name: skill.name,
    Risk: compact([skill.risk, manifest.grants.capabilities.join(", ")]).join(": "),
    Owner: skill.owner,
    Tags: skill.tags.join(", "),
    Steps: manifest.chain?.steps.map((step) => step.id).join(", "),
    Versions: skill.versions
      .slice(0, MAX_VERSIONS)
      .map(({ version, status }) => `${version} (${status.replace("_", " ")})`)
      .join(", "),
    Digest: skill.digest,
    Page: `${findServer().url}/skills/${id}`,
  };
  const parameters = listParameters(manifest.inputSchema).map(
    ({ name, required, schema: { type, description } }) => {
      const terms = compact([typeof type === "string" && type, required ? "required" : "optional"]).join(
        ", ",
      );
      return `  ${name} (${terms})${typeof description === "string" ? `  ${description}` : ""}`;
    },
  );
  const parts = [
    [`${id}@${skill.version}`, skill.description],
    Object.entries(details).flatMap(([label, value]) => (value ? `${label.padEnd(9)}${value}` : [])),
    parameters.length > 0 ? ["Parameters", ...parameters] : [],
    compact([
      ...warningsOf(skill),
      skill.unavailable && `This skill can't run on the server. ${skill.unavailable}`,
    ]),
  ];
  print(skill, compact(parts.map((lines) => lines.join("\n"))).join("\n\n"));
}
