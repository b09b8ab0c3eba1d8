-- Times are Unix milliseconds. `seq` comes from the community's counter. JSON is kept as TEXT.

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A community's row here is also the lock that its writers take in turn.
CREATE TABLE counter (community TEXT PRIMARY KEY, seq BIGINT NOT NULL);
INSERT INTO counter VALUES ('', 0);

-- Each process's last commit in a community, for when PostgreSQL's answer to COMMIT is lost.
CREATE TABLE commit_mark (
    community TEXT NOT NULL,
    writer TEXT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (community, writer)
);

CREATE TABLE community (
    id TEXT PRIMARY KEY,
    seq BIGINT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    host TEXT UNIQUE,
    created_at BIGINT NOT NULL
);

CREATE TABLE member (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    roles TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    is_operator BOOLEAN NOT NULL,
    removed BOOLEAN NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE INDEX member_order ON member (community, seq);
CREATE UNIQUE INDEX member_name ON member (community, name_key) WHERE NOT removed;

CREATE TABLE token (
    community TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    member TEXT NOT NULL,
    issuer TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (community, digest)
);
CREATE INDEX token_member ON token (community, member);

-- The console's sign-in links and sessions.
CREATE TABLE console_session (
    community TEXT NOT NULL,
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    member TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    token TEXT,
    PRIMARY KEY (community, digest)
);

CREATE TABLE channel (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    kind TEXT NOT NULL,
    private BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    topic TEXT NOT NULL,
    archived BOOLEAN NOT NULL,
    revision TEXT NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE INDEX channel_order ON channel (community, seq);
CREATE INDEX channel_name ON channel (community, name_key);

CREATE TABLE membership (
    community TEXT NOT NULL,
    channel TEXT NOT NULL,
    member TEXT NOT NULL,
    seq BIGINT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (community, channel, member)
);
CREATE INDEX membership_member ON membership (community, member);

-- A signed Nostr event in the columns from `id` to `sig`; the rest are read from its tags.
CREATE TABLE event (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    pubkey TEXT NOT NULL,
    created_at BIGINT NOT NULL, -- in seconds, as signed
    kind BIGINT NOT NULL,
    tags TEXT NOT NULL,
    content TEXT NOT NULL,
    sig TEXT NOT NULL,
    seq BIGINT NOT NULL,
    channel TEXT NOT NULL,
    author TEXT NOT NULL,
    workflow TEXT,
    run TEXT,
    parent TEXT,
    root TEXT,
    depth BIGINT NOT NULL,
    recipient TEXT,
    PRIMARY KEY (community, id)
);
CREATE INDEX event_order ON event (community, channel, seq);
CREATE INDEX event_parent ON event (community, parent) WHERE parent IS NOT NULL;
CREATE INDEX event_inbox ON event (community, recipient, seq) WHERE recipient IS NOT NULL;

CREATE TABLE audit (
    community TEXT NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    actor TEXT,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (community, seq)
);

-- Answers kept for Idempotency-Key, and NIP-98 ids that have been used.
CREATE TABLE receipt (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    fingerprint TEXT NOT NULL,
    sealed TEXT NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE INDEX receipt_expiry ON receipt (community, expires_at);

-- `machine` is '' for a workflow's secret.
CREATE TABLE secret (
    community TEXT NOT NULL,
    machine TEXT NOT NULL,
    name TEXT NOT NULL,
    seq BIGINT NOT NULL,
    sealed TEXT NOT NULL,
    setter TEXT NOT NULL,
    hosts TEXT NOT NULL,
    channels TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    previous_sealed TEXT,
    previous_until BIGINT,
    PRIMARY KEY (community, machine, name)
);
