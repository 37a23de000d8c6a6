import { expect, test } from "vitest";

import { ReplayOrder } from "./replay-order";

test("calls are answered again in their first order, except after a read that ran alone", async () => {
  const [alone, first, second, third] = ["read", "read", "effect", "effect"].map((kind) => ({ kind }));
  const toReplay = [alone, first, second, third];
  const order = new ReplayOrder(toReplay);
  await order.record(alone, async () => {});
  await Promise.all([first, second].map((entry) => order.record(entry, async () => {})));

  const answered = [];
  const replay = ({ entry }) => answered.push(...toReplay.splice(toReplay.indexOf(entry), 1));
  await Promise.all([third, second, first].map((entry) => order.inTurn(() => ({ entry }), replay)));
  expect(answered.map((entry) => [first, second, third].indexOf(entry))).toEqual([0, 1, 2]);
  expect(toReplay).toEqual([{ kind: "read" }]);
});
