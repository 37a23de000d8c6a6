import { Badge } from "@/components/ui/badge";
import type { Grant } from "@/lib/kernel/actor";

export function RoleBadges({ grants }: { grants: Grant[] }) {
  if (grants.length === 0) return <span className="text-muted">No role</span>;
  return (
    <span className="flex flex-wrap gap-1">
      {grants.map(({ role, namespace }) => (
        <Badge key={`${role} ${namespace}`}>{namespace ? `${role} in ${namespace}` : role}</Badge>
      ))}
    </span>
  );
}
