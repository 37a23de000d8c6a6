-- Large blobs that are stored already stay whole, so that an upgrade needs no room for a second copy of them.
ALTER TABLE "blobs" ADD COLUMN "size" INTEGER, ALTER COLUMN "bytes" DROP NOT NULL,
  ADD CONSTRAINT "blobs_whole_or_in_parts" CHECK (("bytes" IS NULL) <> ("size" IS NULL)) NOT VALID;

CREATE TABLE "blob_parts" (
    "hash" TEXT NOT NULL,
    "start" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "blob_parts_pkey" PRIMARY KEY ("hash","start")
);

ALTER TABLE "blob_parts" ADD CONSTRAINT "blob_parts_hash_fkey" FOREIGN KEY ("hash") REFERENCES "blobs"("hash") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TRIGGER immutable BEFORE UPDATE ON blob_parts
  EXECUTE FUNCTION refuse_change('A published version never changes');

INSERT INTO "blobs" ("hash", "bytes") SELECT "hash", "bytes" FROM "uploads" WHERE "bytes" IS NOT NULL ON CONFLICT DO NOTHING;
ALTER TABLE "uploads" DROP COLUMN "bytes";
CREATE INDEX "uploads_hash_idx" ON "uploads"("hash");
