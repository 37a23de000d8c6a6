"use client";

import { useT } from "#use-t";
import type { EffectField } from "@/lib/engine/capabilities/effect";

import { createFieldPicker, FieldTable } from "./field-table";
import { toSegments } from "./segments";
import { Fold } from "./show-more";
import { Segments } from "./value";

/** Those that HTTP clients add by themselves. Any other header may change what the request does, so it stays in view. */
const ORDINARY_HEADERS =
  /^(accept(-(encoding|language|charset))?|content-(type|length)|user-agent|connection|host|sec-fetch-mode)$/i;

export function RequestContent({ origin, fields }: { origin: string; fields: EffectField[] }) {
  const t = useT();
  const pick = createFieldPicker(fields);
  const [method, path] = [pick.first("request", /^method$/), pick.first("request", /^path$/)];
  const ordinary = pick.all("header", ORDINARY_HEADERS);
  return (
    <>
      <p className="overflow-hidden rounded-lg border bg-panel px-2.5 py-1.5 font-mono text-xs leading-5">
        <strong className="font-semibold">{method?.value}</strong>{" "}
        <Segments segments={[{ text: origin }, ...(path ? toSegments(path) : [])]} />
      </p>
      <FieldTable title={t("URL parameters")} fields={pick.all("query")} />
      <FieldTable title={t("Content")} fields={[...pick.all("body"), ...pick.all("attachment")]} />
      <FieldTable title={t("Headers")} fields={pick.all("header")} />
      <FieldTable title={t("Other content")} fields={pick.rest()} />
      {ordinary.length > 0 && (
        <Fold title={t("Technical headers ({count, number})", { count: ordinary.length })}>
          <FieldTable fields={ordinary} />
        </Fold>
      )}
    </>
  );
}
