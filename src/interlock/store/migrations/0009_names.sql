ALTER TABLE summons RENAME TO last_mention;
ALTER TABLE task RENAME COLUMN strikes TO failed_attempts;
ALTER TABLE listener RENAME COLUMN clue TO index_key;
ALTER TABLE approval RENAME COLUMN panel TO policy;
