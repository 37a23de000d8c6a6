import { useT } from "#use-t";
import { ButtonLink } from "@/components/ui/button";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { EditSkillButton } from "./edit-skill-button";

interface Props {
  skill: SkillDetail;
  mayPublish: boolean;
}

/** "Edit" for a publisher, and "Propose change" for anyone else who can read the skill's files. */
export function EditSkillAction({ skill, mayPublish }: Props) {
  const t = useT();
  if (skill.cannotRead || skill.archived) return null;
  const label = mayPublish ? t("Edit") : t("Propose change");
  // That page says where a synced skill is edited.
  if (skill.source)
    return <ButtonLink href={withQuery("/drafts/new", { skill: skill.id })}>{label}</ButtonLink>;
  const version = skill.status === "live" ? undefined : skill.version;
  return (
    <EditSkillButton skill={skill.id} version={version}>
      {label}
    </EditSkillButton>
  );
}
