CREATE TABLE project (
    community TEXT NOT NULL,
    member TEXT NOT NULL,
    name TEXT NOT NULL,
    folder TEXT NOT NULL,
    PRIMARY KEY (community, member, name)
);

ALTER TABLE workflow ADD COLUMN applied_by TEXT;
ALTER TABLE workflow ADD COLUMN applied_version BIGINT;
UPDATE workflow SET applied_by = owner WHERE origin IS NOT NULL;
