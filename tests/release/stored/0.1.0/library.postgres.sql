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
INSERT INTO public.audit VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 5, 1798188602735, 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b', 'channel.created', 'af98d1f3-26b2-4709-8a1c-dfe332227f81', '{"name":"general","private":false}');
INSERT INTO public.audit VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 13, 1798188602744, NULL, 'machine.saved', 'order', '{"version":1,"forced":false}');
INSERT INTO public.audit VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 29, 1798188602788, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', 'c8e3b06c7a8c6eaa3be8b0c4ae9d814c3322c615dfbb840e8fe02409a0fa0196', '{"channel":"7ced5785-fd43-598a-975c-91a15236dd55"}');
INSERT INTO public.channel VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'af98d1f3-26b2-4709-8a1c-dfe332227f81', 3, 'general', 'general', 'stream', false, 1798188602735, '', false, '', '', '', 1798188603, false, 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b', 0);
INSERT INTO public.channel VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '7ced5785-fd43-598a-975c-91a15236dd55', 20, 'DM', '', 'dm', true, 1798188602788, '', false, '', '', '', 1798188603, false, NULL, 0);
INSERT INTO public.commit_mark VALUES ('', 'd8cf695e5f566107', 2, 1798188602735);
INSERT INTO public.commit_mark VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'd8cf695e5f566107', 15, 1798188602788);
INSERT INTO public.community VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 1, 'main', NULL, 1798188602735);
INSERT INTO public.counter VALUES ('', 0);
INSERT INTO public.counter VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 29);
INSERT INTO public.entity VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'paid', 14, 'paid', 2, 'ab984e6841d94b064b0eeeba89bfa8a14d5a57814a8cdf02543e3ed4169fc31b', 1798188602765, NULL, NULL);
INSERT INTO public.entity VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'doubted', 16, 'paid', 4, 'ec966fcf0ca3ae44c5d317f469ca2990b13be1cc833a9505e5413e31d7037f27', 1798188602788, 'in_doubt', 3);
INSERT INTO public.entity_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'paid', 1, 'created', 'created', NULL, 'initiated', 'customer', NULL, '{"total":9.5,"note":"größe"}', 1, 1798188602754, 14, 'dae8903630e3590cd80e3df31f8525b2e31fb3b242613141273805d9e9b7fdca');
INSERT INTO public.entity_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'paid', 2, 'committed', 'pay', 'initiated', 'paid', 'customer', NULL, '{}', 1, 1798188602765, 15, 'ab984e6841d94b064b0eeeba89bfa8a14d5a57814a8cdf02543e3ed4169fc31b');
INSERT INTO public.entity_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'doubted', 1, 'created', 'created', NULL, 'initiated', 'customer', NULL, '{"total":9.5,"note":"größe"}', 1, 1798188602774, 16, '872ae90ddac5c6a4f9030f520a0719193731eeddc344e7a4dc638a82c4581880');
INSERT INTO public.entity_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'doubted', 2, 'committed', 'pay', 'initiated', 'paid', 'customer', NULL, '{}', 1, 1798188602778, 17, 'a3eea36d48551a442b9a205e780c0f45694bff51f7aec93dd4a4ee45b0b66209');
INSERT INTO public.entity_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'doubted', 3, 'reserved', 'deliver', 'paid', 'delivered', NULL, NULL, '{}', 1, 1798188602784, 18, '31c20b0dce17552b1eee7071e18e5ffacc8ede9f9ae120903c4d0021a83081cf');
INSERT INTO public.entity_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 'doubted', 4, 'in_doubt', 'deliver', 'paid', 'delivered', NULL, NULL, '{"code":"in_doubt","reason":"the program''s block was cut short by KeyboardInterrupt"}', 1, 1798188602788, 19, 'ec966fcf0ca3ae44c5d317f469ca2990b13be1cc833a9505e5413e31d7037f27');
INSERT INTO public.event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'bea2bb87c87c8d8faca8f465a3ceb7a1f8311bfd42e93800c00e64114721be6a', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188602, 40099, '[["h","af98d1f3-26b2-4709-8a1c-dfe332227f81"],["actor","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"],["nonce","858a7fbfe2a408e1"]]', '{"type":"channel_created","actor":"ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"}', 'dc9dbc6e019281d6ce4e9707744b9d25a38f7117812bac5a40d1c634d71acb8c3b65efb56e602c7732254d26dfbb176ba4f5b4269da862d9dce2df3b09d14100', 11, 'af98d1f3-26b2-4709-8a1c-dfe332227f81', 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'c8e3b06c7a8c6eaa3be8b0c4ae9d814c3322c615dfbb840e8fe02409a0fa0196', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188602, 9, '[["h","7ced5785-fd43-598a-975c-91a15236dd55"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"],["nonce","26bbb213d74af041"]]', 'The order "doubted" is in_doubt: "deliver" may or may not have happened (the program''s block was cut short by KeyboardInterrupt). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was 8caedfae-6f91-5fa1-b274-acf058b9092d.', '88b6d490e85373da02e7f63170a4d83eff91daf4e53ca6264013dd74c7b9d01b33c7c1d6b9f051a66702ae230cb7767a30eb3f3b6b0521695fb17f5309d3b0bc', 28, '7ced5785-fd43-598a-975c-91a15236dd55', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', NULL, NULL, NULL, NULL, 0, 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b', NULL, false);
INSERT INTO public.interlock_migration VALUES (7);
INSERT INTO public.machine VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 12, 1, '5fe4d385b685157435f8891d1b3e638f529612c2e5a5304e9f194fa5f5fc82c6', 1798188602744);
INSERT INTO public.machine_version VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'order', 1, 'machine: order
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
', NULL, false, 1798188602744);
INSERT INTO public.member VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b', 2, 'Administrator', 'administrator', '["admin","keeper"]', 1798188602735, true, false);
INSERT INTO public.membership VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'af98d1f3-26b2-4709-8a1c-dfe332227f81', 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b', 4, 'owner');
INSERT INTO public.membership VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '7ced5785-fd43-598a-975c-91a15236dd55', 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b', 23, 'member');
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'aa927fabfd30285d4aecdc891f20d924ea6149041ad6362f53d7174dadc73cdc', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188602, 39000, '[["d","af98d1f3-26b2-4709-8a1c-dfe332227f81"],["name","general"],["public"],["closed"],["t","stream"]]', '', '80e7684fc676cdde451e6311f8e16e296180b4c4e63905d27d825254c77f1592de143d9f764edbcf7db381ab90f67555cf28df928c976655ba3300d4f4715442', 6, '39000:af98d1f3-26b2-4709-8a1c-dfe332227f81', 'af98d1f3-26b2-4709-8a1c-dfe332227f81', NULL);
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '2a4afb9a6f2e3354e77b7a644060f857d55bb5001951d8d5851381c9a679dc89', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188603, 39001, '[["d","af98d1f3-26b2-4709-8a1c-dfe332227f81"],["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b","owner"]]', '', 'e34ccb15bbaf58beaf7dd759a26c0275da37b18fce2c0e5882d1b776ade51e25a666dcce8e4e5a4d040a3ed155dcec76d6f734c07a7804089384bb68e4172a83', 7, '39001:af98d1f3-26b2-4709-8a1c-dfe332227f81', 'af98d1f3-26b2-4709-8a1c-dfe332227f81', NULL);
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'c0ff26e040a919267eb2ceb3d8712c4c72a31f3307671eea54f94e3036d44f46', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188603, 39002, '[["d","af98d1f3-26b2-4709-8a1c-dfe332227f81"],["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b","","owner"]]', '', '728ee1d943ee75982c3bec8dc9dc0e45c6dcdac437464b2e880bec4094d3558691e217a1a5e9e737ffdc013239b3d36f159d93c3cbd43e2e8e49d4f0193fd21a', 8, '39002:af98d1f3-26b2-4709-8a1c-dfe332227f81', 'af98d1f3-26b2-4709-8a1c-dfe332227f81', NULL);
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '36eebab550ecbc9281e69e7b2c6c1995ddfc3a15968fdcb37991a8aa05ab8b89', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188602, 44100, '[["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"],["h","af98d1f3-26b2-4709-8a1c-dfe332227f81"],["nonce","9"]]', '{"type":"member_added","channel_id":"af98d1f3-26b2-4709-8a1c-dfe332227f81","actor":"ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"}', 'f0a3332d9ca78cc050d8263f88b107f3c69ae761b8db2d24c4bcf04a34b0cf3bb7aa8805e0dc030af64e8cb0b24bb560d0b8088180bbce9bb5d759a9802e93e7', 10, '36eebab550ecbc9281e69e7b2c6c1995ddfc3a15968fdcb37991a8aa05ab8b89', 'af98d1f3-26b2-4709-8a1c-dfe332227f81', 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b');
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '13d8864039209c44933a7051e352027a47736890134adba967b55d11f7fdcf83', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188602, 39000, '[["d","7ced5785-fd43-598a-975c-91a15236dd55"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"]]', '', '55f84e7e99b6474a01281f251435e346f2d5f376f6c575836a4d9f4d600cb24965f2fb0dc4c307034ad74251c2b994a41d0cdbf048e7e51b0f0db308d9754ebd', 21, '39000:7ced5785-fd43-598a-975c-91a15236dd55', '7ced5785-fd43-598a-975c-91a15236dd55', NULL);
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'cc8eadefa9b6166800b5057f53ff4d40aa0d364b94e904565f73707e6e853d93', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188602, 41001, '[["d","7ced5785-fd43-598a-975c-91a15236dd55"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"]]', '', '9517954ad880ac7c7fe3fbba33a1d7646d0cb194dcd7bbc4968e5fe503ee680b48c1a77601d26f06730e1a9a243ff2052617fa21b5772539a76db2d475d1d3b0', 22, '41001:7ced5785-fd43-598a-975c-91a15236dd55', '7ced5785-fd43-598a-975c-91a15236dd55', NULL);
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '092c82940b911e02dac2a7a204baf79f075bba3d4428c255357761f51dfcbc14', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188602, 44100, '[["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b"],["h","7ced5785-fd43-598a-975c-91a15236dd55"],["nonce","24"]]', '{"type":"member_added","channel_id":"7ced5785-fd43-598a-975c-91a15236dd55","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', '9b863bbab6955dee456605b172ce97b17944a0cbf9020af3bf07f04ec315f666c0e7ecc2a5e8c2cdba03b27e1ecdbd33c05a7d43379033fb1e55adc4babf8add', 25, '092c82940b911e02dac2a7a204baf79f075bba3d4428c255357761f51dfcbc14', '7ced5785-fd43-598a-975c-91a15236dd55', 'ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b');
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '4f1db97b98c2452a3c9b6d4acf99944f95867df924c24cd76ead79389e654204', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188603, 39001, '[["d","7ced5785-fd43-598a-975c-91a15236dd55"]]', '', '548850c6f430e3e3d7ca0e6dc4c4babbdf1ba5c5e26acf3556a0dc449b27c15706d3794fffdf570d524a5bda69b79766732d0590ab2e1c71d0921f99eded3326', 26, '39001:7ced5785-fd43-598a-975c-91a15236dd55', '7ced5785-fd43-598a-975c-91a15236dd55', NULL);
INSERT INTO public.relay_event VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', '86e363a0b130a65341a0e25da75f6fbd17d882b0397c6ce2567bfc857b62dd52', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798188603, 39002, '[["d","7ced5785-fd43-598a-975c-91a15236dd55"],["p","ceedcffc377bbf3b22c6160c0aaf85ccbcf95ae9ecf2fcd5982d1608146f852b","","member"]]', '', 'cd5c82f005fa122410439002dd7ba559bd51f3c694d3071e90366ee118abe7152543773262ac035142b709f3d28e1f7e6deff9e8371a9872bfa73031c6198a8f', 27, '39002:7ced5785-fd43-598a-975c-91a15236dd55', '7ced5785-fd43-598a-975c-91a15236dd55', NULL);
INSERT INTO public.setting VALUES ('key_fingerprint', '7f52c5169b012eec');
INSERT INTO public.task VALUES ('791731cf-d94d-414c-9a4f-21b3879fe9e3', 'hold:order/doubted/3', 'hold', 4611686018427387904, NULL, false, '{"machine":"order","entity":"doubted","reservation":3,"waiter":null,"approval":null,"attempts":0,"ambiguous":false,"chain":[],"requester":null}', 'null', NULL, 0, 0);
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
