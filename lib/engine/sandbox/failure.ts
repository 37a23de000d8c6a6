const ADVICE = {
  skill_error: "Check the input. If it is right, pass this message on to the skill's owner.",
  invalid_output: "The skill returned something that it shouldn't. Tell its owner.",
  empty_result: "Try a broader input.",
  permission_denied:
    "The skill reached for something that it wasn't granted. Its owner can declare more under permissions.",
  timeout: "Try a smaller input, or ask the skill's owner to raise executor.timeout_seconds.",
  memory_limit: "Try a smaller input, or ask the skill's owner to raise executor.memory_mb.",
  output_limit: "Try a smaller input, or ask the skill's owner to return less.",
  disk_limit: "Try a smaller input, or ask the skill's owner to delete temporary files as it goes.",
  process_limit: "Ask the skill's owner to start fewer processes or threads at once.",
  dependency_error:
    "Its packages could not be installed, and the log says why. Tell the skill's owner or an admin.",
  model_error: "Try again. If it goes on, ask an admin to check the chat model's settings.",
  unavailable: "The skill's page says what it lacks. Start a new run once that is put right.",
  forbidden: "Ask an admin or the skill's owner for the right to run it.",
  approval_mismatch: "Start a new run, so that it can be approved as it now is.",
  cannot_continue:
    "Nothing more was sent. Check the run's effects before you run it again, and tell the skill's owner.",
  step_failed:
    "The step's run says more. Resume the chain to go on from there: what succeeded is not run again.",
  step_degraded: "The step's run says why it failed.",
  invalid_handover: "Check what the step before it gave. The chain's owner can correct its templates.",
  precondition_failed:
    "The chain's owner set this condition. Resume the chain once it holds, or run it with another input.",
  worker_lost: "Check the run's effects before you run it again.",
  internal: "The server's log has the cause. Tell an admin.",
} as const;

/** More specific advice, for when the cause of an error is known. */
const ADVICE_BY_CAUSE = {
  missing_package:
    "The skill imports a package or file that it doesn't have. Its owner must add the file, declare the package in requirements.txt or package.json, or choose Add package on the skill's Findings tab.",
  missing_program:
    "The skill starts a program that it can't find. Ask an admin to install the program, or the skill's owner to declare it.",
  large_file: "Try a smaller input, or ask the skill's owner to write several smaller files.",
  full_workspace: "Delete files that the task no longer needs, empty its workspace, or use a new task.",
  bug: "This is a fault in the skill's own code. Pass this message on to its owner.",
  mail: "The mail server is down or refused the message. Try again later. If it goes on, ask an admin to test the connection in the settings.",
  recipient: "The mail server refused the recipients. Check their addresses.",
  database:
    "The database is down, busy or refused the connection. Try again later. If it goes on, ask an admin to test the connection in the settings.",
  statement: "The database refused the skill's statement. Pass this message on to the skill's owner.",
  webhook:
    "The webhook is down or refused the message. Try again later. If it goes on, ask an admin to test the connection in the settings.",
  web: "A web service that the skill calls is down or busy. Try again later.",
  credentials:
    "A web service refused the skill's credentials. Ask an admin to check its secrets in the settings.",
  model: ADVICE.model_error,
} as const;

export type FailureCause = keyof typeof ADVICE_BY_CAUSE;
export type FailureCode = keyof typeof ADVICE;
export const FAILURE_CODES = Object.keys(ADVICE) as FailureCode[];

/** Why a run did not succeed. */
export type Failure = { code: FailureCode; message: string; advice: string };

const MAX_MESSAGE_LENGTH = 2000;

export function failure(code: FailureCode, message: string, cause?: FailureCause): Failure {
  const isLong = message.length > MAX_MESSAGE_LENGTH;
  return {
    code,
    message: isLong ? `${message.slice(0, MAX_MESSAGE_LENGTH)}… (cut)` : message,
    advice: cause ? ADVICE_BY_CAUSE[cause] : ADVICE[code],
  };
}

/** Replaces a failure's general advice with the advice for `cause`. Specific advice is kept. */
export function withCause(error: Failure, cause: FailureCause | null): Failure {
  return cause && error.advice === ADVICE[error.code] ? { ...error, advice: ADVICE_BY_CAUSE[cause] } : error;
}
