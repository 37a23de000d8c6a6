import { type Json, stringifyJson } from "@/lib/platform/json/json";

import { type Content, MAX_FIELDS, textContent } from "../content/content";
import type { Statement } from "./statement";

/** A setting such as `search_path` or `role` changes what a statement does, so an approval binds the settings too. */
export class SessionSettings {
  #statements = new Map<string, string>();

  /** Keeps the last statement that set each setting. Returns a function that takes this one back. */
  note(setting: string, { sql, params }: Statement): () => void {
    const before = this.#statements;
    this.#statements = new Map(before);
    this.#statements.delete(setting);
    this.#statements.set(setting, params.length > 0 ? `${sql} ${stringifyJson(params)}` : sql);
    return () => void (this.#statements = before);
  }

  get content(): Content[] {
    return Array.from(this.#statements.values(), (statement) => textContent("setting", "", statement));
  }
}

export function statementContent(dialect: string, sql: string, rows: Json[][]): Content[] {
  const values = rows.flatMap((params, row) =>
    params.map((value, index): Content => ({
      ...textContent("value", `$${index + 1}`, typeof value === "string" ? value : stringifyJson(value)),
      ...(typeof value !== "string" && { isLiteral: true }),
      ...(rows.length > 1 && { row }),
    })),
  );
  const asText = () => textContent("value", "", rows.map((params) => stringifyJson(params)).join("\n"));
  return [textContent("statement", dialect, sql), ...(values.length > MAX_FIELDS ? [asText()] : values)];
}
