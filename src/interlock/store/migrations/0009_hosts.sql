-- The table also maps the ids of members and channels now.
ALTER TABLE host_id RENAME COLUMN event TO local_id;

-- A post's key is a text that only its adapter reads. Buzz's adapter can read a signed event.
ALTER TABLE outbox ADD COLUMN send_key TEXT;
UPDATE outbox SET send_key = signed WHERE signed <> 'null';
ALTER TABLE outbox DROP COLUMN signed;

-- The built-in relay is closed for an attached community, so nothing reads or prunes these.
DELETE FROM relay_event WHERE community IN (SELECT community FROM host_channel);
