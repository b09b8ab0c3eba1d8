-- Earlier releases kept these facts only inside the text of `cause`, which was one of
-- "event:ID", "entity:MACHINE/ID/SEQ", "run:ID:ENTRY" and a few others that name no source.
-- A rerun had "rerun:NUMBER:" in front.
ALTER TABLE run ADD COLUMN rerun BIGINT NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN source TEXT NOT NULL DEFAULT 'null';

DROP INDEX run_cause;
UPDATE run SET
    rerun = CAST(substr(cause, 7, length(cause) - 6 - length(ltrim(substr(cause, 7), '0123456789')))
        AS BIGINT),
    cause = substr(ltrim(substr(cause, 7), '0123456789'), 2)
WHERE cause LIKE 'rerun:%';
CREATE UNIQUE INDEX run_cause ON run (community, workflow, cause, rerun);

UPDATE run SET source = '{"type":"event","id":"' || substr(cause, 7) || '"}'
WHERE cause LIKE 'event:%';

UPDATE run SET source =
    '{"type":"step","entry":' || substr(cause, length(rtrim(cause, '0123456789')) + 1) || '}'
WHERE cause LIKE 'run:%';

-- The databases share no function that finds a character, so `ltrim` strips all but "/" from the
-- front. An entity's id may hold "/", "\" and '"', but no control character.
UPDATE run SET source = (
    SELECT '{"type":"change","machine":"' || substr(path, 1, length(path) - length(rest))
        || '","entity":"'
        || replace(replace(substr(rest, 2, length(rest) - 2), '\', '\\'), '"', '\"')
        || '","seq":' || substr(run.cause, 8 + length(path)) || '}'
    FROM (
        SELECT path, ltrim(path, replace(path, '/', '')) AS rest
        FROM (SELECT rtrim(substr(run.cause, 8), '0123456789') AS path) AS without_seq
    ) AS parts
)
WHERE cause LIKE 'entity:%';

ALTER TABLE decision ADD COLUMN is_public BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE decision SET is_public = TRUE
WHERE cause LIKE 'event:%' OR cause LIKE 'schedule:%' OR cause LIKE 'rerun:%' AND (
    ltrim(substr(cause, 7), '0123456789') LIKE ':event:%'
    OR ltrim(substr(cause, 7), '0123456789') LIKE ':schedule:%'
);
