ALTER TABLE "users" ADD COLUMN "language" TEXT, ADD COLUMN "browser_language" TEXT;
ALTER TABLE "receivers" ADD COLUMN "language" TEXT NOT NULL DEFAULT 'en';
ALTER TABLE "deliveries" ADD COLUMN "language" TEXT NOT NULL DEFAULT 'en';

-- These columns now hold a message as JSON. Finished English becomes a JSON string, which is shown as it is.
UPDATE "job_statuses" SET "summary" = to_json("summary")::text, "error" = to_json("error")::text;
UPDATE "notifications" SET "title" = to_json("title")::text, "body" = to_json("body")::text;
UPDATE "deliveries" SET "title" = to_json("title")::text, "cause" = to_json("cause")::text;
UPDATE "instance_facts" SET "value" = to_json("value")::text WHERE "name" = 'golden round held up';
UPDATE "runs" SET "cancel_reason" = to_json("cancel_reason")::text WHERE "cancel_reason" IS NOT NULL;
UPDATE "canaries" SET "flag" = to_json("flag")::text WHERE "flag" IS NOT NULL;
UPDATE "sources" SET "error" = to_json("error")::text WHERE "error" IS NOT NULL;
UPDATE "runs" SET "notices" = ARRAY(SELECT to_json(notice)::text FROM unnest("notices") WITH ORDINALITY AS n(notice, place) ORDER BY place)
  WHERE cardinality("notices") > 0;
UPDATE "effects" SET "error" = to_json("error")::text WHERE "error" IS NOT NULL;
UPDATE "refused_calls" SET "reason" = to_json("reason")::text;
UPDATE "approvals" SET "summary" = to_json("summary")::text, "reason" = to_json("reason")::text, "outside" = to_json("outside")::text
  WHERE num_nonnulls("summary", "reason", "outside") > 0;
UPDATE "schedules" SET "stopped" = to_json("stopped")::text, "missed" = to_json("missed")::text;
