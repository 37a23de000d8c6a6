CREATE TABLE log_parts (
  run_id TEXT NOT NULL,
  ends_at INTEGER NOT NULL,
  text TEXT NOT NULL,
  CONSTRAINT log_parts_pkey PRIMARY KEY (run_id, ends_at),
  CONSTRAINT log_parts_run_id_fkey FOREIGN KEY (run_id) REFERENCES runs (id) ON DELETE RESTRICT ON UPDATE CASCADE
);

CREATE FUNCTION signal_log_part() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('run_changed', NEW.run_id);
  RETURN NULL;
END $$;

CREATE TRIGGER signal_change AFTER INSERT ON log_parts FOR EACH ROW EXECUTE FUNCTION signal_log_part();

CREATE FUNCTION delete_log_parts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM log_parts WHERE run_id = OLD.id;
  RETURN NULL;
END $$;

CREATE TRIGGER delete_log_parts AFTER UPDATE OF status ON runs FOR EACH ROW
  WHEN (OLD.status = 'running' AND NEW.status <> 'running')
  EXECUTE FUNCTION delete_log_parts();
