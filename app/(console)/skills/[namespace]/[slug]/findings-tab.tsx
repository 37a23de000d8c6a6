import type { ComponentProps } from "react";

import { AddedPackages } from "@/components/skill/added-packages";
import { Findings } from "@/components/skill/findings";
import { ActionButton } from "@/components/ui/action-button";
import { Empty } from "@/components/ui/layout";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { getReviewGate } from "@/lib/features/registry/reviews/get-review-gate";
import { can } from "@/lib/platform/kernel/access";
import { configureNamespaceAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

interface Props {
  skill: SkillDetail;
  hrefOfFile: ComponentProps<typeof Findings>["hrefOfFile"];
}

export async function FindingsTab({
  skill: { id, version, namespace, findings, mutedRules, manifest },
  hrefOfFile,
}: Props) {
  const person = await currentPerson();
  const mayMute = can(person, "settings.manage", namespace);
  const adding = can(person, "skills.publish", namespace) ? { skill: id, version } : undefined;
  const { addedPackages = [] } = manifest.needs;
  const { obstacle } = await load(getReviewGate, { skill: `${id}@${version}` });
  const muteButton = (rule: string) => (
    <ActionButton
      small
      variant="quiet"
      action={configureNamespaceAction}
      input={{ name: namespace, mutedRules: [...mutedRules, rule] }}
    >
      Mute in {namespace}
    </ActionButton>
  );
  return (
    <div className="max-w-4xl space-y-3">
      {findings.length > 0 ? (
        <Findings
          findings={findings}
          hrefOfFile={hrefOfFile}
          adding={adding}
          muteButton={mayMute ? muteButton : undefined}
          accepting={obstacle ? undefined : { skill: id, version }}
        />
      ) : (
        <Empty title="No findings" />
      )}
      <p className="text-xs text-muted">
        A severe finding sends a version to review, unless a reviewer has accepted the finding. Advice is
        about style, and stops nothing.
        {mutedRules.length > 0 && ` Muted under Settings → Namespaces: ${mutedRules.join(", ")}.`}
      </p>
      {(addedPackages.length > 0 || (adding && manifest.executor)) && (
        <div className="pt-5">
          <AddedPackages packages={addedPackages} target={adding} />
        </div>
      )}
    </div>
  );
}
