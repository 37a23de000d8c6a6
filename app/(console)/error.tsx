"use client";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { Empty, Page } from "@/components/ui/layout";

/** Rendered inside the layout, so that the sidebar still works when a page fails. */
export default function ConsoleError({ retry }: { retry: () => void }) {
  const t = useT();
  return (
    <Page title={t("Something went wrong")}>
      <Empty
        title={t("This page couldn't be loaded")}
        action={<Button onClick={() => retry()}>{t("Try again")}</Button>}
      >
        {t("Try again. If the problem continues, ask an admin to check the server log.")}
      </Empty>
    </Page>
  );
}
