-- A chat event was stored as a signed Nostr event. Now each fact about it is a column.
-- The next two scripts copy the rows. The indexes are made first, so that nothing is sorted.

DROP INDEX event_order;
DROP INDEX event_parent;
DROP INDEX event_inbox;
DROP INDEX event_feed;
DROP INDEX event_time;
ALTER TABLE event RENAME TO signed_event;

CREATE TABLE event (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    kind TEXT NOT NULL,
    channel TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL, -- in seconds
    workflow TEXT,
    run TEXT,
    parent TEXT,
    root TEXT,
    depth BIGINT NOT NULL,
    recipient TEXT,
    deleted BOOLEAN NOT NULL,
    context_only BOOLEAN NOT NULL,
    content TEXT NOT NULL,
    edited TEXT,
    edited_at BIGINT, -- in seconds
    notice TEXT NOT NULL,
    mentions TEXT NOT NULL,
    written_mentions TEXT NOT NULL,
    approval TEXT,
    repo TEXT,
    commit_hash TEXT,
    host_data TEXT NOT NULL,
    CONSTRAINT event_key PRIMARY KEY (community, id)
);
CREATE INDEX event_order ON event (community, channel, seq);
CREATE INDEX event_parent ON event (community, parent) WHERE parent IS NOT NULL;
CREATE INDEX event_inbox ON event (community, recipient, seq) WHERE recipient IS NOT NULL;
CREATE INDEX event_feed ON event (community, seq);
CREATE INDEX event_time ON event (community, channel, created_at);

-- The approval that a request (kind 46010) or its outcome is about.
ALTER TABLE relay_event ADD COLUMN approval TEXT;

-- The built-in relay reads this time from the event that it replaces.
ALTER TABLE channel DROP COLUMN described_at;

-- False for someone who is known only from a host's roster.
ALTER TABLE member ADD COLUMN enrolled BOOLEAN NOT NULL DEFAULT TRUE;
UPDATE member SET enrolled = FALSE WHERE name_key = id;
