import { expect, test } from "vitest";

import { Mask } from "./mask";

test.each(["api", "user", "admin"])("a secret is masked inside the Basic login of %s", (user) => {
  const login = Buffer.from(`${user}:made-up-secret-value`).toString("base64");
  expect(new Mask(["made-up-secret-value"]).text(login)).toMatch(/^[\w+/]{1,12}\[secret\][\w+/=]{0,4}$/);
});
