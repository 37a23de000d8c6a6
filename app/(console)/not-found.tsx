// A client component, or the server would render it into every page, just in case.
"use client";

import { useT } from "#use-t";
import { ButtonLink } from "@/components/ui/button";
import { Empty, Page } from "@/components/ui/layout";
import { NoRefresh } from "@/components/ui/refresh";

export default function NotFound() {
  const t = useT();
  return (
    <NoRefresh>
      <Page title={t("Page not found")}>
        <Empty
          title={t("We couldn't find this page")}
          action={<ButtonLink href="/skills">{t("Browse catalog")}</ButtonLink>}
        >
          {t("The page doesn't exist, or you don't have permission to view it.")}
        </Empty>
      </Page>
    </NoRefresh>
  );
}
