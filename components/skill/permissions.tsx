import { useT } from "#use-t";
import { DetailList } from "@/components/ui/layout";
import { describeCapability, type Grants, type Risk, riskOf } from "@/lib/engine/bundle/manifest/risk";

import { RiskBadge } from "./badges";
import { RISK_LABELS } from "./labels";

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
  const t = useT();
  const { capabilities, hosts, connections, secrets } = grants;
  return (
    <div className="space-y-2.5">
      {capabilities.length === 0 && (
        <p className="text-muted">
          {t("Can access only its own files and its run folder. No network access.")}
        </p>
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
            <p className="text-muted">{t(capability.allows)}</p>
          </div>
        );
      })}
      <DetailList
        details={{
          [t("Hosts")]: hosts.join(", "),
          [t("Connections")]: connections.join(", "),
          [t("Secrets")]: secrets.join(", "),
        }}
      />
      {risk !== riskOf(grants) && (
        <p className="text-muted">
          {isSnippet
            ? t("A snippet gets none of the skill's permissions, but keeps the skill's risk level: {risk}.", {
                risk: RISK_LABELS[risk],
              })
            : t(
                "Manually marked as {risk, select, high {high} medium {medium} other {low}} risk by the author or an admin.",
                { risk },
              )}
        </p>
      )}
    </div>
  );
}
