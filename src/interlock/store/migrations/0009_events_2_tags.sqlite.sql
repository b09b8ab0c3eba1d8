-- The parts of the copy that need this database's JSON functions.

CREATE VIEW parsed_event AS SELECT
    e.*,
    -- The first tag of a workflow's message names its owner, and is not a mention.
    (
        SELECT json_group_array(member) FROM (
            SELECT json_extract(value, '$[1]') AS member FROM json_each(e.tags)
            WHERE json_extract(value, '$[0]') = 'p' AND (key > 0 OR coalesce(e.workflow, '') = '')
                AND length(member) = 64 AND member NOT GLOB '*[^0-9a-f]*'
            GROUP BY member ORDER BY min(key)
        )
    ) AS mentions,
    -- Anyone can write these two tags, so they count only on a workflow's message.
    CASE WHEN e.workflow <> '' AND e.tags LIKE '%"buzz:workflow-mention"%' THEN (
        SELECT json_group_array(json_extract(value, '$[1]')) FROM json_each(e.tags)
        WHERE json_extract(value, '$[0]') = 'buzz:workflow-mention'
    ) ELSE '[]' END AS written_mentions,
    CASE WHEN e.workflow <> '' AND e.tags LIKE '%"interlock:approval"%' THEN (
        SELECT json_extract(value, '$[1]') FROM json_each(e.tags)
        WHERE json_extract(value, '$[0]') = 'interlock:approval' AND json_array_length(value) > 1
        ORDER BY key LIMIT 1
    ) END AS approval,
    CASE WHEN e.kind = 40008 THEN (
        SELECT json_extract(value, '$[1]') FROM json_each(e.tags)
        WHERE json_extract(value, '$[0]') = 'repo' AND json_array_length(value) > 1
        ORDER BY key LIMIT 1
    ) END AS repo,
    CASE WHEN e.kind = 40008 THEN (
        SELECT json_extract(value, '$[1]') FROM json_each(e.tags)
        WHERE json_extract(value, '$[0]') = 'commit' AND json_array_length(value) > 1
        ORDER BY key LIMIT 1
    ) END AS commit_hash,
    json_quote(e.content) AS content_json
FROM signed_event e;

UPDATE relay_event SET approval = json_extract(content, '$.approval_id')
    WHERE kind IN (46010, 46011, 46012);
