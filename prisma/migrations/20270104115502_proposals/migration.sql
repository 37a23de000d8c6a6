-- CreateEnum
CREATE TYPE "ProposalEventKind" AS ENUM ('proposed', 'commented', 'edited', 'described', 'accepted', 'declined', 'withdrawn', 'reopened');

-- CreateTable
CREATE TABLE "proposals" (
    "draft_id" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "is_withdrawn" BOOLEAN NOT NULL DEFAULT false,
    "active_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "proposals_pkey" PRIMARY KEY ("draft_id")
);

-- CreateTable
CREATE TABLE "proposal_events" (
    "id" SERIAL NOT NULL,
    "draft_id" TEXT NOT NULL,
    "actor_id" TEXT NOT NULL,
    "kind" "ProposalEventKind" NOT NULL,
    "text" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "proposal_events_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "proposal_events_draft_id_idx" ON "proposal_events"("draft_id");

-- CreateIndex
CREATE INDEX "proposal_events_actor_id_at_idx" ON "proposal_events"("actor_id", "at");

-- AddForeignKey
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_draft_id_fkey" FOREIGN KEY ("draft_id") REFERENCES "drafts"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "proposal_events" ADD CONSTRAINT "proposal_events_draft_id_fkey" FOREIGN KEY ("draft_id") REFERENCES "proposals"("draft_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "proposal_events" ADD CONSTRAINT "proposal_events_actor_id_fkey" FOREIGN KEY ("actor_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
