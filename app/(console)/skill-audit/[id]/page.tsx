import { ReportPage } from "@/app/(console)/skill-audit/report-page";
import { pageTitle } from "@/components/language/get-t";
import { phrase } from "@/lib/platform/messages/message";
import type { SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Skill audit"));

export default async function OneReportPage({
  params,
  searchParams,
}: {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}) {
  return <ReportPage id={(await params).id} searchParams={searchParams} />;
}
