import type { ComponentProps } from "react";

import { configureNamespaceAction } from "@/app/actions";
import { Findings } from "@/components/skill/findings";
import { ActionButton } from "@/components/ui/action-button";
import { Empty } from "@/components/ui/layout";
import { can } from "@/lib/kernel/access";
import type { SkillDetail } from "@/lib/registry/get-skill";
import { currentPerson } from "@/lib/web/load";

interface Props {
  skill: SkillDetail;
  hrefOfFile: ComponentProps<typeof Findings>["hrefOfFile"];
}

export async function FindingsTab({ skill: { namespace, findings, mutedRules }, hrefOfFile }: Props) {
  const mayMute = can(await currentPerson(), "settings.manage", namespace);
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
        <Findings findings={findings} hrefOfFile={hrefOfFile} muteButton={mayMute ? muteButton : undefined} />
      ) : (
        <Empty title="No findings" />
      )}
      <p className="text-xs text-muted">
        A severe finding sends a version to review. Advice is about style, and stops nothing.
        {mutedRules.length > 0 && ` Muted under Settings → Namespaces: ${mutedRules.join(", ")}.`}
      </p>
    </div>
  );
}
