CREATE TABLE workflow (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    channel TEXT NOT NULL,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    version BIGINT NOT NULL,
    digest TEXT NOT NULL,
    trigger_on TEXT NOT NULL,
    enabled BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    watched_machine TEXT,
    disabled_reason TEXT,
    off_by_admin BOOLEAN NOT NULL,
    origin TEXT,
    hook_digest TEXT,
    previous_hook_digest TEXT,
    previous_hook_until BIGINT,
    failing BOOLEAN NOT NULL,
    owner_told_at BIGINT,
    deleted BOOLEAN NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE INDEX workflow_order ON workflow (community, seq);
CREATE INDEX workflow_channel ON workflow (community, channel, seq);
CREATE INDEX workflow_watching ON workflow (community, watched_machine)
    WHERE watched_machine IS NOT NULL;

CREATE TABLE workflow_version (
    community TEXT NOT NULL,
    workflow TEXT NOT NULL,
    seq BIGINT NOT NULL, -- the version number
    digest TEXT NOT NULL,
    source TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    position BIGINT NOT NULL, -- from the community's counter
    PRIMARY KEY (community, workflow, seq)
);

CREATE TABLE decision (
    community TEXT NOT NULL,
    workflow TEXT NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    cause TEXT NOT NULL,
    reason TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (community, workflow, seq)
);

CREATE TABLE passed_over (
    community TEXT NOT NULL,
    channel TEXT NOT NULL,
    trigger_on TEXT NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    cause TEXT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (community, channel, trigger_on, seq)
);

CREATE TABLE throttle_hit (
    community TEXT NOT NULL,
    workflow TEXT NOT NULL,
    bucket TEXT NOT NULL,
    seq BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (community, workflow, bucket, seq)
);
CREATE INDEX throttle_expiry ON throttle_hit (community, expires_at);

-- The workflows that led to a member's last mention, for cutting loops through agents.
CREATE TABLE summons (
    community TEXT NOT NULL,
    member TEXT NOT NULL,
    chain TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (community, member)
);

CREATE TABLE run (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    workflow TEXT NOT NULL,
    version BIGINT NOT NULL,
    digest TEXT NOT NULL,
    channel TEXT NOT NULL,
    owner TEXT NOT NULL,
    cause TEXT NOT NULL,
    trigger_on TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    requester TEXT,
    chain TEXT NOT NULL,
    parent_run TEXT,
    parent_task TEXT,
    slot_key TEXT,
    slot TEXT,
    progress TEXT NOT NULL,
    error TEXT NOT NULL,
    revision BIGINT NOT NULL,
    finished_at BIGINT,
    PRIMARY KEY (community, id)
);
CREATE INDEX run_order ON run (community, seq);
CREATE INDEX run_workflow ON run (community, workflow, seq);
CREATE UNIQUE INDEX run_cause ON run (community, workflow, cause);
CREATE INDEX run_status ON run (community, status, seq);
CREATE INDEX run_workflow_status ON run (community, workflow, status, seq);
CREATE INDEX run_slot ON run (community, workflow, slot_key, slot, seq) WHERE slot IS NOT NULL;
CREATE INDEX run_finished ON run (community, finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX run_parent ON run (community, parent_run) WHERE parent_run IS NOT NULL;

-- Apart from `run`, so that a step rewrites only what it changed.
CREATE TABLE run_value (
    community TEXT NOT NULL,
    run TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (community, run, name)
);

CREATE TABLE run_step (
    community TEXT NOT NULL,
    run TEXT NOT NULL,
    seq BIGINT NOT NULL, -- counts within the run
    step TEXT NOT NULL,
    action TEXT,
    items TEXT NOT NULL,
    status TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    finished_at BIGINT,
    attempts BIGINT NOT NULL,
    input TEXT NOT NULL,
    output TEXT NOT NULL,
    error TEXT NOT NULL,
    notes TEXT NOT NULL,
    waiting_until BIGINT,
    PRIMARY KEY (community, run, seq)
);

CREATE TABLE run_mail (
    community TEXT NOT NULL,
    run TEXT NOT NULL,
    seq BIGINT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (community, run, seq)
);

-- Everything that is to happen later: timers, waits, outside calls and schedule slots.
CREATE TABLE task (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    run TEXT,
    outside BOOLEAN NOT NULL,
    data TEXT NOT NULL,
    signal TEXT NOT NULL,
    holder TEXT,
    fence BIGINT NOT NULL,
    strikes BIGINT NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE INDEX task_due ON task (community, outside, due_at, id);
CREATE INDEX task_run ON task (community, run) WHERE run IS NOT NULL;
CREATE INDEX task_held ON task (community, holder) WHERE holder IS NOT NULL;

-- A run's interest in events. `clue` narrows a topic to the runs that an event could match.
CREATE TABLE listener (
    community TEXT NOT NULL,
    run TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    topic TEXT NOT NULL,
    clue TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (community, run, id)
);
CREATE INDEX listener_topic ON listener (community, topic, clue);

CREATE TABLE approval (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    run TEXT NOT NULL,
    task TEXT NOT NULL,
    step TEXT NOT NULL,
    workflow TEXT NOT NULL,
    channel TEXT NOT NULL,
    message TEXT NOT NULL,
    event TEXT NOT NULL,
    panel TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    binding TEXT NOT NULL,
    answers TEXT NOT NULL,
    used BOOLEAN NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE INDEX approval_order ON approval (community, seq);
CREATE INDEX approval_status ON approval (community, status, seq);
CREATE INDEX approval_run ON approval (community, run);

CREATE TABLE approval_token (
    community TEXT NOT NULL,
    digest TEXT NOT NULL,
    approval TEXT NOT NULL,
    member TEXT NOT NULL,
    PRIMARY KEY (community, digest)
);
