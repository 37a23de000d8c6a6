CREATE INDEX versions_with_dependencies ON versions (id) WHERE depends_on <> '{}';
