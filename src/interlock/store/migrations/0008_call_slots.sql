-- Where an outside task's call goes, so that one service cannot take every slot.
ALTER TABLE task ADD COLUMN service TEXT;
CREATE INDEX task_service ON task (community, service, due_at, id) WHERE service IS NOT NULL;
