-- What is kept only while attached to another relay, the host.

-- A host channel that the bot is or has been in.
CREATE TABLE host_channel (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    joined BOOLEAN NOT NULL,
    listed_at BIGINT NOT NULL, -- in seconds, as signed
    read_until BIGINT, -- in seconds, by our clock
    PRIMARY KEY (community, id)
);

CREATE TABLE host_profile (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (community, id)
);

-- Ids on the host that are not those of rows in `event`.
CREATE TABLE host_id (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    event TEXT,
    PRIMARY KEY (community, id)
);
CREATE INDEX host_id_event ON host_id (community, event) WHERE event IS NOT NULL;

CREATE TABLE outbox (
    community TEXT NOT NULL,
    seq BIGINT NOT NULL,
    channel TEXT NOT NULL,
    event TEXT NOT NULL,
    signed TEXT NOT NULL,
    PRIMARY KEY (community, seq)
);
CREATE INDEX outbox_channel ON outbox (community, channel, seq);
