CREATE TYPE "RunLane" AS ENUM ('approved', 'preview', 'ordinary');

ALTER TABLE runs
  ADD COLUMN turn BIGINT,
  ADD COLUMN lane "RunLane" NOT NULL DEFAULT 'ordinary',
  ADD COLUMN needs TEXT[] DEFAULT ARRAY[]::TEXT[];

CREATE INDEX queue ON runs (turn, lane, number) WHERE turn IS NOT NULL;
CREATE INDEX queue_by_lane ON runs (requester_id, lane, turn) WHERE turn IS NOT NULL;
CREATE INDEX backlog ON runs (requester_id) WHERE status IN ('queued', 'waiting_approval');

-- A run goes right after the last one in its requester's lane. The first in a lane joins the present round if it is
-- approved or a preview, and otherwise the next round.
CREATE FUNCTION give_turn() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.status <> 'queued' OR NEW.held_at_limit IS NOT NULL OR NEW.waits_for_workspace THEN
    NEW.turn = NULL;
    RETURN NEW;
  END IF;
  IF NEW.turn IS NULL THEN
    IF NEW.kind = 'preview' THEN
      NEW.lane = 'preview';
    ELSIF TG_OP = 'UPDATE' AND EXISTS (SELECT FROM approvals WHERE run_id = NEW.id AND decider_id IS NOT NULL) THEN
      NEW.lane = 'approved';
    ELSE
      NEW.lane = 'ordinary';
    END IF;
    NEW.turn = coalesce(
      (SELECT max(turn) + 1 FROM runs WHERE requester_id = NEW.requester_id AND lane = NEW.lane),
      (SELECT min(turn) + (NEW.lane = 'ordinary')::int FROM runs),
      0);
  END IF;
  PERFORM pg_notify('run_queued', NEW.requester_id || ' ' || NEW.lane);
  RETURN NEW;
END $$;

CREATE TRIGGER give_turn BEFORE INSERT OR UPDATE OF status, kind, held_at_limit, waits_for_workspace, needs ON runs
  FOR EACH ROW WHEN (NEW.status = 'queued' OR NEW.turn IS NOT NULL) EXECUTE FUNCTION give_turn();

DO $$
DECLARE queued text;
BEGIN
  FOR queued IN SELECT id FROM runs WHERE status = 'queued' ORDER BY number LOOP
    UPDATE runs SET status = status WHERE id = queued;
  END LOOP;
END $$;
