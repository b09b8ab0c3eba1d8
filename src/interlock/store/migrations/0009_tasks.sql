-- The processes that have claimed an outside task since it last got a result. Earlier releases kept
-- them in `data`. Those processes have all ended, so nothing is copied.
ALTER TABLE task ADD COLUMN claimants TEXT NOT NULL DEFAULT '[]';

-- A signal now names its type. Earlier releases began each type with a different field.
UPDATE task SET signal = '{"type":"' || CASE
        WHEN signal LIKE '{"answered":%' THEN 'answered'
        WHEN signal LIKE '{"settled":%' THEN 'settled'
        WHEN signal LIKE '{"free":%' THEN 'entity_free'
        WHEN signal LIKE '{"dead_end":%' THEN 'dead_end'
        WHEN signal LIKE '{"run_id":%' THEN 'run_ended'
        ELSE 'event_arrived'
    END || '",' || substr(signal, 2)
WHERE signal <> 'null';
