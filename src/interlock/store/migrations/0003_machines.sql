CREATE TABLE machine (
    community TEXT NOT NULL,
    name TEXT NOT NULL,
    seq BIGINT NOT NULL,
    version BIGINT NOT NULL,
    digest TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (community, name)
);

CREATE TABLE machine_version (
    community TEXT NOT NULL,
    machine TEXT NOT NULL,
    seq BIGINT NOT NULL, -- the version number
    source TEXT NOT NULL,
    author TEXT,
    forced BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (community, machine, seq)
);

-- The truth about entities. Each row's hash covers the row and the hash before it.
CREATE TABLE entity_event (
    community TEXT NOT NULL,
    machine TEXT NOT NULL,
    entity TEXT NOT NULL,
    seq BIGINT NOT NULL, -- counts within the entity, from 1
    kind TEXT NOT NULL,
    event TEXT NOT NULL,
    from_state TEXT,
    to_state TEXT NOT NULL,
    actor TEXT,
    run TEXT,
    data TEXT NOT NULL,
    machine_version BIGINT NOT NULL,
    at BIGINT NOT NULL,
    position BIGINT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (community, machine, entity, seq)
);

-- The end of each entity's log, for listing by state. `audit verify` compares the two.
CREATE TABLE entity (
    community TEXT NOT NULL,
    machine TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    state TEXT NOT NULL,
    last_seq BIGINT NOT NULL,
    hash TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    hold TEXT,
    reservation BIGINT,
    PRIMARY KEY (community, machine, id)
);
CREATE INDEX entity_order ON entity (community, machine, seq);
CREATE INDEX entity_state ON entity (community, machine, state, seq);
CREATE INDEX entity_held ON entity (community, machine, hold, seq) WHERE hold IS NOT NULL;
