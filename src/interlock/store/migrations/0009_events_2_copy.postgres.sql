-- Copies each signed event into the new table, in one statement that holds one row at a time.

INSERT INTO event
SELECT
    e.community, e.id, e.seq,
    CASE e.kind WHEN 9 THEN 'message' WHEN 40008 THEN 'diff' WHEN 7 THEN 'reaction'
        ELSE 'notice' END,
    e.channel, e.author, e.created_at, nullif(e.workflow, ''), e.run, e.parent, e.root, e.depth,
    e.recipient, e.deleted,
    -- An empty workflow marked an event that is stored only as context.
    coalesce(e.workflow = '', FALSE),
    -- An empty reaction is a like.
    CASE WHEN e.kind = 40099 AND coalesce(e.workflow <> '', TRUE) THEN ''
        WHEN e.kind = 7 AND e.content = '' AND NOT e.deleted THEN '+' ELSE e.content END,
    e.edited,
    CASE WHEN e.edited IS NOT NULL THEN (
        SELECT edit.created_at FROM relay_event edit
        WHERE edit.community = e.community AND edit.slot = '40003:' || e.id
    ) END,
    -- A notice of an attached host may have any fields, so it stays in `content`.
    CASE WHEN e.kind = 40099 AND coalesce(e.workflow <> '', TRUE) THEN e.content ELSE 'null' END,
    -- The first tag of a workflow's message names its owner, and is not a mention.
    (
        SELECT to_json(coalesce(array_agg(member ORDER BY place), '{}'))::text FROM (
            SELECT tag ->> 1 AS member, min(place) AS place
            FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
            WHERE tag ->> 0 = 'p' AND (place > 1 OR coalesce(e.workflow, '') = '')
                AND length(tag ->> 1) = 64 AND tag ->> 1 !~ '[^0-9a-f]'
            GROUP BY 1
        ) AS mentioned
    ),
    -- Anyone can write these two tags, so they count only on a workflow's message.
    CASE WHEN e.workflow <> '' AND e.tags LIKE '%"buzz:workflow-mention"%' THEN to_json(ARRAY(
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) AS tag
        WHERE tag ->> 0 = 'buzz:workflow-mention'
    ))::text ELSE '[]' END,
    CASE WHEN e.workflow <> '' AND e.tags LIKE '%"interlock:approval"%' THEN (
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
        WHERE tag ->> 0 = 'interlock:approval' AND json_array_length(tag) > 1 ORDER BY place LIMIT 1
    ) END,
    CASE WHEN e.kind = 40008 THEN (
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
        WHERE tag ->> 0 = 'repo' AND json_array_length(tag) > 1 ORDER BY place LIMIT 1
    ) END,
    CASE WHEN e.kind = 40008 THEN (
        SELECT tag ->> 1 FROM json_array_elements(e.tags::json) WITH ORDINALITY AS t (tag, place)
        WHERE tag ->> 0 = 'commit' AND json_array_length(tag) > 1 ORDER BY place LIMIT 1
    ) END,
    -- The signed content is kept here only where it differs from the new `content`.
    '{"pubkey":"' || e.pubkey || '","sig":"' || e.sig || '","tags":' || e.tags
        || CASE WHEN e.kind = 40099 OR e.kind = 7 AND e.content = ''
            THEN ',"content":' || to_json(e.content)::text ELSE '' END || '}'
FROM signed_event e;

DROP TABLE signed_event;

UPDATE relay_event SET approval = content::json ->> 'approval_id'
    WHERE kind IN (46010, 46011, 46012);
