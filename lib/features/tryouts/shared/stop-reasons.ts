import type { StopCause } from "@/lib/engine/model/agent-steps";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

export const STOP_REASONS: Record<StopCause, Message> = {
  steps: msg("try_step_limit", "Stopped at the limit of {max, number} steps.", { max: LIMITS.trySteps }),
  tokens: msg("try_token_limit", "Stopped at the limit of {max, number} tokens.", { max: LIMITS.tryTokens }),
  time: msg("try_time_limit", "Stopped at the time limit of {max, number} seconds.", {
    max: LIMITS.trySeconds,
  }),
  answer_length: msg(
    "try_answer_limit",
    "The answer was cut off at the model's token limit. An admin can raise SKILLYARD_CHAT_MAX_TOKENS.",
  ),
};

export const TRYOUT_FULL = msg("try_full", "A try can have {max} messages. Start a new try.", {
  max: LIMITS.tryMessages,
});
