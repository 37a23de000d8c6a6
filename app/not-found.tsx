// A client component, or the server would render it into every page, just in case.
"use client";

import { useT } from "#use-t";
import { PublicPage } from "@/components/shell/public-page";
import { ButtonLink } from "@/components/ui/button";

export default function NoSuchPage() {
  const t = useT();
  return (
    <PublicPage title={t("Page not found")} lead={t("Check the address and try again.")}>
      <ButtonLink href="/">{t("Go to Overview")}</ButtonLink>
    </PublicPage>
  );
}
