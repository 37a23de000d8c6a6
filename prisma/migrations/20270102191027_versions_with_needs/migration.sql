CREATE INDEX versions_with_needs ON versions (id) WHERE requires <> '{}';
