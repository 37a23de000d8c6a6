import type { ComponentProps } from "react";

import { getT } from "@/components/language/get-t";
import { AddedPackages } from "@/components/skill/added-packages";
import { Findings } from "@/components/skill/findings";
import { ActionButton } from "@/components/ui/action-button";
import { Empty } from "@/components/ui/layout";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { getReviewGate } from "@/lib/features/registry/reviews/get-review-gate";
import { can } from "@/lib/platform/kernel/access";
import { listOf } from "@/lib/platform/messages/message";
import { configureNamespaceAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

interface Props {
  skill: SkillDetail;
  hrefOfFile: ComponentProps<typeof Findings>["hrefOfFile"];
}

export async function FindingsSection({
  skill: { id, version, namespace, findings, mutedRules, manifest },
  hrefOfFile,
}: Props) {
  const t = await getT();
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
      {t("Mute in {namespace}", { namespace })}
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
        <Empty title={t("No findings")} />
      )}
      <p className="text-xs text-muted">
        {t(
          "A version with a severe finding needs review, unless a reviewer has already accepted the finding. Advice is about style and never blocks a version.",
        )}
      </p>
      {mutedRules.length > 0 && (
        <p className="text-xs text-muted">
          {t("Rules muted in Settings → Namespaces: {rules}.", { rules: listOf(mutedRules) })}
        </p>
      )}
      {(addedPackages.length > 0 || (adding && manifest.executor)) && (
        <div className="pt-5">
          <AddedPackages packages={addedPackages} target={adding} />
        </div>
      )}
    </div>
  );
}
