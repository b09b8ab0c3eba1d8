-- Who gave a channel its name, and the `seq` of its latest renaming.
ALTER TABLE channel ADD COLUMN named_by TEXT;
ALTER TABLE channel ADD COLUMN named_seq BIGINT NOT NULL DEFAULT 0;
