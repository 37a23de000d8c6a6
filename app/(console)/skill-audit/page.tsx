import { pageTitle } from "@/components/language/get-t";
import { listReports } from "@/lib/features/insights/reports/list-reports";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import type { SearchParams } from "@/lib/surfaces/web/search-params";

import HistoryPage from "./history/page";
import { ReportPage } from "./report-page";

export const generateMetadata = pageTitle(phrase("Skill audit"));

export default async function LatestReportPage({ searchParams }: { searchParams: SearchParams }) {
  // Two reports, because the newest may not be finished yet.
  const latest = (await load(listReports, { limit: 2 })).items.find(({ madeAt }) => madeAt);
  return latest ? (
    <ReportPage id={latest.id} searchParams={searchParams} />
  ) : (
    <HistoryPage searchParams={searchParams} />
  );
}
