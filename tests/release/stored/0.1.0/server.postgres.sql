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
INSERT INTO public.approval VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7a3c-a7cb-164431801c63', 251, '01a2cede-39c0-7b4c-b763-f3ab6653eb12', '01a2cede-39c0-7b4c-b763-f3ab6653eb12:1', 'gate', '40aeaac3-196f-4e9d-a030-902ab79edf20', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'Refund refunded?', '99553ebb2d714289a2a5043fd89ebec4b3689fd0e828387fd60eac947d27db6d', '{"approvers":{"labels":["finance"]},"quorum":2,"barred":["3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]}', 'pending', 1798767000000, 1798853400000, '{"machine":"order","entity":"refunded","event":"refund"}', '[{"member":"0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc","name":"ann","approved":true,"note":"","at":1798767000000,"via":"api"}]', false);
INSERT INTO public.approval VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7c90-8a9d-53d7870e5985', 270, '01a2cede-39c0-70a7-9499-a29f61464edd', '01a2cede-39c0-70a7-9499-a29f61464edd:1', 'gate', '40aeaac3-196f-4e9d-a030-902ab79edf20', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'Refund kept?', 'c7e00813fefdf2cf5c40e84ad88fffb38aed1345decc0eafbe74620d3fa8400f', '{"approvers":{"labels":["finance"]},"quorum":2,"barred":["3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]}', 'pending', 1798767000000, 1798853400000, '{"machine":"order","entity":"kept","event":"refund"}', '[]', false);
INSERT INTO public.approval_token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '0b8dc69528af5e0f6dc08a152e4ca7f675ee73c54142bfb86d7fc6b80cd1caeb', '01a2cede-39c0-7a3c-a7cb-164431801c63', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc');
INSERT INTO public.approval_token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '41671d1f8a9ae5bf29d6a3ab1ffc084eb4f2db2c4dba6ac915ef75eee4a322f6', '01a2cede-39c0-7a3c-a7cb-164431801c63', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516');
INSERT INTO public.approval_token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '731853b92e67c50e3e2ed2a0de915a6680233d362d406fee0190123bd560e845', '01a2cede-39c0-7a3c-a7cb-164431801c63', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358');
INSERT INTO public.approval_token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '9f692a05eda85a8d97e923ab2e553ca903e303e5dc312c5a28ecd6e9f9418c1c', '01a2cede-39c0-7c90-8a9d-53d7870e5985', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc');
INSERT INTO public.approval_token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '42702c2f48d1165da6f168a0ace2274ac9efbb1872b597cb90df722c808ab225', '01a2cede-39c0-7c90-8a9d-53d7870e5985', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516');
INSERT INTO public.approval_token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '5a514aa7b916a5a934bcfed9d6fa4decd6a87a9771b4faf9586755373b08c2b3', '01a2cede-39c0-7c90-8a9d-53d7870e5985', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 5, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'channel.created', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '{"name":"general","private":false}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 12, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'token.issued', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '{}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 14, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'member.added', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', '{"name":"ann","roles":["finance"]}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 16, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'channel.member_set', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '{"member":"0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc","role":"member"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 23, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'member.added', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', '{"name":"ben","roles":["finance"]}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 25, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'channel.member_set', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '{"member":"347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516","role":"member"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 32, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'member.added', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', '{"name":"gone","roles":["finance"]}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 34, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'channel.member_set', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '{"member":"961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358","role":"member"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 40, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'token.revoked', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', '{}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 41, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'community.created', 'bb8d2830-8b81-4023-93fd-32ea51f44b3d', '{"name":"Other"}');
INSERT INTO public.audit VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', 5, 1798761600000, 'f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021', 'channel.created', 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', '{"name":"general","private":false}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 43, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'member.added', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', '{"name":"signer","roles":[]}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 45, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'channel.member_set', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '{"member":"989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f","role":"member"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 52, 1798761600000, '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 'message.posted', '36b9d859080ad531354ef60d40f50387501f7239035f97d5746f006b02dfd2fb', '{"channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 55, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'machine.saved', 'order', '{"version":1,"forced":false}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 57, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'secret.set', 'SHOP', '{"machine":"order","hosts":[]}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 59, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'secret.set', 'CALLS', '{"machine":null,"hosts":["shop.example"]}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 61, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'secret.set', 'HOOK', '{"machine":null,"hosts":[]}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 65, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '452e3c5c-c1f6-46e9-b738-f9b3f8218d9c', '{"name":"Delay","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 69, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '40aeaac3-196f-4e9d-a030-902ab79edf20', '{"name":"Refund","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 73, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', 'e06b1798-3981-4c74-ab5a-04fecce674b2', '{"name":"Deliver","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 77, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', 'def84519-081b-4334-8b40-0157dfcc0432', '{"name":"Waits","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 81, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '17dc9c92-52f5-4216-a409-981a84eca995', '{"name":"Resume","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 85, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', 'af0fc9f3-a9fb-4e11-9a36-59a51b137978', '{"name":"Abort","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 89, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', 'd11435a6-4d6b-4b40-bed6-06a0d9d4a23f', '{"name":"Retry","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 93, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '3a957664-3774-4c07-8be3-1aa884c1d6c6', '{"name":"Failed","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 97, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '46ea2b81-314e-4e4d-9e22-221e4446efff', '{"name":"In flight","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 101, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '220a51b3-2a17-4452-9146-d170705bc1b6', '{"name":"Loop","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 105, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '8fc792f1-7b7a-4d9d-bad2-2d165eb0ad9f', '{"name":"Child","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 109, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '2ae9af20-527e-44ed-a544-2f39f52cc29e', '{"name":"Parent","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 113, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', 'e0ba3f0f-804e-4884-9dc7-3ba1eadbc711', '{"name":"Queue","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 117, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', 'f85e4d4a-903a-4649-a4f5-13170b9888bb', '{"name":"Signed","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 121, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', 'b7d647f5-e409-4219-8900-e1415dd42429', '{"name":"Cron","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 125, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '1220ed5a-725f-4e5d-a1da-bc7ce1e286d9', '{"name":"Interval","version":1}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 136, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', '{"workflow":"220a51b3-2a17-4452-9146-d170705bc1b6"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 154, 1798765200000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'message.posted', '5c27e0f4446818e4ec9935882fc51f53ca55a0972712c055323c08424e98bfe3', '{"channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","run":"01a2ce8b-d400-7f50-97cf-0529c3b05de7"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 163, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-77ce-a692-8ff72a57abea', '{"workflow":"452e3c5c-c1f6-46e9-b738-f9b3f8218d9c"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 168, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'message.posted', '65cedf33a948850e2317c9c51316f91df45047d8a9e6b59ba5a5dabd63d44fd4', '{"channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","run":"01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 173, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', '{"workflow":"def84519-081b-4334-8b40-0157dfcc0432"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 176, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-77b9-b566-2cbbaffbd265', '{"workflow":"17dc9c92-52f5-4216-a409-981a84eca995"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 195, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-7099-b26b-68c381bbde42', '{"workflow":"3a957664-3774-4c07-8be3-1aa884c1d6c6"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 219, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'message.posted', '99553ebb2d714289a2a5043fd89ebec4b3689fd0e828387fd60eac947d27db6d', '{"channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","run":"01a2cede-39c0-7b4c-b763-f3ab6653eb12"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 229, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', 'a64d3d6e57e3e31b7103dc17de5c014aa33dfec10239a6f57fe0770dc13bf791', '{"channel":"fff5e58d-2463-5de4-a815-6a135ea45245","run":"01a2cede-39c0-7b4c-b763-f3ab6653eb12"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 239, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '4f44fe637e678442058ec4faeb5da847059c8d49d749b9b657de4a18d7f64836', '{"channel":"c46d867a-76f5-5285-8b73-3120cea718ff","run":"01a2cede-39c0-7b4c-b763-f3ab6653eb12"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 249, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '092e43ac7387f5d94dc113f12db8e7a1e3055dd7cdf2c33009aa918398e420ea', '{"channel":"3e84845b-dd05-59d9-a96f-2446e94c66de","run":"01a2cede-39c0-7b4c-b763-f3ab6653eb12"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 250, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'approval.requested', '01a2cede-39c0-7a3c-a7cb-164431801c63', '{"run":"01a2cede-39c0-7b4c-b763-f3ab6653eb12","step":"gate"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 255, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', '{"workflow":"40aeaac3-196f-4e9d-a030-902ab79edf20"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 256, 1798767000000, '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', 'approval.answered', '01a2cede-39c0-7a3c-a7cb-164431801c63', '{"approved":true,"via":"api"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 262, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'message.posted', 'c7e00813fefdf2cf5c40e84ad88fffb38aed1345decc0eafbe74620d3fa8400f', '{"channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","run":"01a2cede-39c0-70a7-9499-a29f61464edd"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 264, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '568c4a5ea27491877f7a55ae0daa0e35c19e8f8e4f66d6024b94cedf71dadbdd', '{"channel":"fff5e58d-2463-5de4-a815-6a135ea45245","run":"01a2cede-39c0-70a7-9499-a29f61464edd"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 266, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '8091545eee13953db1930db5791a7acc44b945c4d929caa5d0b4af7f2f83e7de', '{"channel":"c46d867a-76f5-5285-8b73-3120cea718ff","run":"01a2cede-39c0-70a7-9499-a29f61464edd"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 268, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '5df42effbb9619236f049a698f00289af5175ee71e3acecb17d3f3bb0be29f58', '{"channel":"3e84845b-dd05-59d9-a96f-2446e94c66de","run":"01a2cede-39c0-70a7-9499-a29f61464edd"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 269, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'approval.requested', '01a2cede-39c0-7c90-8a9d-53d7870e5985', '{"run":"01a2cede-39c0-70a7-9499-a29f61464edd","step":"gate"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 274, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-70a7-9499-a29f61464edd', '{"workflow":"40aeaac3-196f-4e9d-a030-902ab79edf20"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 131, 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', '{"workflow":"e06b1798-3981-4c74-ab5a-04fecce674b2"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 140, 1798764600000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', '0bcbeb45b8606a84fcf663a2beb0971ae75a6b21f687c713ffac27706f14c6d9', '{"channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","run":"01a2ce8b-d400-72fd-89e9-9de21c7b1d75"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 150, 1798764600000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', 'bc249b7fdbbc2f0b3929194805c72bc31181cefd275a3136ce8178ddf9992871', '{"channel":"d42dc7bd-30b9-5025-9c41-68132e21bb90"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 187, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-79ac-9c37-dccd1b8d917f', '{"workflow":"af0fc9f3-a9fb-4e11-9a36-59a51b137978"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 190, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-7f68-89b3-ed3c6fa42704', '{"workflow":"d11435a6-4d6b-4b40-bed6-06a0d9d4a23f"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 200, 1798767000000, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', 'b9c7c367cb0c322ea8eddc8c78aff42248733fae9f63160ea03f937e32f74467', '{"channel":"d42dc7bd-30b9-5025-9c41-68132e21bb90"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 204, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-77c7-9acb-5ff995d2a632', '{"workflow":"2ae9af20-527e-44ed-a544-2f39f52cc29e"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 212, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-70b3-a410-ad35aea79033', '{"workflow":"e06b1798-3981-4c74-ab5a-04fecce674b2"}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 280, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'workflow.saved', '452e3c5c-c1f6-46e9-b738-f9b3f8218d9c', '{"name":"Delay","version":2}');
INSERT INTO public.audit VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 283, 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run.started', '01a2cede-39c0-7879-9aae-296fad5123ad', '{"workflow":"46ea2b81-314e-4e4d-9e22-221e4446efff"}');
INSERT INTO public.channel VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', 3, 'general', 'general', 'stream', false, 1798761600000, '', false, '', '', '', 1798761601, false, 'f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021', 0);
INSERT INTO public.channel VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'd42dc7bd-30b9-5025-9c41-68132e21bb90', 141, 'DM', '', 'dm', true, 1798764600000, '', false, '', '', '', 1798764601, false, NULL, 0);
INSERT INTO public.channel VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'fff5e58d-2463-5de4-a815-6a135ea45245', 220, 'DM', '', 'dm', true, 1798767000000, '', false, '', '', '', 1798767001, false, NULL, 0);
INSERT INTO public.channel VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c46d867a-76f5-5285-8b73-3120cea718ff', 230, 'DM', '', 'dm', true, 1798767000000, '', false, '', '', '', 1798767001, false, NULL, 0);
INSERT INTO public.channel VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3e84845b-dd05-59d9-a96f-2446e94c66de', 240, 'DM', '', 'dm', true, 1798767000000, '', false, '', '', '', 1798767001, false, NULL, 0);
INSERT INTO public.channel VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', 3, 'general', 'general', 'stream', false, 1798761600000, '', false, 'a23eea7b832ed1d2', '', '', 1798761605, false, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 0);
INSERT INTO public.commit_mark VALUES ('', '2fad792552e2156d', 2, 1798188601683);
INSERT INTO public.commit_mark VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '2fad792552e2156d', 195, 1798188602349);
INSERT INTO public.community VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 1, 'main', NULL, 1798761600000);
INSERT INTO public.community VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', 2, 'Other', NULL, 1798761600000);
INSERT INTO public.counter VALUES ('', 0);
INSERT INTO public.counter VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', 11);
INSERT INTO public.counter VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 284);
INSERT INTO public.entity VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'doubted', 126, 'paid', 4, 'f37e75e965a1e56bb7424cf1c0bc0cc6da3a1d802b660baa1e290ed0d5d7d7a6', 1798764600000, 'in_doubt', 3);
INSERT INTO public.entity VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'watched', 165, 'initiated', 1, '761c843ad4e189149cabb29d5d1a720de8eb66277020ffb9f3629a55a0b57c05', 1798767000000, NULL, NULL);
INSERT INTO public.entity VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'reserved', 207, 'paid', 3, 'a71c78e5cc768f90cf8bdb3dea526a600e63d151ebccd84aa73e39f397941cb7', 1798767000000, 'reserved', 3);
INSERT INTO public.entity VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'refunded', 214, 'paid', 2, 'b6cb368f733d0495f89ddfbbc0821249cb0830e4e97cc7190ef72f615978f7fb', 1798767000000, NULL, NULL);
INSERT INTO public.entity VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'kept', 257, 'paid', 2, '49f3473a86da24e163cdc240bc7afa354d87cc27f7a6871e39ee46983462ce82', 1798767000000, NULL, NULL);
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'doubted', 1, 'created', 'created', NULL, 'initiated', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798761600000, 126, '7354a4eb16e4301a11992c98d871d7ec8270e11320b086cba70e16438ac335fc');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'doubted', 2, 'committed', 'pay', 'initiated', 'paid', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798761600000, 127, '4275b8ce60bc1f7e074e3eb2c9a99b3d0f0f1e9b7e8442614d1b34e8d740580c');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'doubted', 3, 'reserved', 'deliver', 'paid', 'delivered', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', '{}', 1, 1798761600000, 130, '1305866f4f5f768dee4e566bc5f8d7cb63dbcfb3763aa95239cf395a325511dd');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'doubted', 4, 'in_doubt', 'deliver', 'paid', 'delivered', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', '{"code":"in_doubt","reason":"the service answered 503"}', 1, 1798764600000, 138, 'f37e75e965a1e56bb7424cf1c0bc0cc6da3a1d802b660baa1e290ed0d5d7d7a6');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'watched', 1, 'created', 'created', NULL, 'initiated', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', '{}', 1, 1798767000000, 165, '761c843ad4e189149cabb29d5d1a720de8eb66277020ffb9f3629a55a0b57c05');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'reserved', 1, 'created', 'created', NULL, 'initiated', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798767000000, 207, 'e41aa753e7d8e4b92e2236a25cde8cc6b07067a48c80110d8a3e0c8f0e324c3e');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'reserved', 2, 'committed', 'pay', 'initiated', 'paid', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798767000000, 208, 'e210c88b793113e7109684fac33112058a5a477a0803e382bb567403334cf98a');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'reserved', 3, 'reserved', 'deliver', 'paid', 'delivered', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '01a2cede-39c0-70b3-a410-ad35aea79033', '{}', 1, 1798767000000, 211, 'a71c78e5cc768f90cf8bdb3dea526a600e63d151ebccd84aa73e39f397941cb7');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'refunded', 1, 'created', 'created', NULL, 'initiated', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798767000000, 214, '9f66665fb46b19c79e5f084186685a6fc2432c2b1641222213888fc3d32c1f4d');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'refunded', 2, 'committed', 'pay', 'initiated', 'paid', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798767000000, 215, 'b6cb368f733d0495f89ddfbbc0821249cb0830e4e97cc7190ef72f615978f7fb');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'kept', 1, 'created', 'created', NULL, 'initiated', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798767000000, 257, '48d0a881aee8b3c9c3af2a2223ccb1dd676fc42a61496b71820c0a0f8d982f36');
INSERT INTO public.entity_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'kept', 2, 'committed', 'pay', 'initiated', 'paid', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, '{}', 1, 1798767000000, 258, '49f3473a86da24e163cdc240bc7afa354d87cc27f7a6871e39ee46983462ce82');
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c170e5d5e4be7ca8e1e127c92ab3daecb5303a55bdd7c2320171bf5d77d22c1d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["nonce","32b8f97be8c29eea"]]', '{"type":"channel_created","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', '8d82c4fb901704b6809f56b2d03ecc5d76113701bce3a98df04558df7c6ad94be5fc1b00a95ccd0eb9f3e6c58b932be6174477dad62b5f4e5c9666d116c6c1c4', 11, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3ae99029afea786e53b253041cc017cf0b7fb70a78a896b44d376f9c5ade4cde', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["nonce","ffbaf14121b8d5aa"]]', '{"type":"member_joined","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","target":"0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"}', '8b54777f29405d4d546888b825c4f01ea83bf523d7b06fce5492df0772a4fdc89e45a3359e82dc4f768c05aa6dbd69c8c7217a7ad56a46df4635eb0f1e2d523a', 21, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'da5010c43f3afa0081c7dfdd04c5683ac188d4d01b71b159526d47cbdea806b9', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["nonce","1030fa327ebe8165"]]', '{"type":"member_joined","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","target":"347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"}', 'ee3d97e3d3c0c66eaacc0a0d84abc815a3dbf11f4f3f420a50ad8ccb0b81bbf16846dd6d37a1d2fcc7feca289336b96ffddb39183e4fcc7e3f0f14ea732ecf75', 30, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'ee68dffdb9ec0ef014e7f5438ab8b60f36dafae6d65c3252ae84a2b2e6a02149', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["nonce","4bb66bb8b211e87d"]]', '{"type":"member_joined","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","target":"961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"}', '9d5090eae4b31c05eda290edd830de4f64139b9a23c6f37ec7a4b675e1872c4adedc056c6e0225ccc4bdb961a8dcc7deb4246770deafd3fd9ef55ac5e9ee45fe', 39, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', '1ca3452389131e6b99b4b01256efcf0b8434e4472e463e07c11cbdf581ecaecd', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","e18e34fa-2e72-4aa1-9c66-3bf5d44b620c"],["actor","f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021"],["nonce","0f8b5681d05065a7"]]', '{"type":"channel_created","actor":"f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021"}', 'be3acff29fb489911d9f00d2309fae643bbbd8989c72f9bc224ef3364f27fc2cfae52223ba4f4c0b3e102700d1da4d41f9d245f5f2a9038feff049d93bdf654d', 11, 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', 'f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '62ea3e5b0e42f6661d27e41e1eafe29777665391e18646c9a462c14a1cff6dad', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 40099, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["nonce","abcbca2e93e96150"]]', '{"type":"member_joined","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","target":"989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f"}', 'a6c194aa3fff7398159bdbdd964bfcf954c814992211cecf247106a770ea4f509f10c691617091df0f034715d3ff530471b1d1e27db2c2cab3dc1867848dd6ed', 50, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '36b9d859080ad531354ef60d40f50387501f7239035f97d5746f006b02dfd2fb', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 1798761600, 9, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["nonce","92e126bfd2e745498df6ec6abcd33832"]]', 'signed by a member', '896fd59d9d64b2d8b1068d4052d3ff7014092cd62ba9d5c814d0d82decd8bce6894e652cc14542924d0108247e1efbdcaf97e98894f1c1c07166ca430ca3416f', 51, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '0bcbeb45b8606a84fcf663a2beb0971ae75a6b21f687c713ffac27706f14c6d9', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2ce8b-d400-72fd-89e9-9de21c7b1d75","e06b1798-3981-4c74-ab5a-04fecce674b2"],["nonce","778331d1601979c5"]]', 'The order "doubted" is in_doubt: "deliver" may or may not have happened (the service answered 503). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was 76330d78-af20-590a-99f0-b682f3c36e7f.', 'f5524b7a6ec7755d7b665dcefa5efb666f3bab51180e43531772fb4119529fb94c0b7f9165d8fced66e51abdece109389076463341ed7174c94fe411c741777f', 139, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'e06b1798-3981-4c74-ab5a-04fecce674b2', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'bc249b7fdbbc2f0b3929194805c72bc31181cefd275a3136ce8178ddf9992871', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 9, '[["h","d42dc7bd-30b9-5025-9c41-68132e21bb90"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["nonce","441acb2b05f29da2"]]', 'The order "doubted" is in_doubt: "deliver" may or may not have happened (the service answered 503). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was 76330d78-af20-590a-99f0-b682f3c36e7f.', '260c1c266d61a80d3a1515285583d0e0ad2062feca80e0e584c0b4f25aa3dc72742a691b8fce90d8c51c64e0c99f0b40a5e248ff89b61d15cb63c46d5a0ffffa', 149, 'd42dc7bd-30b9-5025-9c41-68132e21bb90', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', NULL, NULL, NULL, NULL, 0, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '5c27e0f4446818e4ec9935882fc51f53ca55a0972712c055323c08424e98bfe3', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798765200, 9, '[["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","","owner"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["buzz:workflow","true"],["buzz:workflow-owner","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["interlock:run","01a2ce8b-d400-7f50-97cf-0529c3b05de7","220a51b3-2a17-4452-9146-d170705bc1b6"],["nonce","8e7e3ed0de469474"]]', 'item: a', 'e09556ce540d1953ba0791c04d1a8702a72be4b21ea78028038b60e69810cecd6a44fa7056e013540bcf7b673036f441fc4206c00f46054f2ffba80f8e13876c', 153, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '220a51b3-2a17-4452-9146-d170705bc1b6', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '65cedf33a948850e2317c9c51316f91df45047d8a9e6b59ba5a5dabd63d44fd4', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","","owner"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["buzz:workflow","true"],["buzz:workflow-owner","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["interlock:run","01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7","def84519-081b-4334-8b40-0157dfcc0432"],["nonce","1bb51eea018e8b1b"]]', 'Anyone?', '7565a720bbe457a711bdd543e8ace4a98954ab62be1c0143adaee80855bac9fc5efa905470d4e78c56787f219a3c9a2935adf74a45c6ecd49f984142aa37a22b', 167, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'def84519-081b-4334-8b40-0157dfcc0432', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '99553ebb2d714289a2a5043fd89ebec4b3689fd0e828387fd60eac947d27db6d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","","owner"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["buzz:workflow","true"],["buzz:workflow-owner","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["interlock:run","01a2cede-39c0-7b4c-b763-f3ab6653eb12","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["interlock:approval","01a2cede-39c0-7a3c-a7cb-164431801c63"],["nonce","70fdca4dd60c499e"]]', 'Refund refunded?

2 approvals needed from @ann, @ben, @gone within 1d. It allows "refund" on order "refunded", once. React with ✅ or ❌, or reply `approve` or `deny`.', '5f907819c86074610a2c7eba3b4a872e15b5566a5990b0265b29423194c0eb1cd1831b392424faad2ff59613003735d35aa2f7206cad737eebd176a7a827880d', 218, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'a64d3d6e57e3e31b7103dc17de5c014aa33dfec10239a6f57fe0770dc13bf791', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","fff5e58d-2463-5de4-a815-6a135ea45245"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7b4c-b763-f3ab6653eb12","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["nonce","5d6130b16d662e1c"]]', 'Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve 7c620a09-2be7-421e-81d6-f2a308e97ec4` (or `deny`). That token works once, and only for you.', '9634c1ee19a416e79859e903b91f6f040d64b94962cf73df82db31f848b759226d68193cd6f3f5107aebff60dc22afa45282c81700dcdfe68f2b1327b32127a9', 228, 'fff5e58d-2463-5de4-a815-6a135ea45245', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', NULL, NULL, 0, '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '4f44fe637e678442058ec4faeb5da847059c8d49d749b9b657de4a18d7f64836', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","c46d867a-76f5-5285-8b73-3120cea718ff"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7b4c-b763-f3ab6653eb12","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["nonce","34a3550894c3a55e"]]', 'Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve b704f73b-8089-4139-a505-5137cf8487f3` (or `deny`). That token works once, and only for you.', '990ef0ea6cccdb17cf8855b750ce14d42d1ffb885a31c768c4a93e6514fb7dd09dd15aae17fa69acb33204b08dc3587b7965367f364deee746459a8bceec6f1b', 238, 'c46d867a-76f5-5285-8b73-3120cea718ff', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', NULL, NULL, 0, '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '092e43ac7387f5d94dc113f12db8e7a1e3055dd7cdf2c33009aa918398e420ea', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","3e84845b-dd05-59d9-a96f-2446e94c66de"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7b4c-b763-f3ab6653eb12","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["nonce","097a73af833b0282"]]', 'Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve c8b14f56-f349-4d1e-877e-5f0d90812160` (or `deny`). That token works once, and only for you.', 'b17e249e3e7a6e746ceec56e5c3b1a10172369b7c86bcfba0ccc7aae3f9084753aed12c1a3bac99240257a0a37f1b8d2d7f2747fb6354914bde1e10c6b3c5fb7', 248, '3e84845b-dd05-59d9-a96f-2446e94c66de', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', NULL, NULL, 0, '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'b9c7c367cb0c322ea8eddc8c78aff42248733fae9f63160ea03f937e32f74467', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["h","d42dc7bd-30b9-5025-9c41-68132e21bb90"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["nonce","45cd988ffdfdc3f4"]]', 'The workflow "Failed" in #general has started failing at step "call": the service answered 500 [http_status]
See `interlock runs show 01a2cede-39c0-7099-b26b-68c381bbde42`. You will not be told again until it has succeeded once.', '3152d28c7bcdb8f1d7d9ed09ccd9dff8029f303064cd1d1e28aff230790bcd41e355df614fd6ce498094cd32f62925e62062d8610ec4cb1e167e8f5ada9865b8', 199, 'd42dc7bd-30b9-5025-9c41-68132e21bb90', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', NULL, NULL, NULL, NULL, 0, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c7e00813fefdf2cf5c40e84ad88fffb38aed1345decc0eafbe74620d3fa8400f', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","","owner"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["buzz:workflow","true"],["buzz:workflow-owner","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["interlock:run","01a2cede-39c0-70a7-9499-a29f61464edd","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["interlock:approval","01a2cede-39c0-7c90-8a9d-53d7870e5985"],["nonce","8e997a1da97885d2"]]', 'Refund kept?

2 approvals needed from @ann, @ben, @gone within 1d. It allows "refund" on order "kept", once. React with ✅ or ❌, or reply `approve` or `deny`.', '66ccf240c618d003364aa6e4aeb5b84d84e66046ce97818199465fcdf43810ced8aea4c1a5e74c79012a2a34c0246009d282dc0d95ff2aaee5d380498f46fa4d', 261, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-70a7-9499-a29f61464edd', NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '568c4a5ea27491877f7a55ae0daa0e35c19e8f8e4f66d6024b94cedf71dadbdd', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","fff5e58d-2463-5de4-a815-6a135ea45245"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-70a7-9499-a29f61464edd","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["nonce","6225c40e744ad25d"]]', 'Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve 92adc19a-f427-4762-b797-ec3d745a37e5` (or `deny`). That token works once, and only for you.', '7df136adbd45dfc225af140a24303d02669b9950413220342eb26ba2b6b2933edd8987594a1a65389c974f8c28cf56fdc6504283d09832c76c5ab2a65634440d', 263, 'fff5e58d-2463-5de4-a815-6a135ea45245', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-70a7-9499-a29f61464edd', NULL, NULL, 0, '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '8091545eee13953db1930db5791a7acc44b945c4d929caa5d0b4af7f2f83e7de', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","c46d867a-76f5-5285-8b73-3120cea718ff"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-70a7-9499-a29f61464edd","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["nonce","c9830171d5f211cd"]]', 'Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve 649f10ab-0aa8-4c94-8da2-f3e10e41cbf0` (or `deny`). That token works once, and only for you.', '8ca882a82de04ba126fc189d4afb0e37dc111fe347997eae9f433ef80094ddedb8e7bea72af8f27f56765e0095e412f9309e82f4af1917411e9d8afd402539cc', 265, 'c46d867a-76f5-5285-8b73-3120cea718ff', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-70a7-9499-a29f61464edd', NULL, NULL, 0, '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', NULL, false);
INSERT INTO public.event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '5df42effbb9619236f049a698f00289af5175ee71e3acecb17d3f3bb0be29f58', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 9, '[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","3e84845b-dd05-59d9-a96f-2446e94c66de"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-70a7-9499-a29f61464edd","40aeaac3-196f-4e9d-a030-902ab79edf20"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["nonce","5d77c67f8866f72a"]]', 'Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve 78453649-0de2-46bc-a88d-24fe5cb10178` (or `deny`). That token works once, and only for you.', 'ee642bc72724744738780a58e2511173e3066924c87476eaf1d2a566fa8f3ba6522c55518d6f9df10acaa761279cf7956ee93b3fa38ec298ae91aa4eef759cf5', 267, '3e84845b-dd05-59d9-a96f-2446e94c66de', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', '40aeaac3-196f-4e9d-a030-902ab79edf20', '01a2cede-39c0-70a7-9499-a29f61464edd', NULL, NULL, 0, '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', NULL, false);
INSERT INTO public.interlock_migration VALUES (7);
INSERT INTO public.listener VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', 'wait:2', 171, 'message_posted/c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'reply_to:14f57ad076b05745e7b1930f', '{"on":"message_posted","topic":"message_posted/c3075e8b-4ee4-49b6-85ba-385bc25624c9","channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","entry":2}');
INSERT INTO public.listener VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77b9-b566-2cbbaffbd265', 'wait:2', 180, 'webhook/01a2cede-39c0-77b9-b566-2cbbaffbd265', '', '{"on":"webhook","topic":"webhook/01a2cede-39c0-77b9-b566-2cbbaffbd265","entry":2}');
INSERT INTO public.listener VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-79ac-9c37-dccd1b8d917f', 'cancel:0', 183, 'message_posted/c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'text:d1d213771f2ba7177ef80ace', '{"on":"message_posted","topic":"message_posted/c3075e8b-4ee4-49b6-85ba-385bc25624c9","channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","rule":0}');
INSERT INTO public.listener VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-79ac-9c37-dccd1b8d917f', 'wait:1', 185, 'reaction_added/c3075e8b-4ee4-49b6-85ba-385bc25624c9', '', '{"on":"reaction_added","topic":"reaction_added/c3075e8b-4ee4-49b6-85ba-385bc25624c9","channel":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","emoji":"eyes","entry":1}');
INSERT INTO public.machine VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 54, 1, '5fe4d385b685157435f8891d1b3e638f529612c2e5a5304e9f194fa5f5fc82c6', 1798761600000);
INSERT INTO public.machine_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 1, 'machine: order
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
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', false, 1798761600000);
INSERT INTO public.member VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 2, 'Administrator', 'administrator', '["admin","keeper"]', 1798761600000, true, false);
INSERT INTO public.member VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', 13, 'ann', 'ann', '["finance"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', 22, 'ben', 'ben', '["finance"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', 31, 'gone', 'gone', '["finance"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', 'f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021', 2, 'Administrator', 'administrator', '["admin","keeper"]', 1798761600000, false, false);
INSERT INTO public.member VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 42, 'signer', 'signer', '[]', 1798761600000, false, false);
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 4, 'owner');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', 15, 'member');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', 24, 'member');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', 33, 'member');
INSERT INTO public.membership VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', 'f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021', 4, 'owner');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 44, 'member');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'd42dc7bd-30b9-5025-9c41-68132e21bb90', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 144, 'member');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'fff5e58d-2463-5de4-a815-6a135ea45245', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', 223, 'member');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c46d867a-76f5-5285-8b73-3120cea718ff', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', 233, 'member');
INSERT INTO public.membership VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3e84845b-dd05-59d9-a96f-2446e94c66de', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', 243, 'member');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:174cc949fa83618dbf7625dd9674cb0361bb5a13ecac123aabcc73c8cdba544c', 1798848000000, '44605f73d63c0d173d4c30d5796991a1918d8c66a6b5fca691b0366bbeb198dc', 'v1:Iyl3Tc/B4EmbcLxx3ObKc29/S/FINgkxvhNYFq13Y3O4XSWm/S4WFox+8+TYWvK2w6mhweoXo+a8Fk2LvvM37/XuKvmcjwZyB9OCzxFrgNeFgwiYFL9kiufk+FWQzwIGqmbI4Lqi9hWUylabSskf+R1uMD9PDc+1lH2VB0LcY+lWvFKgpkgKUuOum2emlIkcUP/OrRaAOiyuAKb5KBjmPmRYBRx973gd9AFqLGMkaTV+qF6pZEfSdmCHEFj0WDv4BdkQSA2fDU8io1vYNruNgnlg275I9SXppFRFvsT3HmlgzP5rsAIWocRczXESSXiJk3R0ePQI0Ye9jnBagCi1q0DjroMKDlBIA8PYCa2YbzqTvnSpDVP4lprbLH/cFYNGYxzVcq3ml4uVusrUNr9xAVtaXyg9X0evn1OFwMK04vA3DhBA7Ez1rkWXoAhQna3rx4uMc7m8tGhlbjlk63DMKP9sj3Jrx2G6P+LEzDOIRiFVgJ5u9rkj94pF5IYyzcYT8V5+GjMK1+vdVwORpfDeb83G9XzLMQcAcjB1k2tAAyNtgUXb5vhGqYDBRwo4S2K5ES7TeZUmMVERI8XKPQgO0M83G+ORLdC9ZF9/v8DDo1be4RCxaRVOYaQb7PtlNH7lMiiPh74Yi3dYksCuIQKc2Fn1AEXdyFzYtF55klPjYGfiqEdlaxUa8rDVHbyFPpnHfZcPG6ViEcUzxzADTngLwSg87m5wpYswAsRB7Z+JGzcfOrP9Km+DwPxmB3kdmjbHnfeAERd+muPexaJWgqOCOQ9VtpySJHnKyn3oSdtMjDKmUZL174jRgXq5Pu2h1yoXzRe++lQNV3cjSYCmyHBDmrg5a6Vzq7FvA4EMUqxPN0CW5uT96vd33QLBWhvHqPTntaoz/FRiIUPSw5XA4JkpBoeESNwxuminWKtUh9a49zaun4cP3rKKAgeXv6TejZKmbhUD7KfLt6brFN8GHqSrK2u0Rv6LrGYPxBITqjYrdvs00lxdWLSK3xRnYTPlvBdX4F/n1V51YabOKvNtIZgOqHkbL8IP4AogHP6dVndqrEQw+FKz88iTHpIa+WsqfnJJ8ayHPCi9iT4daB2mvVxBo6gQbqUWRW4Qx7aQbhiY7okYnIeJm+3Go2HEqMIk/ogBO9MHYp3KbzqFEnSAVKUI0vjM2Qw=');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:f2f6a01889951edcdb1dc93a152a36d1b40e778f2bc6ff90cd5a83ebaed79201', 1798848000000, '67bbea8f247ac900bbd20f385de38cb826c08db26d4a5a237a30c71cb09f862d', 'v1:ITJk/VKk+mjObW2EOja+uMij826G6uaEc+SVblB5UaG+QN/qsBjvM5RPe55C3yjWMa/2ZRvnayvFpF+EKwjWU8XOfQxQMF82PcRHaw2T80nrV1Ua7lW0IQlfs4pteLVilCcSqK3Ek3KmRux9aeMjdjbVX7LBC/d8PCHMkgeCKh7/0Ao1HYL4O5xdNP7g1YvFHHz9/q3986NW7hK0AuLAOYxi5qB4aC1yfMhSGTEH8YfSQ3MSiGRhIFYN4bFO4YSvtuo0MbjPUIM2b0Ev3Q0D3ZMjkSsLsKDWAO0TxPX6XgI799EhojAKR6da+n0JYp0DHQpi6wYqx/8hgoLIyY9gPX7OCVPdInna/5sfvrLKVwd5g7x3qWrKyLvHu9CdPRo8jQyvfk5qiKxU2m5MSjc3+Xre9UHS3fivRWpEcLJgbdOG3cYSLX63U985xHQ9/lTn3a8xnNv2YUiY4rnoP5yRG8XBf1B1FTsyQSM5epc+LN6g1u1anAdlBsJKspyryq0Qvk3yn5vD7gObnyfwradFvvY7abygfq92sj7R+WgeS/yfYxlqupyo61hDdJ+ublKKmVVbto/LQir8ADyNujeuLgg+XblesD5EHDFKiNt/9JmQbNbZan1nAdwE8aKGpWyaTFHEBUKhT9/hGYS5JjtyMAppNtdHwDKPnVArugfgae5EwTnd2M8TPgFj4wZgxVHogl3W00EAkR8GiZisLCP/rBxV7xWEceIO564/MUWdgXZtnjgZ5a4RbjKTvHLisyNshSn3kYsSztqwxvvSuT19PALpRyCckL/dI04KctrRqPUiJSV1pfAqiEvWQa28YMhVb+S/ehD1hpTal9PxAFJ5eTymJSqVq/lzje8IDxmNSVFk/1oHUL18bhqZCdbIu0nx2fKnBMr/4GL5LOxluUS65yNMLLucvTQRqCsK8szNMeocREhip4hH2Jdg6O7DF2rK+LkPAcfT5U70u8qr4nxTEc0PGm9/LqHGbQRPaGSnZ0nxdmwjU0PtwdBvHmpPRZzZx8853OaxRVR8cSdUd5ciFJ/8riZVIUyowUIVxXPjtaM=');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:fd9b6df3cdbc3d35b9a3e634d9ecba3765eaadb9abe4bf13c20cf8df089b8a48', 1798853400000, 'a05598166c840ccfb1bad6cd494a801ec8967c1daad3191d020c8616ae58d99d', 'v1:xciWnkLDIE1aftWKAedBqYqwWiul3tl06XGhHRNPTyKreZOTduCkbZdrYVFkGUNSOt7d2epxeYX5RE5ZqOg+eO8JmVR3dbgS+auYCZ1CGTDH7D+I56LtNkXY3Vq9EiEoYDg2z4ZrZHrRF/dOc/SHEYqf/sk692IT+gbjYjxbywEBH2R0XQeTD/8A5KjwcSmMhZ6weVs1IFs6llARg+cqkm+Xiy5WVqVTfjftQoFxra0YPyRfelNMzZIjhZDPYEN8LrWJAKvp6ISGoAEox4q8YvRnZ2kqIUV4gx2uCVVmgu1iSA+I6CR4n85xRpNsfH20IYvjUK0KKNS/ZgCWtb0quT52MrXJg4wVGIoucFXJOJDlhEPMJiL6CtbbIcEkmy7BrlqJX7s8HA9lAWiqJ5N1z2XjopN50c8nuNzWyo//Hdvro+07EZfgjqNuRCxrtbLE332ZXkELK75Nj/b9eSq2UpcgJQ/8Mdscnpf1SYojSJrQx+PNCbqzATz8/+/dWvfX2ODejSUCuq+T60YZEE2bN0G0gVwkF0rKknQI+2gR1/bdV9sK8hYISuyp5+lQSSaUm58eCsuh7t5hEA0NapE5voQbiwB6TwvZyA2GtFi9xvmPtZn0hSOwCAR5wa0VKOgm6S5TYvL7qhKQHPL3BHiiO906UhesKeVyDjrkiQhGTkbfHfh4dEJuqyBIG0P2B0qvE9hR3YaqjWJjlfi4xbJ68FWgfF6SJ0jDw5xx7f72YDaUDR483Q7kx7o0aof7+Q4WWwTKTAQ8hp9H55pnA6XjLr8byMOM4FsVWwyolWiuARZ5xkkJLvXmYO1nRo5aYYc393gUlMdtT/ilJm7XjDg0JNZ3a9Ey30YfzoPVKRhWpT+Zkl/MIgePdqoS1HNvrquIVJkIPfQlbLLfnETjXbIPu8DSzuqe1VHdV6yxBYH2todPn6vgzKAxLGymcqDok7+TgDUIChqVnkFstIOtLixd8cQ3iz3U5LCR56Zbs/WjOfQDP8mQF1vJfNbKdrHvgHdMn5eR/abz1x8DYvFG5u9UUIK3AOHrRyk16MtG1J0UYuwRXkBcNu04YXYgkDYjeWTp5Vhv4wno+1OLpq2TncQl4lUsv7AJBUPOm+Yqq79JwrIZOSqa92VqUOHgRAdRnIhjsdb95xohDQX2a8vc3hEKgMKGV0OEmZnLqNMllie+GZB74Cw7Vmv8Thm24vXSHklH6K2F1egwtkih+tWushFkoxs2J4VfNsOX0jR1/62ZsbuktPwJYq/oO4s7Cb5qwCFXjJ9nReYqFBjkTgMWDFtWC5TVjglQCQVLMxTXSicmpHrD/k9anfrGxHjilVlm06qIP5fwZeTwVLPQ+Vsatl9CEyKGNIROGVpyopCtMsDHJYRYMeRT/PM0IfJnH3PcRYehk2o2jqeyhoPWeRzimfNADWUkLX++l2VAtU3lFEeqPIg2u0pXdyHC7VeE0xh/Tyk=');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:008dbeea69e5e8f83cf965928092701245e72e81f68f3665a5600eea01162d22', 1798853400000, 'dab89fc06829c45ba8135885bec1c82a26d3cd9855c2a05f7452bc1398186f2f', 'v1:oaOladEKMe+UFDUOTJ2Nd4dpkd3KpW1cU8z9arhjEVHs3MRPKg6iNlgXq4yu+u6iYbAmhoD7MhQ89TQ8qUUyszoRx6FD95pzQOFziX0rHuDO1aKJ91OsmO3Eofzjg1nn8fkJ26LHc4Bc5kZKmJo4jIBIyy+emD0DoHezaEU9cpkwq0t74ZHOf3eIejRtwNLpFCVaQsr45X3MjAYSVg/xry4LSpPEhcbcEeUUaW9GR4xV3EnkxrdhfPRY+Mib1oLZikcrok5D/nJbqNyyksW+5nbIY0oX/p2WReSiZ96aYDSRwV32K5mqfHkN46VW/RjscFVx/EGVK2gK3icv1uqdUugjkcmymYA7pXzk8U4TcJNwCrEqZ3gHbRk81KwJNXKfuG13dQq8yiqGJtb5umz4ICGvPqQFiPRFybg4cGwGMSDD44YdN9WBaB031s7SG8XmJLjN5ULdYkIrM8Uxvd5ZZEFvby5l/VnVoLW4fAEhT/XAwW3VwC7dYKZcnUuKpn2uRNDmdOICNt4Mcp0tD3Rp+d+g1nzIBiQHNr24LPWecJqQ0xtejxpK8r+QVpQaBp4IyrmmRQ5ls28F/p9GzWWyUI9QJApuF3vBf0O7FYZNEqgctNswrFmcZMRc44+xAA288Vt4aKWB8ZdoiZfLdqWlenWD1ZkQBxJspuP2f0Hk0UtXsOqIM0IzvAvCIs/48/9MMHJP8a7N/GTLXddmKe/M5BhfOM3BwMXOEdUOd5Q9Zh7XX7G553N8WUv/ThsH/l9BFd9sRgxQ0W5WHVllpM41Z4K2Aeob3IniWZDb+tx2yv1ir2B5+rFNZl7pO5wei30L/ADD7sTWBejPPZ9gly20N3sUq0fg9pLy1dwz++PaxB2Zpox9aZnvd6xo/6SXklGi03hSkm8Dk71efNrgUpJAPkJnna6YkvHQXnqqaT6JAx3PFtEQeDTa9ErDm0AOoYwJfghFrZO7iFCRF3iR//6WtK9otE7rcyaKt6qaBhdxC0B5Rs2ZQrOEcJ5zL9NCci4diTFwhSbKA+hAr3E67p0ZbSLp1iU2i/ymEQZYIfzpCPT+XvRo551NSoVRIdORRM64KjepS0S3sZLPnYp529jYyRyt5Jbr2kz9RlPJRpzpjzpkb6Ca8HXJQb51qUQYbr2guOPzVj0ZVXo770hLMhOBN1ZIOv3Rif8jmY87BVeCGxu68qBsdEY2wJZZTJp6vYhiNsrCK6HEJNuTJP6ZXCRS12JBhar4OAC96N3QHMhkBxgUDKZUvqWaGJ8efWE5Zmqxuc+kzckQZj30Rh1QJp/L7MM6scNEZ8GS47d0aMdcqwWLxOQ6ZCTJ74Eln15hWur0ek6sKQM7VcOVJg55XRivdippe6UmoMwOAihuTW+hMCZ9mRlgKS1FLbw45Srh8coUZQ5Wjk1VdQu815REEvNBxI/PGa9Bh9Lu+y0d+MPq4+qGdErUzMQ9owqa7OL/OkUQtsvh0rvi9zPFPiV0mATgi4SOakoaoNcTWLxFDNgyLM0b1zL3Vd9JnPTE9kcTcNHLtC0efz+tWenPEgrtHxgFheL3JokNQS7rEeLU4HMtdUBwWn9incP+zZhE+8eWsx0mpvTDtRxe');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:d640c7421da066618a39daf4266da5f61f66a9b1afcd626481b831a17064965d', 1798853400000, '315bd66d29d5a58b52b7eac704ae138a14f43bac2ea6f44dab59d6a5e8ecc336', 'v1:8N1c+4Y/7cws28+Zq9XyYk0emiLTwU+8agIofA7NC5fUCJ2g+P7XqTAAF2oabDrM6dvq3qbXFma8Kmzd32mKVLYC8cUFmJO/NyTl5diBJSGxUhQFWfLV/Du6Jnhogc/4rUO4N4x0N1KoMkIjv6fUbyScDb1c3oBrMcWz1xRVC+p/zToy20e4kQUJ0OXX0yEbxsUzi5OF65J8Epx0fSNrOMt3tyKJSPWCisdOGW529YvC/aPZeZStId+ucEB5tEZ8phmPiBB/5WmXzRoVxFpuUIx1gejRXqYluiVaHXtr28KmrdQ9J/g3cP4vdk1xl0Fj4+2QFzye5qOvJzbGPYr6ylQbJgHFA6iDc0qWBlZtliJ3845oGFULJ5WE7BXlNIoqlVy2xEJTz02IBqN7wJDfKmEVWKiFTZkwP392ZL9qBjCi+5kTQIlNklrGB9D3LW7UbNia+O42DR/R1tkSWGbCbaMOM1hiUedf/FcL9n4W3p0DS4FWG1m532JKKzWfk5XKGN45NYZrO37EH9AU1s9tMV4q0z79/v4Axwod6SmQY6urAuoMIf+boDhFsGxaf5HVcLbxTI95YiP5mIVaiNXXS5KkUJIBZh4iIMGCR1tUx9AXdZ8S6Q/3ecAHjYUW8bB06cWbUa1nHqdc8Pfhc1n+KqEahAU2MvY1UR2zr9zqf7CorlBrmK2YdMFv32uNemceTRv9KJG7u540BSpFYdndWfOZOqO1lEjLObD/Mu6YZnHuZQ95m26LLp+H6qINToHBSbYiSzN3i2wJVHUnvXSrfPhRqThqgMILsspn3vqw5ziyCjAIh9eyk8ydfmUVgRmVobK4RhrskU6hnhVqO24hDZyoKEj/RRCkeaGSabgSzvZ/rRP/cokGyHR6hcnAmUQ3Ve6APvP7SdQTJmzUZR8ZBC1iV8CvKrU7L0pmr5RqEuhIwJsA3FzRBH5k39d0pf09Kj14xsuxeWrtyagvPgTLwFIT5ri44qucs6WCaTxKhx/qEAmD81ZpHbrc/8cMUE/AdPdeGIQ=');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:031a8f0f659df890dfd53c92e45295b0f14c997185bae46e168831e403b273f7', 1798853400000, '281720955924e167fef908a7a2793d0870bd15ebcc5ae662679483d2fa76deea', 'v1:YDBe+od5tXiGHkfxZpdar+NqWbKnWNMsYvKZlQk6AW6fUYbo1rbM90Ft362hBSspim42did6o0OqGN7bgoPGiUXbddVfs5w0Bn98D6luAcfqAR7EJB4nhPI+hcdMMfJ42eCGKDuLbUdPJmUXxejHmkppZOcQZYiUPhxrMj2mHJizbGCDUP1Ql133biW1qz7JwUDREPcHKXMA9m3ygZUZM/YiGwPcDpd7Fy9VNRTWLuOqGAApUC3VXXtofMrrW0FWMRc+2ZemoM9z4Q9oVxfOWLoSAUGMXmD0VvnY931fFjjQ1yamF+xSdPHIny9+2YQDjFz55wc5e/obcbKXkazE4mkxYhy2rgjZHuA1N+2OGN+84ELlY604vMXwH07j9M7CvSYj62hvhfgVe+IJsftISdluMHJxtvbta+lCrJtyKpoZam+wkkU/Mqaz2TkU9xBhOCNnY4F9gTnSA+lXiwb7ZrJbWDjn8ZmK02YYk+xDUeix57OQZ+GbwUXKnSYL7ORPLKS8In/q2x2DUG6+PZSHPC6Ly2Vzf7XlUd617woZDAilpUa3LBROwjkF7SIhitwa1cPq+WKiig8bizRQEAnl9Gfwp318Kfb1jP0+gU55Trev7YH20xhs32K65QY+eGcy8JsWSTDpgigXAhheP61jf9oept7ppHx8B7DWjSFCSRdf4ViwdVQlduHZQ5R02BLNWJG19EM8+PQS/3PbvtvGzTC8IDR4rvuLm7NwKzwZRBumqGSKc0pfFkwaHB6Sm5hS10lJMgKGAi8+pAyKXmRGUJcp4ntij9QKFubVezlarQjvHc3igYwXHcJ3yYEetST5Lt2yXhdExKRPt5YciwDgDoD2V/2UXSdqeozecF97xCu+GLxfSernjEZBkaCxcYZN3Y1XK1ma4voXYc3R/R4VmBHM8kL77ikWgz2LIRW3dOYluPm2ZlgD0L4uWGkKsdxZit97h20Mz3VK4f+MqHTjixVh99xSH/Y1umMOoJ7moziiQ8WyFQxUc5Xd0plTmTtRoLh/PgA=');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:fed1ce9f9259663d94839735b4de9d70c4f38201af6a980d5e53cfecfae97466', 1798853400000, '0448c6d931eea6899afdbb223e817dd5ac90cff26f9b35e6cbb09806f6830eac', 'v1:/I6WFrs2avcXZg+eRXO6bmr/ZW/v4QFmYPbpre0jSLqMFFxOFmACD5nA4pmAGuZKwwuBcjz1uN0tH1g0LNlXEyY0Fqq2+MNizIO3E10d7J6GhxtaKFAIlp4nNsVXpJ/gOVtok/gqRcxTOmM71QLxDModtKRGFupezFQl+NxUdhfO2q5LuzqiiF2UOTn4/Z2Otm8wYzkjNz0CWARvY9+yTtwbes0MQsCmj10jlPr8mLmOrGtzQtkbBe3z50+c6M6qYqA4jermk0wOuCh3GBVjLaTAwB2ZFbhMcbgvvql2kXeTytBbSmXtSbEGOVgUWN1DcAOyTCOAZOQ0dMyVaegy6bmyVoKJF+INtCHDc93SgxEFHn/7CL4L4MEtliimIZxNeRYHgqrMq9paMoFgeQRYOs7ucBYsNt1j7I8LfztnoF0i1w+tlQPw1lFYvVIY0TybNk/7JBXAm98qlw/15sWYU3TCaPsw1QH5WMRCX3yGxAxAyZKnET5L5s0MZ0aAAP4Uj4qD/KcNo0kiY7cPTHYy0LFXP94Xta+/Rg7l+5QjdxbgGjsAb49tMGboe7WmF0pKa09V2CRxPXqoEoOHEFJKV6zsVvmzaQsXUUwlU7Bvq5Za7jRpIGUTh8Cic0E/y3EgIUdGbXiyB84S6LSI66qEODnZuvj43h6UqwxAfhejvWHmBnPc6FKUjxGy5au4ij00ctOz+6K+yZJ1UtLQQrDctq6KBho2+Vh1uF8XniEVX+K6xfAmqSCeWD+VciDgy5URa4Si3DNnCU1hWi2+xo56hXJA9KD2l4KqB0JMS+iSiLb+yyb9og0iPl61Byik9uD8QVD+TgtAj740PwiKrWGq8cb+zp10zhQnmlQyV0NmA+bMhaoeA+CvOBpPc7jHiBNpe54pbMdOqZ175ZikPjp4hvR4vVyBakNezi3NF+qCqwTVBu30tR1PfQ5yyip8OPNYydZiH3pEpqOsSRGjHs1/cuHjxIKPfHNxvTw+lWIRWUS5aoq+5CfFclhpXVe9xJvwmWSIAZrA2rYBoBR2d3fzZe9D//5YcrpSmFfUeVUVIM7N9EDGUFVu6h3ayfHszaoDB5sMT/5Gl3/XX2uyqTk2UV/tkZ3C9/dc61Fh45IW6Lm/FXbqMFlO7RZyc1iX7vgCKjWbdiRfoodbtqPzQLXQBHUMAmxy33irM4QnKTsGG5RvuwztVXLY3RgPX1SXVVQsGs6ZO2cm1aONOW5tdonrH7tUUWwVtdoTzKUtqbJyaGxgLsmls5VLswIPx90XJNHR5rC1pOfverAWPeaZ+3Nz5UpVatamvqtsVom1CrPOfvvzS7hZgZX6fnxnzJto8Ik+ych3NgwoQ3T3N51LJ4jALS6TE4t/Mihxp5KxFw4wRUawr460Z4OkVQ==');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:79f076abdd19a752db7267bfff2f9022161d120dea919fdaca2ffdfc24ca8c96', 1798853400000, 'fc391f9c7c15105728c66a6d495d3c66afc579983616e4988d58c2e244f06b46', 'v1:88AL1rFTt22PTcuJRYnAYTZvYu43+5Fc26KX+ZgzZVrVXyXfp371y9B/Yxa7sFSma95B1GPmwN2rmW7SVLP45aeh8OSqCySo4/XfFd5MiOhBkj/v3CCyhsr4M7HeAgQWVMstQZEpQ0U87zIWQ6XBuctrAzwknHxJWSJU1E95zfeyxNixeb3/kCM1/wPBW7zS7dmMdHASe1GKsV2Mc2Tt9QJQ1IID7Ra9rvaACDFuH+OMypXLXu9DqadDcQFrluK3d41UqZVKmAXO7YlbnR0ZCb3fmDJNmgY9EabBKBw2QArDt1sHAYSOc5T/iRzQCW2Y9zVbl12oLpbAgn8KtllFLe/+Z0qnfqMDisv3RVRCQh8FPmHOsk02hTYGK36MyuZ2r5srIL63NBfg/js5xpUIhWGRIkAuSiiSYXZaYAnZboK76kh5wLXBnBB/jThzZ28SE+Qtye/yG4L1hlNjrOdjIiFmVMdyUq4dl1uPaiM87p+NF1By9pWhH3Xhw7oeeK5avQjcrYNdy8RK7vWoj8y6nzZ9jCpO2JOyoox8Ui6ugoj1ZK4c+s749zAA/VjQToLD/Nb/a/1pP40mq4Ch7rJPxM909oGLmY56eys7SCjheoPIjeb808oaYt6hn7a7GtgJsJGaVDeZ3yvmHFJOLbQvzcuLaaiDZsJj54LiTIkXzGvRucohPUEP2asfKdTb3jsFYrCqZRborHA02FwHLxn0pO5pveuhQftW5OoMO5OiPGYzhVQl44uxnz/4oT9B6AOCEt847bS7niOYOxstgJIe+19U+iAY9C7o1Q2wV/7v/tOX8s7dEcLnkGNG222WNsMve828+4wHQCJrp/6H4dPWxiNYZt0YqYEICEXLwO6fZUy13PPscVgEZ5CkPneWSIC2bJ479lrxIe2KayA6I1uuI7OhB01oxlbupkN7PgkIzJf9T11o1KCB5jizQZ5F8PI4vb6iTCVBkywxDQSy5TPD8PC8obQTs414Gs0/gLiFqYfAc4iaQJA5wHwpVv+gjg8WYeqaS9h2fayLgk62dWeAK+jLJZ16S33a3Q/B4vqpIV7Y2piqyUzUTVqfwmGkx3GiT51YsuOL3OIFg3/cS0yvnR/Rh7J0HdunZ71MK20RFCeruaYzTBKFUZfhDCgouEUDhYGgecvKla4oTQtPOiTqp0ka4odDwnfucqrtPKMNCf3ETWEPxUjJhdLr8A/xkzcm1sUr6bM4e43l/mzC6snhy1VDS5MAQQYU6qvfXj9kFBRl/j9RDyJpC42ZZ71cERAhQFSR4DwQgzfefqs4bgv8kBStC0nhk46TVpWI2Pr0YK7maI2y/PWdVjM1zhBH8lGLuAyww3YAb9koGlbHc40JFZavXMAjOpRung6qj+AZ3WpJG8KB');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:7a3a94a8ca2299ff8fd42a903dee78936a47f30fceac3ffaed13cd4d2267ea97', 1798853400000, '45cecf9f8484af5b0db3a8eee474a09532b0813ec8e2f16c2259575f70cf88ac', 'v1:oMmfYuzmE7BmQJ/WiF3eqlvdxNrejLenO4o0wxABHXtpMJUA9kf4a6a+wJJ3WqaoSUDJGUWZ38IFpE08DePj1IvBsIoIn6oh0fd7B0m3t9r1flvyb3GvW76XuiTqZCmEgVma/h6243/xDnE0oTuwYrt8nwL4Zw+xTROdRWFdrycFfhUBsiyi0MkITgmhAqy140w5rJdF9yN8i/SIIAfcZWQr0vavT5lbNnOReqQ89K9MoxruaWwGQinOb1pxkM979ZQQQ+O8b7RwrgHUucKSuwdEVJzLWdFwc3z0MRq3Vegb2J3RQ79flxAdzxpO2nU51D2d5ibKRamuCGgsORkE01B47aaqaJa8q0KqQYl47+s1+SpMzE/6+V1wrcaMCwhEEwwmWNj3IdqFTH5j2++zs9oi9inrWCinj19U7XLHDXif1IHJRUrU0g99/SBP81p4SlGbZ7dS28gU1sY4luqX3JGXh+rSlqRLW7KEYdhXy8QQ4U34SoBLUmUUQ1Bly+XRDWEYsyCeoo7QofWLXZcrxpDxZxNvEgI+vyFaSiQmVvxJ88tb841fQ8Zs3mS6b6PQPuOdtyxDrcPZttN1e7Z3ptob/S2XyDwZ9eJwobhJXhrmRt71+VnAXfU/QSDi+qpxrXAHLISFoY/QLdmu/DZ9x4eeshiVOh/O0PG8cu0y5cC6GL8pbxKt8Ht/iuSnLDw46uFUIrbHSIif8Q9qM6Trpo8Za6w6F8RMaBNhl6+fPc3Aw19opDC6pqGcw80D5Ja+/r3U/a8fskuSb9i4smyM6ZkzsDs0Erpfa4efKRp7yDA/P7PLm+4A6aLtoq4WRNjCKg4si0wx8fr6e5NKZHOK6U60YA5/NWHANHht5w34skEOCJeTavImOit5L2WIVkS3wD8OsbCHTMuJ5WESIekezC9Pxfx/0orDGwp1zbsPLmD2lkiCI+vOQ3X9hw8XjcCfRlczTC4EL8TTQ0cmuEiAxo5mjKS7RasgV7Y4gS/XJNuSHLSQ5YtANhma3k7Djowc/CcQ0F85YvEgo0HhcyaV2pf5uMqr2VQwQfuukSrSn1TAeMFPz9vkqDFYxB7WsmKguz0a+swP8SZxG0h7b8mIOwGAQi2lo92uRkBw+PPaP6gqVey5+Ohj1R6i3MKj');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:942087cc2d41e01304b7195558d093d10c72af8e838c7556d6a02d471ee71852', 1798853400000, '8bdf121b7bcb696e54b035c5cc6065811ecda87a6427582aad95d2720975cc4e', 'v1:80YmmJxLuXiR5cKaEhN2Xy1f+gqYgZ6TCvoVGBgSz/OOZGMvXKnCIC3SfuPjd89HYLzzg+k7CcmrUz/8hwCFj4bac53HwbEbwZPMAhCdnLHyJxsA1kDMjJA0qAvK/LDyrZiQddPx4l33FJXHd9yVR79Aa2cZCqQtHWvB/tNHJSv5jnJN97iDwPJeX/e7jlWLdOgxojx03yIia4wJfEvuUE+D2mMhtzmT+lW5IqeEu1RkM//1w5NWIRqdCOK6+FV0+KUfq6DOFAnN21PviVewjyeN9d4+WwH2j2q2Zo7k3ei2pMqsM4OL9T61RGI7MuZUfXq/ZM+35RHrduWlzy92Mgfs3R3QOe+5m2tE1nOabLl8yCNtj40A/vd60T6eKPRqWpwwcdEWdqiWo06vJTDCWS9BfZ5FY4X2Sna+g1gIQdg+oWi5x/06y7Xv+Fz/Qp2FepKNC39RG+UHpeebJ2huDdHhoiCPbaRM4aAhIHn0Hm9vGPw9Noinlk6P/Gqrb7TAremvKoB7nw05DRmcGmxfeXd5oaVgECtCQ/oXIfay3jFTB/85R1EA43RUrhkVdJytR1uT/0mvxjgtkl65U0Lcn3RupVsWLlb/FBhPOQzDeiMeGjqtV3vmXyjaXsHQ0jjUPscfaIkGSug8rV4JgFdHiB6W13BB5NFKE1iY0ThJ9gfvUbfosHksKiV2sF1ARQ7lq0UJJ3RPPlWWZ61FgXxKmn9JUDzwEtkccZuRRUj7RxcYFC73L8JloCER7f9PmLciyEPXxIt8/UH66KZRPXIZGFnT5y+2vxKTlhgJpdOatNindSIxkd8QCjyHQ62px4r9QGBlqSNBcYTBJCmhaDdA1+rD6y+XhFw8DdG4mCqq2G+oiD5DnSRlBSXy8dy/gXksvhBnLn7mlRT47ynQVMsTGT60IRJrJAGtNlpGnNfhoVCKTypGo+zROUOhs6yXV95+MN06R8yS0FXAlK0DraZn/3yN4NV+RhTHdkPyJcLMhRanDXXuTGiDIlS0/iedg27HdmAdtQ==');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:5f7953f7c9b6ba16602898e540795140db39847cf03fd10d32ef636cded0360e', 1798853400000, '5f7784237e95e4aaa97b07730a093eb74e97fd0fe359415ca4ec28a5eebca08d', 'v1:A+KdQRNBqQIUJjMPRuvmw1TSNUrYM7aTWfjPRe9YBzwzg6UHOC7LQPNq4EXfU73ghShuRQy0KXut5acunTrnG0TV/HeoO5FHjUd2zn+qX5141LgMojd55WfEmVKI1dNpK6Z268H2zplVgNwLfpzX3fVKyr82IQEwob45qypDf9k53qW0U14VV+Y1uafCf5Fflf42oOVgMQIkfFj4u94Oa+pwGiuMzedOY8vXTdzGyq/tAAoJop+qKpNxeaW+Oekyr6+/B1trhvda4HB2ti1Pw8ZWv+XOmdHMF+nY2uEt8eYPs8Qs2PxekIAQ3kyOpSEmEQ8aEyjqbf2Ad+NMySyAdr51RcpfsiW1lnD/21iHJecXtyVdnUgmqQXM2Rs81GyvE6FgTenPPUSjnbBxi55EEFRtT3DQUlqvNMZAMWTxAQ6mG7hon3BQm2LBg3/IwJgr+dC/sTuZn6JpGo83mpP1lA6vw0eQdcOG/+EV2qYprfuI97F8/EftRn0Jo/82PgivesRF4eEpMSlD/PrGYyWj1TIkyvmeOq+adYPU6fGBy/gAn5AxFegzZ8niF8Aw1pdcKkllWQpWhsxyGYZ8WMWvA0oDc/9+qdcOxVt2nG0+DKnPxAxPDbxvE6TOIls/ubhnMJg5SbiIb3a9WCV3g1XW8vI2YxRKZeHlEprd3uxkytkhqA5JuIibPUIH2f9AUY01RwaZUHasspGnJr3IisiheHhguQUMyBz+CyZY/QM1MXWvEqbkRNR9JAJlheRXn3cfl+0P1fIIzH7bug7WxtpVzP8sQkYyM9eJMgqlKVKE/LOf5zK8CZyFibeutIqVQ2+NGBzFx45Mvb63wZ+D4forjyVzgqBY6YU4ocr70zpL1eO0mKDm7zZ4opCSLDHbs8A5gphnbigCh6W7nCCUhzXXhqbTGjah1ZHaB1yAIVLWmZr2ekGZid8/2OYC4j8g88UonET2NzLRp9/sbdcphjqAaebZzc+rP+UereR/Scn0GEvYuu34r2cQr7SxNOuN4fqM8A2MrK3/1mAeRaLZp4Bd3KC/OxUFxtBo3pbezUHOpNRnaTyoNOAPQlDuMHLQGSyeQBPaiMkDDjnxbPMoi0W4W/zcmnd6cYuKYp14fXH3z1yxphpHK8F5');
INSERT INTO public.receipt VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'key:3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f:c0d03c1239e01842d73cf046314bdc7de6e5d3280afc9776262f78be40a95bab', 1798853400000, 'c151e92e8f68777d0f72ca987813a1db067e6a01ab3357f3df7aca41602df279', 'v1:/FIw9WMjKPTFmRvz8rPDDMPCiLAu0Z7hzrKrw/NUabOfK97UcbXgV3sJHOddeoyyIcb8SO19bfgf7mJil58reLh/315h+funNYoSUVA/vohPHYbi9Qs0qT2FuxwfpKKYf1GwHCb8E1FsmhWSuO2GjWh9m+wJOXCBcQioGu5OtZQZqFs8V1UghKyNlSOkiQhvHnzxJ8QhoFn/VbinwTo3duuyVfsLXC5jeK7IQiUlFxYdlZKKvQz4CcdvwLMOc2oGutWKxontTpk3J0HAldp6XHQm2YAQYKBLCrWUH8ETHLXUxUc7HHNqGO5l5J3Lbmpiiapsg9/1DsAAsQVZ8ExirDh7MIvZqiytPatPpfOiRwgC7g5rFTkGEiiKB5BYXYFA0CZgy5/iu1MXwj8njjb/3WfQVdZzJRIAKrzN4cTqH94CXc+x59anMvqsPAJ4r+mofPFKbg1Ge9Lznscb6mUqi3xsGuGsVvXqZ3GPbLG+5M+rTS2I7pnxJ1Vw894W9PXfGGTwXzb3kuQVJymSSAb1Nju+kAWUJrkaHAAdHmIBJdJ+7Mazu2kZCRNIQMqi7qfCss2tpX2dGEEjQSZXFMmnYuYquBxwTT/YNpNrGgflehfCLA9af1aQFhf9mM/Nok9PZKy+LGjNXJWIL7NfQx9sMjaV32JEzOJkCzH+Tv1HMvPSj1to+W+LFZfDdBtheQC8uG9U2sa21OiX9+++ePArbA6NwUIb1p1MeWI0EN0GyYcO//Pd6r7XCcibrkJE330o1xiRBF/5wfiLK4hVuvn/xeBqaTPcZZz+kfzMwClDKXV1lM677kI6fpJ54AdcMLMt9RHULdOs9FEe6Ft9rXEM0y0ZXqyz+iCWwTGlx9yHkCIoV0EaXMtjvhNXsoAW1XyZ3leCneAkPk9GZ/HIxwWvtXIRm2ducUHDdQ2cQ56u+ec/DJV5BnowgC4JiZt9pO47yVi9lisPYkYJVmUZMwvmxBr7/uF7cZN5XFQnUPZbcpZJdh//XoamNG0sgkZj88ncfoJmBUuIZRcXnmUEEtIdKhvbZ/20/TrDbW03o0NbMBl0dyU0jqTVvb+kWOmR8RmiKt16xYhCr9Xj9/1Q/HmvRmuIMAmB/ZGBT3z4MlrBgh/LUt4gw0Gx3Yq7Qk9EZPmtSM4Mwx11sJgEodk57mJxZkDeU+w=');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'fa6ee76543b1ebae3280194e578115496ee5a1171d9112ee939a8656e4bbd3a9', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 39000, '[["d","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","general"],["public"],["closed"],["t","stream"]]', '', '3872720549893b4f3313dfa2cb6be83277695a0424f6ea864cb397bf37e56e5dab4fd309cca665b05095337a62f7253a246017577dca0784032f33a20ce6dc94', 6, '39000:c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '31a9b1f5209474fa62f9fce113ed670d7064de03f1f201a5c68151980539ba6e', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["nonce","9"]]', '{"type":"member_added","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', '80c50e18fee34e8417759f60dda8fae9409dbe9506cb7a9ae047b9fb5f53a52a71cb5dc39c92daf33f86a15356a4fd1af0604b26cb73cf58ec785ba184c4c8eb', 10, '31a9b1f5209474fa62f9fce113ed670d7064de03f1f201a5c68151980539ba6e', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '50a0abeabf82872bd7b534e682842487302a61541985a04f6224941638dbf6f7', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["nonce","19"]]', '{"type":"member_added","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', '74d4458927c16dfbd565d2c3e846bd8e424ced906435679c28548c21656e177a8f91ca60fd1cc56eef88efb38e37b1221db197cb6d4e05a51b986cc4f464bad8', 20, '50a0abeabf82872bd7b534e682842487302a61541985a04f6224941638dbf6f7', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'ade8f3f55b58d24256d7ce8aa194e71f17a88525a1c3b3cb21ad802baf95a2aa', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["nonce","28"]]', '{"type":"member_added","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', 'c5df585ab45635cd4385491402926d9bc9b163d0eecb9cefe53fef1b7aab12eb9a0b894d8dffaaa6ea37339d77b1bcf29631391f6f28b75182481da2615d1ff7', 29, 'ade8f3f55b58d24256d7ce8aa194e71f17a88525a1c3b3cb21ad802baf95a2aa', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c7d7aa6bb00bb4a2fc9d79a9bd63151e160084660a10bd2cbf92945eaf581eb0', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761605, 39001, '[["d","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","owner"]]', '', '12194ea013b7c9fd5a8f984e57cff2c229763cb116d23b41fe26f6b6170c138f6f3e6f1a9ba383f7606f66d9774e64089e565b5ebc4e68a705505fc518569e26', 46, '39001:c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'a5a298db2c2e8184858745f1b3729f022c6da34c69e8e4ed9a47fd356f79851d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761605, 39002, '[["d","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","","owner"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc","","member"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516","","member"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358","","member"],["p","989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f","","member"]]', '', '7236b07592195fa7d9f3bcbb5275759c58d558308b1854710580faaa2f902a6a930551da89b7fb5b320199b294de8b7882211d20eccf0fc5081cc323cec5dbf3', 47, '39002:c3075e8b-4ee4-49b6-85ba-385bc25624c9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'a8836e55492d595d9f080919d94e90a4aea349d96cb53ed319eacd90eefbfaa4', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["nonce","37"]]', '{"type":"member_added","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', 'cdb226cc2d455a88fe037ac8f73886f68018f5f9fb086d4873fb58b102c9035472610e0fa1376851fd92e42b01c85e1cf173e76e2d7c6712ac002d5b8ac65b5e', 38, 'a8836e55492d595d9f080919d94e90a4aea349d96cb53ed319eacd90eefbfaa4', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358');
INSERT INTO public.relay_event VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', '8d985bf49211bf5d115d064340ea917de3f065be59fffdc06800f2990e5b3110', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 39000, '[["d","e18e34fa-2e72-4aa1-9c66-3bf5d44b620c"],["name","general"],["public"],["closed"],["t","stream"]]', '', '1bd36796d6344ddfe8fd13ae3e9e634b83d65f0cc7b1ac5d9581672ea1ac55f38f9862ccf0382270c345655f264e5774c60759660f1107981f75c9d22c4a2dd6', 6, '39000:e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', NULL);
INSERT INTO public.relay_event VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', '89f59c2950805963b33a4171d4ea0d2335b92b8336d4614cf304ac95761347a3', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761601, 39001, '[["d","e18e34fa-2e72-4aa1-9c66-3bf5d44b620c"],["p","f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021","owner"]]', '', '6f4e098a9d3c93238f4651ede1aa1a51884154b453a0eae6bf3d4154b84e409d27a7ad50303ae80243296762ea7e730b0a4923fe6f4fc8c65c5d8b0efeaef17d', 7, '39001:e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', NULL);
INSERT INTO public.relay_event VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', '041748fe62335c088c16b2b8f983c592397ba71b072c3680c1c94c3ee7e10163', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761601, 39002, '[["d","e18e34fa-2e72-4aa1-9c66-3bf5d44b620c"],["p","f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021","","owner"]]', '', 'bd7cd307a8cc2b48f2f6c7ed775ebfd1eb1f7abad4a3bca5e725462eafe87b16b6a9d46ac0a964373beae03cb60f16e4492255306f2d7bbc2134ecd4b34e9069', 8, '39002:e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', NULL);
INSERT INTO public.relay_event VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', 'a4b38232eef5ca94cd932b63d6c95e3e69d41d1c9d29e27eaa5212d0b52aa26a', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021"],["h","e18e34fa-2e72-4aa1-9c66-3bf5d44b620c"],["nonce","9"]]', '{"type":"member_added","channel_id":"e18e34fa-2e72-4aa1-9c66-3bf5d44b620c","actor":"f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021"}', '6044d7197133b356d8300206048f3877495a1882d4fc800d8e00dbb668e51af64564f0543eb59b3bf7343526a9727021e3cf9b00f5150ab51a2d33f2177f6e3c', 10, 'a4b38232eef5ca94cd932b63d6c95e3e69d41d1c9d29e27eaa5212d0b52aa26a', 'e18e34fa-2e72-4aa1-9c66-3bf5d44b620c', 'f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'f66a2025a4dda49c962d1d3e654ae828012042bc45da57e3e0e303fcd44af3a3', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 44100, '[["p","989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["nonce","48"]]', '{"type":"member_added","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","actor":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', '0a394a2702048f3ab8b518b1ab98ebfd100ac2e6badde6a84aa139515d42d802e84e2dafe2216c1cdd9f51489a805c75b846d42d53ed57d3647fba618389b52c', 49, 'f66a2025a4dda49c962d1d3e654ae828012042bc45da57e3e0e303fcd44af3a3', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '986208f6ac92f295abaf451c3f576b04f6b5a176685524e5beb56e23a7d4ff0f', '989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', 1798761600, 0, '[["nonce","b32a444979724f4dbaf287c16d587511"]]', '{}', '529d3c3715f3e69dae4223f961c0f4b7d06aacb9c17917e20a9385ccf3e5d16b2c975db5c6c9798bbf484269bf19de62a48823539857c12c4dc118b0b377252e', 53, '0:989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f', NULL, NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '4149e0608ab163221e3f8366def5aa909c343e0c8b78b07df657f17febe5e919', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","40aeaac3-196f-4e9d-a030-902ab79edf20"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Refund"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Refund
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
', '96f3b58f6a667e87d830f762e0dab15b93249081e8bc3863eb32d1cfda3a46754fdce9f8db7e4cb8560584b60648c69bf602d76a0c651ea17b9a64a801c3b687', 68, '30620:40aeaac3-196f-4e9d-a030-902ab79edf20', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'c0d950fc3c3cfbef5f1721c69fe6077e60f13f97b66c29f0426977c7780cae38', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","e06b1798-3981-4c74-ab5a-04fecce674b2"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Deliver"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Deliver
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: ''delivered: {{entity.id}}''}
', '5da039973a225cf9a838b65e1003aa94072a61a59ae293dbd8f356c2ba98e3802b79fe347b93c6aed0bf44a829586855ecca2b733227363228217282e017394d', 72, '30620:e06b1798-3981-4c74-ab5a-04fecce674b2', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '436494469fb7eb0df6ad6931b46003388c2812d7a2b4c20e3163d3588d51085a', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","def84519-081b-4334-8b40-0157dfcc0432"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Waits"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Waits
trigger: {on: manual}
entity: {machine: order, id: watched, state: initiated, create: true}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: paid, action: wait_for, on: entity_changed, to: paid}
  - {id: tell, action: send_message, text: ''heard: {{steps.reply.output.text}}, {{entity.state}}''}
', '59ecac580e8cd2cd3dc39e411f8f4c9bd692217ad1fa54acb139f999c2fb07d23b4b5d84be331d54198965edff42c7f076df47e06d55f3d43435b8d06fcc540a', 76, '30620:def84519-081b-4334-8b40-0157dfcc0432', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '0776e2e3ad9f30438cb655bfaf240aaf3a2e12290ee4a8fa175fd5f31ec89e70', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","17dc9c92-52f5-4216-a409-981a84eca995"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Resume"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Resume
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/job'', body: ''{{run.resume_url}}''}
  - {id: back, action: wait_for, on: webhook}
  - {id: tell, action: send_message, text: ''resumed: {{steps.back.output.payload.n}}''}
', '5a71174c180389a44f5b977a86ac6005e98a0f97cd9c3f5d21380ac2fca37c7ba1778353357b610ecd86eaf4640188b8461a839e5bcaa217a7776ed208ab7755', 80, '30620:17dc9c92-52f5-4216-a409-981a84eca995', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '802994d376106e2c870672b742d7a42cfaae7b9e2d810fef975f57c13714e033', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","af0fc9f3-a9fb-4e11-9a36-59a51b137978"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Abort"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Abort
trigger: {on: manual}
cancel_on: {on: message_posted, match: ''event.text == "abort"''}
steps: [{id: never, action: wait_for, on: reaction_added, emoji: eyes}]
', '5764aadd9ec7765ebadaad4bf898c57042659c6a333419defcc8edada6f7fdcd5069054c92d9d74cc5bda8267f9c8f60ac170a9c074466303e1547ace0427527', 84, '30620:af0fc9f3-a9fb-4e11-9a36-59a51b137978', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '70a923afae76d03fe396280e8614332022bdb6d886e8e818bbc556c1e5543ccf', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","d11435a6-4d6b-4b40-bed6-06a0d9d4a23f"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Retry"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Retry
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/flaky'',
     headers: {X-Key: ''{{secrets.CALLS}}''}, retry: {attempts: 3, backoff: 1h, max_backoff: 2h}}
  - {id: tell, action: send_message, text: ''retried: {{steps.call.output.status}}''}
', '8c765b8b265ff76a7617062c81d7b141c651f733079efe608cd196ae40d49abca3cdbcf65aab5c0f1e7c6257435a015a8b0642204dfdc0f549b497d024ae98ea', 88, '30620:d11435a6-4d6b-4b40-bed6-06a0d9d4a23f', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'd3da1c8fb85038384d8c6cd25c068d8d0c4b4a078e7375e51240b752383c2fc5', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","3a957664-3774-4c07-8be3-1aa884c1d6c6"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Failed"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Failed
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/broken'', expect: 200}
  - {id: tell, action: send_message, text: mended}
', '320bd83a5ac5bd50e9c750e2671a359287db9dbe4a773026fe84f6cf705a696f03351ed24cc5950b52abc295c2cb36f4af8130f16202dc8ddf0fe59b14f0055c', 92, '30620:3a957664-3774-4c07-8be3-1aa884c1d6c6', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '7e2253933c681bc5b1899d22bd2f3044d48aca1601ec6587b7b183124ec31e4d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","46ea2b81-314e-4e4d-9e22-221e4446efff"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","In flight"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: In flight
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/slow''}
  - {id: tell, action: send_message, text: called again}
', 'f6438e40d60b0d0b2f0d3b9b939ea4eef3406a98eb044fdc1df57f5cdcbd527ffe9167ef30a7da886697caea3e3e470307212b99fb9f09c1e655e4103645ed3a', 96, '30620:46ea2b81-314e-4e4d-9e22-221e4446efff', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '44ec8ccd4f3b2313b1b293f8138999e9c7b60fc071b5f82e22cfcdae326c513b', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","220a51b3-2a17-4452-9146-d170705bc1b6"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Loop"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Loop
trigger: {on: manual}
steps:
  - id: each
    for_each: [a, b, c]
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: tell, action: send_message, text: ''item: {{item}}''}
', 'e4fb12ec30124da52fc3f79751897444671c950ca3df06f0497b38dca18da74644aa0b2f5b403f0f221d9acdf072fdd388f56c0c7682f90d16c1d24d9883774b', 100, '30620:220a51b3-2a17-4452-9146-d170705bc1b6', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '347552d3794141a3703f356d616f7136e80da3bf89251f720932da2cb90295b1', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","8fc792f1-7b7a-4d9d-bad2-2d165eb0ad9f"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Child"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Child
trigger: {on: manual}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: name, action: set, values: {answer: from the child}}
', 'fa9b0b86c35953744a55b0d206e893ba964a7f54ae2d44eb8cca24d882ebee3a3fe5e66ebd5d4119f6f3609f7017a272515240773a9f9b310e2b8d885bb8195f', 104, '30620:8fc792f1-7b7a-4d9d-bad2-2d165eb0ad9f', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '667092613e56a052f18f17102d82d3d8258eb277de2fe71d3fadefdd740dd327', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","2ae9af20-527e-44ed-a544-2f39f52cc29e"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Parent"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Parent
trigger: {on: manual}
steps:
  - {id: call, action: run_workflow, workflow: Child}
  - {id: tell, action: send_message, text: ''parent: {{steps.call.output.vars.answer}}''}
', '14f7aadb92bcbfde641bffc46fecf131b2a8b99117f9305b0413c1cd27e9ee4738434bdb00124167827a3518109fb05ff62121aa74fd59378e17e02bcbc7b4c1', 108, '30620:2ae9af20-527e-44ed-a544-2f39f52cc29e', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '475cb7fb412dce7fa7a8bcf7fbaa295be9c554420a8f5267365b703fd4265a41', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","e0ba3f0f-804e-4884-9dc7-3ba1eadbc711"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Queue"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Queue
trigger: {on: webhook, dedupe: ''{{payload.n}}''}
concurrency: {key: all, limit: 1}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''turn: {{payload.n}}''}
', 'f05f7eca8a3b720a01e98b2acdbe8a03e843545944a68ca7418c1803af022eb032b8726bace3aa84938c1a2e9fa836b9230420745bb3440c680a4b715198310d', 112, '30620:e0ba3f0f-804e-4884-9dc7-3ba1eadbc711', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '0e1523b0e2689e619fbb296cbbea652c3c7718797ed3748b457b8b21791bb23f', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","f85e4d4a-903a-4649-a4f5-13170b9888bb"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Signed"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Signed
trigger: {on: webhook, verify: {scheme: github, secret: HOOK}}
steps: [{id: tell, action: send_message, text: ''signed: {{payload.n}}''}]
', '81232aedc8cd460aefa38f676d891789effbea7d6113eaba2021dbea17b4fa71446813855cce76226540668fa2f5cfb75be34130ade41fa7b9093396ec1b1a34', 116, '30620:f85e4d4a-903a-4649-a4f5-13170b9888bb', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '4e8b05853d8bae20c54b18ce51f410214105e4ccdf292b9aa0a51d30a8a6b37b', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 39000, '[["d","d42dc7bd-30b9-5025-9c41-68132e21bb90"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', 'e012e0496659df14978a9804325d90102662ec2baacf8e1a21f7953cfd7cbc779d70fe5142542c11dc0217269daacdc6e4c68419a247304b00789aaf6e849faf', 142, '39000:d42dc7bd-30b9-5025-9c41-68132e21bb90', 'd42dc7bd-30b9-5025-9c41-68132e21bb90', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3cd337385adc5f90b4feec39f95edd935f21a6a12e26b530f5be480e94bc3d2c', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 41001, '[["d","d42dc7bd-30b9-5025-9c41-68132e21bb90"],["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', 'ed1659071bdc52bf3323632e6d0195a35029de0908f3d0d9fbbaf0eae7141e29fa0465dd1dd6e85dc30590a267f8bb0b6d12315f1ab07d1f44829596e1330bd8', 143, '41001:d42dc7bd-30b9-5025-9c41-68132e21bb90', 'd42dc7bd-30b9-5025-9c41-68132e21bb90', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'e88c2ca65a5892a06207ad808c669e8db804c31f76f8756c1df502d6c0776f59', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764600, 44100, '[["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"],["h","d42dc7bd-30b9-5025-9c41-68132e21bb90"],["nonce","145"]]', '{"type":"member_added","channel_id":"d42dc7bd-30b9-5025-9c41-68132e21bb90","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', '9445a1b7e29f28a64623108faec7e19a0cd401fed303495ef28cac1a12b27559879c5940ee8dffe4bea18f79a3870cd035e3fa60cc582248bbd3d691bac37a2a', 146, 'e88c2ca65a5892a06207ad808c669e8db804c31f76f8756c1df502d6c0776f59', 'd42dc7bd-30b9-5025-9c41-68132e21bb90', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '9970f8ffd78a7742a4d2ce8358301b7bd0391b33f22d6665719299b695fd6dd5', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764601, 39001, '[["d","d42dc7bd-30b9-5025-9c41-68132e21bb90"]]', '', '5354a07f706db54bf2f5418998260d1d65b7fc080bdca2b180cfbdb64e266d2b92cde8c0c512f61eef18dbd26dad435adc73a84501ed052060a19eb4eb0dfdc5', 147, '39001:d42dc7bd-30b9-5025-9c41-68132e21bb90', 'd42dc7bd-30b9-5025-9c41-68132e21bb90', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '86d9fc138913ccc6723efe54af1cf003578c23c9ca0dc297a1262a76fc37d342', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798764601, 39002, '[["d","d42dc7bd-30b9-5025-9c41-68132e21bb90"],["p","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","","member"]]', '', '594a7cb816a98fdbd1f9801635a78e77b74b25424fed58e79bde7c64fc91b86d16219b5888bf13858e676e79d49c66f65fe9561c8c56785fdd246beca89f4384', 148, '39002:d42dc7bd-30b9-5025-9c41-68132e21bb90', 'd42dc7bd-30b9-5025-9c41-68132e21bb90', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'e48ef57a5713f36587529edb31bcc53c6c38ecd5d93cccdfc47a28781b1fcdda', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 30620, '[["d","452e3c5c-c1f6-46e9-b738-f9b3f8218d9c"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Delay"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''edited: {{vars.word}} {{vars.n}}''}
', '13d5cce293862ec402e9fb023aae2899469c2c18b410833b6d04802cdb128d03a017b699d5018be098e46600f7e1db53532a72e3ed57f56e0dfc4f77a8b984a3', 279, '30620:452e3c5c-c1f6-46e9-b738-f9b3f8218d9c', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '02fb114d4323f1ce008005c36a250080d3861cc2dfe452f84b0cd5a124fafcca', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","b7d647f5-e409-4219-8900-e1415dd42429"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Cron"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Cron
trigger: {on: schedule, cron: ''0 9 * * *'', timezone: Europe/Berlin}
steps: [{id: tell, action: send_message, text: cron}]
', 'b375d63aec660a048e67ec28e69bf68ed0234956c824c4d462b3338b263993d0986adc3e1dc24fd29f9b53c1a27283b6e8daa9cfc184732c790f95c6d5f43be8', 120, '30620:b7d647f5-e409-4219-8900-e1415dd42429', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '27566ab9fe703385870533082f6d513e8a3ff7bfd18dd755d7d62a2ba0697699', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798761600, 30620, '[["d","1220ed5a-725f-4e5d-a1da-bc7ce1e286d9"],["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["name","Interval"],["actor","3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"]]', 'name: Interval
trigger: {on: schedule, interval: 20h}
steps: [{id: tell, action: send_message, text: interval}]
', '9a90dbfaab2a63bd8f4dceee7b059aaf10ed46fe030e7f9b097c6923fb9baa773d0864aeb9f042c9ed9ab7b2ace41a0b9ca24d3add19c8e57e8a0603d26ff555', 124, '30620:1220ed5a-725f-4e5d-a1da-bc7ce1e286d9', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'bae8d81a0ec41310d59ed4442727b31b196533f70a95df4dd9cff3f4e07c0a03', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 39000, '[["d","fff5e58d-2463-5de4-a815-6a135ea45245"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '87eed600ddf2adea00cb615bd56454a22744a0105726e0f5eb1ff8d7232db77fc4ae4fab9125880805abc8d387d7cb2e3b08dd684902a747c3c74ef30a2caba8', 221, '39000:fff5e58d-2463-5de4-a815-6a135ea45245', 'fff5e58d-2463-5de4-a815-6a135ea45245', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'a12fab4e71150cdac5df7c055e4edddcc0590dd5cea614c9607058bcc4b2a7ee', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 41001, '[["d","fff5e58d-2463-5de4-a815-6a135ea45245"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '388724fe61e7f21c902a00e5672dad1f0d4f6a1310a1cba846593bf6cd71b42f37e9f23b23cff1c006150a3fb9a0db00a67d9672440cbd9e3c74d69e0d88244a', 222, '41001:fff5e58d-2463-5de4-a815-6a135ea45245', 'fff5e58d-2463-5de4-a815-6a135ea45245', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '6e968ea597f54849d60c3bd560bd3689cef83b0736eb4b1344e9354f4e1b777a', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 44100, '[["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"],["h","fff5e58d-2463-5de4-a815-6a135ea45245"],["nonce","224"]]', '{"type":"member_added","channel_id":"fff5e58d-2463-5de4-a815-6a135ea45245","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', '35086f44af0dbc3ccf08902a91a9d6b4fa6ccdaf8988a6c5b344f5b5d2d14c48b0dbca57caa822f31d71edf9b865a09a5178469117c34208a545a067a3213f34', 225, '6e968ea597f54849d60c3bd560bd3689cef83b0736eb4b1344e9354f4e1b777a', 'fff5e58d-2463-5de4-a815-6a135ea45245', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'cbf707a4b294808a29eaf3e3059e500dc05c5e47b72b334372890c47917561df', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39001, '[["d","fff5e58d-2463-5de4-a815-6a135ea45245"]]', '', 'f0346b938bfeb8b647e475903e4beb6ff15b349a8f0b98e0c2ed34cda49f3e6ec871cb29ba63c35c29ee3e9ee9d3e15a901ca8f4e16ed44b440249ac28b1aa1a', 226, '39001:fff5e58d-2463-5de4-a815-6a135ea45245', 'fff5e58d-2463-5de4-a815-6a135ea45245', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '1bffa0ea6b59a693d01146932cdb24b49d22cafa8977a70b904bd243d9c06c7b', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39002, '[["d","fff5e58d-2463-5de4-a815-6a135ea45245"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc","","member"]]', '', '2b774d65cc502f2823aa864be2d232db0a18c2c9ed176eb5c9b260d2de65241060cf5d57862133fa13b7756ad92538a12414f73e0ea0158edb2a951342bfd4c0', 227, '39002:fff5e58d-2463-5de4-a815-6a135ea45245', 'fff5e58d-2463-5de4-a815-6a135ea45245', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '6735d07aa8485033be45ebe1d9793f1832faaf794f339434e270fc5c7e23b4c0', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 39000, '[["d","c46d867a-76f5-5285-8b73-3120cea718ff"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', 'e17d9ba56bd93016539f1c5a489c3368ba14767d9004d5eb6315ab3c05e9b6ff4f541ed09b839f42cc07cd4de9970c018809727a5aed91416e5b01df70968ab5', 231, '39000:c46d867a-76f5-5285-8b73-3120cea718ff', 'c46d867a-76f5-5285-8b73-3120cea718ff', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '149d2506d8c0675aa9104ecc671ab0fd5b62e2b0478849e84f8d1f222b06c8d0', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 41001, '[["d","c46d867a-76f5-5285-8b73-3120cea718ff"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '80c847b7d25fd084ad120a3336c52a8481f761c3e11fb8fe93e304fa7e7765409257e887cc85d9f2c77a9798da4e3afd29e642c1ed356fb2fdc7bef3f5133c1c', 232, '41001:c46d867a-76f5-5285-8b73-3120cea718ff', 'c46d867a-76f5-5285-8b73-3120cea718ff', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3c6e97031888ca6d640107f52397e7b70b67bb3471c81091a09223dfc16e70d2', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 44100, '[["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"],["h","c46d867a-76f5-5285-8b73-3120cea718ff"],["nonce","234"]]', '{"type":"member_added","channel_id":"c46d867a-76f5-5285-8b73-3120cea718ff","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', '33d4dad91fbfda3c558763b853f9e344e4e506278cb61ac5cc8a237c7623833ec0ab44fef861ad4b02f9c088f7a5247e32dd1ece97783c565db619b6b3e8a54f', 235, '3c6e97031888ca6d640107f52397e7b70b67bb3471c81091a09223dfc16e70d2', 'c46d867a-76f5-5285-8b73-3120cea718ff', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '25e9ade5a6122ae88083c0609b07ea6065d58133897a50bae17d6eb678f75f97', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39001, '[["d","c46d867a-76f5-5285-8b73-3120cea718ff"]]', '', 'a0a84bc159028ee7ac8738b2782351b8241ebee163fbe4d90875674982b6437f605974201152c5c601b8a9b79669a8d65777338a2b5f031ebbc50ce64f44b868', 236, '39001:c46d867a-76f5-5285-8b73-3120cea718ff', 'c46d867a-76f5-5285-8b73-3120cea718ff', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'df6d548650f027db0c7172361bd995d1fe14e5d7c5acdc805e276c7d1fb46ede', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39002, '[["d","c46d867a-76f5-5285-8b73-3120cea718ff"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516","","member"]]', '', 'b70fc81b085975a859b630b5fcdfd9ff44f90264ac96f232e0f8e7d912fd388898f63ea67525669717d204e6fce5303a915f766d6064222301c7f8034518ee41', 237, '39002:c46d867a-76f5-5285-8b73-3120cea718ff', 'c46d867a-76f5-5285-8b73-3120cea718ff', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '152a7483c7505131ccdd2935fffedaee091fcc76488297f0a40a78317560a346', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 39000, '[["d","3e84845b-dd05-59d9-a96f-2446e94c66de"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', 'ca927a36c058e4c0ea786c44908a4ff4fe031885ef5bb86557ad7281b4e1c1ba3d0a35ae34cca45aa1ecb5bebf855728f848d6253c2b37f2d337f6cb9fb1e193', 241, '39000:3e84845b-dd05-59d9-a96f-2446e94c66de', '3e84845b-dd05-59d9-a96f-2446e94c66de', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '90ba5ffbbd2f8d64324bc4a6d341e9f71fc7872ce0c37d14fb8e4133bd07797d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 41001, '[["d","3e84845b-dd05-59d9-a96f-2446e94c66de"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]', '', '2208200150958e87ff6d56ac5bc97410c7d440a8acea37fcec59662ba2c0106aec920dcf291d4fdd87fb6c0956954f0bf0cfb4efaa25818e60b03b6c42a0f1b6', 242, '41001:3e84845b-dd05-59d9-a96f-2446e94c66de', '3e84845b-dd05-59d9-a96f-2446e94c66de', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'afe6b823cc1fd3f7f615f759f987c2e0eda246a0a7fe115e53c6c0f9cb7aafd6', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 44100, '[["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"],["h","3e84845b-dd05-59d9-a96f-2446e94c66de"],["nonce","244"]]', '{"type":"member_added","channel_id":"3e84845b-dd05-59d9-a96f-2446e94c66de","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', 'f111f37ee9cc5f290f02d6dec8150c10c41538a3e2136df6cee2446ab1063b3b054374f849b5f320b10ca0fef03569eaa585cd3de23bcff033897261151eb2c4', 245, 'afe6b823cc1fd3f7f615f759f987c2e0eda246a0a7fe115e53c6c0f9cb7aafd6', '3e84845b-dd05-59d9-a96f-2446e94c66de', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'fcf85d9ce00454a850a82fc747c5d1244e7b97da873ffcaac0f0f86a36c01565', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39001, '[["d","3e84845b-dd05-59d9-a96f-2446e94c66de"]]', '', 'b055f12d896c240cae939ef1e4a8645b3505d4ada4c7c2e5d4ebb201d00516b44fc5dd0a0987ba3f47cf50b4a783e76c57ff23c6387e930068b51de366013926', 246, '39001:3e84845b-dd05-59d9-a96f-2446e94c66de', '3e84845b-dd05-59d9-a96f-2446e94c66de', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '1ce72372dcc8740ce6dbdffd8ee8d951a447ee53e9c353920e7595b272be2298', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767001, 39002, '[["d","3e84845b-dd05-59d9-a96f-2446e94c66de"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358","","member"]]', '', 'b9cd09cf31b9414a11c9526c090973e697c3dda25d2a8ce7c444261cbfc222a8d939d4da167f86ffbadfcc7f39075ef7f82bb4fca55a0e8f7472ba66769dd643', 247, '39002:3e84845b-dd05-59d9-a96f-2446e94c66de', '3e84845b-dd05-59d9-a96f-2446e94c66de', NULL);
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '6b1d267a103a2612845cffc7d02b380752130c33b23d70ca9dcab614659b8415', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["d","0b8dc69528af5e0f6dc08a152e4ca7f675ee73c54142bfb86d7fc6b80cd1caeb"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"]]', '{"approval_id":"01a2cede-39c0-7a3c-a7cb-164431801c63","workflow_id":"40aeaac3-196f-4e9d-a030-902ab79edf20","run_id":"01a2cede-39c0-7b4c-b763-f3ab6653eb12","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}', '8856fb0615c22464c678444100715d6fadefaa75ee3d3fdccdf40fd6441673f30085ff9de3afbd33d4dae414b638ffed02b0ecdb419a0c019b5c63015a209302', 252, '6b1d267a103a2612845cffc7d02b380752130c33b23d70ca9dcab614659b8415', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '92fb25cf1e80eb351ce7cb00de03fa185862cf47204f505bec5198774b00c9b5', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["d","41671d1f8a9ae5bf29d6a3ab1ffc084eb4f2db2c4dba6ac915ef75eee4a322f6"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"]]', '{"approval_id":"01a2cede-39c0-7a3c-a7cb-164431801c63","workflow_id":"40aeaac3-196f-4e9d-a030-902ab79edf20","run_id":"01a2cede-39c0-7b4c-b763-f3ab6653eb12","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}', '6b10ecb1c6632d32d200b3937b4fbff8f5db147e0bb6aa75226af00afa0bd05a1a2e0a028b2abc5a0a7218928cf839d5e6cfb28cab9a8bf0a3cb9a58c44e1926', 253, '92fb25cf1e80eb351ce7cb00de03fa185862cf47204f505bec5198774b00c9b5', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'a2fe4e814b9d36e7b09e7b80806146c87fd4b6ab270f79b0ceee20fbba8d7970', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["d","731853b92e67c50e3e2ed2a0de915a6680233d362d406fee0190123bd560e845"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"]]', '{"approval_id":"01a2cede-39c0-7a3c-a7cb-164431801c63","workflow_id":"40aeaac3-196f-4e9d-a030-902ab79edf20","run_id":"01a2cede-39c0-7b4c-b763-f3ab6653eb12","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}', 'a5c04200f17463a394b6e85815c31a6403661ea047333a4ccf2a38dfb8ecc7fb178b71285e546f65b88d60bdf40b4cf46abad537c830ddc008519cb385e3fc5d', 254, 'a2fe4e814b9d36e7b09e7b80806146c87fd4b6ab270f79b0ceee20fbba8d7970', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'ff167123d3f05332d6cbba93bd0aaded375d498ea6d326fb45b9b95b328d266d', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["d","9f692a05eda85a8d97e923ab2e553ca903e303e5dc312c5a28ecd6e9f9418c1c"],["p","0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc"]]', '{"approval_id":"01a2cede-39c0-7c90-8a9d-53d7870e5985","workflow_id":"40aeaac3-196f-4e9d-a030-902ab79edf20","run_id":"01a2cede-39c0-70a7-9499-a29f61464edd","step_id":"gate","message":"Refund kept?","expires_at":1798853400}', '20e8a0771d33d78c566db6d261381ebdb58aa25afe7603afefce427953ca5161cde5cedca87360d8bfe8d435d2de3befc0533de97bec07f0bdd93498d6893fee', 271, 'ff167123d3f05332d6cbba93bd0aaded375d498ea6d326fb45b9b95b328d266d', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'f3c4cdd8afe647f50ddf389ca2d62cc3a252ac1861c471c456e86f456f5e1e69', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["d","42702c2f48d1165da6f168a0ace2274ac9efbb1872b597cb90df722c808ab225"],["p","347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516"]]', '{"approval_id":"01a2cede-39c0-7c90-8a9d-53d7870e5985","workflow_id":"40aeaac3-196f-4e9d-a030-902ab79edf20","run_id":"01a2cede-39c0-70a7-9499-a29f61464edd","step_id":"gate","message":"Refund kept?","expires_at":1798853400}', 'ce55b10644cad8ab132ab430b73890a68025ddcde3be864a17df4740a307dddb10c67784a9bd909cca0167f21a60d5de8fa621f1ee6f76b136ab3e9c4081b6ff', 272, 'f3c4cdd8afe647f50ddf389ca2d62cc3a252ac1861c471c456e86f456f5e1e69', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516');
INSERT INTO public.relay_event VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '7a1a0089a4fc138a08c42d5b4196576b77385137dbd07c1e77a8e7c715fef526', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798767000, 46010, '[["h","c3075e8b-4ee4-49b6-85ba-385bc25624c9"],["d","5a514aa7b916a5a934bcfed9d6fa4decd6a87a9771b4faf9586755373b08c2b3"],["p","961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358"]]', '{"approval_id":"01a2cede-39c0-7c90-8a9d-53d7870e5985","workflow_id":"40aeaac3-196f-4e9d-a030-902ab79edf20","run_id":"01a2cede-39c0-70a7-9499-a29f61464edd","step_id":"gate","message":"Refund kept?","expires_at":1798853400}', '17de470f33467332af9381be580de9e17c2b727623cf0cb775c70c8d10e895f8ba8178a7cc430dfa7a06e570c64de2c272b260e9d5c73c7c363a2a6bd55bb46f', 273, '7a1a0089a4fc138a08c42d5b4196576b77385137dbd07c1e77a8e7c715fef526', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358');
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', 128, 'e06b1798-3981-4c74-ab5a-04fecce674b2', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2ce8b-d400-7c32-9b04-206b3961bb66', 'manual', 'waiting', 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"deliver","entity":{"machine":"order","id":"doubted","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', 133, '220a51b3-2a17-4452-9146-d170705bc1b6', 1, '4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2ce8b-d400-7208-a821-c2db86d40d9a', 'manual', 'waiting', 1798761600000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"loop":{"count":3,"next":2,"current":1}},{"owner":"each"}],"open":[{"entry":3,"step":"rest","items":[1]}],"entries":3,"traced_bytes":175}', 'null', 135, NULL, 157);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77ce-a692-8ff72a57abea', 158, '452e3c5c-c1f6-46e9-b738-f9b3f8218d9c', 1, 'c24ea32ffcbb5bb2aad0cc52e6f5da4750fe955c5798ab2a08bbfb145cd6a8df', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-7463-874a-76b67623b75d', 'manual', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"at":1}],"open":[{"entry":2,"step":"rest"}],"entries":2,"traced_bytes":86}', 'null', 162, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', 164, 'def84519-081b-4334-8b40-0157dfcc0432', 1, 'd4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-7f45-8bc9-d22339801287', 'manual', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"at":1}],"open":[{"entry":2,"step":"reply"}],"entries":2,"traced_bytes":136}', 'null', 172, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77b9-b566-2cbbaffbd265', 174, '17dc9c92-52f5-4216-a409-981a84eca995', 1, 'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-7675-8b8c-5411e04b4f67', 'manual', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{"at":1}],"open":[{"entry":2,"step":"back"}],"entries":2,"traced_bytes":239}', 'null', 0, NULL, 181);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-79ac-9c37-dccd1b8d917f', 182, 'af0fc9f3-a9fb-4e11-9a36-59a51b137978', 1, 'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-747d-b366-8c9760f45c66', 'manual', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"never"}],"entries":1}', 'null', 0, NULL, 186);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7f68-89b3-ed3c6fa42704', 188, 'd11435a6-4d6b-4b40-bed6-06a0d9d4a23f', 1, '5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-7810-9fab-5ee5fc3fe3d5', 'manual', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"call","attempt":2}],"entries":1}', 'null', 0, NULL, 192);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7099-b26b-68c381bbde42', 193, '3a957664-3774-4c07-8be3-1aa884c1d6c6', 1, 'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-78a1-9c6e-95ba723646da', 'manual', 'failed', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[],"entries":1,"ending":{"status":"failed","failure":{"code":"http_status","message":"the service answered 500","step":"call"}},"retry_from":{"frames":[{}]},"traced_bytes":131}', '{"code":"http_status","message":"the service answered 500","step":"call"}', 0, 1798767000000, 198);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77c7-9acb-5ff995d2a632', 201, '2ae9af20-527e-44ed-a544-2f39f52cc29e', 1, 'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-71cc-a375-74c735c79963', 'manual', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"call"}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7694-82bf-5b62a66e40fe', 203, '8fc792f1-7b7a-4d9d-bad2-2d165eb0ad9f', 1, '755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'run:01a2cede-39c0-77c7-9acb-5ff995d2a632:1', 'run_workflow', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '["2ae9af20-527e-44ed-a544-2f39f52cc29e"]', '01a2cede-39c0-77c7-9acb-5ff995d2a632', '01a2cede-39c0-77c7-9acb-5ff995d2a632:1', NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"rest"}],"entries":1}', 'null', 0, NULL, 206);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70b3-a410-ad35aea79033', 209, 'e06b1798-3981-4c74-ab5a-04fecce674b2', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-7677-8729-9487c32f51a3', 'manual', 'waiting', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"deliver","entity":{"machine":"order","id":"reserved","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7879-9aae-296fad5123ad', 281, '46ea2b81-314e-4e4d-9e22-221e4446efff', 1, 'd13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-79b5-b23a-17598404ed5b', 'manual', 'running', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"call"}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', 216, '40aeaac3-196f-4e9d-a030-902ab79edf20', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-7c58-a427-9ddcfaa495ab', 'manual', 'waiting_approval', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"gate","entity":{"machine":"order","id":"refunded","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70a7-9499-a29f61464edd', 259, '40aeaac3-196f-4e9d-a030-902ab79edf20', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'manual:01a2cede-39c0-7391-9526-5f7435969c76', 'manual', 'waiting_approval', 1798767000000, '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', NULL, NULL, NULL, NULL, '{"frames":[{}],"open":[{"entry":1,"step":"gate","entity":{"machine":"order","id":"kept","state":"paid","seq":2}}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-73b6-8f80-69082ec3467c', 275, 'e0ba3f0f-804e-4884-9dc7-3ba1eadbc711', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'webhook:6b86b273ff34fce19d6b804eff5a3f57', 'webhook', 'waiting', 1798767000000, NULL, '[]', NULL, NULL, '5ef5ef0364b6939c4ca61f34b393f7b3', 'held', '{"frames":[{}],"open":[{"entry":1,"step":"rest"}],"entries":1}', 'null', 0, NULL, NULL);
INSERT INTO public.run VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7292-8da8-654fffae53f4', 277, 'e0ba3f0f-804e-4884-9dc7-3ba1eadbc711', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'webhook:d4735e3a265e16eee03f59718b9b5d03', 'webhook', 'pending', 1798767000000, NULL, '[]', NULL, NULL, '5ef5ef0364b6939c4ca61f34b393f7b3', 'queued', '{}', 'null', 0, NULL, NULL);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', 1, 'deliver', 'transition', '[]', 'waiting', 1798761600000, NULL, 1, '{"event":"deliver"}', 'null', 'null', '["the machine''s effect is called with the Idempotency-Key 76330d78-af20-590a-99f0-b682f3c36e7f"]', NULL, 129, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', 1, 'rest', 'delay', '[0]', 'completed', 1798761600000, 1798765200000, 1, '{"duration":3600}', '{"slept_secs":3600}', 'null', '[]', NULL, 134, 151);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', 2, 'tell', 'send_message', '[0]', 'completed', 1798765200000, 1798765200000, 1, '{"text":"item: a","reply_in_thread":false}', '{"sent":true,"event_id":"5c27e0f4446818e4ec9935882fc51f53ca55a0972712c055323c08424e98bfe3"}', 'null', '[]', NULL, 152, 155);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', 3, 'rest', 'delay', '[1]', 'waiting', 1798765200000, NULL, 1, '{"duration":3600}', 'null', 'null', '[]', 1798768800000, 156, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77ce-a692-8ff72a57abea', 1, 'name', 'set', '[]', 'completed', 1798767000000, 1798767000000, 1, '{"values":{"word":"größe 🚨"},"compute":{"n":42}}', '{"word":"größe 🚨","n":42}', 'null', '[]', NULL, 159, 160);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77ce-a692-8ff72a57abea', 2, 'rest', 'delay', '[]', 'waiting', 1798767000000, NULL, 1, '{"duration":10800}', 'null', 'null', '[]', 1798777800000, 161, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', 1, 'ask', 'send_message', '[]', 'completed', 1798767000000, 1798767000000, 1, '{"text":"Anyone?","reply_in_thread":false}', '{"sent":true,"event_id":"65cedf33a948850e2317c9c51316f91df45047d8a9e6b59ba5a5dabd63d44fd4"}', 'null', '[]', NULL, 166, 169);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', 2, 'reply', 'wait_for', '[]', 'waiting', 1798767000000, NULL, 1, '{"on":"message_posted","to":[]}', 'null', 'null', '["waiting for message_posted"]', 1830389400000, 170, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70a7-9499-a29f61464edd', 1, 'gate', 'request_approval', '[]', 'waiting_approval', 1798767000000, NULL, 1, '{"from":["@finance"],"message":"Refund kept?","timeout":86400,"quorum":1,"remind":36000,"for":"refund"}', '{"approval_id":"01a2cede-39c0-7c90-8a9d-53d7870e5985","event_id":"c7e00813fefdf2cf5c40e84ad88fffb38aed1345decc0eafbe74620d3fa8400f"}', 'null', '[]', 1798803000000, 260, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77b9-b566-2cbbaffbd265', 1, 'call', 'call_webhook', '[]', 'completed', 1798767000000, 1798767000000, 1, '{"url":"https://shop.example/job","method":"POST","body":"https://flows.example/c/cec7f05a-ae33-4c21-af39-5aca1eb296a9/hooks/runs/01a2cede-39c0-77b9-b566-2cbbaffbd265/redacted"}', '{"status":200,"ok":true,"body":"","json":null,"headers":{}}', 'null', '[]', NULL, 175, 178);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77b9-b566-2cbbaffbd265', 2, 'back', 'wait_for', '[]', 'waiting', 1798767000000, NULL, 1, '{"on":"webhook","to":[]}', 'null', 'null', '["waiting for webhook"]', 1830389400000, 179, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-79ac-9c37-dccd1b8d917f', 1, 'never', 'wait_for', '[]', 'waiting', 1798767000000, NULL, 1, '{"on":"reaction_added","emoji":"eyes","to":[]}', 'null', 'null', '["waiting for reaction_added"]', 1830389400000, 184, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-73b6-8f80-69082ec3467c', 1, 'rest', 'delay', '[]', 'waiting', 1798767000000, NULL, 1, '{"duration":10800}', 'null', 'null', '[]', 1798777800000, 276, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7f68-89b3-ed3c6fa42704', 1, 'call', 'call_webhook', '[]', 'waiting', 1798767000000, NULL, 1, '{"url":"https://shop.example/flaky","method":"POST","headers":{"X-Key":"redacted"}}', 'null', 'null', '["attempt 1 failed: the service answered 503"]', 1798770985522, 189, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7099-b26b-68c381bbde42', 1, 'call', 'call_webhook', '[]', 'failed', 1798767000000, 1798767000000, 1, '{"url":"https://shop.example/broken","method":"POST","expect":[200]}', '{"status":500,"ok":false,"body":"","json":null,"headers":{}}', '{"code":"http_status","message":"the service answered 500","step":"call"}', '[]', NULL, 194, 197);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77c7-9acb-5ff995d2a632', 1, 'call', 'run_workflow', '[]', 'waiting', 1798767000000, NULL, 1, '{"workflow":"Child","wait":true}', 'null', 'null', '["waiting for run 01a2cede-39c0-7694-82bf-5b62a66e40fe"]', NULL, 202, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7694-82bf-5b62a66e40fe', 1, 'rest', 'delay', '[]', 'waiting', 1798767000000, NULL, 1, '{"duration":10800}', 'null', 'null', '[]', 1798777800000, 205, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70b3-a410-ad35aea79033', 1, 'deliver', 'transition', '[]', 'waiting', 1798767000000, NULL, 1, '{"event":"deliver"}', 'null', 'null', '["the machine''s effect is called with the Idempotency-Key 75c1015a-5059-5db9-9857-013bd72a7ea3"]', NULL, 210, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', 1, 'gate', 'request_approval', '[]', 'waiting_approval', 1798767000000, NULL, 1, '{"from":["@finance"],"message":"Refund refunded?","timeout":86400,"quorum":1,"remind":36000,"for":"refund"}', '{"approval_id":"01a2cede-39c0-7a3c-a7cb-164431801c63","event_id":"99553ebb2d714289a2a5043fd89ebec4b3689fd0e828387fd60eac947d27db6d"}', 'null', '[]', 1798803000000, 217, 0);
INSERT INTO public.run_step VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7879-9aae-296fad5123ad', 1, 'call', 'call_webhook', '[]', 'running', 1798767000000, NULL, 1, '{"url":"https://shop.example/slow","method":"POST"}', 'null', 'null', '[]', NULL, 282, 0);
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"doubted"},"headers":{},"inputs":{"order":"doubted"},"workflow":{"id":"e06b1798-3981-4c74-ab5a-04fecce674b2","name":"Deliver"},"entity":{"machine":"order","id":"doubted","state":"paid","seq":2},"run":{"id":"01a2ce8b-d400-72fd-89e9-9de21c7b1d75"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"220a51b3-2a17-4452-9146-d170705bc1b6","name":"Loop"},"run":{"id":"01a2ce8b-d400-7f50-97cf-0529c3b05de7"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-7f50-97cf-0529c3b05de7', 'items:each', '["a","b","c"]');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77ce-a692-8ff72a57abea', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"452e3c5c-c1f6-46e9-b738-f9b3f8218d9c","name":"Delay"},"run":{"id":"01a2cede-39c0-77ce-a692-8ff72a57abea"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77ce-a692-8ff72a57abea', 'vars:n', '42');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77ce-a692-8ff72a57abea', 'vars:word', '"größe 🚨"');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"def84519-081b-4334-8b40-0157dfcc0432","name":"Waits"},"entity":{"machine":"order","id":"watched","state":"initiated","seq":1},"run":{"id":"01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', 'steps:ask', '{"output":{"sent":true,"event_id":"65cedf33a948850e2317c9c51316f91df45047d8a9e6b59ba5a5dabd63d44fd4"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77b9-b566-2cbbaffbd265', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"17dc9c92-52f5-4216-a409-981a84eca995","name":"Resume"},"run":{"id":"01a2cede-39c0-77b9-b566-2cbbaffbd265","resume_url":"https://flows.example/c/cec7f05a-ae33-4c21-af39-5aca1eb296a9/hooks/runs/01a2cede-39c0-77b9-b566-2cbbaffbd265/ad6caaf11d62beb6866de9f3cb1c14cad12eb9b6"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-79ac-9c37-dccd1b8d917f', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"af0fc9f3-a9fb-4e11-9a36-59a51b137978","name":"Abort"},"run":{"id":"01a2cede-39c0-79ac-9c37-dccd1b8d917f"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7f68-89b3-ed3c6fa42704', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"d11435a6-4d6b-4b40-bed6-06a0d9d4a23f","name":"Retry"},"run":{"id":"01a2cede-39c0-7f68-89b3-ed3c6fa42704"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7099-b26b-68c381bbde42', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"3a957664-3774-4c07-8be3-1aa884c1d6c6","name":"Failed"},"run":{"id":"01a2cede-39c0-7099-b26b-68c381bbde42"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77c7-9acb-5ff995d2a632', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"2ae9af20-527e-44ed-a544-2f39f52cc29e","name":"Parent"},"run":{"id":"01a2cede-39c0-77c7-9acb-5ff995d2a632"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7694-82bf-5b62a66e40fe', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"8fc792f1-7b7a-4d9d-bad2-2d165eb0ad9f","name":"Child"},"run":{"id":"01a2cede-39c0-7694-82bf-5b62a66e40fe"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70b3-a410-ad35aea79033', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"reserved"},"headers":{},"inputs":{"order":"reserved"},"workflow":{"id":"e06b1798-3981-4c74-ab5a-04fecce674b2","name":"Deliver"},"entity":{"machine":"order","id":"reserved","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-70b3-a410-ad35aea79033"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7b4c-b763-f3ab6653eb12', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"refunded"},"headers":{},"inputs":{"order":"refunded"},"workflow":{"id":"40aeaac3-196f-4e9d-a030-902ab79edf20","name":"Refund"},"entity":{"machine":"order","id":"refunded","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-7b4c-b763-f3ab6653eb12"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70a7-9499-a29f61464edd', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"kept"},"headers":{},"inputs":{"order":"kept"},"workflow":{"id":"40aeaac3-196f-4e9d-a030-902ab79edf20","name":"Refund"},"entity":{"machine":"order","id":"kept","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-70a7-9499-a29f61464edd"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-73b6-8f80-69082ec3467c', 'start:roots', '{"trigger":{"text":"","author":"","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false},"payload":{"n":1},"headers":{"host":"127.0.0.1:46511","accept":"*/*","accept_encoding":"gzip, deflate","user_agent":"Python/3.11 aiohttp/3.14.5","content_length":"8","content_type":"text/plain; charset=utf-8"},"inputs":{},"workflow":{"id":"e0ba3f0f-804e-4884-9dc7-3ba1eadbc711","name":"Queue"},"run":{"id":"01a2cede-39c0-73b6-8f80-69082ec3467c"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7292-8da8-654fffae53f4', 'start:roots', '{"trigger":{"text":"","author":"","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false},"payload":{"n":2},"headers":{"host":"127.0.0.1:46511","accept":"*/*","accept_encoding":"gzip, deflate","user_agent":"Python/3.11 aiohttp/3.14.5","content_length":"8","content_type":"text/plain; charset=utf-8"},"inputs":{},"workflow":{"id":"e0ba3f0f-804e-4884-9dc7-3ba1eadbc711","name":"Queue"},"run":{"id":"01a2cede-39c0-7292-8da8-654fffae53f4"}}');
INSERT INTO public.run_value VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7879-9aae-296fad5123ad', 'start:roots', '{"trigger":{"text":"","author":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f","channel_id":"c3075e8b-4ee4-49b6-85ba-385bc25624c9","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"46ea2b81-314e-4e4d-9e22-221e4446efff","name":"In flight"},"run":{"id":"01a2cede-39c0-7879-9aae-296fad5123ad"}}');
INSERT INTO public.secret VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'order', 'SHOP', 56, 'v1:1IR9Mp+5dtwpc8JZFHK1EraUms31Nfxr3+NVq67J69YLqg4H7Xnnj4DB6fAPtHy/', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', '[]', 1798761600000, NULL, NULL);
INSERT INTO public.secret VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '', 'CALLS', 58, 'v1:E/B4o4atQVwNcEBrzAwa5TTNNTU4OvxmJlpwH3t1rKIj6yFrO2i55UAGvh2S7w==', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '["shop.example"]', '[]', 1798761600000, NULL, NULL);
INSERT INTO public.secret VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '', 'HOOK', 60, 'v1:Adlomdwrih3EgfwVdFQsrwaXXPXB+mSwryvnYnb8qAVtcZJgPFr1PLJN8UUFgQ==', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '[]', '[]', 1798761600000, NULL, NULL);
INSERT INTO public.setting VALUES ('key_fingerprint', '7f52c5169b012eec');
INSERT INTO public.summons VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', '["40aeaac3-196f-4e9d-a030-902ab79edf20"]', 1798767000000);
INSERT INTO public.summons VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', '["40aeaac3-196f-4e9d-a030-902ab79edf20"]', 1798767000000);
INSERT INTO public.summons VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '961f8c0628ffb8225157c1a76983117ecabcf0da09595f44b07a0bb32f646358', '["40aeaac3-196f-4e9d-a030-902ab79edf20"]', 1798767000000);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'schedule:b7d647f5-e409-4219-8900-e1415dd42429', 'schedule', 1798790400000, NULL, false, '{"workflow":"b7d647f5-e409-4219-8900-e1415dd42429","signature":"cron 0 9 * * * Europe/Berlin","after":1798761600000}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'schedule:1220ed5a-725f-4e5d-a1da-bc7ce1e286d9', 'schedule', 1798833600000, NULL, false, '{"workflow":"1220ed5a-725f-4e5d-a1da-bc7ce1e286d9","signature":"interval 72000","after":1798761600000}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-72fd-89e9-9de21c7b1d75:1', 'wait', 4611686018427387904, '01a2ce8b-d400-72fd-89e9-9de21c7b1d75', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'hold:order/doubted/3', 'effect', 4611686018427387904, NULL, true, '{"machine":"order","entity":"doubted","reservation":3,"waiter":"01a2ce8b-d400-72fd-89e9-9de21c7b1d75:1","approval":null,"attempts":2,"ambiguous":true,"chain":["e06b1798-3981-4c74-ab5a-04fecce674b2"],"requester":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2ce8b-d400-7f50-97cf-0529c3b05de7:3', 'wait', 1798768800000, '01a2ce8b-d400-7f50-97cf-0529c3b05de7', false, '{"entry":3,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77ce-a692-8ff72a57abea:2', 'wait', 1798777800000, '01a2cede-39c0-77ce-a692-8ff72a57abea', false, '{"entry":2,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7:2', 'wait', 1830389400000, '01a2cede-39c0-7918-9e3a-4c4c0a9bb1e7', false, '{"entry":2,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77b9-b566-2cbbaffbd265:2', 'wait', 1830389400000, '01a2cede-39c0-77b9-b566-2cbbaffbd265', false, '{"entry":2,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-79ac-9c37-dccd1b8d917f:1', 'wait', 1830389400000, '01a2cede-39c0-79ac-9c37-dccd1b8d917f', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7f68-89b3-ed3c6fa42704:1', 'call', 1798770985522, '01a2cede-39c0-7f68-89b3-ed3c6fa42704', true, '{"entry":1,"own":null}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-77c7-9acb-5ff995d2a632:1', 'wait', 4611686018427387904, '01a2cede-39c0-77c7-9acb-5ff995d2a632', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7694-82bf-5b62a66e40fe:1', 'wait', 1798777800000, '01a2cede-39c0-7694-82bf-5b62a66e40fe', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70b3-a410-ad35aea79033:1', 'wait', 4611686018427387904, '01a2cede-39c0-70b3-a410-ad35aea79033', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'hold:order/reserved/3', 'effect', 1798770000000, NULL, true, '{"machine":"order","entity":"reserved","reservation":3,"waiter":"01a2cede-39c0-70b3-a410-ad35aea79033:1","approval":null,"attempts":1,"ambiguous":true,"chain":["e06b1798-3981-4c74-ab5a-04fecce674b2"],"requester":"3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f"}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7b4c-b763-f3ab6653eb12:1', 'wait', 1798803000000, '01a2cede-39c0-7b4c-b763-f3ab6653eb12', false, '{"entry":1,"own":{"approval":"01a2cede-39c0-7a3c-a7cb-164431801c63","reminders":0}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-70a7-9499-a29f61464edd:1', 'wait', 1798803000000, '01a2cede-39c0-70a7-9499-a29f61464edd', false, '{"entry":1,"own":{"approval":"01a2cede-39c0-7c90-8a9d-53d7870e5985","reminders":0}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-73b6-8f80-69082ec3467c:1', 'wait', 1798777800000, '01a2cede-39c0-73b6-8f80-69082ec3467c', false, '{"entry":1,"own":{}}', 'null', NULL, 0, 0);
INSERT INTO public.task VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '01a2cede-39c0-7879-9aae-296fad5123ad:1', 'call', 1798767010000, '01a2cede-39c0-7879-9aae-296fad5123ad', true, '{"entry":1,"own":null}', 'null', '587d96a6b2050e82', 284, 1);
INSERT INTO public.token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'cf9841890cdb221a9dc36f7aa2e7c4fc15a8c6a063da9fbfc9bd31100403c684', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000);
INSERT INTO public.token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'ba60f00775b32f34b6e085276114b9dc8514f140844cb9c98e945e5e95d27c9b', '0542a693a0a47df56b7254e281e7cc41af7273086c981002b605dca26e68e1cc', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000);
INSERT INTO public.token VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'ccf0900321089ae53332a8a28053ea8a177ba46e2ac9c236844802805072d0a1', '347032d7f46ef2e6fbb6086fc99ca6483eee29f6bdde3a76e0bd1b15f3f86516', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000);
INSERT INTO public.token VALUES ('bb8d2830-8b81-4023-93fd-32ea51f44b3d', '011563c5ccc1c418cfded24467dfdbf0f1e74a1393db43936b074331b1e55325', 'f2f565b5d7ba00d53239789aa3899766a419cd10f1ffec6a27f7b0aa5ea5d021', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '40aeaac3-196f-4e9d-a030-902ab79edf20', 66, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Refund', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'e06b1798-3981-4c74-ab5a-04fecce674b2', 70, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Deliver', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'def84519-081b-4334-8b40-0157dfcc0432', 74, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Waits', 1, 'd4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '17dc9c92-52f5-4216-a409-981a84eca995', 78, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Resume', 1, 'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'af0fc9f3-a9fb-4e11-9a36-59a51b137978', 82, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Abort', 1, 'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'd11435a6-4d6b-4b40-bed6-06a0d9d4a23f', 86, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Retry', 1, '5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '46ea2b81-314e-4e4d-9e22-221e4446efff', 94, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'In flight', 1, 'd13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '220a51b3-2a17-4452-9146-d170705bc1b6', 98, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Loop', 1, '4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '8fc792f1-7b7a-4d9d-bad2-2d165eb0ad9f', 102, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Child', 1, '755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '2ae9af20-527e-44ed-a544-2f39f52cc29e', 106, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Parent', 1, 'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'e0ba3f0f-804e-4884-9dc7-3ba1eadbc711', 110, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Queue', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', 'webhook', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, 'c6916c154a86cdac213892c55aef937749eccafcaa59163fc4f350d93cd57bfc', NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'f85e4d4a-903a-4649-a4f5-13170b9888bb', 114, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Signed', 1, 'e29eac61d8d9bbce496ea5b1bb603ba456016b4f790d82482dfc6e07d2ee674d', 'webhook', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, 'e68463d3ddaab7ba753f092489779bb0f0969c4faeca96bb589190050123f1c9', NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'b7d647f5-e409-4219-8900-e1415dd42429', 118, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Cron', 1, 'a2771c125d13ed6a069bca2812f0e43aca717c84ad2d673278083c6ae7a1757e', 'schedule', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '1220ed5a-725f-4e5d-a1da-bc7ce1e286d9', 122, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Interval', 1, 'c7c7deddb0890993220d1d4f3dc886a71da81414846e15df991116159636e42a', 'schedule', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3a957664-3774-4c07-8be3-1aa884c1d6c6', 90, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Failed', 1, 'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637', 'manual', true, 1798761600000, 1798761600000, NULL, NULL, false, NULL, NULL, NULL, NULL, true, 1798767000000, false);
INSERT INTO public.workflow VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '452e3c5c-c1f6-46e9-b738-f9b3f8218d9c', 62, 'c3075e8b-4ee4-49b6-85ba-385bc25624c9', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 'Delay', 2, 'c4c1c0309d2cc816f77b3ebaa60370169b7dcd07d7ca5af103e7c2d94e75f150', 'manual', true, 1798761600000, 1798767000000, NULL, NULL, false, NULL, NULL, NULL, NULL, false, NULL, false);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '452e3c5c-c1f6-46e9-b738-f9b3f8218d9c', 1, 'c24ea32ffcbb5bb2aad0cc52e6f5da4750fe955c5798ab2a08bbfb145cd6a8df', 'name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''slept: {{vars.word}} {{vars.n}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 63);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '40aeaac3-196f-4e9d-a030-902ab79edf20', 1, '59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0', 'name: Refund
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
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 67);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'e06b1798-3981-4c74-ab5a-04fecce674b2', 1, 'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c', 'name: Deliver
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: ''delivered: {{entity.id}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 71);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'def84519-081b-4334-8b40-0157dfcc0432', 1, 'd4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37', 'name: Waits
trigger: {on: manual}
entity: {machine: order, id: watched, state: initiated, create: true}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: paid, action: wait_for, on: entity_changed, to: paid}
  - {id: tell, action: send_message, text: ''heard: {{steps.reply.output.text}}, {{entity.state}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 75);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '17dc9c92-52f5-4216-a409-981a84eca995', 1, 'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87', 'name: Resume
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/job'', body: ''{{run.resume_url}}''}
  - {id: back, action: wait_for, on: webhook}
  - {id: tell, action: send_message, text: ''resumed: {{steps.back.output.payload.n}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 79);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'af0fc9f3-a9fb-4e11-9a36-59a51b137978', 1, 'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068', 'name: Abort
trigger: {on: manual}
cancel_on: {on: message_posted, match: ''event.text == "abort"''}
steps: [{id: never, action: wait_for, on: reaction_added, emoji: eyes}]
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 83);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'd11435a6-4d6b-4b40-bed6-06a0d9d4a23f', 1, '5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8', 'name: Retry
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/flaky'',
     headers: {X-Key: ''{{secrets.CALLS}}''}, retry: {attempts: 3, backoff: 1h, max_backoff: 2h}}
  - {id: tell, action: send_message, text: ''retried: {{steps.call.output.status}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 87);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '3a957664-3774-4c07-8be3-1aa884c1d6c6', 1, 'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637', 'name: Failed
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/broken'', expect: 200}
  - {id: tell, action: send_message, text: mended}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 91);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '46ea2b81-314e-4e4d-9e22-221e4446efff', 1, 'd13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489', 'name: In flight
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/slow''}
  - {id: tell, action: send_message, text: called again}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 95);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '220a51b3-2a17-4452-9146-d170705bc1b6', 1, '4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127', 'name: Loop
trigger: {on: manual}
steps:
  - id: each
    for_each: [a, b, c]
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: tell, action: send_message, text: ''item: {{item}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 99);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '8fc792f1-7b7a-4d9d-bad2-2d165eb0ad9f', 1, '755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b', 'name: Child
trigger: {on: manual}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: name, action: set, values: {answer: from the child}}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 103);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '2ae9af20-527e-44ed-a544-2f39f52cc29e', 1, 'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903', 'name: Parent
trigger: {on: manual}
steps:
  - {id: call, action: run_workflow, workflow: Child}
  - {id: tell, action: send_message, text: ''parent: {{steps.call.output.vars.answer}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 107);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'e0ba3f0f-804e-4884-9dc7-3ba1eadbc711', 1, '695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72', 'name: Queue
trigger: {on: webhook, dedupe: ''{{payload.n}}''}
concurrency: {key: all, limit: 1}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''turn: {{payload.n}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 111);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'f85e4d4a-903a-4649-a4f5-13170b9888bb', 1, 'e29eac61d8d9bbce496ea5b1bb603ba456016b4f790d82482dfc6e07d2ee674d', 'name: Signed
trigger: {on: webhook, verify: {scheme: github, secret: HOOK}}
steps: [{id: tell, action: send_message, text: ''signed: {{payload.n}}''}]
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 115);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', 'b7d647f5-e409-4219-8900-e1415dd42429', 1, 'a2771c125d13ed6a069bca2812f0e43aca717c84ad2d673278083c6ae7a1757e', 'name: Cron
trigger: {on: schedule, cron: ''0 9 * * *'', timezone: Europe/Berlin}
steps: [{id: tell, action: send_message, text: cron}]
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 119);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '1220ed5a-725f-4e5d-a1da-bc7ce1e286d9', 1, 'c7c7deddb0890993220d1d4f3dc886a71da81414846e15df991116159636e42a', 'name: Interval
trigger: {on: schedule, interval: 20h}
steps: [{id: tell, action: send_message, text: interval}]
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798761600000, 123);
INSERT INTO public.workflow_version VALUES ('cec7f05a-ae33-4c21-af39-5aca1eb296a9', '452e3c5c-c1f6-46e9-b738-f9b3f8218d9c', 2, 'c4c1c0309d2cc816f77b3ebaa60370169b7dcd07d7ca5af103e7c2d94e75f150', 'name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''edited: {{vars.word}} {{vars.n}}''}
', '3f3c8762372193e276597fb7e1257cec3deeb05beddee908a3ee0df7c459d58f', 1798767000000, 278);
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
