import { DetailList } from "@/components/ui/layout";
import { describeCapability, type Grants, type Risk, riskOf } from "@/lib/engine/bundle/manifest/risk";

import { RiskBadge } from "./badges";

/** A version's permissions, which explain its risk. */
export function Permissions({
  grants,
  risk,
  isSnippet,
}: {
  grants: Grants;
  risk: Risk;
  isSnippet?: boolean;
}) {
  const { capabilities, hosts, connections, secrets } = grants;
  return (
    <div className="space-y-2.5">
      {capabilities.length === 0 && (
        <p className="text-muted">Only its own files and its run folder. No network.</p>
      )}
      {capabilities.map((name) => {
        const capability = describeCapability(name);
        return (
          <div key={name}>
            <p className="flex flex-wrap items-center gap-2 font-mono text-xs wrap-anywhere">
              {name}{" "}
              <span className="font-sans">
                <RiskBadge risk={capability.risk} />
              </span>
            </p>
            <p className="text-muted">It can {capability.allows}.</p>
          </div>
        );
      })}
      <DetailList
        details={{
          Hosts: hosts.join(", "),
          Connections: connections.join(", "),
          Secrets: secrets.join(", "),
        }}
      />
      {risk !== riskOf(grants) && (
        <p className="text-muted">
          {isSnippet
            ? `A snippet gets none of its skill's permissions, but keeps the skill's ${risk} risk.`
            : `Its author or an admin has raised it to ${risk} risk.`}
        </p>
      )}
    </div>
  );
}
