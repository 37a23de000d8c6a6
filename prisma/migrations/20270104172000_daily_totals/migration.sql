-- Ranking skills adds up these three for every skill and day, so it reads them from an index and not from JSON.
ALTER TABLE "daily_figures"
  ADD COLUMN "calls" INTEGER NOT NULL GENERATED ALWAYS AS (coalesce(("counts" -> 'calls')::int, 0)) STORED,
  ADD COLUMN "loads" INTEGER NOT NULL GENERATED ALWAYS AS (coalesce(("counts" -> 'loads')::int, 0)) STORED,
  ADD COLUMN "succeeded" INTEGER NOT NULL GENERATED ALWAYS AS (coalesce(("counts" -> 'succeeded')::int, 0)) STORED;

CREATE INDEX "daily_figures_by_skill" ON "daily_figures" ("skill_id", "day")
  INCLUDE ("namespace", "calls", "loads", "succeeded") WHERE "facet" = 'all' AND "skill_id" <> '';

CREATE INDEX "daily_figures_with_failures" ON "daily_figures" ("day") WHERE "facet" = 'all' AND "calls" > "succeeded";

CREATE INDEX "drafts_published_version_id_idx" ON "drafts"("published_version_id");
