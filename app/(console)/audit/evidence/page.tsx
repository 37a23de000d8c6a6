import type { ComponentProps } from "react";

import { ExportLinks } from "@/components/audit/export-links";
import { LogWarning } from "@/components/audit/log-warning";
import { periodOf } from "@/components/audit/period";
import { VerifyForm } from "@/components/audit/verify-form";
import { getT, pageTitle } from "@/components/language/get-t";
import { buttonClass } from "@/components/ui/button";
import { dateFilters } from "@/components/ui/date-filters";
import { Filters } from "@/components/ui/filters";
import { DetailList, List, Page, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { hasReversedDates, ReversedDates } from "@/components/usage/filter-problem";
import { getCheckpoint } from "@/lib/features/audit/get-checkpoint";
import { getLogWarning } from "@/lib/features/audit/get-log-warning";
import { processTimeZone } from "@/lib/platform/kernel/days";
import { formatCount } from "@/lib/platform/messages/format";
import { msg, phrase } from "@/lib/platform/messages/message";
import { load, loadIfVisible } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Evidence"));

export default async function EvidencePage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  const { warning } = await load(getLogWarning, {});
  // An auditor of one namespace may export its runs. The other sections need access to the whole instance.
  const checkpoint = await loadIfVisible(getCheckpoint, {});
  return (
    <Page
      narrow
      title={t("Evidence")}
      parent={{ label: t("Audit log"), href: "/audit" }}
      lead={t("Prove that the audit log hasn't been altered, and export records of who approved what.")}
    >
      {warning && <LogWarning warning={warning} />}
      {checkpoint && (
        <Section title={t("Log verification")}>
          <VerifyForm />
        </Section>
      )}
      {checkpoint && (
        <Section title={t("Latest checkpoint")}>
          {checkpoint.seal ? (
            <>
              <DetailList
                details={{
                  [t(msg("checkpoint_sealed_at", "Sealed"))]: <Time at={checkpoint.seal.at} />,
                  [t("Events covered")]: formatCount(t, checkpoint.seal.total),
                  [t("Hash")]: <code>{checkpoint.seal.hash}</code>,
                }}
              />
              <p className="text-muted">
                {t(
                  "Save a checkpoint outside this server. Without one, you can't detect events deleted from the end of the log.",
                )}
              </p>
              <a
                download={`audit-checkpoint-${checkpoint.seal.number}.json`}
                href="/api/v1/audit/checkpoint"
                className={buttonClass({})}
              >
                {t("Download checkpoint")}
              </a>
            </>
          ) : (
            <Notice tone="warn" title={t("No events are sealed yet. Sealing requires a running worker.")} />
          )}
        </Section>
      )}
      <Section title={t("Evidence exports")} aside={t("Time zone: {zone}", { zone: processTimeZone() })}>
        <Filters filters={dateFilters(t)} />
        {hasReversedDates(query) ? (
          <ReversedDates path="/audit/evidence" query={query} />
        ) : (
          <List>
            <Export name={t("High-risk runs")} path="/audit/evidence/runs" query={periodOf(query)}>
              {t("High-risk runs: who requested each, who approved or rejected it, and what it did")}
            </Export>
            {checkpoint && (
              <Export name={t("Role history")} path="/audit/evidence/roles" query={periodOf(query)}>
                {t("Role history: who had each role, and when")}
              </Export>
            )}
          </List>
        )}
      </Section>
    </Page>
  );
}

function Export({ children, ...links }: ComponentProps<typeof ExportLinks> & { children: string }) {
  return (
    <li className="flex flex-wrap items-center gap-2 px-3 py-2.5">
      <p className="flex-[1_1_18rem]">{children}</p>
      <ExportLinks {...links} />
    </li>
  );
}
