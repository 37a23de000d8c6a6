// These are not passed to the skill, which could catch them and go on. They end its process.

import { type Message, msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import type { Effect } from "../effect";

/** The effect was not approved, so it is not sent, and the run must ask again. */
export class EffectHeld extends Error {
  constructor(readonly effect: Effect) {
    super("The effect was not approved");
  }
}

/** The run can't go on safely. */
export class CannotContinue extends Error {
  constructor(readonly reason: Message) {
    super(inEnglish(reason));
  }

  static beforeRowIdLeaves(): CannotContinue {
    return new CannotContinue(
      msg(
        "uncommitted_row_id",
        "The run was about to send the ID of an uncommitted row, which could get a different ID after a pause. The ID was not sent. The skill must commit first, or insert each row with its own INSERT that lists its columns and VALUES. In Postgres, that INSERT also needs RETURNING.",
      ),
    );
  }

  static withUncommittedValue(): CannotContinue {
    return new CannotContinue(
      msg(
        "effect_depends_on_uncommitted",
        "The run repeatedly requested approval for an effect that depends on uncommitted changes. Those changes are rolled back at each pause, so the effect was different each time and was not sent. The skill must commit first.",
      ),
    );
  }

  static onAnotherPath(): CannotContinue {
    return new CannotContinue(
      msg(
        "replay_diverged",
        "The run restarted to continue after approval, but did not reach the effects that it had already performed.",
      ),
    );
  }
}
