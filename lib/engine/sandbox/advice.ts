// What to do about a failed run.

import { msg } from "@/lib/platform/messages/message";

export const ADVICE = {
  skill_error: msg(
    "advice_skill_error",
    "Check the input. If the input is correct, send this error to the skill's owner.",
  ),
  invalid_output: msg(
    "advice_invalid_output",
    "The skill returned an invalid result. Contact the skill's owner.",
  ),
  empty_result: msg("advice_empty_result", "Try a broader input."),
  permission_denied: msg(
    "advice_permission_denied",
    "The skill tried to use something that it has no permission for. The skill's owner can add it under permissions.",
  ),
  timeout: msg(
    "advice_timeout",
    "Try a smaller input, or ask the skill's owner to raise executor.timeout_seconds.",
  ),
  memory_limit: msg(
    "advice_memory_limit",
    "Try a smaller input, or ask the skill's owner to raise executor.memory_mb.",
  ),
  output_limit: msg(
    "advice_output_limit",
    "Try a smaller input, or ask the skill's owner to return less data.",
  ),
  disk_limit: msg(
    "advice_disk_limit",
    "Try a smaller input, or ask the skill's owner to delete temporary files during the run.",
  ),
  process_limit: msg(
    "advice_process_limit",
    "Ask the skill's owner to start fewer processes or threads at once.",
  ),
  dependency_error: msg(
    "advice_dependency_error",
    "The skill's packages could not be installed. See the log for the cause, and contact the skill's owner or an admin.",
  ),
  model_error: msg(
    "advice_model_error",
    "Try again. If the problem continues, ask an admin to check the chat model's settings.",
  ),
  unavailable: msg(
    "advice_unavailable",
    "See the skill's page for what is missing. Start a new run once that is fixed.",
  ),
  forbidden: msg("advice_forbidden", "Ask an admin or the skill's owner for permission to run this skill."),
  approval_mismatch: msg("advice_approval_mismatch", "Start a new run to request approval again."),
  cannot_continue: msg(
    "advice_cannot_continue",
    "Nothing more was sent. Check the run's effects before you run it again, and contact the skill's owner.",
  ),
  step_failed: msg(
    "advice_step_failed",
    "See the step's run for details. Resume the chain to continue from that step. Steps that succeeded are not run again.",
  ),
  step_degraded: msg("advice_step_degraded", "See the step's run for the cause of the failure."),
  invalid_handover: msg(
    "advice_invalid_handover",
    "Check the previous step's result. The chain's owner can correct the chain's templates.",
  ),
  precondition_failed: msg(
    "advice_precondition_failed",
    "The chain's owner set this condition. Resume the chain once the condition is met, or run the chain with a different input.",
  ),
  worker_lost: msg("advice_worker_lost", "Check the run's effects before you run it again."),
  internal: msg("advice_internal", "Contact an admin, who can find the cause in the server log."),
};

/** More specific advice, for when the cause of an error is known. */
export const ADVICE_BY_CAUSE = {
  missing_package: msg(
    "advice_missing_package",
    "The skill imports a package or file that is missing. The skill's owner must add the file, declare the package in requirements.txt or package.json, or choose Add package on the skill's page, under Files → Findings.",
  ),
  missing_program: msg(
    "advice_missing_program",
    "The skill needs a program that was not found. Ask an admin to install the program, or the skill's owner to declare it.",
  ),
  large_file: msg(
    "advice_large_file",
    "Try a smaller input, or ask the skill's owner to write several smaller files.",
  ),
  full_workspace: msg(
    "advice_full_workspace",
    "Delete files that the task no longer needs, empty the workspace, or use a new task.",
  ),
  bug: msg("advice_bug", "This is a bug in the skill's code. Send this error to the skill's owner."),
  mail: msg(
    "advice_mail",
    "The mail server is down or refused the message. Try again later. If the problem continues, ask an admin to test the connection in Settings.",
  ),
  recipient: msg("advice_recipient", "The mail server refused the recipients. Check their addresses."),
  database: msg(
    "advice_database",
    "The database is down, busy or refused the connection. Try again later. If the problem continues, ask an admin to test the connection in Settings.",
  ),
  statement: msg(
    "advice_statement",
    "The database rejected the skill's SQL statement. Send this error to the skill's owner.",
  ),
  webhook: msg(
    "advice_webhook",
    "The webhook is down or refused the message. Try again later. If the problem continues, ask an admin to test the connection in Settings.",
  ),
  web: msg("advice_web", "A web service that the skill calls is down or busy. Try again later."),
  credentials: msg(
    "advice_credentials",
    "A web service rejected the skill's credentials. Ask an admin to check the skill's secrets in Settings.",
  ),
  model: ADVICE.model_error,
  budget: msg(
    "advice_budget",
    "Ask an admin to raise the namespace's token budget, or wait until next month.",
  ),
};
