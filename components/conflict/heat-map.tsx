"use client";

import type { CSSProperties } from "react";

import { useT } from "#use-t";
import { Link } from "@/components/ui/link";

/** Columns are numbered, since names would not fit above them. */
export function HeatMap({ skills, percents }: { skills: string[]; percents: number[][] }) {
  const t = useT();
  const isOneNamespace = new Set(skills.map((skill) => skill.split("/")[0])).size === 1;
  return (
    <div className="relative overflow-x-auto rounded-lg border p-3">
      <table className="heat-map border-separate border-spacing-0.5 text-xs tabular-nums">
        <caption className="sr-only">
          {t("Similarity between each pair of {count} skills, in percent", { count: skills.length })}
        </caption>
        <thead>
          <tr>
            <td>
              <span className="sr-only">{t("Skill")}</span>
            </td>
            {skills.map((skill, column) => (
              <th key={skill} scope="col" title={skill} className="font-normal text-muted">
                {column + 1}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {skills.map((skill, row) => (
            <tr key={skill}>
              <th scope="row" className="max-w-40 truncate pr-2 text-left font-normal sm:max-w-64">
                <span className="inline-block w-5 text-muted">{row + 1}</span>
                <Link href={`/skills/${skill}`} title={skill} className="hover:underline">
                  {isOneNamespace ? skill.split("/")[1] : skill}
                </Link>
              </th>
              {percents[row]!.map((percent, column) => (
                <td
                  key={column}
                  className={row === column ? "bg-panel" : undefined}
                  style={{ "--heat": `${Math.round((percent / 100) ** 2 * 42)}%` } as CSSProperties}
                >
                  {row !== column && percent}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
