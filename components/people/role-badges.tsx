import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import type { HeldRole } from "@/lib/platform/kernel/actor";
import { ROLE_NAMES } from "@/lib/platform/kernel/roles";
import { type Message, phrase } from "@/lib/platform/messages/message";

type Grant = HeldRole & { fromGroup?: boolean; groupName?: string | null };

export function RoleBadges({ grants }: { grants: Grant[] }) {
  const t = useT();
  if (grants.length === 0) return <span className="text-muted">{t("No role")}</span>;
  return (
    <span className="flex flex-wrap gap-1">
      {grants.map(({ role, namespace, fromGroup, groupName }) => (
        <Badge key={`${role} ${namespace} ${fromGroup} ${groupName}`}>
          <span className="wrap-anywhere whitespace-normal">
            {t(describeGrant({ role, namespace, fromGroup, groupName }))}
          </span>
        </Badge>
      ))}
    </span>
  );
}

function describeGrant({ role: key, namespace, fromGroup, groupName }: Grant): Message {
  const role = namespace
    ? phrase("{role} in {namespace}", { role: ROLE_NAMES[key], namespace })
    : ROLE_NAMES[key];
  if (!fromGroup) return role;
  return groupName
    ? phrase("{role}, via group {group}", { role, group: groupName })
    : phrase("{role}, via single sign-on", { role });
}
