-- A chain is queued as a preview while a worker chooses the package versions that its approval binds.
ALTER TABLE runs
  DROP CONSTRAINT only_chains_have_pins,
  ADD CONSTRAINT only_chains_have_pins CHECK (kind = 'preview' OR (kind = 'chain') = (pins IS NOT NULL));
