import { useDeferredValue, useMemo } from "react";

import { useT } from "#use-t";
import { Markdown } from "@/components/ui/markdown";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { useDraft } from "../draft-context";
import { hashOfPlace } from "./place";

/** Longer text would take so long to render that typing would stall. */
const MAX_LENGTH = 100_000;

/** The hash makes a browser fetch a replaced image again. */
export function downloadUrl(id: string, { path, hash }: { path: string; hash: string }): string {
  return withQuery(`/api/v1/drafts/${id}/download`, { path, v: hash.slice(0, 12) });
}

export function Preview({ path, text }: { path: string; text: string }) {
  const t = useT();
  const { id, files } = useDraft().draft;
  const shown = useDeferredValue(text);
  const content = useMemo(() => {
    const fileAt = (target: string) => files.find((file) => file.path === target);
    return (
      <Markdown
        text={shown.slice(0, MAX_LENGTH)}
        path={path}
        hrefOfFile={(target) => fileAt(target) && hashOfPlace(target)}
        srcOfImage={(target) => fileAt(target) && downloadUrl(id, fileAt(target)!)}
      />
    );
  }, [shown, path, id, files]);
  return (
    <section
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
      tabIndex={0}
      aria-label={t("Preview")}
      className="max-h-[28rem] overflow-y-auto rounded-md border bg-panel px-4 py-3"
    >
      <p className="mb-2 text-xs text-muted">
        {shown.length > MAX_LENGTH
          ? t("Preview of the first {count, number} characters", { count: MAX_LENGTH })
          : t("Preview")}
      </p>
      {content}
    </section>
  );
}
