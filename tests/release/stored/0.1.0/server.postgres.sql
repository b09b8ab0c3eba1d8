CREATE FUNCTION public.refuse_edit() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END
$$;
CREATE TABLE public.approval (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    run text NOT NULL COLLATE pg_catalog."C",
    task text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL COLLATE pg_catalog."C",
    panel text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    binding text NOT NULL COLLATE pg_catalog."C",
    answers text NOT NULL COLLATE pg_catalog."C",
    used boolean NOT NULL
);
CREATE TABLE public.approval_token (
    community text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    approval text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.audit (
    community text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    at bigint NOT NULL,
    actor text COLLATE pg_catalog."C",
    action text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.channel (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    name_key text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    private boolean NOT NULL,
    created_at bigint NOT NULL,
    topic text NOT NULL COLLATE pg_catalog."C",
    archived boolean NOT NULL,
    revision text NOT NULL COLLATE pg_catalog."C",
    about text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    purpose text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    described_at bigint DEFAULT 0 NOT NULL,
    deleted boolean DEFAULT false NOT NULL,
    named_by text COLLATE pg_catalog."C",
    named_seq bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.commit_mark (
    community text NOT NULL COLLATE pg_catalog."C",
    writer text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    at bigint NOT NULL
);
CREATE TABLE public.community (
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    host text COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE public.console_session (
    community text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL,
    token text COLLATE pg_catalog."C"
);
CREATE TABLE public.counter (
    community text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL
);
CREATE TABLE public.decision (
    community text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    at bigint NOT NULL,
    cause text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.entity (
    community text NOT NULL COLLATE pg_catalog."C",
    machine text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    last_seq bigint NOT NULL,
    hash text NOT NULL COLLATE pg_catalog."C",
    updated_at bigint NOT NULL,
    hold text COLLATE pg_catalog."C",
    reservation bigint
);
CREATE TABLE public.entity_event (
    community text NOT NULL COLLATE pg_catalog."C",
    machine text NOT NULL COLLATE pg_catalog."C",
    entity text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL COLLATE pg_catalog."C",
    from_state text COLLATE pg_catalog."C",
    to_state text NOT NULL COLLATE pg_catalog."C",
    actor text COLLATE pg_catalog."C",
    run text COLLATE pg_catalog."C",
    data text NOT NULL COLLATE pg_catalog."C",
    machine_version bigint NOT NULL,
    at bigint NOT NULL,
    "position" bigint NOT NULL,
    hash text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.event (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    pubkey text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    kind bigint NOT NULL,
    tags text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL COLLATE pg_catalog."C",
    sig text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    workflow text COLLATE pg_catalog."C",
    run text COLLATE pg_catalog."C",
    parent text COLLATE pg_catalog."C",
    root text COLLATE pg_catalog."C",
    depth bigint NOT NULL,
    recipient text COLLATE pg_catalog."C",
    edited text COLLATE pg_catalog."C",
    deleted boolean DEFAULT false NOT NULL
);
CREATE TABLE public.host_channel (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    joined boolean NOT NULL,
    listed_at bigint NOT NULL,
    read_until bigint
);
CREATE TABLE public.host_id (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    event text COLLATE pg_catalog."C"
);
CREATE TABLE public.host_profile (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.interlock_migration (
    version bigint NOT NULL
);
CREATE TABLE public.listener (
    community text NOT NULL COLLATE pg_catalog."C",
    run text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    topic text NOT NULL COLLATE pg_catalog."C",
    clue text NOT NULL COLLATE pg_catalog."C",
    data text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.machine (
    community text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    version bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    updated_at bigint NOT NULL
);
CREATE TABLE public.machine_version (
    community text NOT NULL COLLATE pg_catalog."C",
    machine text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    author text COLLATE pg_catalog."C",
    forced boolean NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.member (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    name_key text NOT NULL COLLATE pg_catalog."C",
    roles text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    is_operator boolean NOT NULL,
    removed boolean NOT NULL
);
CREATE TABLE public.membership (
    community text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    role text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.outbox (
    community text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL COLLATE pg_catalog."C",
    signed text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.passed_over (
    community text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    trigger_on text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    at bigint NOT NULL,
    cause text NOT NULL COLLATE pg_catalog."C",
    fields text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.receipt (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL,
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    sealed text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.relay_event (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    pubkey text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    kind bigint NOT NULL,
    tags text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL COLLATE pg_catalog."C",
    sig text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    slot text NOT NULL COLLATE pg_catalog."C",
    channel text COLLATE pg_catalog."C",
    recipient text COLLATE pg_catalog."C"
);
CREATE TABLE public.run (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    workflow text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    channel text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    trigger_on text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    requester text COLLATE pg_catalog."C",
    chain text NOT NULL COLLATE pg_catalog."C",
    parent_run text COLLATE pg_catalog."C",
    parent_task text COLLATE pg_catalog."C",
    slot_key text COLLATE pg_catalog."C",
    slot text COLLATE pg_catalog."C",
    progress text NOT NULL COLLATE pg_catalog."C",
    error text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    finished_at bigint,
    moved_seq bigint
);
CREATE TABLE public.run_mail (
    community text NOT NULL COLLATE pg_catalog."C",
    run text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    fields text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.run_step (
    community text NOT NULL COLLATE pg_catalog."C",
    run text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    step text NOT NULL COLLATE pg_catalog."C",
    action text COLLATE pg_catalog."C",
    items text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    started_at bigint NOT NULL,
    finished_at bigint,
    attempts bigint NOT NULL,
    input text NOT NULL COLLATE pg_catalog."C",
    output text NOT NULL COLLATE pg_catalog."C",
    error text NOT NULL COLLATE pg_catalog."C",
    notes text NOT NULL COLLATE pg_catalog."C",
    waiting_until bigint,
    started_seq bigint DEFAULT 0 NOT NULL,
    finished_seq bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.run_value (
    community text NOT NULL COLLATE pg_catalog."C",
    run text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.secret (
    community text NOT NULL COLLATE pg_catalog."C",
    machine text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    sealed text NOT NULL COLLATE pg_catalog."C",
    setter text NOT NULL COLLATE pg_catalog."C",
    hosts text NOT NULL COLLATE pg_catalog."C",
    channels text NOT NULL COLLATE pg_catalog."C",
    updated_at bigint NOT NULL,
    previous_sealed text COLLATE pg_catalog."C",
    previous_until bigint
);
CREATE TABLE public.setting (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.summons (
    community text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C",
    chain text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL
);
CREATE TABLE public.task (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    due_at bigint NOT NULL,
    run text COLLATE pg_catalog."C",
    outside boolean NOT NULL,
    data text NOT NULL COLLATE pg_catalog."C",
    signal text NOT NULL COLLATE pg_catalog."C",
    holder text COLLATE pg_catalog."C",
    fence bigint NOT NULL,
    strikes bigint NOT NULL
);
CREATE TABLE public.throttle_hit (
    community text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL COLLATE pg_catalog."C",
    bucket text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.token (
    community text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C",
    issuer text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE public.workflow (
    community text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    channel text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    trigger_on text NOT NULL COLLATE pg_catalog."C",
    enabled boolean NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    watched_machine text COLLATE pg_catalog."C",
    disabled_reason text COLLATE pg_catalog."C",
    off_by_admin boolean NOT NULL,
    origin text COLLATE pg_catalog."C",
    hook_digest text COLLATE pg_catalog."C",
    previous_hook_digest text COLLATE pg_catalog."C",
    previous_hook_until bigint,
    failing boolean NOT NULL,
    owner_told_at bigint,
    deleted boolean NOT NULL
);
CREATE TABLE public.workflow_version (
    community text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    "position" bigint NOT NULL
);
INSERT INTO public.approval VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c8f-a16d-922375c9f19d', 251, '01a2cede-39c0-7145-adf5-60dcb3a41930', '01a2cede-39c0-7145-adf5-60dcb3a41930:1', 'gate', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '7a908188-8932-47d8-b5dc-5526420d439c', 'Refund refunded?', '8b5c7c50e8a6a190d138fdf837e7e40d612a63a0fe499579f5c167c57f102b6d', '{"approvers":{"labels":["finance"]},"quorum":2,"barred":["3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]}', 'pending', 1798767000000, 1798853400000, '{"machine":"order","entity":"refunded","event":"refund"}', '[{"member":"3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd","name":"ann","approved":true,"note":"","at":1798767000000,"via":"api"}]', false);
INSERT INTO public.approval VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-754f-ba40-5455daadf336', 270, '01a2cede-39c0-72e3-b9ef-795c46001d38', '01a2cede-39c0-72e3-b9ef-795c46001d38:1', 'gate', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '7a908188-8932-47d8-b5dc-5526420d439c', 'Refund kept?', 'd898de177c38b32265af3cff05718e1449ba9a7b207a1c8780019f3eaa5942a2', '{"approvers":{"labels":["finance"]},"quorum":2,"barred":["3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]}', 'pending', 1798767000000, 1798853400000, '{"machine":"order","entity":"kept","event":"refund"}', '[]', false);
INSERT INTO public.approval_token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '1491261d27b14bf4117d20144ae99b819871920fb4798d9139707cee16ae48f9', '01a2cede-39c0-7c8f-a16d-922375c9f19d', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd');
INSERT INTO public.approval_token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'ed49a786d5ea73f9182925c8bbf9d8ba06a49602865f3522e88615be6fe6c955', '01a2cede-39c0-7c8f-a16d-922375c9f19d', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b');
INSERT INTO public.approval_token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '93bac6a02278a15e4d079639c0a39a6838d14acbb095afddf89af808523ce637', '01a2cede-39c0-7c8f-a16d-922375c9f19d', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550');
INSERT INTO public.approval_token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '89fb92efbaf70cf0cdc4a8b8a6077af4637091fc90d000fbfcea2e5ff55849f2', '01a2cede-39c0-754f-ba40-5455daadf336', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd');
INSERT INTO public.approval_token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '86827d03557232da9df4b8f9d01cae6f08c6ce07b52c5ff89057e4fd65b4a3bc', '01a2cede-39c0-754f-ba40-5455daadf336', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b');
INSERT INTO public.approval_token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '4a2f4dae4e4292aa06a1241fa1845cad07efd4c970f8d2f24c76034fa9e10c32', '01a2cede-39c0-754f-ba40-5455daadf336', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 5, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'channel.created', '7a908188-8932-47d8-b5dc-5526420d439c', '{"name":"general","private":false}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 12, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'token.issued', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '{}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 14, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'member.added', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', '{"name":"ann","roles":["finance"]}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 16, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'channel.member_set', '7a908188-8932-47d8-b5dc-5526420d439c', '{"member":"3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd","role":"member"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 23, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'member.added', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', '{"name":"ben","roles":["finance"]}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 25, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'channel.member_set', '7a908188-8932-47d8-b5dc-5526420d439c', '{"member":"d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b","role":"member"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 32, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'member.added', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', '{"name":"gone","roles":["finance"]}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 34, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'channel.member_set', '7a908188-8932-47d8-b5dc-5526420d439c', '{"member":"a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550","role":"member"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 40, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'token.revoked', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', '{}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 41, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'community.created', '146acae7-037d-464a-a5d7-d66de9e8cb09', '{"name":"Other"}');
INSERT INTO public.audit VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', 5, 1798761600000, 'b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be', 'channel.created', '54ec061d-2c6a-4b56-b556-533cd14ab73f', '{"name":"general","private":false}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 43, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'member.added', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', '{"name":"signer","roles":[]}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 45, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'channel.member_set', '7a908188-8932-47d8-b5dc-5526420d439c', '{"member":"989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f","role":"member"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 52, 1798761600000, '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 'message.posted', 'ad7896389071102f576dfea7616628f2dfe7c4c908737f3861acc1c5565b9d8c', '{"channel":"7a908188-8932-47d8-b5dc-5526420d439c"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 55, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'machine.saved', 'order', '{"version":1,"forced":false}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 57, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'secret.set', 'SHOP', '{"machine":"order","hosts":[]}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 59, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'secret.set', 'CALLS', '{"machine":null,"hosts":["shop.example"]}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 61, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'secret.set', 'HOOK', '{"machine":null,"hosts":[]}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 65, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '2a9faf23-9264-4d10-9636-efe2905c43ad', '{"name":"Delay","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 69, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '{"name":"Refund","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 73, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '9a0eb478-e558-4746-a1b9-68addcb90394', '{"name":"Deliver","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 77, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', 'd75c0f21-aede-4595-af4c-f9bffca71843', '{"name":"Waits","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 81, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', 'd3dd2c9f-f8f0-45f3-8626-345f9755a82f', '{"name":"Resume","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 85, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '80e8c481-bd6f-4a05-befa-58b4f6489310', '{"name":"Abort","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 89, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', 'be86fd3a-27de-4535-89f9-92b5544109d0', '{"name":"Retry","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 93, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '98e02bbb-99fc-4756-a587-c3899979c5bd', '{"name":"Failed","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 97, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '7dff80d3-1a2d-4fda-98b7-06be8604a9f8', '{"name":"In flight","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 101, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '7c33fd3d-b175-4350-8935-ed95b1b5fdee', '{"name":"Loop","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 105, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '56fd9960-c0fc-456e-a349-d8400528abf2', '{"name":"Child","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 109, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', 'c69558a6-d130-48ab-861d-8169997ef546', '{"name":"Parent","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 113, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '23185d19-8271-4244-8fe9-92171184300e', '{"name":"Queue","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 117, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '39e86e6f-2440-4648-8952-4949fe228da9', '{"name":"Signed","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 121, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '4b7edb63-57bd-4f0a-97bf-fffadbd2697a', '{"name":"Cron","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 125, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '327fc264-6c03-4a3a-8a82-7931b1586ed7', '{"name":"Interval","version":1}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 136, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', '{"workflow":"7c33fd3d-b175-4350-8935-ed95b1b5fdee"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 154, 1798765200000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'message.posted', '728eb7b0917243e4c5ad02d345d66468b6facfe9c010983073be608a7e652871', '{"channel":"7a908188-8932-47d8-b5dc-5526420d439c","run":"01a2ce8b-d400-7f65-8694-d12c0d6fa809"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 163, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-7ef1-bf66-d71935e69a5b', '{"workflow":"2a9faf23-9264-4d10-9636-efe2905c43ad"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 168, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'message.posted', '3dade562b18b2fd51df0b22b9e2697ada52f8b43e127e552c5a9c7c630e7c1b7', '{"channel":"7a908188-8932-47d8-b5dc-5526420d439c","run":"01a2cede-39c0-7943-9cd6-d8faf4cc453a"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 173, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', '{"workflow":"d75c0f21-aede-4595-af4c-f9bffca71843"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 176, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-79db-92fd-4c820b0faa5c', '{"workflow":"d3dd2c9f-f8f0-45f3-8626-345f9755a82f"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 195, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-7dbb-9376-05a3377488b1', '{"workflow":"98e02bbb-99fc-4756-a587-c3899979c5bd"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 200, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', 'be5ee205adf9e22aba09817f91c3873b308cde1c49582f20950a050737712622', '{"channel":"eef616bc-adf5-5081-811d-c330f726ae4d"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 204, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-729f-a565-09f4f6d4b818', '{"workflow":"c69558a6-d130-48ab-861d-8169997ef546"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 212, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-7c2d-8e48-98c07c9c919f', '{"workflow":"9a0eb478-e558-4746-a1b9-68addcb90394"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 219, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'message.posted', '8b5c7c50e8a6a190d138fdf837e7e40d612a63a0fe499579f5c167c57f102b6d', '{"channel":"7a908188-8932-47d8-b5dc-5526420d439c","run":"01a2cede-39c0-7145-adf5-60dcb3a41930"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 229, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '2cfc07f68974464b2e0de6f89f51a575545fb333cc5df45df61ac131db1f8134', '{"channel":"91515e30-bbec-584f-8d8b-7d506e54572e","run":"01a2cede-39c0-7145-adf5-60dcb3a41930"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 239, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '065a12d00bb38327c35ef8a073d9121b181dc3fc2cff37b0309b6c9bb4578c2c', '{"channel":"a7c9f1cb-07d7-5f71-96e6-2be8852f0449","run":"01a2cede-39c0-7145-adf5-60dcb3a41930"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 249, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '97a4fcebef3e718deac144fde74520e1eab0efecb5a099f4347f5eb8fa2d8808', '{"channel":"c600b352-9e7d-5b3f-857a-c59a0b0f2ee9","run":"01a2cede-39c0-7145-adf5-60dcb3a41930"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 250, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'approval.requested', '01a2cede-39c0-7c8f-a16d-922375c9f19d', '{"run":"01a2cede-39c0-7145-adf5-60dcb3a41930","step":"gate"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 255, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-7145-adf5-60dcb3a41930', '{"workflow":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 256, 1798767000000, '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', 'approval.answered', '01a2cede-39c0-7c8f-a16d-922375c9f19d', '{"approved":true,"via":"api"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 262, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'message.posted', 'd898de177c38b32265af3cff05718e1449ba9a7b207a1c8780019f3eaa5942a2', '{"channel":"7a908188-8932-47d8-b5dc-5526420d439c","run":"01a2cede-39c0-72e3-b9ef-795c46001d38"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 264, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '7f1defdca2b7dbebf2bad363523a9599f45a24b1d6c14d1bb85cc1b1696b45b9', '{"channel":"91515e30-bbec-584f-8d8b-7d506e54572e","run":"01a2cede-39c0-72e3-b9ef-795c46001d38"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 266, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', 'ef3b04fe29c5f14d1d5bb6b542080101cc37ab61e3c216dba7269cf5b66e8445', '{"channel":"a7c9f1cb-07d7-5f71-96e6-2be8852f0449","run":"01a2cede-39c0-72e3-b9ef-795c46001d38"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 268, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '0ea30c497a313210368dd76c0b6b56ea17e3f7d1cb6ded0d736ddeae7786a3dc', '{"channel":"c600b352-9e7d-5b3f-857a-c59a0b0f2ee9","run":"01a2cede-39c0-72e3-b9ef-795c46001d38"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 269, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'approval.requested', '01a2cede-39c0-754f-ba40-5455daadf336', '{"run":"01a2cede-39c0-72e3-b9ef-795c46001d38","step":"gate"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 274, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-72e3-b9ef-795c46001d38', '{"workflow":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 280, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'workflow.saved', '2a9faf23-9264-4d10-9636-efe2905c43ad', '{"name":"Delay","version":2}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 283, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-75ad-a17c-ff966e8f39a9', '{"workflow":"7dff80d3-1a2d-4fda-98b7-06be8604a9f8"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 131, 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', '{"workflow":"9a0eb478-e558-4746-a1b9-68addcb90394"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 140, 1798764600000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '271ddd8075a7190a4b99ca0c33e3c57b2879e811f0c2fd812eb148855ae8fccf', '{"channel":"7a908188-8932-47d8-b5dc-5526420d439c","run":"01a2ce8b-d400-7d4c-876d-aa99f0eb5a61"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 150, 1798764600000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '78d40c474221002d15ea16f237c259f98084c3f0636a0f74363c182b33d64505', '{"channel":"eef616bc-adf5-5081-811d-c330f726ae4d"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 187, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-7322-8b7f-861c475900f7', '{"workflow":"80e8c481-bd6f-4a05-befa-58b4f6489310"}');
INSERT INTO public.audit VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 190, 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run.started', '01a2cede-39c0-7c85-9bd9-422da2a9cdf0', '{"workflow":"be86fd3a-27de-4535-89f9-92b5544109d0"}');
INSERT INTO public.channel VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', '54ec061d-2c6a-4b56-b556-533cd14ab73f', 3, 'general', 'general', 'stream', false, 1798761600000, '', false, '', '', '', 1798761601, false, 'b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be', 0);
INSERT INTO public.channel VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'eef616bc-adf5-5081-811d-c330f726ae4d', 141, 'DM', '', 'dm', true, 1798764600000, '', false, '', '', '', 1798764601, false, NULL, 0);
INSERT INTO public.channel VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '91515e30-bbec-584f-8d8b-7d506e54572e', 220, 'DM', '', 'dm', true, 1798767000000, '', false, '', '', '', 1798767001, false, NULL, 0);
INSERT INTO public.channel VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 230, 'DM', '', 'dm', true, 1798767000000, '', false, '', '', '', 1798767001, false, NULL, 0);
INSERT INTO public.channel VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 240, 'DM', '', 'dm', true, 1798767000000, '', false, '', '', '', 1798767001, false, NULL, 0);
INSERT INTO public.channel VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7a908188-8932-47d8-b5dc-5526420d439c', 3, 'general', 'general', 'stream', false, 1798761600000, '', false, 'be60ce661b37381c', '', '', 1798761605, false, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 0);
INSERT INTO public.commit_mark VALUES ('', '2502d9c4a21c4505', 2, 1798189382397);
INSERT INTO public.commit_mark VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '2502d9c4a21c4505', 195, 1798189385383);
INSERT INTO public.community VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 1, 'main', NULL, 1798761600000);
INSERT INTO public.community VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', 2, 'Other', NULL, 1798761600000);
INSERT INTO public.counter VALUES ('', 0);
INSERT INTO public.counter VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', 11);
INSERT INTO public.counter VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 284);
INSERT INTO public.entity VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'doubted', 126, 'paid', 4, 'd735264f8360cade1f407f18ce1d432e78111bc7c428ed9cbb52bdcde30b179c', 1798764600000, 'in_doubt', 3);
INSERT INTO public.entity VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'watched', 165, 'initiated', 1, '97892fce87d3081c8acd603f0222fcb8c72feb8837d6e35f2dfae63ef8418232', 1798767000000, NULL, NULL);
INSERT INTO public.entity VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'reserved', 207, 'paid', 3, 'bc441ca5bda39d87145e87ff99425c060b6187dc7cbc08aacdd7081736058c73', 1798767000000, 'reserved', 3);
INSERT INTO public.entity VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'refunded', 214, 'paid', 2, 'cb617c7af87ec0b447d6c43c42ca7c634d28ec145f05c3613c365f1f2ced4cf0', 1798767000000, NULL, NULL);
INSERT INTO public.entity VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'kept', 257, 'paid', 2, 'fe8cf8af6457338e42538ff3727ac3b0fd3a8a684bc53b21e6ff4844f3854a1a', 1798767000000, NULL, NULL);
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'doubted', 1, 'created', 'created', NULL, 'initiated', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}', 1, 1798761600000, 126, 'f59496185a4fc3fc8d101e026ad770f96385a6d8a0341981ffa87d5715529540');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'doubted', 2, 'committed', 'pay', 'initiated', 'paid', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{}', 1, 1798761600000, 127, 'b56ca72529e4c6dda9e2a52f1ac2921c98f7ed25e96a8bc2de073db4915d8702');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'doubted', 3, 'reserved', 'deliver', 'paid', 'delivered', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', '{}', 1, 1798761600000, 130, 'f6bbdfc0b8a7b2afed82fdf219b3c77be4a5e773fa503f6803b0a46bc45f453a');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'doubted', 4, 'in_doubt', 'deliver', 'paid', 'delivered', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', '{"code":"in_doubt","reason":"the service answered 503"}', 1, 1798764600000, 138, 'd735264f8360cade1f407f18ce1d432e78111bc7c428ed9cbb52bdcde30b179c');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'watched', 1, 'created', 'created', NULL, 'initiated', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', '{}', 1, 1798767000000, 165, '97892fce87d3081c8acd603f0222fcb8c72feb8837d6e35f2dfae63ef8418232');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'reserved', 1, 'created', 'created', NULL, 'initiated', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}', 1, 1798767000000, 207, 'dfc759b6965e0025add1e4b58f38a2fc65f9a40bc6fdaf839780f5dc48e883a8');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'reserved', 2, 'committed', 'pay', 'initiated', 'paid', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{}', 1, 1798767000000, 208, '832370c80b30057a4970fbc789c6113f417f0f6c4b4f4e051b4b1d6803625671');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'reserved', 3, 'reserved', 'deliver', 'paid', 'delivered', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '01a2cede-39c0-7c2d-8e48-98c07c9c919f', '{}', 1, 1798767000000, 211, 'bc441ca5bda39d87145e87ff99425c060b6187dc7cbc08aacdd7081736058c73');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'refunded', 1, 'created', 'created', NULL, 'initiated', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}', 1, 1798767000000, 214, '90d5d35c160f582e90ac8e75ff06404634f64d05440fc07624a196120e5a4276');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'refunded', 2, 'committed', 'pay', 'initiated', 'paid', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{}', 1, 1798767000000, 215, 'cb617c7af87ec0b447d6c43c42ca7c634d28ec145f05c3613c365f1f2ced4cf0');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'kept', 1, 'created', 'created', NULL, 'initiated', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}', 1, 1798767000000, 257, '3f2e4e63bfda90c1231831356468fc4c4083a7d4acb95c26c9fa985b91ec5882');
INSERT INTO public.entity_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'kept', 2, 'committed', 'pay', 'initiated', 'paid', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, '{}', 1, 1798767000000, 258, 'fe8cf8af6457338e42538ff3727ac3b0fd3a8a684bc53b21e6ff4844f3854a1a');
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '58e84e64633b0fbb3915764d15317a5ba561439b410d8bbefff17a48ad89e05a', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["nonce","7c12151b11f89a1c"]]', '{"type":"channel_created","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', 'a263764c646de87e5834538565894db9b81956f6490f19de1a8b9b31e4251ac2d87c4602cb738b9fe784011b2e022170436c8eb7a3b362e9afb0a43f7378b8c0', 11, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '2a0dd9529b2bc331be24ffda50fee6625fa2c367dabc7369298ba0263df2ab0f', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["nonce","06b8a0d30fbd7785"]]', '{"type":"member_joined","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","target":"3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"}', 'a20874a457b0517c74b9f339e51a41778e53e0807975d8c1c0770594316377bca49df7410500c75c868371947d63c6e9a722c1e0de9bf11d7c1577387453e9b1', 21, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'afd59d2580fbdf489faf09dacec91f48a46838efe5858b0c752218c7ac8620d4', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["nonce","331d0ae631d950ba"]]', '{"type":"member_joined","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","target":"d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"}', 'ee1d81e135c1e130b8cb52c323a906cf1e6c44dad82ec03d4395366ca8d9931cfd9a18a68f32a84fde80758104758f2cccc9f2a3e3f6618fec8ac1916bdc2b8f', 30, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '6f08496b717573b5340a74a56924346febf48116411abc723dd940a119b68d15', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["nonce","c7224dcc46cd4a60"]]', '{"type":"member_joined","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","target":"a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"}', '9bb9481a102dcb523e472694df1fbedae1988ac0da56bde93c7036ef0d0d6c372a63446f80921c07c525ea9c788226b33997f50a89cbd853ddb339d4c514dc4a', 39, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', '09c6344d9db4573111ab2557f720168a2dafefa035e2f327cd8e57454652b1bc', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","54ec061d-2c6a-4b56-b556-533cd14ab73f"],["actor","b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be"],["nonce","340e31b1f42f276d"]]', '{"type":"channel_created","actor":"b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be"}', 'a1dde673261e557a5dea61662658cf2e64256b4be78440fdcc8ac92d769a2f1e4b47b632a5d29226735e06427b445533a51e5553d34acda1e70c578433aedc76', 11, '54ec061d-2c6a-4b56-b556-533cd14ab73f', 'b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '6aef422c40b840cfa65d8f67a309f61de2e6beb58f5228397fd53d7c3406ab68', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["nonce","accaf52c3b86f41c"]]', '{"type":"member_joined","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","target":"989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f"}', '724fff9a9028d6c1265d25a565e6e1a4aa4cec2046a38f4d32441ec386b5ec34e86245b97805cde8a6fe7fcaa450f3fe0cd21986f60fb2d794fefd8a4347ea9a', 50, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'ad7896389071102f576dfea7616628f2dfe7c4c908737f3861acc1c5565b9d8c', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 1798761600, 9, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["nonce","38f081130c6e4407bd7235918343369c"]]', 'signed by a member', '66dffac6a79f520eaf6ae8944a90247a2e24a04ca7816926bae20972dc9170a0ea4da19673ddc0073c13701325930de19e7fe7fa0d0a8da85f9adf804cd6bd50', 51, '7a908188-8932-47d8-b5dc-5526420d439c', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '271ddd8075a7190a4b99ca0c33e3c57b2879e811f0c2fd812eb148855ae8fccf', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2ce8b-d400-7d4c-876d-aa99f0eb5a61","9a0eb478-e558-4746-a1b9-68addcb90394"],["nonce","e8633f6c1037e9bf"]]', 'The order "doubted" is in_doubt: "deliver" may or may not have happened (the service answered 503). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was f1cbaeab-4385-52a2-baee-dc0b19ef27e6.', 'f78d26cc54c75c5d3c306b6888fe8cf31f7f5da3bdb60719d7f6022974007ee64ce03ff8fb39ba0625f271fcbe5270de364dc992e2de10273b4be726a9f8e59e', 139, '7a908188-8932-47d8-b5dc-5526420d439c', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', '9a0eb478-e558-4746-a1b9-68addcb90394', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '78d40c474221002d15ea16f237c259f98084c3f0636a0f74363c182b33d64505', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 9, '[["h","eef616bc-adf5-5081-811d-c330f726ae4d"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["nonce","94a9cff1445972e2"]]', 'The order "doubted" is in_doubt: "deliver" may or may not have happened (the service answered 503). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was f1cbaeab-4385-52a2-baee-dc0b19ef27e6.', 'fa14564dd9f694f1e082ba28f92e62e787350d46df08db72f32347b1b3aa492aca58c6ff5a6b66886acef97d78b24b5394aa21b6170d9f6b04f546891ca868f8', 149, 'eef616bc-adf5-5081-811d-c330f726ae4d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', NULL, NULL, NULL, NULL, 0, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '728eb7b0917243e4c5ad02d345d66468b6facfe9c010983073be608a7e652871', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798765200, 9, '[["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","","owner"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["buzz:workflow","true"],["buzz:workflow-owner","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["interlock:run","01a2ce8b-d400-7f65-8694-d12c0d6fa809","7c33fd3d-b175-4350-8935-ed95b1b5fdee"],["nonce","f9ad1f6e271a02d6"]]', 'item: a', '4caf02868094fb85ff2190b847011573153b6f1867874dd39c47f555a15e694203632500e05ad196645107bb3a09dfb7e646be1365bd679148f9a39699c13291', 153, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '7c33fd3d-b175-4350-8935-ed95b1b5fdee', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3dade562b18b2fd51df0b22b9e2697ada52f8b43e127e552c5a9c7c630e7c1b7', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","","owner"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["buzz:workflow","true"],["buzz:workflow-owner","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["interlock:run","01a2cede-39c0-7943-9cd6-d8faf4cc453a","d75c0f21-aede-4595-af4c-f9bffca71843"],["nonce","0ac12d68121e27b6"]]', 'Anyone?', '4966f03daf3ec00502a1a754dc01b5c5009712f5b9e1da91d5fc8e3e06a45042f4c8d28ce377012f832b1de82a5e224a93ea86b32fa2a0afe85301d97e355a2f', 167, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'd75c0f21-aede-4595-af4c-f9bffca71843', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'be5ee205adf9e22aba09817f91c3873b308cde1c49582f20950a050737712622', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["h","eef616bc-adf5-5081-811d-c330f726ae4d"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["nonce","e042982f9bb02416"]]', 'The workflow "Failed" in #general has started failing at step "call": the service answered 500 [http_status]
See `interlock runs show 01a2cede-39c0-7dbb-9376-05a3377488b1`. You will not be told again until it has succeeded once.', '84f854606710c4672e15f3b198f8f0247aa0d274a90467744b0b14ff5f9eb058c3ecbc57b72a9a3d248f15208653effb1af8ee6fd04deb2e99049fa6e37738ba', 199, 'eef616bc-adf5-5081-811d-c330f726ae4d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', NULL, NULL, NULL, NULL, 0, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '8b5c7c50e8a6a190d138fdf837e7e40d612a63a0fe499579f5c167c57f102b6d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","","owner"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["buzz:workflow","true"],["buzz:workflow-owner","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["interlock:run","01a2cede-39c0-7145-adf5-60dcb3a41930","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["interlock:approval","01a2cede-39c0-7c8f-a16d-922375c9f19d"],["nonce","339b08350fcb44a1"]]', 'Refund refunded?

2 approvals needed from @ann, @ben, @gone within 1d. It allows "refund" on order "refunded", once. React with ✅ or ❌, or reply `approve` or `deny`.', '5008c79d8e8282d85cade816bd709b88ff77578af06e1d5188cab92fd3ae5cef78ee7997fd7e770679f3597febc2d1f09a81c5026a867f7dc8bd4bd6eb30fb4e', 218, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-7145-adf5-60dcb3a41930', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '2cfc07f68974464b2e0de6f89f51a575545fb333cc5df45df61ac131db1f8134', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","91515e30-bbec-584f-8d8b-7d506e54572e"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7145-adf5-60dcb3a41930","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["nonce","a37aa943eed3f27e"]]', 'Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve fb5dc53e-2fcb-4f89-9fa2-ec78cb37e227` (or `deny`). That token works once, and only for you.', '278c48fbee634fba12cec0e833fc101737a0e388753cf6fa64122e9e485e7886e344d1438c9b64820c2455ce842a8a99b09df139e9aecb5ceafb72f9bf98f17b', 228, '91515e30-bbec-584f-8d8b-7d506e54572e', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-7145-adf5-60dcb3a41930', NULL, NULL, 0, '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '065a12d00bb38327c35ef8a073d9121b181dc3fc2cff37b0309b6c9bb4578c2c', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","a7c9f1cb-07d7-5f71-96e6-2be8852f0449"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7145-adf5-60dcb3a41930","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"],["nonce","29d7c7d50bd19181"]]', 'Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve d8f32122-202d-481f-a227-47760caf9eb4` (or `deny`). That token works once, and only for you.', '03469c20c4c83c80782f61de3807fd3162a6a26381d81b40a7be535206985b44cfe9873e9a0cd37cd26074bae70841fa404fd91d295fcdc2c64171986046eaa8', 238, 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-7145-adf5-60dcb3a41930', NULL, NULL, 0, 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '97a4fcebef3e718deac144fde74520e1eab0efecb5a099f4347f5eb8fa2d8808', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","c600b352-9e7d-5b3f-857a-c59a0b0f2ee9"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7145-adf5-60dcb3a41930","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["nonce","d4aea8a56fff5c59"]]', 'Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve 4c9647f6-3b9d-4bfe-a7df-076e49e59760` (or `deny`). That token works once, and only for you.', 'e50b56821d1b93fe8c6aa368c69353e87c11fb6a6b7ace00e16ec5d5574c0a8ce57680678c78ad80bf7c0a643f5984d3e9a7164a830970a06bffd0347e1af4da', 248, 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-7145-adf5-60dcb3a41930', NULL, NULL, 0, 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd898de177c38b32265af3cff05718e1449ba9a7b207a1c8780019f3eaa5942a2', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","","owner"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["buzz:workflow","true"],["buzz:workflow-owner","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["interlock:run","01a2cede-39c0-72e3-b9ef-795c46001d38","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["interlock:approval","01a2cede-39c0-754f-ba40-5455daadf336"],["nonce","6b5d3e24b600f987"]]', 'Refund kept?

2 approvals needed from @ann, @ben, @gone within 1d. It allows "refund" on order "kept", once. React with ✅ or ❌, or reply `approve` or `deny`.', 'f9596c738496364ec5f541cada3d78bdd72f829e93134d3034cf314040147587cfd3dcf89c4002567337468167e7f3f795adf52e855721768f775733ab855280', 261, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-72e3-b9ef-795c46001d38', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7f1defdca2b7dbebf2bad363523a9599f45a24b1d6c14d1bb85cc1b1696b45b9', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","91515e30-bbec-584f-8d8b-7d506e54572e"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-72e3-b9ef-795c46001d38","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["nonce","ecbe043b8fa91319"]]', 'Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve b4c86a28-7630-4f5e-92cb-20e875bfabb4` (or `deny`). That token works once, and only for you.', '3c5f0c2551ae1d671f44fdd8cdc418849f5feb0b5e4c45b99700d895d890cf9eb5a8a0c2abf799aa6926ba12afb5fa735dfbea3172ecab76b8c1711cee7be4b4', 263, '91515e30-bbec-584f-8d8b-7d506e54572e', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-72e3-b9ef-795c46001d38', NULL, NULL, 0, '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'ef3b04fe29c5f14d1d5bb6b542080101cc37ab61e3c216dba7269cf5b66e8445', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","a7c9f1cb-07d7-5f71-96e6-2be8852f0449"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-72e3-b9ef-795c46001d38","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"],["nonce","8d924a9e4f209c0d"]]', 'Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve ecb0adff-cb3e-4890-ac61-d4ab49fd2ba8` (or `deny`). That token works once, and only for you.', '9285d329b021b75677fd96126e1025c37ae663dac0197ebb67b2c3e75a659ecb03af7618a7b43b4e4e80cb887d29fe079b49f7e859807a2b3be7986d1229021c', 265, 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-72e3-b9ef-795c46001d38', NULL, NULL, 0, 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', NULL, false);
INSERT INTO public.event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '0ea30c497a313210368dd76c0b6b56ea17e3f7d1cb6ded0d736ddeae7786a3dc', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","c600b352-9e7d-5b3f-857a-c59a0b0f2ee9"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-72e3-b9ef-795c46001d38","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["nonce","2b9ca07348b936d6"]]', 'Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve af0dff51-7af3-442c-95a6-1fee292d15cf` (or `deny`). That token works once, and only for you.', '1bd237b7ca80d49dfe7fecb46c9e34b5a7ff482f2cb5acc4f8b2adbde39ae5aafc65469b33582bfcf5f33b61c510df7fa39987676e48f104cb280e8c692b648b', 267, 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '01a2cede-39c0-72e3-b9ef-795c46001d38', NULL, NULL, 0, 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', NULL, false);
INSERT INTO public.interlock_migration VALUES (7);
INSERT INTO public.listener VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', 'wait:2', 171, 'message_posted/7a908188-8932-47d8-b5dc-5526420d439c', 'reply_to:e97dc72302b9d2c579fedc65', '{"on":"message_posted","topic":"message_posted/7a908188-8932-47d8-b5dc-5526420d439c","channel":"7a908188-8932-47d8-b5dc-5526420d439c","entry":2}');
INSERT INTO public.listener VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-79db-92fd-4c820b0faa5c', 'wait:2', 180, 'webhook/01a2cede-39c0-79db-92fd-4c820b0faa5c', '', '{"on":"webhook","topic":"webhook/01a2cede-39c0-79db-92fd-4c820b0faa5c","entry":2}');
INSERT INTO public.listener VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7322-8b7f-861c475900f7', 'cancel:0', 183, 'message_posted/7a908188-8932-47d8-b5dc-5526420d439c', 'text:d1d213771f2ba7177ef80ace', '{"on":"message_posted","topic":"message_posted/7a908188-8932-47d8-b5dc-5526420d439c","channel":"7a908188-8932-47d8-b5dc-5526420d439c","rule":0}');
INSERT INTO public.listener VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7322-8b7f-861c475900f7', 'wait:1', 185, 'reaction_added/7a908188-8932-47d8-b5dc-5526420d439c', '', '{"on":"reaction_added","topic":"reaction_added/7a908188-8932-47d8-b5dc-5526420d439c","channel":"7a908188-8932-47d8-b5dc-5526420d439c","emoji":"eyes","entry":1}');
INSERT INTO public.machine VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 54, 1, '5fe4d385b685157435f8891d1b3e638f529612c2e5a5304e9f194fa5f5fc82c6', 1798761600000);
INSERT INTO public.machine_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 1, 'machine: order
initial: initiated
final: [delivered, refunded]
transitions:
  pay: {from: initiated, to: paid}
  refund: {from: paid, to: refunded, requires: {approval: ''@finance'', quorum: 2}}
  deliver:
    from: paid
    to: delivered
    effect:
      url: https://shop.example/deliver
      headers: {X-Key: ''{{secrets.SHOP}}''}
      retry: {attempts: 2, backoff: 50m}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', false, 1798761600000);
INSERT INTO public.member VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 2, 'Administrator', 'administrator', '["admin","keeper"]', 1798761600000, true, false);
INSERT INTO public.member VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', 13, 'ann', 'ann', '["finance"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', 22, 'ben', 'ben', '["finance"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', 31, 'gone', 'gone', '["finance"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', 'b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be', 2, 'Administrator', 'administrator', '["admin","keeper"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 42, 'signer', 'signer', '[]', 1798761600000, false, false);
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 4, 'owner');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7a908188-8932-47d8-b5dc-5526420d439c', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', 15, 'member');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7a908188-8932-47d8-b5dc-5526420d439c', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', 24, 'member');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7a908188-8932-47d8-b5dc-5526420d439c', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', 33, 'member');
INSERT INTO public.membership VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', '54ec061d-2c6a-4b56-b556-533cd14ab73f', 'b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be', 4, 'owner');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7a908188-8932-47d8-b5dc-5526420d439c', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 44, 'member');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'eef616bc-adf5-5081-811d-c330f726ae4d', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 144, 'member');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '91515e30-bbec-584f-8d8b-7d506e54572e', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', 223, 'member');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', 233, 'member');
INSERT INTO public.membership VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', 243, 'member');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:174cc949fa83618dbf7625dd9674cb0361bb5a13ecac123aabcc73c8cdba544c', 1798848000000, '9d83b68b29c56cdc6a63b26c326793d05fbc0138986b17861f5e9e583746331d', 'v1:iJveTPBWZm83y3TAqLb5cQm9HwnbYkIPfNvzYfznBYrk9K1SWjMUb5NqTFsKJehR/nT/ZNkFo+LmM9jWcD8nzJq+ZaFCsLsLKzlli78QA8dT+piJdfZ4z4gax2sM9WwSVNbZ8X+TwSgsBDo3LA0skTFpmvrl61newrb9QTrhAvWDIgeCQI53M33iXk73qL7So1nauNNF5K+8AYGnsK0pnMxCkcFGwAaew5e+v9EwngEeBHaVXaHo9vgL52fgM7ur5X3qhcGN8t0RozKBCFxpGoQApA4vk8xW1OtswlZkBCQdr0G2E/q9givVo19n+/DGv/676R+XUhcACSNE04D/V5oLrH+uPcZ91oF4c8cTL8GQN35YY8SZAXPjuSUw3gYiRqBBvzzRUI/TuirdloxlQxRbxrG/p98BrOhOdVHDKT/mcFPuKZrOM/qUa8L4+ySSXy5YKVgskPDxutuG3DEbGM04WdyMQmrWbCCJw/IZ59dVkH1LStwEM1HCKUKQPUBXpJ6DViHI08OWs+sAzOJ0Ia7MLTe9vcamO4Nx2MKz+OVCqauqTFsu0uP7cFPdPoKDr2Vs83GylmeI23QXrsP8KP8SZLIOJq8TW5p40Ep4tiqVvldCFa1tcIYJq2S2GMX1gdLliivWCPNVXGDVmB8gDqUbi70iTgsZweqDPjZa3oEf0d9rl+LQho9l3/f5uGipcZJ20fhTj5E4p/iSyExQ0ZA76bM0spavHh6wGVaCs6EK5anQ0vdho8Agd2ma1uAYTCCz11ZAh6jSttMUKC8j+VB1pKb2ZJeJUhhCmLtfRiT0SgbJWW8oYxDWI21YVZWVh8a9cT9m7o8a8Ck+oEI8ee4LPQWE37TZrSApSkZgepmtyi05bSqkL4MwYxnfU4N4pNtMM7xmoX2pBodVII8aHS7xjcSdWXpWRcmRcrEHpxl6iMjfhXbxjudPFu6JPl5RA6JxWyNzuogdTileuWhF5MlXEvQeXz085Kek7R06HEkI1wVGyIkJwYni5oTqpV1/CQAjHxCEmhbVvC12Rc+6xB1OVW/+n6ezItjC4HFPk+OSqHmcbZnEzd89AjJEJ+/knG3AoiKjV41GeXqLKTyp2BahcQJ9zWyWYM/vNM0wVwt1O/SXjh6bkUiz652Qb1NGONdNSsn5JTwf7ZSFy6ay2dzLVb8=');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:f2f6a01889951edcdb1dc93a152a36d1b40e778f2bc6ff90cd5a83ebaed79201', 1798848000000, 'c12a39947ad3d8287f3eac646e7452935b16b0b89e68656eb0252a7dca4ff100', 'v1:Ojv9XRqaZz6pIo6UD65O6Qy8DgySxe8AbRP7SOEdj44e2wlVtCMOFG9ZftsuL1UYafXar/3nzzeLcAMAQmse0JQ5KUIL+ivq2LeJXFtlNf9cRKXTGi0j9wc+2ex3QLRbyinIiORPb+P1COvDcae54pA4jbDxGNUK50ht3G52k94TH7CGUzk1Bj2TAOoJe0QTq5O5W5mt4w26OYlw/+w3pNdaEZsh6vM/Pf7sGQ2sIzhvRJN73FnPT9TeMeDTEo1R5MTKukLnu6wvVlmMSo8KmqVChzG08TbkIJXkUgOr1l3AvtLGVjjkOH5ub+48sTClBApfah5c+S4n1ulOGAszCfecsRpYOlQmzUZgMhyGfsIl2LIqpo142aKKIIfeRIejEa8TnUe+z+DngN1Gj1ANeMyevkd3f/q/p6uhdCG7nLKT0A9rgvYfey9Zhtwbokj/IVZgeBWfoKzLs7ar2M9A/S0+DlIEkBtWSHOz4SHKrAf2nPDdxmUSCwvTjAC9pQ/mHjnzI0/dcD5CELMLcg6aCRqeu+gfESRLfkQQQJPZfaBs6QPtQVcmTKnyXMYXoQw9alhXqz739C1Q2OsFtCFU+3b+ZNQ6BfJC6NrWnwlcbwmQtWfOOmf5nHji8weOF24Teg2pdi4HDPNNhLAGuWRqY5cmItTZuFajx9lP7jFmzHYtKBnqcHsFJGHgk1PN9tt9JPQL0+xPxs/tFIz7QKdL4QQutzVcRGNi2Cki0T9fug8znsr+z00HqQ+JEP27EpLkDPAgkYxiunt0bfHTqM2SclkzXLTvqXxwqF0IfaMjFSHF0Mp/7wX3vlLXFlVMFjRbT5ZSH4Si2qfJnTYIZPAWgOlu/1ODijue9nD+TQ9sWnQW+8kaATwqOvnaP7y0xfAQcLG/f4zrdXsSOF40oNnuTsLRLtlciQSZgcmxmYjdUwAjMVNjr11HofyzrdeOssJCAVXOXlAKQeuXP75lOW4aR1x1p29DnICYM+f+OHhaxBbLkDf9gtLDiLlEb9nf1Uow40vZE18n0pkLKjjnu9XQend8prk6/nV0jl38goTvbJg=');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:fd9b6df3cdbc3d35b9a3e634d9ecba3765eaadb9abe4bf13c20cf8df089b8a48', 1798853400000, 'da0a87f02ce3623279145a9aeed082f180f54e46ad009a78512f0beac77d3541', 'v1:P4+L5d8HwfGXu1GGTW7Sqo73NBxIQJy8NON6M3wCFu3P/9BadWFAlENn74nMR+m/8cKQfJFDsLZWniFQyrUgXN4AdRj7aWmwwFfPGGkzSDu1gg8TQCef97lOYqd52HmdRD9JT5gSV02FIuTacLGO9ZS1ZUjsBUhLRzsNsF6kbhC+8VNsxBAvKWKPeVcwm0nsdyeI8M4Du37eH/lq+3iiHXbptrpxzdU1Mcj/RphiEdSGrFpfPitmthQRZ7D0KSChhZmS49cy5RgVM805brVtr234gJE5hhDiAhgtx+8WHePkjhTKf1LMTDIQwDc/gy71hC8V3zRf5UzK5LBq/DtO9sh+/t6fiBdCQt60vPBhIXg6e7rbxMTmUYwdBXWgzBkxIH76gQNNxJj88xTZ0e0laX1gsm5oFs76/dFPtUnGYiUD1iL5zbYRzI2BVZhcYtnWjBUFWix/lH3WfqiQZWbuQgDI7uLW7FmJkP1DDhQaD/A2eXctbN6aF2w2EV98kRhanJITNwmjLqvxjZpoKlsg7fHVkYhWUNKcOgh7ZjbgJpN/uKd84SyS03SctUJY9s5g0quHZlu47Th07WEaEycEzc/UmCHW5nfv86TsxUaEvixZItk2uOx2kVMdLQkazmxs4ey9S02sEK770FQoBUP9hpf/xrk2rin2BUdWVo+tIwbQLIwgDe0k6wrDhazK6tT2Un2Sfy+xSmQTSVJgONLMmdMqwj5E+GkyijOjLDyeawUXFzOzHUQO0wMLKT0eOUDa9hE90UoGBRy4urU7OFiK/pk1PszmUhw0al4zkkkWGH659GVQAOM7HLgYIc/me2L4tgNtNysHcBn42bJ+flAVheAhB3D++8mj5HAdEj7nkh2Gs/tmG0UE/lhpSqV6YXMRUrNRPBryTKQwUUErJjReBposEPPMtOnvz1IyA9MyImUZOLHdzL+QVJI9B7+qWubcutZrjVCAq4kHD7RMorffMv0ucyeXB9miIpmFjes4XXdSCSb2NDT7YEiOez+RgOgw7o/r0Np6qw6uP1XV4TcQDEkWRtvYEOqrPLrDr/LZOCI/ks+KA4pwFEbyR65E0IH1ESMKkFNGfDvkDkTa+FGQ/LTScikjq7F4zVktLLVyWfT5IaQWsW1CC3O5s7G88rkcPpQPy/s/9jnZWbdbCQccuI212qy/TEI+5JtagdThcheKSbvgr7NxDZ9iiDhGYK14Q13NRJtT5H/HIy+kkLceBlPcR59mahH9rLa16GOYlRSeYwli3zZenhEot7Cotc7w/bUGp4m8ZJ/DEGweuAbYPsHsa1+OTPpQfuyHH+RPWtSc/9j2fzKeK8rFK8DYJBXCsj/PpG060UuR84EMk5rycC5IJVVpV5MFsF49/wXzZupwki2k8lB91jQ4TQSVha1yLq6A2N/7ex5S51jGYSkh0DZplQNDgLdJZQIJbtT6JxeEjPwyUs1GhUkw1u608QM=');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:008dbeea69e5e8f83cf965928092701245e72e81f68f3665a5600eea01162d22', 1798853400000, 'b671dda328dab4c58567fa0b4e09ccd000cc92e5f3d6362436e04e2f57bb1c50', 'v1:uT0jrd77q2gDrHrTkFpK5zKyu8cT45ourbyauPoMhxJ5uiwoO2PKn8HcKMFZeOTWkka7S0jEms7AslJG7pPcFsXCVRazx9wXk358pO7fLNG9G//5Hul/MATamdqZ4aPmJHR6ueb7hwCbR/bSdYilWCocVcN2XU3UuZPs46QjfeA1ZYzPGIHykjkBmkHVKiZXUYE16sYW/h8LzCBfCC4cpOtzkVnsGqZ1ylEm5F6z+acWOR5lfNYaacPNOFIjn59tBihAzk0H1TWCGahqtxudfWvl6NRkOkqKqJcTYuvNStUmgsXqpiiaTqQMBIpRa9mq9srEXBO+7tmA6hdAzWO5veZ9j4nqDnZwfHlfP8ao6fEPeh4wAwuJLJPrfyPRVhZMJ21YgwMknp9lYn17X3EKG1WN2llaMvPYM4bq3HBuVtCPmlyRSNNKgpqqb0cxAObMl2UbM6Y4yZDAOmgSpXjqH6NE+cnpidT6zou3cUIe1mKkHSl65AGXwkMJN09ip8RCR9BZECNSKjyzeRUr0y81hov5y8IAFCw5A3yUdjcSe4tbI00YTwHGbP6JIGKCUJ+RhJrk1J6qxkPuho1QitMvehgMf1+bXZ1R2qBpTE5R8VfA0H3sraXN+Psh41jlhYXyfmweS7ehcfnUxaDIV1nSy8dFMdIATVi/ZqQ+m9r4H4LRw6bo3JCCo7Wsh79LrJmHyOn1RCCgBFW9cFO275ip8lurKv3GLwx8NneE93bZZsjd9tEix9kvB1CbMXc/ZQLA8IC+spHJ3+gCDNvfFu92P7SG2couH9Cz/PWQNK5epK9S2HU+ViWOIdbEIXNJPL5WKcKQ2HRMFqK+mfy8zsGYDnmHFlNJCwpJbZZ4whdfKL/xo1EpBI5vaPQbVx+ghJqnrmGvUM9PiHH71257tvMitNDGG36hm2XiOnmWUmr46ekEeMqVNjlHIlENHiF8R8UYzem09Cg0C7FRFGzQEZjSVAoDUdkiVPCj2kJX4zM/t0ZbY477W1szhVSYyn0PT08LVqUnL4NEJo1sTG9oAMgnGns0vAb/OwuVyPOQMmozrGNVDV+bA2AWNtRyVk71H+vrp9wPob8EP64RYiNjwiix9TmLn0UBJQnQbdQKZozXzbzwuz8eeNenS89Dqdy7NZhpzYC2zHcbGrORh5kcHlxbezm5sUi+HiXUcYfJlXNODPLyNX8ACAVtj/S4HqeTQ40elLlfDaWd2tx02XEpqYTYcgq7LYGpUWV2UXE5CtTcDBl2gZx7t2FqZH/WE128BXRTlt6rBv8wdMQRED8s/b72bn61GDYuk5zaJO/Ux22zRO5wtuXyoAGmsSocZ5jdmAM6vKHu3yHONUl4LuGrjvdWfddqjLg/bjYXgV/2wAnP1m0ZR9mFcEgCBwudtXvrYaR6cozleWxq58BLgka8ohBghZmX/IHOnJK77jimEP10CNFiSVK9DSqJ/A3BZjJGI6wGMPjx2E2gJ/d9ZOZLxYhOOUjyd64l5JhguWmqGhT6TrqiYTDaQDpE0w2ROYcTfXyfAJw9MsvlLPY9oUGnVGHUaXmbJhRNNU6pStwARn5ae5uzD+R5zReycdBaew0oZ/WiSVX4kZHX');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:d640c7421da066618a39daf4266da5f61f66a9b1afcd626481b831a17064965d', 1798853400000, 'aa297f09fb00fe9c8575e6be7dd345e7ece5188dc2e4757795eaba4ca0ae7adc', 'v1:0EFUCFy/W4EYU9vVg9GenLNlF9ekPWkWmTt0o9cjOmuyqKTgrOwG50wke+IQAzIG/1aRsRIChu+HIQilzgfA2ruMe3GRZ1R7D4l1CY8ievaBPTQXTeLyhzXnqqLUyCMiWPdS4Y7bAYVelOkPUkSGho20XRbeSaM/m/n3btlvxwpw+ZTTnvP47u3lKCD4oWTz8hI9iuFK1EYXSIjb0qF+eONlz8gWAIdfYY9C4k7eeNZ3UnMZn7oFqgazuWVni6ZBsHlcOwKrQ3kUQtC2Lpsvjuan9uoYFIArFRzD96Jjl/dyv54KZPZ9d6autGawU4XozL4vJbD4ROoln90yaVPwpC/824ulfFYADs2DwUoyBaMmbaRAFEjcuKZr9KSfrPsG5zo2wkOAmQuyz9ONZEirMpkhIXcCh/lZoVsnRb5qhMUr835GI0cqCF+PZy3M0epFUhW5pDQxwzgLy1a9h8M7DPll7ZSrFbYqACksaIZ2yjxm3MLj1FVYPOyZZpuCVqqm9xnFqxBgdoN78DdCSEw9QhSbvGF4oNHTiMG1NsA4JXOUThfeReK7qjc2HNuVmhQ0dAhg1J2AvHqWzzMrgzzkv9hZ4xxU8Gtn2jHE2H/NlYyPA6vZY1YKokQcAiQe9/G/r810HMFUp1koSgnw07joG4DXe+JYkF6q6oM8ieSl4rwCv2ArVYuJZxXi3xTVYYgxG0kvI3Xxk71oCTjww5vphl+3i7z8vrRJVSdCPC5C8ktruf4uqv7Sseowj10VLe+E35yrnoQfoQS4k4KA5+akVU19nOo6hvircK5xiu9wqN3QJzMavU9CQZE8I6e5g2caGy0l8Lzygy9aVb2xi5yqmBVb8N9MlXru8uPy+oHj1xGuesDV14IHG9BY6bFZgjizS+KDDhc+VM+5MQv2B2JdX52XxH6N9cS4jNm0K2QdgiNSa+UnZjHDxkGNRRnTNPjoMQQ/zP2VnKNiwzvlpKysl/Jx0fmZYVa0t/L9DYC7WHoMkMPxHGYamtlAFrvnMd7FKfWAM0M=');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:031a8f0f659df890dfd53c92e45295b0f14c997185bae46e168831e403b273f7', 1798853400000, '1f4cb0e48c5e9518b9a77c2e012aa85e1d55e185c4634f0ecd5d7eaee4a8147e', 'v1:GtRvx3yRhWGaWB2itiUF/i2O7Rbyn/u75EekMwgujVLG4hZQZjR65/PH0A2QpU8h842T9L0t1jbmIYw578UG9NvgLaUMLat/MS0S8dh1FzjVD7d4xz5OSWuL+n25Zh5D43TO8/IvKswP201/Rfvk9to4zpZXRIrw++7jcue16QpcfDc2Ih7tnmGvSrv+O0V8NBTnSbHF192nEPsmcGjA+JCWACmUbI5Pei8Rvgmtgrr3VLqDgb9ZE4vzyZFvHcvnCDnBM7Yac11fDy93jTk39PH0Opg0qx39c0/SCVvtIhbQ12Y/kE9jKtB9EO6dp4B2OrMztw7RvoEHyX7Y3i1AzHinrD6TePzMQAQ7Nw8Ilo6tAVtGlgnGdsOmCAw7T1EjEERi9Wxmgtzbzg89fWgsmgbRzgy7aIshbrlgp2atOsvzYOMSf9zeM013jmGIKNRLwSnPM+bPYGQE/6DmILT96dZ9gUoxEqj/oLZXGJoiSs660x1UzqNzr2ecxpOCy0bylK7rPJ9Q2Pg8OfzzF1vp+UCjrEf9HMhsfQsHa7QGW6pXUunUZu5mntUzwOp+Fn9aWNIA3h3BjlXkDmtMbgqRwscD1Sdq8fyheAEXnW11Bvc7WI4UsRi46Cf3l2tMbEnbHihg4oEmz/iDtB8bRE2uuivED47cy1doGQ1Ad3tdj/JIYYZMNMePGwW6OQ2mmYvO/srd8Wh0g/MEnup+FATYBaiMwgwY6e2pxz5pz0wRo2hdzL+8Lfk7Gc+FU323dITOjGhLcBPtY0IXq6V5W3shFUJ/7UJl+xMLVfjZq1GRKzFxvFWWF9BYdhb/mqvKrZwsexHilWdFwag3mWoynAN1nbkLgyIE8aWFaw7zM082Q2RqrFjoGJSrvIQlcc+8V0htbjZD65csc+x/h+yCPIULwC7uzT/Pc61wdhhnQdfpIv6irTBvGI9722Y3UR15IZ1YGwSHE7kViTknty7QcvBKLxDTGtTYCy5UwsvgeOFNn+KCdjHYcMXjR+T8OzQYhp0/1jMYBrM=');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:5f7953f7c9b6ba16602898e540795140db39847cf03fd10d32ef636cded0360e', 1798853400000, '8ef12ec2373f49e70f1083c6a627f55ae6ad4d7b73ae00320435a4c9d1213fa4', 'v1:kEABK3zVFVlhx2yE8bKco5MUUH/JlbM2xYPnWtMOxFpivUb9Ae/fOAzjS/jvzkV0o5gwP4idcvA8/9sjQ3u9olAf6b4SwXH1rR90E75qUOeSFsuEDl7teEUh58+Zxk5DVtxnnWfECWPy1DDQXcUJZK+g/wd4xM7+u5AbhAJUdbwzEX54G7o94O19e/6CkqlZcsl4tgn16YiHYZy+wywEds+Ob0TL9wUR5TSi+g7u8ZW1DvhpG7mSXaUKTO9UwlB5Gd5NQ749VongblAl2F8xMkq/32nx6cdxNq8Aa4nbrNBsM4C9t9i+aklhTD5I3cn/arXHHpoGGcA1SLRGn2EBZzCcvMJnz/2DmJ/S6IZrbGuy+ubAOCAs7uejjhozEjGi6XNfBB+m0wut80yd5AWBLQ9f5QIVFfAj1f7lqNpxYTIhJq0xKF+ZCK34w+fCKD/MPKs4TrwQCtG7XIbPIXnt2jAKIQIHJRyJQ0yi3dy2zRXWbYm4nCoRgACXhhrDmwHLBHSFcOgffDoK8Pk5tagIksjvVOi1IpdxmlX3uxhUlWmnQlNquwS1NrZxZQMX8MgrWREivyP4t9EoO6Oi/nLo2fHObZIhDHe6ykcTYzXDgZTIhW2mfduQePvYIlIZ/gP2T+4JphUBzYedshsKURSDG6k+BWZD4/phP+sDD8LMgg1iEIKiEBynUvq6c1K4qPQA5nl0oK0siqO55af9CxGL3dqYghTyoJ4ghkXME3D2I0H4JPY8SzaCiHqlj4uFYfmqkjYcgee8VTQTnkpqwv+LzY0MmZbg4pFL034sTU17G9BvCa4uCKx5Xl/X7tNpI6aE5i2f/4DVc5ewTQORHP/wwn4HXsL7XjRWYs/hgZlhjL4FJk1W8z+4P9padwbaaDMhQ+sl5LDWJhF0Rx52rB2HG49HJItg/3X0GLhtJpOVwrXVpLgwIl+jyTuyo4kdFoiQ9j9MwSZQME6FPAeSazf0MxSXLUYHU9fnZfOWUQkAlyNotp0+wocASjG010ulrv02Em97iONT509aqhwjs9fkuAFtJXO3KQzNJr0r6OeoewyHRBHRqtBhf2bhkFZJ/xfpuIi62qK/0sqLUMShh3PIroKZJ3CXTBTB50deBGCygdM5+9ZWwI3l');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:c0d03c1239e01842d73cf046314bdc7de6e5d3280afc9776262f78be40a95bab', 1798853400000, '2d656673064f7022c1e300e8e493cb4a300ebd79d83e215b09653c1cfc73d84a', 'v1:GfWWKdPQNm1wjAm6/wPzqvFD/KLF3wUiAoxZvMbt5Uk1TAprxdy8794axu2ybz/1b03ZMckjffGDw6GzSj9nuh5yn+PSdYo35A4fAD0XDlFFS0tc18vcb9uIPQlGvpYwDrMDjtp/2oCNGfgxlL8ZDDbR/kWK/94vdDDFIafObPJas8HT3z2crbZHvChyFxKO86XzQy95gG+773u7x0PaCCULFCiwhqvfxfr9bOO1eX5L++2zxMngxMfoBJxQ68oC0wG4DKFSSJDl5upRE9Snp9ie7OnYjSfTg7iAx6uzMUmQpNGb2kao7wDCfyVNiMwvJwInYGpFhrU9jc0uIJAk9I4HjthibMbN8HxR7opEm7ryvbvKk5oZHSPtZBfpGlatYzHYpjFCqDpr1RX0zLikBV1VKwjo+MYqBywODYXDTsZC97qhncgg1YqzGnlxWSKXAN1awtlXI8GtVCiwBwO2vZdyES0+5RhXheytSL05TYD7A0184J/6XhOjF/N4IRBTmFydIhy5Ah4RhfGTGGO/PgBDaY84eVuLiUw3GfCwXw3nLppy5/21PpKgUIPCFRypIpxBFktTtdIu4qtCBcgA/qTMZy/4OXgaNGD15m4e2oRvegt/0iZ3LCPuxn6xycQpKENCNwH1BjYYYBNn116MZHJqcFSCdYesoOKWnZc1gi80ez5/uaqns9h+1HZmp0jZ1e8uiYg5TShKopanSBNmMn2HUOi5l2DHafnBWdBy295U246/4vJUSadlpFD4x4F2FrGAzbRtalAkr+kiaYKYw3t/UhpzOZ+xkO+MHA4Sfu/6pjAxMrYENex9e/HaOGDu41WSYwrjSqoAbbwWMnZ7sEfSlbUm2w8bdq8nTSbIthLEN9hZz3wdHs0+/l3LtRNulzwT7JCsVfU54Lj0ZWV+UdEqXrqUA0lJvLnuwysVkJiYI9h7NN1qDQdOgSADxYPu97IvOBqhiW/jR2C0T6v66nXxOVjf2wNfUnX+W+oHA0PUpNai7hBO6fE9iTmabYWVGu93MKYg5eWzN2AhTyjQL+cviIJfON0AXrHBEDGRkX6nYEEnsMPNou2lECIwlhQKv2khOzseNW7X6WmpR1ywpZMhi6conJzXjP0f46oIT2aOs/sSJTDjiUB8uReWvXUyHhtC/j8wDVrtDP9q65c/iutl8CA=');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:fed1ce9f9259663d94839735b4de9d70c4f38201af6a980d5e53cfecfae97466', 1798853400000, '558d04d5d55f5ba570f90b65b76c206548458eb968b1ab7a4f4ded28af525b96', 'v1:9m88qvQdxRNVGa5+Yi42gSx3KKL7G5BW1Y6iweIJgI9ggijBkuAR3enOZb6bo0FG8bg4YXUrppG8rzzrdgTAlv7sgaFoX28sGnCYJZneKJAWGNtwedh+52wmWNMNKc0C0bh37pcDpc1tf5Sx64ug1XEVpeUkKrn4N2RHSi3bCauiPWkYtRqlwj5uMcd6OqSNUBxyXj9a2/OZFu8rQJCpuAtPk6GNGXxHcocHzABe7vAlmdePO3zNQAbEaq89bY166jR9KTKkHbH2c6l6AewvFp9kJWEgsHNAk7TwrrlKtudBzWrYQeqCJX5Xqvo0ayhdH2v03UWihMBCzp86nhOH8UZtOebX97aZd5K0coog4GhervyojZKy/opKPhsHioOzHZGyR2lzM9Zgd4o1ma6BQib9UmyZq/crwXLHwv2zjXKK3ImHMcr7pvJGTlSHkjQ3dHkKmnBao3YMyp5anhpPJuUZWjMX4N/zNq4FghJgCzevRBWUteWgRJg4n1j9y4MdSUtSqEKtFORDQoTXZ4HcrVtf7zSqu1nNfZGY/g8fvu932Ek9cQLxef4POQJrTiqIB/VNjIOg2UMpg8vFAdpurfS1hWvnLi4fHzzNAvGpVyInQeIDVtrmLVFuLhYxZsm2ACPregZQt2DmBw9WcU5370VeuKSoBECDGnGKFylbRCG+3sU/gBJuwSh30w5k/1VBqp7S3Fm5uuBXNcGODrORShC9ePc2Rt0xdtHpJp8y2+KLjb2Lh46OYefiwHEKV8wDfkqwNEBNcZ4Kjmvw0A0WO5dPU0eRjOeR///xIwqAb32ht8wo77FwdoI8WnsZT0fVRaK0iN2MF27ay+cFxZahf4bIo7FSPXUe93QGEMtNb0jMaEOsP0qYOXaL83qnV+/KB6IkLoN1YBfZN+ERwrxbidlEiuc/kOtpK+gMVolpzcMbdNWbb2gCsZN+f3jEnrVGZpfmocrHTTfWaVwX4BlFQWj3EmQoYG9GNiV2jEIsBKIGX+O8UgQW0njFAVLGiqLXWKkTIvJcCmiAuWVAk35YY9FNTASup8NnipfEyRNEtc2DkURLu8gcadioNdQ/mu1JnP6064KFmn3DGrSjYowTH6WGbnKbyabp0K3FqxGjcRtfPROqA3lnKpa09OQpFQ2ILEw4kXDNd3IXvX39vFd4y/YITkjpoPWnJvsPjmjjmfUvwOgQ+fI+IVNbLk9ipFIw9nlMrL+Cy7lKsQCPUi1rCmBPb0TWISpm3OgxnbigaEpmUmw7sjvt67pUyr9CbbMrhtl+cmkpFg6zHDQAbvuF3d2b1srzCPGG/U4+3ZfOUeX+GIetqvyk8DasaT/odu93P6NT5KyOVEiShhKa5xqCir2xuCPQO5+c+uEUjD2RN3lchS5b0o/Ikg==');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:7a3a94a8ca2299ff8fd42a903dee78936a47f30fceac3ffaed13cd4d2267ea97', 1798853400000, 'b9999feef19cf5a6da994fa9378ccc11cb1d4da327f853daa3430314645d170d', 'v1:7YsYrlcw4aw03T2DU8nysoNcJ5QvT63qoG2gEZScAVQYB2NYpDmQvUlyXWDNTcm57fY7uRU+CsArnvEOHlnnJ2XbkXIY92SDgPtT8ytH+8Ur9RU6rtFrSmv+kUMtAIQ4QTaSYpWcFDDVLdiJFAd8xtJ5c+1iT5HqzDxl2hjr5bQpgr+98ny1t1KyvoHRyJscXhHIcsdQVlSUzDPDXKcFEj6EnkRMGuSiHQeUQxIcGHF63UjdGHn9qIRxdDADU7pH8eQJG00gvsXThvfL/SaayGV+Pr2gZYLXklhfjXL/bvdciZitWHIwKRMeOEg2Pbm+TnCjxNnjhfmaRHoJAMUElJxk/D0J7ndh3aAzs8bs4Yzq2nTChh4BSab07lnd4Qyhz88euYj9W4nJRObA+3G8lTJpPsWQtv0DswJVE6HplAgwn8QrcImn+hqmQT+OQuRSAvHIdImnbPCnv/YtyvcKybs2uGaYihoS/PvmIPtkvduuMoFG0SFKzgZ8/Em4LANcQ7JKoidHi5pRlA4F76FONXpflYHRDspO41GEyNPKIXbHzacUpgAv0JBUNIaJioL2z6wEpdJ3cFyvUfAT+mKhmQjt5ANbA8+QSY0y5t9HsALSILCt1PdrM5/dfuHVptZ6G2i2GzyjpPuIY6qMAmVLFtiGSUMAJ2j5HpL/Zus2HAhdLXcnwqmiZoRCO/hhE7QJG8ySJyhlDzrTbAr/xVFIGz75At1OXh/cBlUSJ1njo/96WguhUMZA4NFM3K8QtZWgbE2UUqZc0tMMiFGEUzHbdgyRUawOaJT6GxAZ1s1uen0FBNuGsGWF8NzGPEXdOykL1U1HjI5MNLNAxn1Sx0XQ6W/huQSHIEduUYCazMh0vY1MOJE5OUVu3QYjAAFaXScewJiIiLHfAtGBcnyxXFb0L8Aa+qMl/XCT5QkQ195wGBiT5xItOrJJeCKCWYyX5KC32xtcl1KMx+NAvVWwaUHW1eDuo/kiJmqXJjjdiQTHh13Zry6zNosYyT5SWagAb1dVzTQ9Vd3Iy5j/emBqn8otJ+/ktbMl1DTVk4mZABdPx6yYTOzjNw5bVHle4u2W1UDHaDUa13dU+GWhHbGfoMPC4aEKJWDq1zxz7JhEzZS2nx1gLnzPxwORrapYpeUC');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:942087cc2d41e01304b7195558d093d10c72af8e838c7556d6a02d471ee71852', 1798853400000, 'a8d288ba52f3fbcf5deca93eb9b0c1f1d5fdddf11dc49cd348aa3886dd656dd2', 'v1:juFErtjB3kRoK4uVIP2gwjmunsEn/cWTRuU7V8Hh0Nwdx81sVvp62iwTsPUxY+T/axcMvX7/5dDhJlEuYxsLdaHkdoBh4SZ6hgOxNeq+ux7E8LKUIjc67sTcvDi2K9+vHRcEFhGi84Q/A4tw+NNTVoJyRB14OY85tidIW1208KkiEHxzrZIpXUtRcRj6X8enF8FDhlFh5JLd7/4uL66jL5QgjqrEGbVrldLNWNGiGQNQ9SngqhBGgfqENqMB0Jogy+4a/ZJ+G0MNttzDphxS6ZmdVt+B6wQEX4c9i+pho2h1mkniR1F94f+hxfxNCokBPdmnwdtKMe01RGBWGc8QsDYbXlCV2k4YPa3NMOoQSIh5gsYUDSqI3+49wNgmg5QjBn0wYkH0U3WjVCz2lUbNV8hpb7nv8nvhpxMDlYISUe7tCDjqgzA8BTaXawBVgx04C5cNEMjNVbgFhda1GaFijDmrYMSBe0QRdYQhI8zY9OgKAAOZ29jejPaLqgHa+dbYcLM9NzvbPN96wx+I7ZHBHkNff7568Emvx+9Mi7I2uQv81jjrzwnZNeaG7gCgpd0L2y9RvkHolLGZXPaHFx3cDDltmcdGd8CzA/7nxixn9LW82mfvyQ1zt2B8KwJdbe7arqSqMRSBM3fYo0N4RGKL6SiOPquWtxMgZ2dtRf1hikpP13iAX0hZVaJMVyZtlw5VFa6n5PUBcx87PU1hPRdzS67/SoIEkdpwiLI4tuuNSde50KwonyN5Xz+788HYQly2uxXkV+r5CBjDcONrfe7/3TrN+BDKQAPLh7dDHfk6aMRYlV4RmpKEzbZAj7bAtGc7MhXpwyLbdiL/3Ws8Z1OqNJhlmvbPK8UWACHc4/PnJM4HOLTfGaq3qiNzsy8rHe1mGWQ/ONgik/jbYXecdVjiVwluFb9pyuyCkPXynl40XcbKGbJDq0GFvAhVr0cJ+ASZ1iLGsmU+ksObn7tAfl0ThbUz0V1lAjzFttG8uruio5aLnoFOVtMkIQoBD1i0IUqR/qla9Q==');
INSERT INTO public.receipt VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'key:3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8:79f076abdd19a752db7267bfff2f9022161d120dea919fdaca2ffdfc24ca8c96', 1798853400000, 'cb4f436bb01f0939af0d69093056f21fc8a8c10e89e01e4c6679c2649c958ad5', 'v1:Ni7AoLU3gp4yR3TbhFU5VuSgNeygLkILJ5wcoppE4S4pwic6aO2uUlAvRSQw5UFsqwxBCDVvsidQl8zp+TobrUd7tVQ/dsRbjig3TuIhzqqzrEc8q5fdtHrB/hYy5/+BHnAhitKBwQc3ZvcfgiiTUXayLeN8CqBxEMtmJeOAIDoltAy53NYIZvks9WwEx++Tz9pIULuxuFWSGxPZldXqZGtOt4vFqIFAlUCMUwhAdoz9jq1gPpmPP4wOpKNgXy+eh8qwqDKqP5AjUG+hzunXIJoEI+geJmf1KCEl0dhWA7WZ0/gSBcigvc3ktPtjTneoNkuyHLizBCDO8qUsyMIlbDeMyQHg85vq8ROC+i7ZFjLCxHTEXvNmrrTthtPPBB34+jiIvI+tkZKJ7DAdA4vROFJgQLZtlqf8jUorcgz+StxZrUqy0uMGSw/wtsGTg91nE2/9w9/EYakAC8MnqvjuUJuE+PcVoLUNFzY0ZmzlqIeaverfFeVVIclCGP7BU29arm/2jEkEXeBHvy/lnx8RwiFxkLmeQ8GdYTlKtgaVD6z6QxIntziAuXX6fQmbQPLfHWmt54lzENLvOyz2wHL/FkG3p4Ks+OeZbarAB8Bi/Yuq7y4sSksMoypyKSgZm9nYP2tlnLRsZVDUljGXwFdYRQn/WIKQi/ifIbCQUjNnBG1bJ0csU0MEUe2rH1f992RG1sx3K5RGEi7mi+7IXQYp2JYGpzDGpeyRYLAKtFceyfUETg6HsQQy+yz5CCUur9XqOe7zT+8DJ18rC+m3jFWw167ogomVZrqaa1/k6IhRWF0TPRUtFF/JT3DMEQf1zZ1blRv7Da+e1YaCFfp6+7K9mCBiD0LvbLxWOl0VS1ZekTHgac2IAkSGWOeoTQ7tMsVQgKYtcjAjfIILJr/IB6jt+bfOVOKy6FKHOS7khNnLUXBXPaq/EkvvAWNMNc93mJ9mViA1q8rz9hdAwPcoH7lZMRBKTcxQA1vHCNFpHUwfakCpWQ3McpicH8SJsl1dTrd4uSh2j9D7jU80tD1GxLEanWIW60+zMnVHyLwsB6C1tPQiSWFyjKvVjxo4khCws0B+N1hsG7iNMfHIX2SetgaDu0gZ6X6N93iplA0nHiLCHAFPXR703p9yx+6JpKXlAoxEY02azEP5pLt+ahv3PbhBYhxWqGr/SMQgmOFb4OVrDJ43spNHuEyuI/3O8yjESa21UEpClZKGbwqb2ka3QoDScprtTQ63gnMQEhHaTgFbgBb69B7gXoYUu8qKDNkaWRp5a55okppmXMYcK/dWkYFGNpqK0B1viQK2dlBRGMOzczEbci4JEWz+Topgm/3JngmvBxkqtAo+5GuldH8spKSnNzaM59vzuuZ483IV8JVCAYd02h0X');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '4853adcdd2a721fb27b28d500c445605463be07816c37a90fbac38b3745a147c', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 39000, '[["d","7a908188-8932-47d8-b5dc-5526420d439c"],["name","general"],["public"],["closed"],["t","stream"]]', '', 'ab4483986c29f397bd59511c23183a7af80e5b69adbbf914404815d4f8df7c5b6002793af0f79f5364f46b50adce4986a183d8ed4c87347f9db326947787b66a', 6, '39000:7a908188-8932-47d8-b5dc-5526420d439c', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7b547a5fa065f2656b96496f07d04aabf5c652e9677fe5ca526c0c4d2b422174', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["nonce","9"]]', '{"type":"member_added","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', '2e82e5352cd792d875c4db073fe79e9eb98caf691480001f40afa5834442a9cdb6e2e3cf79257a490283d29fcbea46542129cf93598015871111ea2e100ddd7f', 10, '7b547a5fa065f2656b96496f07d04aabf5c652e9677fe5ca526c0c4d2b422174', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '70822e36850a0a8b2d51a48582fbaaca6a2054c56baa60f4896aaeecd92b8eed', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["nonce","19"]]', '{"type":"member_added","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', '8a027075b909faa2ff7d5fcdca086622e5d13bcd92f22fdf89713bca92b821073381adf158ea867c8dcce73432fd98d497eabfa19c98995688194cf8a22ff5b3', 20, '70822e36850a0a8b2d51a48582fbaaca6a2054c56baa60f4896aaeecd92b8eed', '7a908188-8932-47d8-b5dc-5526420d439c', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3785fe3bf44c5803c316f19756897b92504b28c30006c7f9a0e77a4b88d1dd27', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["nonce","28"]]', '{"type":"member_added","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', '715ab986f6ceb884f755436a5aa86ad45c06789ff9f1cebd4969e5a81a6705fa39b5c4596518e2dbacd3ed7494be11f5e32aa3809ef8689ab9cbf282729cc0e6', 29, '3785fe3bf44c5803c316f19756897b92504b28c30006c7f9a0e77a4b88d1dd27', '7a908188-8932-47d8-b5dc-5526420d439c', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'b1f59d1467f7961a63d7a63b80003daec1b11bbd6538cfb8788d2f168566b473', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761605, 39001, '[["d","7a908188-8932-47d8-b5dc-5526420d439c"],["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","owner"]]', '', '95173c3c23b0628c43a41c466932c89d778d06d2af1ab487bd11396d45580fa6ae451fab6685bcfd61b5456f37841593fd82b0c3ef2d0346cf303f8ee73222e0', 46, '39001:7a908188-8932-47d8-b5dc-5526420d439c', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3962c2dbc88f4f72589719b743b10447ce5c24d355a8c8b76aaebf8301291c27', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761605, 39002, '[["d","7a908188-8932-47d8-b5dc-5526420d439c"],["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","","owner"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd","","member"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b","","member"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550","","member"],["p","989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f","","member"]]', '', '943b4e2372d84b2bd88d86a113cc33f98a883bf22a19833c4d82ce621ae963e5a205cd440977364431beb2a9d21513bb846a86a775890904a73855a7d1fb8d61', 47, '39002:7a908188-8932-47d8-b5dc-5526420d439c', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '1aa8cdb7357ff8a98c5beb9990dbe7e2252499a0e9faa751f859b7f61c4959e1', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["nonce","37"]]', '{"type":"member_added","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', 'b077e1df50c574e1d5063acf0619ee0dc3a1c79546b193a4e01f0174f09ca6ef37656d3aa7b482f42c2c9d444bd93cc804893992952c6f1ade7a16e901940778', 38, '1aa8cdb7357ff8a98c5beb9990dbe7e2252499a0e9faa751f859b7f61c4959e1', '7a908188-8932-47d8-b5dc-5526420d439c', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550');
INSERT INTO public.relay_event VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', 'd732a026bb5db43ce6398a3ae96a73f90f59adf88c9969523df38b70892c1862', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 39000, '[["d","54ec061d-2c6a-4b56-b556-533cd14ab73f"],["name","general"],["public"],["closed"],["t","stream"]]', '', '43ca0d7adfca4e0ae098f3b6be1d884c0aae0da960ac63392d7328155be3e58481e6bce0ce2a0ea1a206dca2df68a26e031ebabfac7b53649bdb6f5690e544d0', 6, '39000:54ec061d-2c6a-4b56-b556-533cd14ab73f', '54ec061d-2c6a-4b56-b556-533cd14ab73f', NULL);
INSERT INTO public.relay_event VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', '8e7310f3b2acf00539559dc9938fdceeb2ecc6df5a558278976bf549faa5ec60', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761601, 39001, '[["d","54ec061d-2c6a-4b56-b556-533cd14ab73f"],["p","b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be","owner"]]', '', 'c6ad92ec595e37c2857ea5567e34a8693adf9daa8bb041a2b33bfd0fce728234844aa319e1d4563a1fee304ba4bb7f0d087db712a95b62f5d87824140fa132e5', 7, '39001:54ec061d-2c6a-4b56-b556-533cd14ab73f', '54ec061d-2c6a-4b56-b556-533cd14ab73f', NULL);
INSERT INTO public.relay_event VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', '9be4a3b2539dc48a39792066549f4f3c36d44a479c8e68b79e409176339135bb', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761601, 39002, '[["d","54ec061d-2c6a-4b56-b556-533cd14ab73f"],["p","b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be","","owner"]]', '', '2fb55d748cd59147085bb9d34bb25bb08af5a7a636dd57c534d4ad60c78a11dbf755b1b7f0147111ea2b86133d698c7417131e281b2b5f65b1b0b4f2a5a1f79c', 8, '39002:54ec061d-2c6a-4b56-b556-533cd14ab73f', '54ec061d-2c6a-4b56-b556-533cd14ab73f', NULL);
INSERT INTO public.relay_event VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', '72cd236b834f8a1abf78d2416e146a3c976b85492e10c23868baab6894092c41', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be"],["h","54ec061d-2c6a-4b56-b556-533cd14ab73f"],["nonce","9"]]', '{"type":"member_added","channel_id":"54ec061d-2c6a-4b56-b556-533cd14ab73f","actor":"b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be"}', 'c9a948e6f63fed5ba98b9ca9f55504984d64f0ea33009632c13ff54a3b2e4ee029b2e4003f293deb63870b55f151afbbad6d79ee547637c197f04563177c2622', 10, '72cd236b834f8a1abf78d2416e146a3c976b85492e10c23868baab6894092c41', '54ec061d-2c6a-4b56-b556-533cd14ab73f', 'b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '96c47343cde800ed907927ebdff2d46483fdef7db003f56e3fc636cd1653b5e0', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["nonce","48"]]', '{"type":"member_added","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","actor":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', 'd0c418538820554c2f3758ca95f42fbad89bdb8a4175d4cdb1648edd6de5db9ca02c74b560cd3e47ae47e1731bb90f531f6e940da538b9607f33d68cfc2d6d16', 49, '96c47343cde800ed907927ebdff2d46483fdef7db003f56e3fc636cd1653b5e0', '7a908188-8932-47d8-b5dc-5526420d439c', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '5023e169cd104870d3a4b04fd1fd14408d96f814df1a26fad2d835fd13410045', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 1798761600, 0, '[["nonce","00e0e269e8834356953f47b3720b3f36"]]', '{}', 'aaa89785db304dbae7a451680103e1f34910c487a3d4724a94f1d93ead96cc4b90657dc225cbc2799ceab742ee2745fb1fe850f43e55403fe08fd80bbd8e8367', 53, '0:989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', NULL, NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '4b88f9db065e18166bb8739501739bf388c8fa059b21ef6739d472c3fd4f08cf', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","bdb340fd-143a-48ea-afcb-ed1dd7ef278f"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Refund"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Refund
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - id: gate
    action: request_approval
    from: ''@finance''
    for: refund
    message: Refund {{entity.id}}?
    remind: 10h
    on_timeout: [{id: late, action: send_message, text: ''expired: {{entity.id}}''}]
  - {id: refund, action: transition, event: refund}
  - {id: tell, action: send_message, text: ''refunded: {{entity.id}}''}
', '58d915caae640a7bd047601083dee0bdd2b7449076c6b81d082e557538ac7219c50850c91d3ef32a62497c66ece187c026678d6196ffa1a5230727205463e10e', 68, '30620:bdb340fd-143a-48ea-afcb-ed1dd7ef278f', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '50c7b41a866a77627a1122c7025af85234841109aa2597d3cff558ca77402dea', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","9a0eb478-e558-4746-a1b9-68addcb90394"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Deliver"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Deliver
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: ''delivered: {{entity.id}}''}
', '04a39cf175029534cd71204027766f89852f3d5c8426bc751dab2a8a4bff0faed52937b38ee3f21d9ffadf061c63411f2e617534a950965e7a45e7cae9194be6', 72, '30620:9a0eb478-e558-4746-a1b9-68addcb90394', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd63c04b2abd0dcf13f15be4e4b8682f83aa27f9b8eedf02ab360ad8cdda63703', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","d75c0f21-aede-4595-af4c-f9bffca71843"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Waits"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Waits
trigger: {on: manual}
entity: {machine: order, id: watched, state: initiated, create: true}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: paid, action: wait_for, on: entity_changed, to: paid}
  - {id: tell, action: send_message, text: ''heard: {{steps.reply.output.text}}, {{entity.state}}''}
', '887b47ff4aecc602a3e448c9154b107af093f4aa36a3a3eaa50a8c9828aaf0d685b4a8ee2534c535fad1100afef81473291920d39fb4ab3d0bd083e8fc5267bc', 76, '30620:d75c0f21-aede-4595-af4c-f9bffca71843', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3a78c4d1deaa33cc2d1c554b6fc42e766e68ccf0b2ccc99d20e3c186f112ecbd', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","d3dd2c9f-f8f0-45f3-8626-345f9755a82f"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Resume"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Resume
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/job'', body: ''{{run.resume_url}}''}
  - {id: back, action: wait_for, on: webhook}
  - {id: tell, action: send_message, text: ''resumed: {{steps.back.output.payload.n}}''}
', 'e51c19d8cbb73d94a5f6356f2c1fefb1a5f3df8e3c63d8fc56540986726f7e631b9530873e8a73e40bec7acd488c2c0f39cf141158d55de843a1e36e95a4ac20', 80, '30620:d3dd2c9f-f8f0-45f3-8626-345f9755a82f', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '9f1a37911a558ee697980fa9cd5c74687f3598d816b0511f85e2b397993d8116', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","80e8c481-bd6f-4a05-befa-58b4f6489310"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Abort"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Abort
trigger: {on: manual}
cancel_on: {on: message_posted, match: ''event.text == "abort"''}
steps: [{id: never, action: wait_for, on: reaction_added, emoji: eyes}]
', '43cd329c17f57fb13362b776d57bf0e2153559d9e8d43d46282c5137096aed00e7b3381b10618cc2022b09a7389c1ac477135c609c358a974989f558b14c7b21', 84, '30620:80e8c481-bd6f-4a05-befa-58b4f6489310', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '0f81146fd19f27c6690d7aae1e58e0c4ee2a873cc2c79b2c11c293d0e1b1fc9a', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","be86fd3a-27de-4535-89f9-92b5544109d0"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Retry"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Retry
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/flaky'',
     headers: {X-Key: ''{{secrets.CALLS}}''}, retry: {attempts: 3, backoff: 1h, max_backoff: 2h}}
  - {id: tell, action: send_message, text: ''retried: {{steps.call.output.status}}''}
', 'ef98fc82ab1161e2e284df32761e23b501fa8abe9f61b5456682e4ab653338e11fddd82cbf6a05dc777fd44a0998d9c9765111c94a3bd45e2bc697b92fea1286', 88, '30620:be86fd3a-27de-4535-89f9-92b5544109d0', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'ab39fe27cda2c54522d102346b1619358296af480971b53bcf04612065c59291', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","98e02bbb-99fc-4756-a587-c3899979c5bd"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Failed"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Failed
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/broken'', expect: 200}
  - {id: tell, action: send_message, text: mended}
', '823306869db22db8a043cdbacdb1bc3f45284dfa181a2dd8e11873321ee615a5a16d1c006f0fcae463cacfa3bec4892fb9893def8e741329fd5ee2e55dd4791d', 92, '30620:98e02bbb-99fc-4756-a587-c3899979c5bd', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '687f39408192c9fcb915b3261d266f5a73cfccdd14eefb6ed17fb62071913cf5', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","7dff80d3-1a2d-4fda-98b7-06be8604a9f8"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","In flight"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: In flight
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/slow''}
  - {id: tell, action: send_message, text: called again}
', 'c098d40012ee60d5c4d9d3a3b945ed4e40a7db4c4a7df0576f3a6e7214207b313e5f7e1b8a4a531372a73d9a8c97ac359b580e4cb7a8be6f6614754a13f5c5ee', 96, '30620:7dff80d3-1a2d-4fda-98b7-06be8604a9f8', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '78574f6b13822955f928a327b7c6254be43a927c1f350f1afa821afae19489ff', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","7c33fd3d-b175-4350-8935-ed95b1b5fdee"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Loop"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Loop
trigger: {on: manual}
steps:
  - id: each
    for_each: [a, b, c]
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: tell, action: send_message, text: ''item: {{item}}''}
', '131c1adbde0b10e14a599d3f7dc783a70f96b464b7d53c28ed1b9cf8785b8035a5ce8241f0d6bd91fa5b140ed11516ea94d7870cb00248fd0d6ab23d5ed73f79', 100, '30620:7c33fd3d-b175-4350-8935-ed95b1b5fdee', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '4bd4988189dd0184cdd13121e85b2348e5e42ccaae667bb309c2500e4165c2f8', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","56fd9960-c0fc-456e-a349-d8400528abf2"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Child"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Child
trigger: {on: manual}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: name, action: set, values: {answer: from the child}}
', '8c22477ff582a7be3edf7e5bcacd50357feddfc0fd46c14045d6da78a7cb51a9e12f0d39c0e5b43bf066a43dd9aaf00ff77a8d208ac98f39ced39bee2c1204e4', 104, '30620:56fd9960-c0fc-456e-a349-d8400528abf2', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3eb6d324f0810bdba0538a1950ce07c01b1b120a93037cdda0b936f3481e2ab7', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","c69558a6-d130-48ab-861d-8169997ef546"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Parent"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Parent
trigger: {on: manual}
steps:
  - {id: call, action: run_workflow, workflow: Child}
  - {id: tell, action: send_message, text: ''parent: {{steps.call.output.vars.answer}}''}
', 'c3b7ddee1a95d8e4ba454eb762863ab021643e1264c3f0eff7409ffec1f0f0001e42eafb623e7c66f28e6ee5c428e615b693cab6e23c7c14a89d9c83fd4895ce', 108, '30620:c69558a6-d130-48ab-861d-8169997ef546', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '0429d0ae2fb58d4283d3b7a86cf43c07172dbbf7ae861b41a70376f6d16e2a68', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","23185d19-8271-4244-8fe9-92171184300e"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Queue"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Queue
trigger: {on: webhook, dedupe: ''{{payload.n}}''}
concurrency: {key: all, limit: 1}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''turn: {{payload.n}}''}
', '0db3fe3c86eecdf3562f2fe1a309160a439be1025b68fa5455b902f67190f014651dee59034ebb0a4961fa2828262be073441256343953f8a44e019e01eb4318', 112, '30620:23185d19-8271-4244-8fe9-92171184300e', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '9f96d4b0ea3bcfd3d54fa82c94ef36d1c7e17867a4a0799808a6b468cdbae9f8', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","39e86e6f-2440-4648-8952-4949fe228da9"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Signed"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Signed
trigger: {on: webhook, verify: {scheme: github, secret: HOOK}}
steps: [{id: tell, action: send_message, text: ''signed: {{payload.n}}''}]
', 'ef1f9052772b4f2fca3dc45b34608d4ae816168115e17d4098e638577fda460707f95f07ba9965918261f799a307eca46bf045a9a8d008336a0a6fd45c425b20', 116, '30620:39e86e6f-2440-4648-8952-4949fe228da9', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'cdd6b87079b08241080f4d12e53deb82b2e0c7cc728b3194a3bcd0d3c4d115b0', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","4b7edb63-57bd-4f0a-97bf-fffadbd2697a"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Cron"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Cron
trigger: {on: schedule, cron: ''0 9 * * *'', timezone: Europe/Berlin}
steps: [{id: tell, action: send_message, text: cron}]
', 'c90d3609fa35c4097700cf18a0d44ef9fd0a81596eaadd2cc45db8deba5a1bb92329057b79bd759abd7d2f3b3d4c4f31942eff44b9fe0d8ecca03ea3cd053ce9', 120, '30620:4b7edb63-57bd-4f0a-97bf-fffadbd2697a', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '214c3f0a15a8f71e467e426003e24c1a2bb0457bca55c6267758df44332a8127', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","327fc264-6c03-4a3a-8a82-7931b1586ed7"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Interval"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Interval
trigger: {on: schedule, interval: 20h}
steps: [{id: tell, action: send_message, text: interval}]
', '44d5b9840a453938c7feca7aeece3dfce77cd3e0a076f1441835bb4ec7173999e64063f7d584886638da931b5d2a195eeea04f7efe7ee229dd47fcf8d44c4e0d', 124, '30620:327fc264-6c03-4a3a-8a82-7931b1586ed7', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '122912629a9ea343120685761079374fb52d0b08272bdbd6d1dbb5c409cb4642', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 39000, '[["d","91515e30-bbec-584f-8d8b-7d506e54572e"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', 'ff5275ac40e42b8128f1a52bf6b9850731cc2fa21baed29817c76ef089ad9e48850383091ede4eb7c9336f7882a35ddec58a219ce5b0ffba112b96a0f0f522cc', 221, '39000:91515e30-bbec-584f-8d8b-7d506e54572e', '91515e30-bbec-584f-8d8b-7d506e54572e', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '346e6eb65235cbee00bc17424d65103383754a9f70faf70ca7ba8a6fc5ae83c5', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 41001, '[["d","91515e30-bbec-584f-8d8b-7d506e54572e"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '27b8b8775aebff6aa14f722d20ad24b85ec11fdbf781756c639d444e4faf4f566b88e927d607287fc78b6213b6517ecb8b761bea01d410415e55f6f00b841eab', 222, '41001:91515e30-bbec-584f-8d8b-7d506e54572e', '91515e30-bbec-584f-8d8b-7d506e54572e', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd795c84ae2a91abde8ed950889722c9a54e26cd06842a1d2b6a63f8ab7103a9b', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 44100, '[["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"],["h","91515e30-bbec-584f-8d8b-7d506e54572e"],["nonce","224"]]', '{"type":"member_added","channel_id":"91515e30-bbec-584f-8d8b-7d506e54572e","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', '6d3ef1d87a9d468d4d55ea326eb1f6049823a40f0b935e6bc2374ec53b8ea6acf3276dd6e96800461c8d6506304d92a7465728898d6e0c099b223fb4a89fe3d6', 225, 'd795c84ae2a91abde8ed950889722c9a54e26cd06842a1d2b6a63f8ab7103a9b', '91515e30-bbec-584f-8d8b-7d506e54572e', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd3880bf8ab340888165d96383373fb1fbff2541df45e090d9601d47ebb3801ee', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39001, '[["d","91515e30-bbec-584f-8d8b-7d506e54572e"]]', '', '416470218ffff8318d037d7b42949a1e21b945d308aa5929ef9fe660bfef9c625bb3ad265c9363cf0a40cb99eeeeeb0b7ca4b6c04c70073c5fca4bbfcf735bca', 226, '39001:91515e30-bbec-584f-8d8b-7d506e54572e', '91515e30-bbec-584f-8d8b-7d506e54572e', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'ab2c2577a00ee4b14e27f6e15259b5e4efaf9f8e66b9377dd716ba46f0ad2cff', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39002, '[["d","91515e30-bbec-584f-8d8b-7d506e54572e"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd","","member"]]', '', '870d11722140a2fb379340381022bba9a2c49051ceae1c1f04c744c12d1241f75b0162943297510b8b3fc857f94b3a96df695fa3d3571edf23344624b0b85ced', 227, '39002:91515e30-bbec-584f-8d8b-7d506e54572e', '91515e30-bbec-584f-8d8b-7d506e54572e', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '1e2b9dd987a51ed9256dab45bfdd5c320ea403373b1268957dc5a08eaab2e879', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 39000, '[["d","a7c9f1cb-07d7-5f71-96e6-2be8852f0449"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"]]', '', '37c8aca39746abed4908a429be6edbc11f168f153b956fd539970e4d1e97465f567a46a77a8c0c360ddcd8d9008dfa5a2bea4752f8d65f27e7bef0b777ae50ca', 231, '39000:a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'db3239c172676b4cd9450f4c488f01f3ba31d3181d4ed580f282187ec8658073', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 41001, '[["d","a7c9f1cb-07d7-5f71-96e6-2be8852f0449"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"]]', '', 'aa620f52d6a14f6c5b616a300c3ed695b0723d4eb9ba44ee75f17be11fca74d4eff38e2263e592049f5c8ecae5b97db0b2612c735af1b4f1b178b80500e4ce35', 232, '41001:a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '1dd6858900a03c87e26fdb141f157b1f4924703d9b58821fd4a0ed150b2f8d42', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 39000, '[["d","eef616bc-adf5-5081-811d-c330f726ae4d"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '8c405c89fd2efb7a6803bba6139fe8fa45e6c8d3940e8f55a6ce4eff3ae8ad35ba303002085766ce0fe05665579608101f835ae7c7d33cb5cc1da3af5b5459d7', 142, '39000:eef616bc-adf5-5081-811d-c330f726ae4d', 'eef616bc-adf5-5081-811d-c330f726ae4d', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '457bad3c0a6a5ff44eb4d97e941c783af983b3d72b88e420c868cd9f83592637', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 41001, '[["d","eef616bc-adf5-5081-811d-c330f726ae4d"],["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '751444b0656ef1a7e60de0f982f9a60a8464ec9dbad0afa6b7300660d8960c49afd2df8898cc71d2acf026f8ab14b4cd72f8dfa23371cfa68d4454f72852a8fe', 143, '41001:eef616bc-adf5-5081-811d-c330f726ae4d', 'eef616bc-adf5-5081-811d-c330f726ae4d', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '77c80395c5e9f1675d10a679f6aa096d93a99b08901718cc0d4354b612d9ff82', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 44100, '[["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"],["h","eef616bc-adf5-5081-811d-c330f726ae4d"],["nonce","145"]]', '{"type":"member_added","channel_id":"eef616bc-adf5-5081-811d-c330f726ae4d","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', 'e6b46b3070586a681fd777e4aaa5390a34056f8cc1e73f163170ec71779316c2e2756c90c8e38f66b7e65fae26417acdc19f8fd38a5ccbc7418e6bcc0e3e7a07', 146, '77c80395c5e9f1675d10a679f6aa096d93a99b08901718cc0d4354b612d9ff82', 'eef616bc-adf5-5081-811d-c330f726ae4d', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '8c3cd99abcfa3f5bd2dcabf2f4f09146d1eb00e50cd5d70c49ada063251c55e8', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764601, 39001, '[["d","eef616bc-adf5-5081-811d-c330f726ae4d"]]', '', 'ad636b2f4129351689526c50152274077da9d1762d1405b152c142c319ddecc7665262c513b89dd9a07dd17ee25996a18083781a2ead341784414f94130f42db', 147, '39001:eef616bc-adf5-5081-811d-c330f726ae4d', 'eef616bc-adf5-5081-811d-c330f726ae4d', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '0fe56ce28efc9a91a48705757979960aca3f4a4a9c5e296141b189a78c8ad76f', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764601, 39002, '[["d","eef616bc-adf5-5081-811d-c330f726ae4d"],["p","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","","member"]]', '', 'da4646debe94cf9cd6fa3e276e3bb893351dc5a6b6859a4e85ca695c76b9a25611b16f8884cf661ab08be7e7bfff1961db750a56fdecdf0a1e55fca217a06669', 148, '39002:eef616bc-adf5-5081-811d-c330f726ae4d', 'eef616bc-adf5-5081-811d-c330f726ae4d', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '019474fceb0df345bbef3341bb55b56819fc594496289d32730c08dd07391b77', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 44100, '[["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"],["h","a7c9f1cb-07d7-5f71-96e6-2be8852f0449"],["nonce","234"]]', '{"type":"member_added","channel_id":"a7c9f1cb-07d7-5f71-96e6-2be8852f0449","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', 'fea9b8665a8a79f2e4e383bd0a22854c15101cea29ab98626db561b242e21c9052a33d0a7ef7a984b726ded732dd568d5142cbf9afd16ec8a9ac2e91c52b230a', 235, '019474fceb0df345bbef3341bb55b56819fc594496289d32730c08dd07391b77', 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'a1eb5bc8aed5ae40673aa6f2d30b18c8775da8c9447c88fd8b6161940988ca7d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39001, '[["d","a7c9f1cb-07d7-5f71-96e6-2be8852f0449"]]', '', '3c70f0b1c190c8254b618ba82804f0abdb3e03ea38f9c9e5301ebd133de4fb8adda0e6305314b6559a54f2fcf897e5ffecff9435a98bb58a322a71eaa5b7729b', 236, '39001:a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '72aaac4933de0fd7d9b9e6bbbcb8cc7182da1ea12a5a3c3071bd400a7d0f574e', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39002, '[["d","a7c9f1cb-07d7-5f71-96e6-2be8852f0449"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b","","member"]]', '', '2ed0320e23c0d1a9a33eff8661f80d51a83191414bcd97c5520122d71105b11ceffa595f9a0c06105f66cffaaeff01a5f337b8936d2b8748f30c452741ff2f34', 237, '39002:a7c9f1cb-07d7-5f71-96e6-2be8852f0449', 'a7c9f1cb-07d7-5f71-96e6-2be8852f0449', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '05d8718d50f278f2a03a374598bff63ece7760022469ad13a7ca80d63c883bb3', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 39000, '[["d","c600b352-9e7d-5b3f-857a-c59a0b0f2ee9"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '448e35b8b50af5bf259cb311713a4a189ccdbb0394f13234ad31863434c20322af61ca39ef6e4350750232d7b54df48d257f13c68eabbb64a0a474ec81174204', 241, '39000:c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3f23f00882dd74d6620f61ac7b3ebc4c729a365563b808af6c75f3e955de4734', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 41001, '[["d","c600b352-9e7d-5b3f-857a-c59a0b0f2ee9"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '697d5d70199582f2eef25b203dc7bfa70ce0268481c87375307fcaec20d5bd19769312cd22eda1eb7c9800d822909acdfdfc1c3db24518dbe0c31f5868d0df35', 242, '41001:c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '96132d9aa79fe9bf8e300e1853439dd7a0406e0fa77dbc641bff8e4d27e985ea', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 44100, '[["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"],["h","c600b352-9e7d-5b3f-857a-c59a0b0f2ee9"],["nonce","244"]]', '{"type":"member_added","channel_id":"c600b352-9e7d-5b3f-857a-c59a0b0f2ee9","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', '0465309eb2e7519577435af2fe6f530b0c375ee057d98ccfec3eccbde407afef08215f2eb20af2f4f95b4388f77aab359a2a6a5f52a345bc25d1190d9bd1aa72', 245, '96132d9aa79fe9bf8e300e1853439dd7a0406e0fa77dbc641bff8e4d27e985ea', 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'dd451cf121049af4b2bfd4d6a88656ad5c1439ee038c6aea89e81234647347b2', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39001, '[["d","c600b352-9e7d-5b3f-857a-c59a0b0f2ee9"]]', '', 'd490104a6f852dbd798095929ac3a201da0ba58d3ddc817324a0b71c39aaac81f6b1c273db8fd67cc97331a10cc8e48d11b2890e69880c04e839a2482de5d2e3', 246, '39001:c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '761421de3645254bbacbd50b637775a990aed38354b8379e261b7f70ceecdfe5', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39002, '[["d","c600b352-9e7d-5b3f-857a-c59a0b0f2ee9"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550","","member"]]', '', '3200db06346c988dac9fae045d0768ff34a77ed904dcd90fd56614e22633f24d15a519401e4ce40d699be9b421a97da21139408cf87ad69079c73c3d9a12d470', 247, '39002:c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', 'c600b352-9e7d-5b3f-857a-c59a0b0f2ee9', NULL);
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'f11098bcea851e67026608c1c14b8abb9e6d1a21e1e197324305d16c66dea58c', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["d","1491261d27b14bf4117d20144ae99b819871920fb4798d9139707cee16ae48f9"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"]]', '{"approval_id":"01a2cede-39c0-7c8f-a16d-922375c9f19d","workflow_id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","run_id":"01a2cede-39c0-7145-adf5-60dcb3a41930","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}', '4a6cf71c43d620da7800e39c9753034c114fa69ccd8e256ddac2903e92a3025f46e25272022bfee4d06392ce405078dcef96d0e1453c7a2a196d086ec7e3b336', 252, 'f11098bcea851e67026608c1c14b8abb9e6d1a21e1e197324305d16c66dea58c', '7a908188-8932-47d8-b5dc-5526420d439c', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '0d8b0d5df784bb2813439e2102aeba82d0c7bd95eab0684ad27fc7ef2eba245a', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["d","ed49a786d5ea73f9182925c8bbf9d8ba06a49602865f3522e88615be6fe6c955"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"]]', '{"approval_id":"01a2cede-39c0-7c8f-a16d-922375c9f19d","workflow_id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","run_id":"01a2cede-39c0-7145-adf5-60dcb3a41930","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}', 'fec70de1b812fc82add6dfc01e83df8339105a1125c1e53ff3246a562728e12fa1df16109550831bda6d873cfd4ae4338b0e491de0afc8bec7332990f1176e3d', 253, '0d8b0d5df784bb2813439e2102aeba82d0c7bd95eab0684ad27fc7ef2eba245a', '7a908188-8932-47d8-b5dc-5526420d439c', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'a4c51bd4db4c5e7bfd7d5bb5c0db52af3e1698529c1a7dfb49be25a52b1ea129', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["d","93bac6a02278a15e4d079639c0a39a6838d14acbb095afddf89af808523ce637"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"]]', '{"approval_id":"01a2cede-39c0-7c8f-a16d-922375c9f19d","workflow_id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","run_id":"01a2cede-39c0-7145-adf5-60dcb3a41930","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}', '5a3de8f005f89d8784f49681271ddf8cca09f07ec99fe35369f50195b7e1adb1c4e5cf462eabd611c606b0e1c4183f18784e4b6cac2057857f3c1dcc596c3d66', 254, 'a4c51bd4db4c5e7bfd7d5bb5c0db52af3e1698529c1a7dfb49be25a52b1ea129', '7a908188-8932-47d8-b5dc-5526420d439c', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'bba2096cec37f086b5aab878e9e84b828cbc583e322c2ba31dd8f3518de95988', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["d","89fb92efbaf70cf0cdc4a8b8a6077af4637091fc90d000fbfcea2e5ff55849f2"],["p","3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd"]]', '{"approval_id":"01a2cede-39c0-754f-ba40-5455daadf336","workflow_id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","run_id":"01a2cede-39c0-72e3-b9ef-795c46001d38","step_id":"gate","message":"Refund kept?","expires_at":1798853400}', 'dd0b4e62eaba7073e1bce71fb35cc473b14e28b5cd44ba11c909e0d0865c7858569d1afac195eb69f639141863cfabe22cd396079295b5073c4d7e4a608eca79', 271, 'bba2096cec37f086b5aab878e9e84b828cbc583e322c2ba31dd8f3518de95988', '7a908188-8932-47d8-b5dc-5526420d439c', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '4ab2cbef4a0ef216f5f6d98be5e909de72716fae8790af4da211f3c0d050c7ea', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["d","86827d03557232da9df4b8f9d01cae6f08c6ce07b52c5ff89057e4fd65b4a3bc"],["p","d74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b"]]', '{"approval_id":"01a2cede-39c0-754f-ba40-5455daadf336","workflow_id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","run_id":"01a2cede-39c0-72e3-b9ef-795c46001d38","step_id":"gate","message":"Refund kept?","expires_at":1798853400}', '0a40c3872bca01efc2104643b77db6349058326c1f199f9fc431b02267fe646579dab97c8e27fe28fa3cded3d63d3f8c94d36a63a05657a9fd3a58b5576ac803', 272, '4ab2cbef4a0ef216f5f6d98be5e909de72716fae8790af4da211f3c0d050c7ea', '7a908188-8932-47d8-b5dc-5526420d439c', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '0f40aeb885ecb2a9ea620fa92b084db7972147d949d7ad758ad51d49142ee7a1', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","7a908188-8932-47d8-b5dc-5526420d439c"],["d","4a2f4dae4e4292aa06a1241fa1845cad07efd4c970f8d2f24c76034fa9e10c32"],["p","a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550"]]', '{"approval_id":"01a2cede-39c0-754f-ba40-5455daadf336","workflow_id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","run_id":"01a2cede-39c0-72e3-b9ef-795c46001d38","step_id":"gate","message":"Refund kept?","expires_at":1798853400}', '8acd40ee4562f9341dbfdfc286caa11a0f4d4fa208ca8ab2db3c2fd9d628e170ac80378d5bb8a33f670c1a0dccfcb3d13c83516b4aaae6f4fe09070512c44161', 273, '0f40aeb885ecb2a9ea620fa92b084db7972147d949d7ad758ad51d49142ee7a1', '7a908188-8932-47d8-b5dc-5526420d439c', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550');
INSERT INTO public.relay_event VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'e1ac17ae7f20f64542d1d78399d332cef606505c33bf1842cc95ac088fa84976', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 30620, '[["d","2a9faf23-9264-4d10-9636-efe2905c43ad"],["h","7a908188-8932-47d8-b5dc-5526420d439c"],["name","Delay"],["actor","3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"]]', 'name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''edited: {{vars.word}} {{vars.n}}''}
', '3661c504fb5b856e275b56e2bd76f858ea2b913f95bb629c45dc952fc800d32535a45b29601be13e30fb2b74b28ac962f0b26775beacea86ab5a8d8ae876c1f8', 279, '30620:2a9faf23-9264-4d10-9636-efe2905c43ad', '7a908188-8932-47d8-b5dc-5526420d439c', NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', 128, '9a0eb478-e558-4746-a1b9-68addcb90394', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2ce8b-d400-7ab4-ab7a-af7c3ea64809', 'manual', 'waiting', 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"deliver","entity":{"machine":"order","id":"doubted","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', 133, '7c33fd3d-b175-4350-8935-ed95b1b5fdee', 1, '4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2ce8b-d400-7679-b261-48629240d8b6', 'manual', 'waiting', 1798761600000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"loop":{"count":3,"next":2,"current":1}},{"owner":"each"}],"open":[{"entry":3,"step":"rest","items":[1]}],"entries":3,"traced_bytes":175}', 'null', 135, NULL, 157);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7ef1-bf66-d71935e69a5b', 158, '2a9faf23-9264-4d10-9636-efe2905c43ad', 1, 'c24ea32ffcbb5bb2aad0cc52e6f5da4750fe955c5798ab2a08bbfb145cd6a8df', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-71c6-a5ed-d8911768f23d', 'manual', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"at":1}],"open":[{"entry":2,"step":"rest"}],"entries":2,"traced_bytes":86}', 'null', 162, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', 164, 'd75c0f21-aede-4595-af4c-f9bffca71843', 1, 'd4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7993-8a22-d490ad836a37', 'manual', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"at":1}],"open":[{"entry":2,"step":"reply"}],"entries":2,"traced_bytes":136}', 'null', 172, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-79db-92fd-4c820b0faa5c', 174, 'd3dd2c9f-f8f0-45f3-8626-345f9755a82f', 1, 'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-73e8-8298-f724d163871f', 'manual', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"at":1}],"open":[{"entry":2,"step":"back"}],"entries":2,"traced_bytes":239}', 'null', 0, NULL, 181);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7322-8b7f-861c475900f7', 182, '80e8c481-bd6f-4a05-befa-58b4f6489310', 1, 'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7739-b832-82fbb1806bad', 'manual', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"never"}],"entries":1}', 'null', 0, NULL, 186);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c85-9bd9-422da2a9cdf0', 188, 'be86fd3a-27de-4535-89f9-92b5544109d0', 1, '5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-79d0-bf5e-e36f0d7d6cf6', 'manual', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"call","attempt":2}],"entries":1}', 'null', 0, NULL, 192);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7dbb-9376-05a3377488b1', 193, '98e02bbb-99fc-4756-a587-c3899979c5bd', 1, 'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7180-bedc-04003ae90a2c', 'manual', 'failed', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[],"entries":1,"ending":{"status":"failed","failure":{"code":"http_status","message":"the service answered 500","step":"call"}},"retry_from":{"frames":[{}]},"traced_bytes":131}', '{"code":"http_status","message":"the service answered 500","step":"call"}', 0, 1798767000000, 198);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-729f-a565-09f4f6d4b818', 201, 'c69558a6-d130-48ab-861d-8169997ef546', 1, 'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7178-93f6-44ee5033695b', 'manual', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"call"}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2f-b912-d9cab445fd1e', 203, '56fd9960-c0fc-456e-a349-d8400528abf2', 1, '755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'run:01a2cede-39c0-729f-a565-09f4f6d4b818:1', 'run_workflow', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '["c69558a6-d130-48ab-861d-8169997ef546"]', '01a2cede-39c0-729f-a565-09f4f6d4b818', '01a2cede-39c0-729f-a565-09f4f6d4b818:1', NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"rest"}],"entries":1}', 'null', 0, NULL, 206);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2d-8e48-98c07c9c919f', 209, '9a0eb478-e558-4746-a1b9-68addcb90394', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7a74-b127-7aef57a47f87', 'manual', 'waiting', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"deliver","entity":{"machine":"order","id":"reserved","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7145-adf5-60dcb3a41930', 216, 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7c7c-95c1-20f743cd2ce9', 'manual', 'waiting_approval', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"gate","entity":{"machine":"order","id":"refunded","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-72e3-b9ef-795c46001d38', 259, 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7c1b-ad34-b374fc85333c', 'manual', 'waiting_approval', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"gate","entity":{"machine":"order","id":"kept","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-71d2-a685-734bdc4af611', 275, '23185d19-8271-4244-8fe9-92171184300e', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'webhook:6b86b273ff34fce19d6b804eff5a3f57', 'webhook', 'waiting', 1798767000000, NULL, '[]', NULL, NULL, '5ef5ef0364b6939c4ca61f34b393f7b3', 'held', '{"frames":[{}],"open":[{"entry":1,"step":"rest"}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7717-aa8e-5250a60d79fb', 277, '23185d19-8271-4244-8fe9-92171184300e', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'webhook:d4735e3a265e16eee03f59718b9b5d03', 'webhook', 'pending', 1798767000000, NULL, '[]', NULL, NULL, '5ef5ef0364b6939c4ca61f34b393f7b3', 'queued', '{}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-75ad-a17c-ff966e8f39a9', 281, '7dff80d3-1a2d-4fda-98b7-06be8604a9f8', 1, 'd13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489', '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'manual:01a2cede-39c0-7522-b4a0-792b635d03e6', 'manual', 'running', 1798767000000, '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"call"}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', 1, 'deliver', 'transition', '[]', 'waiting', 1798761600000, NULL, 1, '{"event":"deliver"}', 'null', 'null', '["the machine''s effect is called with the Idempotency-Key f1cbaeab-4385-52a2-baee-dc0b19ef27e6"]', NULL, 129, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', 1, 'rest', 'delay', '[0]', 'completed', 1798761600000, 1798765200000, 1, '{"duration":3600}', '{"slept_secs":3600}', 'null', '[]', NULL, 134, 151);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', 2, 'tell', 'send_message', '[0]', 'completed', 1798765200000, 1798765200000, 1, '{"text":"item: a","reply_in_thread":false}', '{"sent":true,"event_id":"728eb7b0917243e4c5ad02d345d66468b6facfe9c010983073be608a7e652871"}', 'null', '[]', NULL, 152, 155);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', 3, 'rest', 'delay', '[1]', 'waiting', 1798765200000, NULL, 1, '{"duration":3600}', 'null', 'null', '[]', 1798768800000, 156, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7ef1-bf66-d71935e69a5b', 1, 'name', 'set', '[]', 'completed', 1798767000000, 1798767000000, 1, '{"values":{"word":"größe 🚨"},"compute":{"n":42}}', '{"word":"größe 🚨","n":42}', 'null', '[]', NULL, 159, 160);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7ef1-bf66-d71935e69a5b', 2, 'rest', 'delay', '[]', 'waiting', 1798767000000, NULL, 1, '{"duration":10800}', 'null', 'null', '[]', 1798777800000, 161, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', 1, 'ask', 'send_message', '[]', 'completed', 1798767000000, 1798767000000, 1, '{"text":"Anyone?","reply_in_thread":false}', '{"sent":true,"event_id":"3dade562b18b2fd51df0b22b9e2697ada52f8b43e127e552c5a9c7c630e7c1b7"}', 'null', '[]', NULL, 166, 169);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', 2, 'reply', 'wait_for', '[]', 'waiting', 1798767000000, NULL, 1, '{"on":"message_posted","to":[]}', 'null', 'null', '["waiting for message_posted"]', 1830389400000, 170, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-71d2-a685-734bdc4af611', 1, 'rest', 'delay', '[]', 'waiting', 1798767000000, NULL, 1, '{"duration":10800}', 'null', 'null', '[]', 1798777800000, 276, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-79db-92fd-4c820b0faa5c', 1, 'call', 'call_webhook', '[]', 'completed', 1798767000000, 1798767000000, 1, '{"url":"https://shop.example/job","method":"POST","body":"https://flows.example/c/7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9/hooks/runs/01a2cede-39c0-79db-92fd-4c820b0faa5c/redacted"}', '{"status":200,"ok":true,"body":"","json":null,"headers":{}}', 'null', '[]', NULL, 175, 178);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-79db-92fd-4c820b0faa5c', 2, 'back', 'wait_for', '[]', 'waiting', 1798767000000, NULL, 1, '{"on":"webhook","to":[]}', 'null', 'null', '["waiting for webhook"]', 1830389400000, 179, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7322-8b7f-861c475900f7', 1, 'never', 'wait_for', '[]', 'waiting', 1798767000000, NULL, 1, '{"on":"reaction_added","emoji":"eyes","to":[]}', 'null', 'null', '["waiting for reaction_added"]', 1830389400000, 184, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c85-9bd9-422da2a9cdf0', 1, 'call', 'call_webhook', '[]', 'waiting', 1798767000000, NULL, 1, '{"url":"https://shop.example/flaky","method":"POST","headers":{"X-Key":"redacted"}}', 'null', 'null', '["attempt 1 failed: the service answered 503"]', 1798770985522, 189, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-75ad-a17c-ff966e8f39a9', 1, 'call', 'call_webhook', '[]', 'running', 1798767000000, NULL, 1, '{"url":"https://shop.example/slow","method":"POST"}', 'null', 'null', '[]', NULL, 282, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7dbb-9376-05a3377488b1', 1, 'call', 'call_webhook', '[]', 'failed', 1798767000000, 1798767000000, 1, '{"url":"https://shop.example/broken","method":"POST","expect":[200]}', '{"status":500,"ok":false,"body":"","json":null,"headers":{}}', '{"code":"http_status","message":"the service answered 500","step":"call"}', '[]', NULL, 194, 197);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-729f-a565-09f4f6d4b818', 1, 'call', 'run_workflow', '[]', 'waiting', 1798767000000, NULL, 1, '{"workflow":"Child","wait":true}', 'null', 'null', '["waiting for run 01a2cede-39c0-7c2f-b912-d9cab445fd1e"]', NULL, 202, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2f-b912-d9cab445fd1e', 1, 'rest', 'delay', '[]', 'waiting', 1798767000000, NULL, 1, '{"duration":10800}', 'null', 'null', '[]', 1798777800000, 205, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2d-8e48-98c07c9c919f', 1, 'deliver', 'transition', '[]', 'waiting', 1798767000000, NULL, 1, '{"event":"deliver"}', 'null', 'null', '["the machine''s effect is called with the Idempotency-Key 7bc36848-fa47-5926-988b-2b8669e431d3"]', NULL, 210, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7145-adf5-60dcb3a41930', 1, 'gate', 'request_approval', '[]', 'waiting_approval', 1798767000000, NULL, 1, '{"from":["@finance"],"message":"Refund refunded?","timeout":86400,"quorum":1,"remind":36000,"for":"refund"}', '{"approval_id":"01a2cede-39c0-7c8f-a16d-922375c9f19d","event_id":"8b5c7c50e8a6a190d138fdf837e7e40d612a63a0fe499579f5c167c57f102b6d"}', 'null', '[]', 1798803000000, 217, 0);
INSERT INTO public.run_step VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-72e3-b9ef-795c46001d38', 1, 'gate', 'request_approval', '[]', 'waiting_approval', 1798767000000, NULL, 1, '{"from":["@finance"],"message":"Refund kept?","timeout":86400,"quorum":1,"remind":36000,"for":"refund"}', '{"approval_id":"01a2cede-39c0-754f-ba40-5455daadf336","event_id":"d898de177c38b32265af3cff05718e1449ba9a7b207a1c8780019f3eaa5942a2"}', 'null', '[]', 1798803000000, 260, 0);
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"doubted"},"headers":{},"inputs":{"order":"doubted"},"workflow":{"id":"9a0eb478-e558-4746-a1b9-68addcb90394","name":"Deliver"},"entity":{"machine":"order","id":"doubted","state":"paid","seq":2},"run":{"id":"01a2ce8b-d400-7d4c-876d-aa99f0eb5a61"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"7c33fd3d-b175-4350-8935-ed95b1b5fdee","name":"Loop"},"run":{"id":"01a2ce8b-d400-7f65-8694-d12c0d6fa809"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7f65-8694-d12c0d6fa809', 'items:each', '["a","b","c"]');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7ef1-bf66-d71935e69a5b', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"2a9faf23-9264-4d10-9636-efe2905c43ad","name":"Delay"},"run":{"id":"01a2cede-39c0-7ef1-bf66-d71935e69a5b"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7ef1-bf66-d71935e69a5b', 'vars:word', '"größe 🚨"');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7ef1-bf66-d71935e69a5b', 'vars:n', '42');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"d75c0f21-aede-4595-af4c-f9bffca71843","name":"Waits"},"entity":{"machine":"order","id":"watched","state":"initiated","seq":1},"run":{"id":"01a2cede-39c0-7943-9cd6-d8faf4cc453a"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7943-9cd6-d8faf4cc453a', 'steps:ask', '{"output":{"sent":true,"event_id":"3dade562b18b2fd51df0b22b9e2697ada52f8b43e127e552c5a9c7c630e7c1b7"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-79db-92fd-4c820b0faa5c', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"d3dd2c9f-f8f0-45f3-8626-345f9755a82f","name":"Resume"},"run":{"id":"01a2cede-39c0-79db-92fd-4c820b0faa5c","resume_url":"https://flows.example/c/7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9/hooks/runs/01a2cede-39c0-79db-92fd-4c820b0faa5c/03d537e3ded1fca17731e8b073df449a3d0f69ba"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7322-8b7f-861c475900f7', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"80e8c481-bd6f-4a05-befa-58b4f6489310","name":"Abort"},"run":{"id":"01a2cede-39c0-7322-8b7f-861c475900f7"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c85-9bd9-422da2a9cdf0', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"be86fd3a-27de-4535-89f9-92b5544109d0","name":"Retry"},"run":{"id":"01a2cede-39c0-7c85-9bd9-422da2a9cdf0"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7dbb-9376-05a3377488b1', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"98e02bbb-99fc-4756-a587-c3899979c5bd","name":"Failed"},"run":{"id":"01a2cede-39c0-7dbb-9376-05a3377488b1"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-729f-a565-09f4f6d4b818', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"c69558a6-d130-48ab-861d-8169997ef546","name":"Parent"},"run":{"id":"01a2cede-39c0-729f-a565-09f4f6d4b818"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2f-b912-d9cab445fd1e', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"56fd9960-c0fc-456e-a349-d8400528abf2","name":"Child"},"run":{"id":"01a2cede-39c0-7c2f-b912-d9cab445fd1e"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2d-8e48-98c07c9c919f', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"reserved"},"headers":{},"inputs":{"order":"reserved"},"workflow":{"id":"9a0eb478-e558-4746-a1b9-68addcb90394","name":"Deliver"},"entity":{"machine":"order","id":"reserved","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-7c2d-8e48-98c07c9c919f"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7145-adf5-60dcb3a41930', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"refunded"},"headers":{},"inputs":{"order":"refunded"},"workflow":{"id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","name":"Refund"},"entity":{"machine":"order","id":"refunded","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-7145-adf5-60dcb3a41930"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-72e3-b9ef-795c46001d38', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"kept"},"headers":{},"inputs":{"order":"kept"},"workflow":{"id":"bdb340fd-143a-48ea-afcb-ed1dd7ef278f","name":"Refund"},"entity":{"machine":"order","id":"kept","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-72e3-b9ef-795c46001d38"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-71d2-a685-734bdc4af611', 'start:roots', '{"trigger":{"text":"","author":"","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false},"payload":{"n":1},"headers":{"host":"127.0.0.1:33977","accept":"*/*","accept_encoding":"gzip, deflate","user_agent":"Python/3.11 aiohttp/3.14.5","content_length":"8","content_type":"text/plain; charset=utf-8"},"inputs":{},"workflow":{"id":"23185d19-8271-4244-8fe9-92171184300e","name":"Queue"},"run":{"id":"01a2cede-39c0-71d2-a685-734bdc4af611"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7717-aa8e-5250a60d79fb', 'start:roots', '{"trigger":{"text":"","author":"","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false},"payload":{"n":2},"headers":{"host":"127.0.0.1:33977","accept":"*/*","accept_encoding":"gzip, deflate","user_agent":"Python/3.11 aiohttp/3.14.5","content_length":"8","content_type":"text/plain; charset=utf-8"},"inputs":{},"workflow":{"id":"23185d19-8271-4244-8fe9-92171184300e","name":"Queue"},"run":{"id":"01a2cede-39c0-7717-aa8e-5250a60d79fb"}}');
INSERT INTO public.run_value VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-75ad-a17c-ff966e8f39a9', 'start:roots', '{"trigger":{"text":"","author":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8","channel_id":"7a908188-8932-47d8-b5dc-5526420d439c","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"7dff80d3-1a2d-4fda-98b7-06be8604a9f8","name":"In flight"},"run":{"id":"01a2cede-39c0-75ad-a17c-ff966e8f39a9"}}');
INSERT INTO public.secret VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'order', 'SHOP', 56, 'v1:Ouk6u9G/zwjPdwv3jezQpi86/oIpHiUml+qfScLcknAgFGv76OdPLv9rgQ/1MA3N', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', '[]', 1798761600000, NULL, NULL);
INSERT INTO public.secret VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '', 'CALLS', 58, 'v1:E3wQnWhqvbamGuxV4ZhBF6SHwXdrIDioxsNTsyZqZMjthgUA6u1y7zLPORAcIA==', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '["shop.example"]', '[]', 1798761600000, NULL, NULL);
INSERT INTO public.secret VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '', 'HOOK', 60, 'v1:ajFXbeENLn9oOzkWxbqGogQZuTuhMCpD7HzrOcnusDREMY/18Cz5vP9Tgm2xzg==', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '[]', '[]', 1798761600000, NULL, NULL);
INSERT INTO public.setting VALUES ('key_fingerprint', '7f52c5169b012eec');
INSERT INTO public.summons VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', '["bdb340fd-143a-48ea-afcb-ed1dd7ef278f"]', 1798767000000);
INSERT INTO public.summons VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', '["bdb340fd-143a-48ea-afcb-ed1dd7ef278f"]', 1798767000000);
INSERT INTO public.summons VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'a13c8b9d7cdff57026b31c1acdcd68a08aee19f313295793804cddd1f55a0550', '["bdb340fd-143a-48ea-afcb-ed1dd7ef278f"]', 1798767000000);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'schedule:4b7edb63-57bd-4f0a-97bf-fffadbd2697a', 'schedule', 1798790400000, NULL, false, '{"workflow":"4b7edb63-57bd-4f0a-97bf-fffadbd2697a","signature":"cron 0 9 * * * Europe/Berlin","after":1798761600000}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'schedule:327fc264-6c03-4a3a-8a82-7931b1586ed7', 'schedule', 1798833600000, NULL, false, '{"workflow":"327fc264-6c03-4a3a-8a82-7931b1586ed7","signature":"interval 72000","after":1798761600000}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61:1', 'wait', 4611686018427387904, '01a2ce8b-d400-7d4c-876d-aa99f0eb5a61', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'hold:order/doubted/3', 'effect', 4611686018427387904, NULL, true, '{"machine":"order","entity":"doubted","reservation":3,"waiter":"01a2ce8b-d400-7d4c-876d-aa99f0eb5a61:1","approval":null,"attempts":2,"ambiguous":true,"chain":["9a0eb478-e558-4746-a1b9-68addcb90394"],"requester":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2ce8b-d400-7f65-8694-d12c0d6fa809:3', 'wait', 1798768800000, '01a2ce8b-d400-7f65-8694-d12c0d6fa809', false, '{"entry":3,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7ef1-bf66-d71935e69a5b:2', 'wait', 1798777800000, '01a2cede-39c0-7ef1-bf66-d71935e69a5b', false, '{"entry":2,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7943-9cd6-d8faf4cc453a:2', 'wait', 1830389400000, '01a2cede-39c0-7943-9cd6-d8faf4cc453a', false, '{"entry":2,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-79db-92fd-4c820b0faa5c:2', 'wait', 1830389400000, '01a2cede-39c0-79db-92fd-4c820b0faa5c', false, '{"entry":2,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7322-8b7f-861c475900f7:1', 'wait', 1830389400000, '01a2cede-39c0-7322-8b7f-861c475900f7', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c85-9bd9-422da2a9cdf0:1', 'call', 1798770985522, '01a2cede-39c0-7c85-9bd9-422da2a9cdf0', true, '{"entry":1,"own":null}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-729f-a565-09f4f6d4b818:1', 'wait', 4611686018427387904, '01a2cede-39c0-729f-a565-09f4f6d4b818', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2f-b912-d9cab445fd1e:1', 'wait', 1798777800000, '01a2cede-39c0-7c2f-b912-d9cab445fd1e', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7c2d-8e48-98c07c9c919f:1', 'wait', 4611686018427387904, '01a2cede-39c0-7c2d-8e48-98c07c9c919f', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'hold:order/reserved/3', 'effect', 1798770000000, NULL, true, '{"machine":"order","entity":"reserved","reservation":3,"waiter":"01a2cede-39c0-7c2d-8e48-98c07c9c919f:1","approval":null,"attempts":1,"ambiguous":true,"chain":["9a0eb478-e558-4746-a1b9-68addcb90394"],"requester":"3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8"}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-7145-adf5-60dcb3a41930:1', 'wait', 1798803000000, '01a2cede-39c0-7145-adf5-60dcb3a41930', false, '{"entry":1,"own":{"approval":"01a2cede-39c0-7c8f-a16d-922375c9f19d","reminders":0}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-72e3-b9ef-795c46001d38:1', 'wait', 1798803000000, '01a2cede-39c0-72e3-b9ef-795c46001d38', false, '{"entry":1,"own":{"approval":"01a2cede-39c0-754f-ba40-5455daadf336","reminders":0}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-71d2-a685-734bdc4af611:1', 'wait', 1798777800000, '01a2cede-39c0-71d2-a685-734bdc4af611', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '01a2cede-39c0-75ad-a17c-ff966e8f39a9:1', 'call', 1798767010000, '01a2cede-39c0-75ad-a17c-ff966e8f39a9', true, '{"entry":1,"own":null}', 'null', '03f7ca2bb23d1934', 284, 1);
INSERT INTO public.token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '6cb2b0a80c4cc2d66dc4b804078035edbb5c6e04bd9c88271282d4639d52e986', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000);
INSERT INTO public.token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '55313e833d306d043d973dee80efbbc09c6bc293cbf376355bd4be88ea58fbe8', '3a938c359b56fc96a9c9ed543d74e53d1e012f036701ff5be941e776b984b2dd', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000);
INSERT INTO public.token VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'e21505705dbc470a8814ceec5c20731f283d22e6d744ba4e530afc00f4fd4ad1', 'd74551bebb530b24a3bf724189fd2b82ced867f1e6a98f16985191919df4e62b', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000);
INSERT INTO public.token VALUES ('146acae7-037d-464a-a5d7-d66de9e8cb09', '4e7aee3698f83fc1e8c4f37f7d61dbde631bf6685c08e925b188545d9d2f477f', 'b466a874447367260fe1ed14a320fffa25216fc0e55c67b908cc7e3a79e060be', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', 66, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Refund', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '9a0eb478-e558-4746-a1b9-68addcb90394', 70, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Deliver', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd75c0f21-aede-4595-af4c-f9bffca71843', 74, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Waits', 1, 'd4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd3dd2c9f-f8f0-45f3-8626-345f9755a82f', 78, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Resume', 1, 'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '80e8c481-bd6f-4a05-befa-58b4f6489310', 82, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Abort', 1, 'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'be86fd3a-27de-4535-89f9-92b5544109d0', 86, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Retry', 1, '5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7dff80d3-1a2d-4fda-98b7-06be8604a9f8', 94, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'In flight', 1, 'd13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7c33fd3d-b175-4350-8935-ed95b1b5fdee', 98, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Loop', 1, '4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '56fd9960-c0fc-456e-a349-d8400528abf2', 102, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Child', 1, '755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'c69558a6-d130-48ab-861d-8169997ef546', 106, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Parent', 1, 'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '23185d19-8271-4244-8fe9-92171184300e', 110, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Queue', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', 'webhook', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, '464796e2daa18301adff1a1465ae569b08b5741cf4dd0bffadd2093bcd62a038', NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '39e86e6f-2440-4648-8952-4949fe228da9', 114, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Signed', 1, 'e29eac61d8d9bbce496ea5b1bb603ba456016b4f790d82482dfc6e07d2ee674d', 'webhook', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, '96caee80e263ef0f3b15a1adfcd1f21fd6e0c5d9422453eae0f326b485260028', NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '4b7edb63-57bd-4f0a-97bf-fffadbd2697a', 118, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Cron', 1, 'a2771c125d13ed6a069bca2812f0e43aca717c84ad2d673278083c6ae7a1757e', 'schedule', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '327fc264-6c03-4a3a-8a82-7931b1586ed7', 122, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Interval', 1, 'c7c7deddb0890993220d1d4f3dc886a71da81414846e15df991116159636e42a', 'schedule', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '98e02bbb-99fc-4756-a587-c3899979c5bd', 90, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Failed', 1, 'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, true, 1798767000000, false);
INSERT INTO public.workflow VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '2a9faf23-9264-4d10-9636-efe2905c43ad', 62, '7a908188-8932-47d8-b5dc-5526420d439c', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 'Delay', 2, 'c4c1c0309d2cc816f77b3ebaa60370169b7dcd07d7ca5af103e7c2d94e75f150', 'manual', true, 1798761600000, 1798767000000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '2a9faf23-9264-4d10-9636-efe2905c43ad', 1, 'c24ea32ffcbb5bb2aad0cc52e6f5da4750fe955c5798ab2a08bbfb145cd6a8df', 'name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''slept: {{vars.word}} {{vars.n}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 63);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'bdb340fd-143a-48ea-afcb-ed1dd7ef278f', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', 'name: Refund
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - id: gate
    action: request_approval
    from: ''@finance''
    for: refund
    message: Refund {{entity.id}}?
    remind: 10h
    on_timeout: [{id: late, action: send_message, text: ''expired: {{entity.id}}''}]
  - {id: refund, action: transition, event: refund}
  - {id: tell, action: send_message, text: ''refunded: {{entity.id}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 67);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '9a0eb478-e558-4746-a1b9-68addcb90394', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', 'name: Deliver
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: ''delivered: {{entity.id}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 71);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd75c0f21-aede-4595-af4c-f9bffca71843', 1, 'd4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37', 'name: Waits
trigger: {on: manual}
entity: {machine: order, id: watched, state: initiated, create: true}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: paid, action: wait_for, on: entity_changed, to: paid}
  - {id: tell, action: send_message, text: ''heard: {{steps.reply.output.text}}, {{entity.state}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 75);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'd3dd2c9f-f8f0-45f3-8626-345f9755a82f', 1, 'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87', 'name: Resume
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/job'', body: ''{{run.resume_url}}''}
  - {id: back, action: wait_for, on: webhook}
  - {id: tell, action: send_message, text: ''resumed: {{steps.back.output.payload.n}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 79);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '80e8c481-bd6f-4a05-befa-58b4f6489310', 1, 'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068', 'name: Abort
trigger: {on: manual}
cancel_on: {on: message_posted, match: ''event.text == "abort"''}
steps: [{id: never, action: wait_for, on: reaction_added, emoji: eyes}]
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 83);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'be86fd3a-27de-4535-89f9-92b5544109d0', 1, '5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8', 'name: Retry
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/flaky'',
     headers: {X-Key: ''{{secrets.CALLS}}''}, retry: {attempts: 3, backoff: 1h, max_backoff: 2h}}
  - {id: tell, action: send_message, text: ''retried: {{steps.call.output.status}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 87);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '98e02bbb-99fc-4756-a587-c3899979c5bd', 1, 'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637', 'name: Failed
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/broken'', expect: 200}
  - {id: tell, action: send_message, text: mended}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 91);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7dff80d3-1a2d-4fda-98b7-06be8604a9f8', 1, 'd13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489', 'name: In flight
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/slow''}
  - {id: tell, action: send_message, text: called again}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 95);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '7c33fd3d-b175-4350-8935-ed95b1b5fdee', 1, '4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127', 'name: Loop
trigger: {on: manual}
steps:
  - id: each
    for_each: [a, b, c]
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: tell, action: send_message, text: ''item: {{item}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 99);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '56fd9960-c0fc-456e-a349-d8400528abf2', 1, '755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b', 'name: Child
trigger: {on: manual}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: name, action: set, values: {answer: from the child}}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 103);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', 'c69558a6-d130-48ab-861d-8169997ef546', 1, 'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903', 'name: Parent
trigger: {on: manual}
steps:
  - {id: call, action: run_workflow, workflow: Child}
  - {id: tell, action: send_message, text: ''parent: {{steps.call.output.vars.answer}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 107);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '23185d19-8271-4244-8fe9-92171184300e', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', 'name: Queue
trigger: {on: webhook, dedupe: ''{{payload.n}}''}
concurrency: {key: all, limit: 1}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''turn: {{payload.n}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 111);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '39e86e6f-2440-4648-8952-4949fe228da9', 1, 'e29eac61d8d9bbce496ea5b1bb603ba456016b4f790d82482dfc6e07d2ee674d', 'name: Signed
trigger: {on: webhook, verify: {scheme: github, secret: HOOK}}
steps: [{id: tell, action: send_message, text: ''signed: {{payload.n}}''}]
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 115);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '4b7edb63-57bd-4f0a-97bf-fffadbd2697a', 1, 'a2771c125d13ed6a069bca2812f0e43aca717c84ad2d673278083c6ae7a1757e', 'name: Cron
trigger: {on: schedule, cron: ''0 9 * * *'', timezone: Europe/Berlin}
steps: [{id: tell, action: send_message, text: cron}]
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 119);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '327fc264-6c03-4a3a-8a82-7931b1586ed7', 1, 'c7c7deddb0890993220d1d4f3dc886a71da81414846e15df991116159636e42a', 'name: Interval
trigger: {on: schedule, interval: 20h}
steps: [{id: tell, action: send_message, text: interval}]
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798761600000, 123);
INSERT INTO public.workflow_version VALUES ('7f13c0ae-e6bc-4083-b399-1d4c6ceaccc9', '2a9faf23-9264-4d10-9636-efe2905c43ad', 2, 'c4c1c0309d2cc816f77b3ebaa60370169b7dcd07d7ca5af103e7c2d94e75f150', 'name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''edited: {{vars.word}} {{vars.n}}''}
', '3585bf9bb3fedf9e05bd52e31a732caccc9dee0a0a1d63f103e0600f5214d4c8', 1798767000000, 278);
ALTER TABLE ONLY public.approval
    ADD CONSTRAINT approval_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.approval_token
    ADD CONSTRAINT approval_token_pkey PRIMARY KEY (community, digest);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (community, seq);
ALTER TABLE ONLY public.channel
    ADD CONSTRAINT channel_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.commit_mark
    ADD CONSTRAINT commit_mark_pkey PRIMARY KEY (community, writer);
ALTER TABLE ONLY public.community
    ADD CONSTRAINT community_host_key UNIQUE (host);
ALTER TABLE ONLY public.community
    ADD CONSTRAINT community_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.community
    ADD CONSTRAINT community_seq_key UNIQUE (seq);
ALTER TABLE ONLY public.console_session
    ADD CONSTRAINT console_session_pkey PRIMARY KEY (community, digest);
ALTER TABLE ONLY public.counter
    ADD CONSTRAINT counter_pkey PRIMARY KEY (community);
ALTER TABLE ONLY public.decision
    ADD CONSTRAINT decision_pkey PRIMARY KEY (community, workflow, seq);
ALTER TABLE ONLY public.entity_event
    ADD CONSTRAINT entity_event_pkey PRIMARY KEY (community, machine, entity, seq);
ALTER TABLE ONLY public.entity
    ADD CONSTRAINT entity_pkey PRIMARY KEY (community, machine, id);
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.host_channel
    ADD CONSTRAINT host_channel_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.host_id
    ADD CONSTRAINT host_id_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.host_profile
    ADD CONSTRAINT host_profile_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.interlock_migration
    ADD CONSTRAINT interlock_migration_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.listener
    ADD CONSTRAINT listener_pkey PRIMARY KEY (community, run, id);
ALTER TABLE ONLY public.machine
    ADD CONSTRAINT machine_pkey PRIMARY KEY (community, name);
ALTER TABLE ONLY public.machine_version
    ADD CONSTRAINT machine_version_pkey PRIMARY KEY (community, machine, seq);
ALTER TABLE ONLY public.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.membership
    ADD CONSTRAINT membership_pkey PRIMARY KEY (community, channel, member);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (community, seq);
ALTER TABLE ONLY public.passed_over
    ADD CONSTRAINT passed_over_pkey PRIMARY KEY (community, channel, trigger_on, seq);
ALTER TABLE ONLY public.receipt
    ADD CONSTRAINT receipt_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.relay_event
    ADD CONSTRAINT relay_event_pkey PRIMARY KEY (community, slot);
ALTER TABLE ONLY public.run_mail
    ADD CONSTRAINT run_mail_pkey PRIMARY KEY (community, run, seq);
ALTER TABLE ONLY public.run
    ADD CONSTRAINT run_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.run_step
    ADD CONSTRAINT run_step_pkey PRIMARY KEY (community, run, seq);
ALTER TABLE ONLY public.run_value
    ADD CONSTRAINT run_value_pkey PRIMARY KEY (community, run, name);
ALTER TABLE ONLY public.secret
    ADD CONSTRAINT secret_pkey PRIMARY KEY (community, machine, name);
ALTER TABLE ONLY public.setting
    ADD CONSTRAINT setting_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.summons
    ADD CONSTRAINT summons_pkey PRIMARY KEY (community, member);
ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.throttle_hit
    ADD CONSTRAINT throttle_hit_pkey PRIMARY KEY (community, workflow, bucket, seq);
ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (community, digest);
ALTER TABLE ONLY public.workflow
    ADD CONSTRAINT workflow_pkey PRIMARY KEY (community, id);
ALTER TABLE ONLY public.workflow_version
    ADD CONSTRAINT workflow_version_pkey PRIMARY KEY (community, workflow, seq);
CREATE INDEX approval_order ON public.approval USING btree (community, seq);
CREATE INDEX approval_run ON public.approval USING btree (community, run);
CREATE INDEX approval_status ON public.approval USING btree (community, status, seq);
CREATE INDEX approval_token_approval ON public.approval_token USING btree (community, approval);
CREATE INDEX channel_name ON public.channel USING btree (community, name_key);
CREATE INDEX channel_order ON public.channel USING btree (community, seq);
CREATE INDEX entity_held ON public.entity USING btree (community, machine, hold, seq) WHERE (hold IS NOT NULL);
CREATE INDEX entity_order ON public.entity USING btree (community, machine, seq);
CREATE INDEX entity_state ON public.entity USING btree (community, machine, state, seq);
CREATE INDEX event_feed ON public.event USING btree (community, seq);
CREATE INDEX event_inbox ON public.event USING btree (community, recipient, seq) WHERE (recipient IS NOT NULL);
CREATE INDEX event_order ON public.event USING btree (community, channel, seq);
CREATE INDEX event_parent ON public.event USING btree (community, parent) WHERE (parent IS NOT NULL);
CREATE INDEX event_time ON public.event USING btree (community, channel, created_at);
CREATE INDEX host_id_event ON public.host_id USING btree (community, event) WHERE (event IS NOT NULL);
CREATE INDEX listener_topic ON public.listener USING btree (community, topic, clue);
CREATE UNIQUE INDEX member_name ON public.member USING btree (community, name_key) WHERE (NOT removed);
CREATE INDEX member_order ON public.member USING btree (community, seq);
CREATE INDEX membership_member ON public.membership USING btree (community, member);
CREATE INDEX outbox_channel ON public.outbox USING btree (community, channel, seq);
CREATE INDEX receipt_expiry ON public.receipt USING btree (community, expires_at);
CREATE INDEX relay_event_feed ON public.relay_event USING btree (community, seq);
CREATE INDEX relay_event_id ON public.relay_event USING btree (community, id);
CREATE INDEX relay_event_time ON public.relay_event USING btree (community, kind, created_at);
CREATE UNIQUE INDEX run_cause ON public.run USING btree (community, workflow, cause);
CREATE INDEX run_finished ON public.run USING btree (community, finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX run_moved ON public.run USING btree (community, moved_seq) WHERE (moved_seq IS NOT NULL);
CREATE INDEX run_order ON public.run USING btree (community, seq);
CREATE INDEX run_parent ON public.run USING btree (community, parent_run) WHERE (parent_run IS NOT NULL);
CREATE INDEX run_slot ON public.run USING btree (community, workflow, slot_key, slot, seq) WHERE (slot IS NOT NULL);
CREATE INDEX run_status ON public.run USING btree (community, status, seq);
CREATE INDEX run_workflow ON public.run USING btree (community, workflow, seq);
CREATE INDEX run_workflow_status ON public.run USING btree (community, workflow, status, seq);
CREATE INDEX task_due ON public.task USING btree (community, outside, due_at, id);
CREATE INDEX task_held ON public.task USING btree (community, holder) WHERE (holder IS NOT NULL);
CREATE INDEX task_run ON public.task USING btree (community, run) WHERE (run IS NOT NULL);
CREATE INDEX throttle_expiry ON public.throttle_hit USING btree (community, expires_at);
CREATE INDEX token_member ON public.token USING btree (community, member);
CREATE INDEX workflow_channel ON public.workflow USING btree (community, channel, seq);
CREATE INDEX workflow_order ON public.workflow USING btree (community, seq);
CREATE INDEX workflow_watching ON public.workflow USING btree (community, watched_machine) WHERE (watched_machine IS NOT NULL);
CREATE TRIGGER audit_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_edit();
CREATE TRIGGER entity_event_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.entity_event FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_edit();
