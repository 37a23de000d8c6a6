import { print, replaceControlCharacters } from "../output";

export interface InstallResult {
  skill: string;
  version: string;
  folder: string;
  status: "installed" | "updated" | "unchanged" | "removed";
  /** Why the earlier copy was recalled. */
  recalled?: string;
  /** Where a copy with local changes was moved. */
  movedTo?: string;
  warnings: string[];
}

/** What happened to each skill. A refused skill doesn't stop the others. */
export class Results {
  readonly items: (InstallResult | { skill: string; error: string })[] = [];
  /** Warnings that belong to no result. */
  readonly warnings: string[] = [];

  add(result: InstallResult): void {
    this.items.push(result);
  }

  refuse(skill: string, error: string): void {
    this.items.push({ skill, error });
  }

  get changes(): InstallResult[] {
    return this.items.filter(
      (each): each is InstallResult => "status" in each && each.status !== "unchanged",
    );
  }

  get errors(): string[] {
    return this.items.flatMap((each) => ("error" in each ? `${each.skill}: ${each.error}` : []));
  }

  print(): void {
    const { items } = this;
    print(items, items.map(toLines).join("\n") || "There is nothing to change.");
    const warnings = [
      ...items.flatMap((each) => ("warnings" in each ? each.warnings : [])),
      ...this.warnings,
    ];
    for (const warning of new Set(warnings)) console.error(replaceControlCharacters(`Warning: ${warning}`));
    if (this.errors.length > 0) process.exitCode = 1;
  }
}

export function toLines(result: Results["items"][number]): string {
  const indent = " ".repeat(11);
  if ("error" in result) return `${"refused".padEnd(10)} ${result.skill}: ${result.error}`;
  const { status, skill, version, folder, recalled, movedTo } = result;
  return [
    `${status.padEnd(10)} ${skill}@${version}  ${folder}`,
    recalled && `${indent}Recalled: ${recalled}`,
    movedTo && `${indent}Your copy had local changes, and was moved to ${movedTo}`,
  ]
    .filter(Boolean)
    .join("\n");
}
