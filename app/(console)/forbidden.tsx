// A client component, or the server would render it into every page, just in case.
"use client";

import { useT } from "#use-t";
import { Empty, Page } from "@/components/ui/layout";
import { NoRefresh } from "@/components/ui/refresh";

export default function Forbidden() {
  const t = useT();
  return (
    <NoRefresh>
      <Page title={t("Access denied")}>
        <Empty title={t("You don't have permission to view this page")}>
          {t("Ask an admin for access.")}
        </Empty>
      </Page>
    </NoRefresh>
  );
}
