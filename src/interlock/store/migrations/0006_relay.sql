ALTER TABLE channel ADD COLUMN about TEXT NOT NULL DEFAULT '';
ALTER TABLE channel ADD COLUMN purpose TEXT NOT NULL DEFAULT '';
ALTER TABLE channel ADD COLUMN described_at BIGINT NOT NULL DEFAULT 0; -- in seconds
ALTER TABLE channel ADD COLUMN deleted BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE event ADD COLUMN edited TEXT;
ALTER TABLE event ADD COLUMN deleted BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX event_feed ON event (community, seq);
CREATE INDEX event_time ON event (community, channel, created_at);

-- Every signed event that is not a message, reaction or notice. A newer one replaces its `slot`.
CREATE TABLE relay_event (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    pubkey TEXT NOT NULL,
    created_at BIGINT NOT NULL, -- in seconds, as signed
    kind BIGINT NOT NULL,
    tags TEXT NOT NULL,
    content TEXT NOT NULL,
    sig TEXT NOT NULL,
    seq BIGINT NOT NULL,
    slot TEXT NOT NULL,
    channel TEXT,
    recipient TEXT,
    PRIMARY KEY (community, slot)
);
CREATE INDEX relay_event_id ON relay_event (community, id);
CREATE INDEX relay_event_feed ON relay_event (community, seq);
CREATE INDEX relay_event_time ON relay_event (community, kind, created_at);

CREATE INDEX approval_token_approval ON approval_token (community, approval);

-- Cursors for live run events. A run that ends in its first commit never enters the index.
ALTER TABLE run ADD COLUMN moved_seq BIGINT;
CREATE INDEX run_moved ON run (community, moved_seq) WHERE moved_seq IS NOT NULL;
ALTER TABLE run_step ADD COLUMN started_seq BIGINT NOT NULL DEFAULT 0;
ALTER TABLE run_step ADD COLUMN finished_seq BIGINT NOT NULL DEFAULT 0;
