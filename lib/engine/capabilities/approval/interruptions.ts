// These are not passed to the skill, which could catch them and go on. They end its process.

import type { Effect } from "../effect";

/** The effect was not approved, so it is not sent, and the run must ask again. */
export class EffectHeld extends Error {
  constructor(readonly effect: Effect) {
    super("The effect was not approved");
  }
}

/** The run can't go on safely. */
export class CannotContinue extends Error {
  static beforeRowIdLeaves(): CannotContinue {
    return new CannotContinue(
      "The run was about to send the id of a row that it had not committed, and that could not be given the same id after a pause. The id was not sent. The skill must commit first, or insert each row with an INSERT of its own that lists its columns and VALUES. In Postgres, that INSERT also needs RETURNING.",
    );
  }

  static withUncommittedValue(): CannotContinue {
    return new CannotContinue(
      "The run kept asking about an effect that depends on changes it has not committed. Those are rolled back at each pause, so the effect was never the same, and was not sent. The skill must commit first.",
    );
  }

  static onAnotherPath(): CannotContinue {
    return new CannotContinue(
      "The run started again to continue after an approval, but did not come to the effects that it had already had.",
    );
  }
}
