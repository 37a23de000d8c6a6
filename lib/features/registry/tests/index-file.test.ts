import fs from "node:fs";
import path from "node:path";

import { expect, test, vi } from "vitest";

import { scoreRequest } from "@/lib/engine/matching/ranking";
import { SkillIndex } from "@/lib/engine/matching/skill-index";
import { newFolder } from "@/lib/testing/archives";
import { withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { setEnv } from "@/lib/testing/servers";
import { publish } from "@/lib/testing/skills";

import { Catalog } from "../shared/catalog";

withDatabase();

const REQUESTS = [
  "merge pdf files",
  "fill in a pdf form",
  "irigation",
  "hotel",
  "订机票",
  "order fodder",
  "hay",
];

async function start() {
  const catalog = new Catalog();
  await catalog.catchUp();
  const view = catalog.offered(null);
  const scores = REQUESTS.map((request) => {
    const strengths = scoreRequest(view, request);
    return Object.fromEntries(Array.from(view.entries, ([slot, { id }]) => [id, strengths[slot]]));
  });
  return { catalog, scores };
}

test("a start reads only what changed since the index was stored, and ranks as one that reads everything", async () => {
  const file = path.join(newFolder(), "catalog-index");
  setEnv("SKILLYARD_HOME", path.dirname(file));
  const person = await addPerson("publisher");
  const add = (name, description) =>
    publish(person, { "SKILL.md": skillMd(name, description) }, { replace: true });
  await add("feed", "Orders silage.");
  await add("pdf", "Merges PDF files. Not for filling in forms.");
  const { catalog } = await start();
  await add("feed", "Orders fodder.");
  await add("water", "Opens valves for irrigation.");
  await add("chuchai", "预订出差的机票和酒店。");
  await catalog.catchUp();
  catalog.index.add({
    name: "draft",
    slug: "draft",
    description: "zebra",
    tags: [],
    examples: [],
    instructions: "",
  });
  await catalog.save();
  expect(fs.readFileSync(file, "latin1")).toContain("fodder");
  expect(fs.readFileSync(file, "latin1")).not.toMatch(/silag|zebra/);

  await add("feed", "Orders hay.");
  const indexed = vi.spyOn(SkillIndex.prototype, "add");
  const restored = await start();
  expect(indexed.mock.calls.map(([{ description }]) => description)).toEqual(["Orders hay."]);
  indexed.mockRestore();

  fs.truncateSync(file, 100);
  const { scores } = await start();
  expect(restored.scores).toEqual(scores);
  expect(scores[2]["default/water"]).toBeGreaterThan(0);
  expect(scores[3]["default/chuchai"]).toBeGreaterThan(0);
});
