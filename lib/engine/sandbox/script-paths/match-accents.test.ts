import { expect, test } from "vitest";

import { findFileOrFolder } from "@/lib/engine/bundle/input/file-inputs";
import { jailed } from "@/lib/testing/sandbox";

const [ONE, TWO] = ["\u00e9", "e\u0301"];

test("an argument finds its file whether an accent is one character or two, and other text stays as typed", async () => {
  const paths = [`${ONE}.txt`, `${ONE}/${ONE}`, `${TWO}.md`, `${ONE}.both`, `${TWO}.both`];
  const inputFiles = paths.map((path) => ({ path, bytes: Buffer.from("") }));
  const args = [
    `${TWO}.txt`,
    `--in=./${TWO}/${TWO}`,
    `${TWO}/new-${TWO}`,
    `${ONE}.md`,
    `${TWO}.both`,
    `caf${TWO}`,
  ];
  const { text } = await jailed("main.py", "import sys; print(*sys.argv[1:])", {
    inputFiles,
    executor: { function: null, args },
  });
  expect(text.trim()).toBe(
    `${ONE}.txt --in=./${ONE}/${ONE} ${ONE}/new-${TWO} ${TWO}.md ${TWO}.both caf${TWO}`,
  );
  expect(findFileOrFolder([{ name: `${ONE}/a` }], TWO)).toEqual([{ name: `${ONE}/a` }]);
});
