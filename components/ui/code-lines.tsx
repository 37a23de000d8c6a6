"use client";

import { clsx } from "clsx";

import { ScrollBox } from "./scroll-box";

/** Pieces of text. A number before a piece is the index of its colour. */
export type Line = (string | number)[];

interface Props {
  colors: string[];
  lines: Line[];
  numbered?: boolean;
  className?: string;
}

export function CodeLines({ colors, lines, numbered, className }: Props) {
  const palette = Object.fromEntries(colors.map((color, index) => [`--${index}`, color]));
  return (
    <ScrollBox className={className}>
      <span className={clsx(numbered && "numbered-lines block")} style={{ ...palette, color: colors[0] }}>
        {lines.map((line, index) => (
          <span key={index} {...(numbered && { id: `L${index + 1}`, "data-line": index + 1 })}>
            {line.map((piece, at) =>
              typeof piece === "number" ? null : line[at - 1] ? (
                <span key={at} style={{ color: `var(--${line[at - 1]})` }}>
                  {piece}
                </span>
              ) : (
                piece
              ),
            )}
            {"\n"}
          </span>
        ))}
      </span>
    </ScrollBox>
  );
}
