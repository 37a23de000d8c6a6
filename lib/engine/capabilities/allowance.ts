import { type Message, msg } from "@/lib/platform/messages/message";

import type { Effect } from "./effect";

const allowanceKeysOf = ({ capability, targets, action }: Effect) =>
  targets.map((target) => JSON.stringify([capability, target, action]));

/** Counts how many more times a standing approval covers each action on each target. */
export class Allowance {
  readonly #left = new Map<string, number>();

  constructor(previewed: Effect[]) {
    for (const effect of previewed)
      for (const key of allowanceKeysOf(effect))
        this.#left.set(key, (this.#left.get(key) ?? 0) + effect.times);
  }

  /** Returns why the effect exceeds the approved preview. If it doesn't, counts the effect and returns null. */
  spend(effect: Effect): Message | null {
    const keys = allowanceKeysOf(effect);
    const beyond = keys.findIndex((key) => (this.#left.get(key) ?? 0) < effect.times);
    if (beyond >= 0) {
      const target = effect.targets[beyond]!;
      if (this.#left.has(keys[beyond]!))
        return msg(
          "standing_effect_count_exceeded",
          "The approved preview has fewer of these effects for {target}.",
          { target },
        );
      return effect.action
        ? msg("standing_action_not_covered", "The approved preview has no such action on {target}.", {
            target,
          })
        : msg("standing_target_not_covered", "The approved preview has no effect on {target}.", { target });
    }
    for (const key of keys) this.#left.set(key, this.#left.get(key)! - effect.times);
    return null;
  }
}
