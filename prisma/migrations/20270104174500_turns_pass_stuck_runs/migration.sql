-- A run with `needs` was passed over by a worker. It may wait for ever, so it marks the present round
-- only if no other run does.
CREATE OR REPLACE FUNCTION give_turn() RETURNS trigger LANGUAGE plpgsql AS $$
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
      (SELECT min(turn) + (NEW.lane = 'ordinary')::int FROM runs WHERE needs = '{}'),
      (SELECT min(turn) + (NEW.lane = 'ordinary')::int FROM runs),
      0);
  END IF;
  PERFORM pg_notify('run_queued', NEW.requester_id || ' ' || NEW.lane);
  RETURN NEW;
END $$;
