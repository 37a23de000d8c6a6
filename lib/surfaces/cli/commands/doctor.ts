import { inspectMachine } from "@/lib/engine/sandbox/inspect-machine";
import { checkProgram, checkTools } from "@/lib/engine/sandbox/tools/check-tools";
import { checkMachine, checkSettings, healthCheck } from "@/lib/features/system/shared/health-checks";
import { readSettings } from "@/lib/platform/settings/settings";

import { print } from "../output";

/** Exits with an error only if no language can run at all, or if one of the named programs can't. */
export async function doctor(programs: string[]): Promise<void> {
  const settings = readSettings();
  const { signal } = new AbortController();
  const machine = await checkTools(await inspectMachine(settings.home), signal);
  const isNarrowed = programs.length > 0 && !machine.sandbox.shell;
  const checks = isNarrowed
    ? await Promise.all(programs.map((name) => checkProgram(machine, name, signal)))
    : [
        ...checkMachine(machine),
        ...checkSettings(settings, process.env.SKILLYARD_EMBEDDING_MODEL || undefined),
      ];
  const abilities = checks.map((check) => healthCheck.parse(check));
  const width = Math.max(...abilities.map(({ name }) => name.length));
  const lines = abilities.map(
    ({ name, works, detail }) => `${works ? "yes" : "no "}  ${name.padEnd(width)}  ${detail}`,
  );
  print(
    { platform: machine.platform, abilities },
    `What this machine can run (${machine.platform}):\n\n${lines.join("\n")}`,
  );
  const lacksProgram = programs.length > 0 && abilities.some(({ works }) => !works);
  if (lacksProgram || Object.values(machine.sandbox).every(Boolean)) process.exitCode = 1;
}
