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
    e.mentions, e.written_mentions, e.approval, e.repo, e.commit_hash,
    -- The signed content is kept here only where it differs from the new `content`.
    '{"pubkey":"' || e.pubkey || '","sig":"' || e.sig || '","tags":' || e.tags
        || CASE WHEN e.kind = 40099 OR e.kind = 7 AND e.content = ''
            THEN ',"content":' || e.content_json ELSE '' END || '}'
FROM parsed_event e;

DROP VIEW parsed_event;
DROP TABLE signed_event;
