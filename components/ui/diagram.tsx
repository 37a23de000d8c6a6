"use client";

import { useEffect, useRef, useState } from "react";

import { useT } from "#use-t";

import { ScrollBox } from "./scroll-box";

type Drawing = { url: string; width: number; height: number } | { error: string };

/** Comments, settings, descriptions and tooltips, which an agent reads and a drawing leaves out. */
const UNDRAWN = /%%|^\s*(---|accTitle|accDescr|click\s|links?\s)/m;
/** A wide diagram shrinks no further than this, and then scrolls. */
const MIN_SCALE = 0.7;

async function draw(source: string): Promise<Drawing> {
  // Keeps Mermaid out of the server's bundle.
  if (typeof window === "undefined") return { error: "" };
  try {
    const { render } = await import("mermaid");
    const { svg, width, height } = await render("diagram", source);
    return { width, height, url: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` };
  } catch (error) {
    return { error: String(error instanceof Error ? error.message : error).split("\n")[0]! };
  }
}

/**
 * A Mermaid diagram, drawn once it is nearly in view. It is shown as an image, in which a browser runs no script,
 * fetches nothing and follows no link, and whose styles can't reach the page.
 */
export function Diagram({ source }: { source: string }) {
  const t = useT();
  const figure = useRef<HTMLElement>(null);
  // While an edited diagram is drawn again, the last drawing stays.
  const [drawing, setDrawing] = useState<Drawing>();
  useEffect(() => {
    let isCurrent = true;
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        observer.disconnect();
        void draw(source).then((drawn) => isCurrent && setDrawing(drawn));
      },
      { rootMargin: "100% 0px" },
    );
    observer.observe(figure.current!);
    return () => {
      isCurrent = false;
      observer.disconnect();
    };
  }, [source]);

  return (
    <figure ref={figure} className="not-prose my-4 space-y-1.5">
      {drawing && "url" in drawing ? (
        <>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It may scroll. */}
          <div tabIndex={0} className="overflow-x-auto rounded-lg border bg-paper p-3 scheme-light">
            <img
              src={drawing.url}
              alt={t("Diagram. Its source follows.")}
              width={drawing.width}
              height={drawing.height}
              style={{ minWidth: drawing.width * MIN_SCALE }}
              className="mx-auto"
            />
          </div>
          <details open={UNDRAWN.test(source)} className="space-y-1.5">
            <summary className="w-fit text-xs text-muted">{t("Diagram source")}</summary>
            <ScrollBox>{source}</ScrollBox>
          </details>
        </>
      ) : (
        <>
          <ScrollBox>{source}</ScrollBox>
          {drawing && (
            <figcaption className="text-xs text-warn">
              {t("This diagram couldn't be drawn, so its source is shown. {reason}", {
                reason: drawing.error,
              })}
            </figcaption>
          )}
        </>
      )}
    </figure>
  );
}
