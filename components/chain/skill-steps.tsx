import { useT } from "#use-t";
import { Section } from "@/components/ui/layout";
import { type Chain, stepSkillReference } from "@/lib/engine/bundle/manifest/chain";
import { msg, phrase } from "@/lib/platform/messages/message";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { ChainGraph } from "./chain-graph";

export const CHAIN_PERMISSIONS = phrase(
  "A chain has no permissions of its own. Each step runs with the requester's access, and each high-risk step needs its own approval.",
);

export function SkillSteps({ chain, namespace }: { chain: Chain; namespace: string }) {
  const t = useT();
  const steps = chain.steps.map((step) => {
    const skill = stepSkillReference(step, namespace);
    const [id, version] = skill.split("@");
    const terms = [
      step.optional && t(msg("step_optional_label", "optional")),
      step.when.length > 0 && t("conditional"),
    ].filter(Boolean);
    return { ...step, skill, href: withQuery(`/skills/${id}`, { version }), note: terms.join(" · ") };
  });
  return (
    <Section title={t("Steps")}>
      <ChainGraph steps={steps} />
    </Section>
  );
}
