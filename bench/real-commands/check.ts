// Checks what a command printed and wrote, in the same way for the control and for Skillyard.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { attempt } from "es-toolkit";

import type { Command } from "./sample";

export interface Outcome {
  /** Null if the command succeeded. */
  error: string | null;
  output: string;
  /** Holds the files that the command wrote. */
  folder: string;
}

const IMAGE = /\.(png|jpg|gif)$/;
/** How far an image's share of dark pixels may be from the control's. A page without its text has none. */
const INK_TOLERANCE = 0.05;

const outputOf = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: "latin1", maxBuffer: 2 ** 28, stdio: "pipe" });

function contentOf(file: string): string {
  if (/\.(docx|xlsx|pptx|skill)$/.test(file)) return outputOf("unzip", "-p", file);
  if (!file.endsWith(".pdf")) return fs.readFileSync(file, "utf8");
  // A form's values and annotations are in the objects, and not in the page's text.
  return outputOf("pdftotext", file, "-") + outputOf("qpdf", "--qdf", "--warning-exit-0", file, "-");
}

function inkOf(image: string): number {
  const toBlackAndWhite = ["-alpha", "remove", "-colorspace", "gray", "-threshold", "75%"];
  return Number(outputOf("convert", `${image}[0]`, ...toBlackAndWhite, "-format", "%[fx:1-mean]", "info:"));
}

/** Why the outcome is wrong, or null. */
export function findFault({ prints, writes }: Command, outcome: Outcome, control = outcome): string | null {
  if (outcome.error) return `${outcome.error} ${outcome.output.trim().slice(-300)}`;
  if (!new RegExp(prints, "i").test(outcome.output)) return `The output doesn't match ${prints}.`;
  for (const [name, pattern] of Object.entries(writes)) {
    const file = path.join(outcome.folder, name);
    if (!fs.existsSync(file)) return `${name} is missing.`;
    const [, isRight] = attempt(() => {
      if (!IMAGE.test(name)) return new RegExp(pattern).test(contentOf(file));
      const expected = inkOf(path.join(control.folder, name));
      return Math.abs(inkOf(file) - expected) < expected * INK_TOLERANCE;
    });
    if (!isRight) return `${name} has the wrong content.`;
  }
  return null;
}
