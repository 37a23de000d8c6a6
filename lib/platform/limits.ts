import { Refusal } from "./errors/errors";

const MIB = 1024 * 1024;
const MB = 1_000_000;

export const LIMITS = {
  manifestBytes: MIB,
  formBytes: 100_000,
  bodyBytes: 4 * MB,
  bodyStructureBytes: 250_000,
  nesting: 64,
  schemaFields: 10_000,
  skillFiles: 5000,
  skillBytes: 100 * MB,
  fileBytes: 50 * MB,
  uploadBytes: 250 * MB,
  uploadUnpackedBytes: 1000 * MB,
  uploadFiles: 200_000,
  runInputBytes: 10 * MB,
  runInputFileBytes: 50 * MB,
  runReasonLength: 2000,
  runFiles: 5000,
  snippetLength: 100_000,
  fileLinkMinutes: 10,
  keptUploadMinutes: 60,
  keptUploads: 1000,
  keptUploadBytes: 500 * MB,
  runResultBytes: MB,
  runLogBytes: MB,
  runFileBytes: 100 * MB,
  workspaceBytes: 200 * MB,
  workspaceFiles: 10_000,
  workspaceIdleDays: 30,
  /** How much is unpacked to search a run's files for its secrets. */
  unpackedFileBytes: 200_000_000,
  unpackedRunBytes: 500_000_000,
  unpackedDepth: 5,
  runDiskBytes: 1000 * MB,
  runDiskFiles: 50_000,
  runSeconds: 3600,
  runMemoryMb: 4096,
  runProcesses: 32,
  runThreads: 256,
  runCores: 8,
  runCapabilityCalls: 1000,
  runLargeCalls: 8,
  runModelCalls: 8,
  runSockets: 4000,
  runOpenSockets: 2000,
  runUnreadBytes: 100 * MB,
  callBytes: 10 * MB,
  journalBytes: 100 * MB,
  dependencies: 200,
  installSeconds: 600,
  approvalSeconds: 30 * 24 * 3600,
  requestLength: 16_000,
  goldenCases: 200,
  redirects: 8,
  chainSteps: 200,
  chainRuns: 1000,
  stateBytes: 100_000,
  scheduleInputBytes: MB,
  scheduleFileBytes: MB,
  schedules: 200,
  gitSeconds: 300,
  periodDays: 1830,
  pageSize: 1000,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes === MIB) return "1 MiB";
  const units = ["B", "kB", "MB", "GB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${units[power]}`;
}

export function tooLarge(what: string, limit: number): Refusal {
  return new Refusal("too_large", `${what} is larger than ${formatBytes(limit)}, which is the limit.`);
}
