import { useState } from "react";

export const toLines = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/**
 * For a field whose value is written to a file and read back. What was typed is shown, with its unfinished spaces and
 * lines, for as long as it still means `stored`.
 */
export function useTyped(stored: string, normalize: (typed: string) => string = (typed) => typed.trim()) {
  const [typed, setTyped] = useState(stored);
  return [normalize(typed) === stored ? typed : stored, setTyped] as const;
}
