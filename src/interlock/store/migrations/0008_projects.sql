CREATE TABLE folder (
    community TEXT NOT NULL,
    project TEXT NOT NULL,
    member TEXT NOT NULL,
    mark TEXT NOT NULL,
    files TEXT NOT NULL,
    marks TEXT NOT NULL,
    PRIMARY KEY (community, project, member, mark)
);

ALTER TABLE workflow ADD COLUMN applied_by TEXT;
ALTER TABLE workflow ADD COLUMN applied_version BIGINT;
UPDATE workflow SET applied_by = owner WHERE origin IS NOT NULL;
