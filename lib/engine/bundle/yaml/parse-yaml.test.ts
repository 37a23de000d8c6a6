import { expect, test } from "vitest";

import { parseYaml } from "./parse-yaml";

test.each(["[", "{a: ", "- ", "? "])(
  "nesting by %j is refused long before the stack would overflow",
  (opening) => {
    expect(parseYaml(opening.repeat(300)).errors).toMatchObject([{ code: "RESOURCE_EXHAUSTION" }]);
  },
);

test("a long file that is not deep is parsed", () => {
  expect(parseYaml("- a: [1]\n".repeat(300)).toJS()).toHaveLength(300);
});
