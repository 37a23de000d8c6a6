import { msg } from "@/lib/platform/messages/message";

import type { Finding } from "./finding";
import { findMatches, excerpt, type TextFile } from "./text-file";

/** Code patterns, each with the capabilities that allow it. Any one of them is enough. */
const NEEDS: [capabilities: string[], sign: RegExp][] = [
  [
    ["http.send"],
    /\b(?:requests|httpx|axios)\.(?:post|put|patch|delete)\(|\bmethod["']? ?[:=] ?["'](?:POST|PUT|PATCH|DELETE)["']|\bchat\.completions\.create\(/g,
  ],
  [
    ["http.get", "http.send"],
    /\b(?:requests|httpx|axios|https?)\.(?:get|request|Session|Client|AsyncClient)\(|\burlopen\(|\baiohttp\.|\bboto3\.(?:client|resource)\(|(?<![\w.])(?<!def |function )fetch\(|\b(?:curl|wget) +["'$h-]/g,
  ],
  [["smtp.send"], /\bsmtplib\.|\bnodemailer\b|\bmail\.send\(/g],
  [
    ["database.read", "database.write"],
    /\b(?:psycopg2?|pymysql|MySQLdb|mysql\.connector|asyncpg)\.connect\(|["'](?:pg|mysql2(?:\/promise)?)["']\)?;?$|\bdb\.(?:query|connect)\(/gm,
  ],
  [["webhook.send"], /\bwebhook\.send\(/g],
  [["inbox.send"], /\binbox\.send\(/g],
  [["llm.chat"], /\bllm\.chat\(/g],
  [
    ["process.spawn"],
    /\bsubprocess\.(?:run|call|check_\w+|Popen)\(|\bos\.(?:system|popen)\(|\bchild_process\b/g,
  ],
];

export function checkCapabilities(code: TextFile[], granted: string[]): Finding[] {
  return NEEDS.filter(([capabilities]) => !capabilities.some((name) => granted.includes(name))).flatMap(
    ([[needed], sign]) =>
      // One finding for each capability is enough.
      code
        .flatMap((file) =>
          findMatches(file, sign, ([found]) => [
            "undeclared-capability",
            msg("finding_undeclared_capability", '"{code}" needs {capability}.', {
              code: excerpt(found),
              capability: needed!,
            }),
          ]),
        )
        .slice(0, 1),
  );
}
