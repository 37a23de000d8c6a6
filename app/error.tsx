"use client";

import { useT } from "#use-t";
import { PublicPage } from "@/components/shell/public-page";
import { Button } from "@/components/ui/button";

export default function PageError({ retry }: { retry: () => void }) {
  const t = useT();
  return (
    <PublicPage
      title={t("This page couldn't be loaded")}
      lead={t("Try again. If the problem continues, ask an admin to check the server log.")}
    >
      <Button onClick={() => retry()}>{t("Try again")}</Button>
    </PublicPage>
  );
}
