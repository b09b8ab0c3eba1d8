-- The parts of the copy that need this database's JSON functions.

CREATE VIEW parsed_event AS SELECT
    e.*,
    -- The first tag of a workflow's message names its owner, and is not a mention.
    (
        SELECT to_json(coalesce(array_agg(member ORDER BY place), '{}'))::text FROM (
            SELECT tag ->> 1 AS member, min(place) AS place
            FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
            WHERE tag ->> 0 = 'p' AND (place > 1 OR coalesce(e.workflow, '') = '')
                AND length(tag ->> 1) = 64 AND tag ->> 1 !~ '[^0-9a-f]'
            GROUP BY 1
        ) AS mentioned
    ) AS mentions,
    -- Anyone can write these two tags, so they count only on a workflow's message.
    CASE WHEN e.workflow <> '' AND e.tags LIKE '%"buzz:workflow-mention"%' THEN to_json(ARRAY(
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) AS tag
        WHERE tag ->> 0 = 'buzz:workflow-mention'
    ))::text ELSE '[]' END AS written_mentions,
    CASE WHEN e.workflow <> '' AND e.tags LIKE '%"interlock:approval"%' THEN (
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
        WHERE tag ->> 0 = 'interlock:approval' AND json_array_length(tag) > 1 ORDER BY place LIMIT 1
    ) END AS approval,
    CASE WHEN e.kind = 40008 THEN (
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
        WHERE tag ->> 0 = 'repo' AND json_array_length(tag) > 1 ORDER BY place LIMIT 1
    ) END AS repo,
    CASE WHEN e.kind = 40008 THEN (
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
        WHERE tag ->> 0 = 'commit' AND json_array_length(tag) > 1 ORDER BY place LIMIT 1
    ) END AS commit_hash,
    to_json(e.content)::text AS content_json
FROM signed_event e;

UPDATE relay_event SET approval = content::json ->> 'approval_id'
    WHERE kind IN (46010, 46011, 46012);
