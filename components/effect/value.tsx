"use client";

import { clsx } from "clsx";
import { Paperclip } from "lucide-react";
import { createContext, use, useState } from "react";

import { useT } from "#use-t";
import { groupAmount } from "@/components/ui/amounts";
import { revealHidden } from "@/components/ui/format";
import type { EffectField } from "@/lib/engine/capabilities/effect";
import { formatBytes } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { type Segment, toSegments, truncateSegments } from "./segments";

/** Where each file can be downloaded, by its SHA-256. */
export const DownloadUrls = createContext<ReadonlyMap<string, string>>(new Map());

const SHORT_TEXT = 400;
export const LONG_TEXT = 2000;
/** The most that one click adds, so that a phone keeps responding. */
const STEP = 200_000;

/** A user's text. Hidden characters are spelled out, and its direction doesn't affect the text around it. */
export function UserText({ text, limit }: { text: string; limit?: number }) {
  return <Segments segments={[{ text }]} limit={limit} />;
}

export function Segments({ segments, limit = SHORT_TEXT }: { segments: Segment[]; limit?: number }) {
  const t = useT();
  const [added, setAdded] = useState(0);
  const { shown, hidden } = truncateSegments(segments, limit + added);
  return (
    <>
      <bdi dir="ltr" className="wrap-anywhere whitespace-pre-wrap">
        {shown.map((segment, index) => (
          <SegmentText key={index} {...segment} />
        ))}
      </bdi>
      {(hidden > 0 || added > 0) && (
        <button
          type="button"
          className="block py-1.5 text-left font-sans text-xs font-medium link"
          onClick={() => setAdded(hidden > 0 ? added + STEP : 0)}
        >
          {hidden > 0
            ? t("Show more ({count, plural, one {# more character} other {# more characters}})", {
                count: hidden,
              })
            : t("Show less")}
        </button>
      )}
    </>
  );
}

function SegmentText({ text, variable, mark }: Segment) {
  const t = useT();
  const shown = revealHidden(text);
  if (mark === "added") return <ins className="rounded-sm bg-warn-soft font-semibold text-warn">{shown}</ins>;
  if (mark === "removed") return <del className="rounded-sm bg-hover font-semibold text-muted">{shown}</del>;
  if (mark === "omitted")
    return <span className="mx-1 rounded bg-hover px-1 text-xs text-muted">… {text} …</span>;
  if (!variable) return shown;
  return (
    <span className="rounded bg-accent-soft box-decoration-clone px-1 py-px">
      {shown && <span className="mr-1 text-muted">{shown}</span>}
      <span className="font-sans text-xs font-medium text-accent">
        {shown ? `(${t(variable)})` : t(variable)}
      </span>
    </span>
  );
}

export function FieldValue({ field, limit }: { field: EffectField; limit?: number }) {
  const t = useT();
  const { value, isLiteral, file } = field;
  if (file) return <FileValue field={field} file={file} />;
  if (value === "") return <Remark>{t(msg("empty_value_label", "Empty"))}</Remark>;
  if (isLiteral && value === "null") return <Remark>{t("No value")}</Remark>;
  return (
    <span className={clsx(isLiteral && "font-mono")}>
      <Segments segments={toSegments(field)} limit={limit} />
      <AmountReading name={field.name} value={value} />
    </span>
  );
}

/** Goes beside a large amount, which itself is shown exactly as it is sent. */
export function AmountReading({ name, value }: { name: string; value: string }) {
  const grouped = groupAmount(name, value);
  if (!grouped) return null;
  return (
    <span className="font-sans">
      {" "}
      <Remark>{`(${grouped})`}</Remark>
    </span>
  );
}

/** Whether a value, such as an IBAN, would be broken in the middle in half of a phone's width. */
export const needsFullWidth = ({ value }: EffectField) => /\S{16}|\d{4}( \d{4}){3}/.test(value);

/** Our own words in the place of a value. They look unlike any text that a user can write. */
export function Remark({ children }: { children: string }) {
  return <span className="rounded bg-hover px-1 py-px text-xs text-muted italic">{children}</span>;
}

function FileValue({ field, file }: { field: EffectField; file: NonNullable<EffectField["file"]> }) {
  const t = useT();
  const url = use(DownloadUrls).get(file.sha256);
  const name = (
    <bdi dir="ltr">
      {field.value
        ? toSegments(field).map((segment, index) => <SegmentText key={index} {...segment} />)
        : t("Unnamed file")}
    </bdi>
  );
  return (
    <span className="wrap-anywhere">
      <Paperclip aria-hidden className="mr-1 inline size-3.5 text-muted" />
      {url ? (
        <a href={url} download className="link">
          {name}
        </a>
      ) : (
        name
      )}{" "}
      <span className="whitespace-nowrap text-muted">{formatBytes(file.size)}</span>{" "}
      {!url && <Remark>{t("Not available for download")}</Remark>}
    </span>
  );
}
