-- What each name in a version of a workflow stands for.
CREATE TABLE binding (
    community TEXT NOT NULL,
    workflow TEXT NOT NULL,
    version BIGINT NOT NULL,
    name TEXT NOT NULL, -- a digest, since a name may be too long for an index
    target TEXT,
    PRIMARY KEY (community, workflow, version, name)
);
CREATE INDEX binding_open ON binding (community, name) WHERE target IS NULL;

-- Versions that can still run, and were saved before names were bound. Only the parser can find
-- their names, so the next server to start binds them.
CREATE TABLE unbound_version (
    community TEXT NOT NULL,
    workflow TEXT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (community, workflow, version)
);
INSERT INTO unbound_version
    SELECT community, id, version FROM workflow WHERE NOT deleted
    UNION SELECT community, workflow, version FROM run WHERE status <> 'completed';

ALTER TABLE workflow ADD COLUMN broken BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE workflow SET broken = TRUE WHERE disabled_reason IS NOT NULL;
