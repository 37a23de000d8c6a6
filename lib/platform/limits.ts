import { msg, type Params } from "@/lib/platform/messages/message";

import { Refusal } from "./errors/errors";
import { MAX_NESTING } from "./json/nesting";

const MIB = 1024 * 1024;
const MB = 1_000_000;

export const LIMITS = {
  manifestBytes: MIB,
  formBytes: 100_000,
  bodyBytes: 4 * MB,
  bodyStructureBytes: 250_000,
  nesting: MAX_NESTING,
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
  feedbackLength: 2000,
  proposalTitleLength: 200,
  proposalCommentLength: 10_000,
  proposalComments: 500,
  proposalsPerDay: 50,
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
  /** For each process. A socket is one, and a thread in Node needs four. */
  runOpenFiles: 2048,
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
  openDrafts: 50,
  /** Of the files that a draft has added or changed. */
  draftBytes: 20 * MB,
  /** In evals/, and as many again in the console. */
  evaluationCases: 50,
  evaluationCaseFiles: 20,
  evaluationPromptLength: 20_000,
  evaluationRepeats: 10,
  runningEvaluations: 3,
  expectations: 30,
  expectationLength: 4000,
  collections: 5000,
  collectionSkills: 5000,
  neededSkills: 50,
  /** These four hold for each message of a try, and for each answer in an evaluation. */
  trySteps: 20,
  tryTokens: 200_000,
  trySeconds: 300,
  tryToolOutputLength: 20_000,
  tryPromptLength: 50_000,
  tryMessages: 20,
  tryFiles: 100,
  tryFileBytes: 20 * MB,
  triesAtOnce: 3,
  redirects: 8,
  chainSteps: 200,
  chainRuns: 1000,
  stateBytes: 100_000,
  scheduleInputBytes: MB,
  scheduleFileBytes: MB,
  schedules: 200,
  gitSeconds: 300,
  gitRequestBytes: MB,
  logRecords: 20_000,
  periodDays: 1830,
  installedSkills: 5000,
  pageSize: 1000,
  oauthRedirects: 10,
  oauthRedirectLength: 1000,
  oauthRegistrationsPerMinute: 60,
  oauthUnusedClients: 10_000,
  oauthUnusedClientDays: 7,
  oauthRefreshesPerHour: 120,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes === MIB) return "1 MiB";
  const units = ["B", "kB", "MB", "GB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${units[power]}`;
}

const TOO_LARGE = {
  request: (params: Params) =>
    msg("request_too_large", "The request is larger than the limit of {limit}.", params),
  response: (params: Params) =>
    msg("response_too_large", "The response is larger than the limit of {limit}.", params),
  input: (params: Params) => msg("input_too_large", "The input is larger than the limit of {limit}.", params),
  result: (params: Params) =>
    msg("result_too_large", "The result is larger than the limit of {limit}.", params),
  state: (params: Params) => msg("state_too_large", "The state is larger than the limit of {limit}.", params),
  files: (params: Params) =>
    msg("files_too_large", "The files together are larger than the limit of {limit}.", params),
  folder: (params: Params) =>
    msg("folder_too_large", "The folder is larger than the limit of {limit}.", params),
  upload: (params: Params) =>
    msg("upload_too_large", "The upload is larger than the limit of {limit}.", params),
  skill: (params: Params) => msg("skill_too_large", "The skill is larger than the limit of {limit}.", params),
  repository: (params: Params) =>
    msg("repository_too_large", "The repository is larger than the limit of {limit}.", params),
  file: (params: Params) => msg("file_too_large", "{name} is larger than the limit of {limit}.", params),
  packed: (params: Params) =>
    msg("packed_too_large", "Packed, {name} is larger than the limit of {limit}.", params),
  unpacked: (params: Params) =>
    msg("unpacked_too_large", "Unpacked, {name} is larger than the limit of {limit}.", params),
};

/** `name` is for the last three, which name a file. */
export function tooLarge(what: keyof typeof TOO_LARGE, limit: number, name?: string): Refusal {
  const params = { limit: formatBytes(limit), ...(name !== undefined && { name }) };
  return new Refusal("too_large", TOO_LARGE[what](params));
}
