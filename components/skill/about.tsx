import type { ReactNode } from "react";

import { CHAIN_PERMISSIONS, SkillSteps } from "@/components/chain/skill-steps";
import { CopyId } from "@/components/ui/copy";
import { DetailList, List, Section, WithAside } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import { Markdown } from "@/components/ui/markdown";
import { listParameters, type Parameter } from "@/lib/engine/bundle/manifest/parameters";
import { hasPlainScripts } from "@/lib/engine/bundle/manifest/scripts";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { stringifyJson } from "@/lib/platform/json/json";
import { plural } from "@/lib/platform/text/wording";

import { Permissions } from "./permissions";
import { Snippets } from "./snippets";
import { Tags } from "./tags";

interface Props {
  skill: SkillDetail;
  serverUrl: string;
  hrefOfFile: (path: string) => string;
  usedBy: ReactNode;
}

export function About({ skill, serverUrl, hrefOfFile, usedBy }: Props) {
  const { executor, prompt, chain, inputSchema, grants, model, concurrency, needs } = skill.manifest;
  const packages = [
    ...needs.packages.python.map((line) => line.split(" --hash")[0]),
    ...Object.entries(needs.packages.npm).map((entry) => entry.join("@")),
    ...(needs.addedPackages ?? []).map(({ spec }) => spec),
  ];
  const parameters = listParameters(inputSchema);
  const inputs = skill.manifest.describedInputs;
  const details = {
    Id: <CopyId id={skill.id} />,
    Version: skill.version,
    Digest: <CopyId id={skill.digest}>{skill.digest.slice(0, 19)}</CopyId>,
    Owner: skill.ownerGroup ? `${skill.ownerGroup} (group)` : (skill.owner ?? "Bundled example"),
    Tags: skill.tags.length > 0 && <Tags tags={skill.tags} />,
    Starts: executor && !hasPlainScripts(skill.manifest) && (
      <span className="font-mono text-xs">
        {[executor.file, executor.function].filter(Boolean).join(":")}
      </span>
    ),
    Prompt: prompt && <span className="font-mono text-xs">{prompt.file}</span>,
    Model: grants.capabilities.includes("llm.chat") && (model.name ?? "The server's"),
    Limits: [
      (executor ?? prompt) && plural((executor ?? prompt)!.timeoutSeconds, "second"),
      executor && `${executor.memoryMb} MB`,
      concurrency && `${plural(concurrency, "run")} at once`,
    ]
      .filter(Boolean)
      .join(", "),
    Needs: [...needs.pythonVersions.map((range) => `Python ${range}`), ...needs.programs].join(", "),
    Packages: packages.join(", "),
  };
  const aside = (
    <>
      <DetailList details={details} />
      <Section title="What it may touch">
        {executor || grants.capabilities.length > 0 ? (
          <Permissions grants={grants} risk={skill.risk} />
        ) : (
          <p className="text-muted">
            {chain ? CHAIN_PERMISSIONS : "Nothing here: it only gives an agent instructions."}
          </p>
        )}
        <p className="text-xs text-muted">
          Risk is about running here. A copy inside an agent runs outside this sandbox and its approvals.
        </p>
      </Section>
      {usedBy}
      {inputs.length > 0 && (
        <Section title="Inputs">
          <DetailList
            details={Object.fromEntries(inputs.map(({ name, description }) => [name, description]))}
          />
        </Section>
      )}
      {skill.triggers.length > 0 && (
        <Section title="Example requests">
          <ul className="space-y-1 wrap-anywhere text-muted">
            {skill.triggers.map((trigger) => (
              <li key={trigger}>“{trigger}”</li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );

  return (
    <WithAside aside={aside}>
      {skill.instructions.trim() ? (
        <Markdown
          text={skill.instructions}
          hrefOfFile={(path) =>
            skill.files.some((file) => file.path === path) ? hrefOfFile(path) : undefined
          }
        />
      ) : (
        <p className="text-muted">This version has no instructions beyond its description.</p>
      )}
      {chain && <SkillSteps chain={chain} namespace={skill.namespace} />}
      {parameters.length > 0 && (
        <Section title="Parameters">
          <List>
            {parameters.map((parameter) => (
              <ParameterRow key={parameter.name} {...parameter} />
            ))}
          </List>
        </Section>
      )}
      <Snippets skill={skill} serverUrl={serverUrl} />
    </WithAside>
  );
}

function ParameterRow({ name, required, schema }: Parameter) {
  const notes = [
    [schema.type]
      .flat()
      .filter((type) => typeof type === "string")
      .join(" or "),
    required ? "required" : "optional",
    Array.isArray(schema.enum) && `one of ${schema.enum.map((value) => stringifyJson(value)).join(", ")}`,
    schema.default !== undefined && `default ${stringifyJson(schema.default)}`,
  ];
  return (
    <li className="space-y-0.5 px-3 py-2.5 wrap-anywhere">
      <p>
        <span className="mr-2 font-mono text-xs font-semibold">{name}</span>{" "}
        <span className="text-xs text-muted">{notes.filter(Boolean).join(" · ")}</span>
      </p>
      {typeof schema.description === "string" && (
        <div>
          <LongText text={schema.description} />
        </div>
      )}
    </li>
  );
}
