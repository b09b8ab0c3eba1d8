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
INSERT INTO public.audit VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 5, 1798189386871, 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e', 'channel.created', '087b0eb7-d57d-4da8-b06d-30133dd984b2', '{"name":"general","private":false}');
INSERT INTO public.audit VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 13, 1798189386897, NULL, 'machine.saved', 'order', '{"version":1,"forced":false}');
INSERT INTO public.audit VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 29, 1798189387001, 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 'message.posted', 'e22bddba5b43f4bf68d86655b5868a10a45034c5cc1d9dc707f90567beed57be', '{"channel":"3649e36d-9437-52ca-9a98-d00528ddff56"}');
INSERT INTO public.channel VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '087b0eb7-d57d-4da8-b06d-30133dd984b2', 3, 'general', 'general', 'stream', false, 1798189386871, '', false, '', '', '', 1798189387, false, 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e', 0);
INSERT INTO public.channel VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '3649e36d-9437-52ca-9a98-d00528ddff56', 20, 'DM', '', 'dm', true, 1798189387001, '', false, '', '', '', 1798189388, false, NULL, 0);
INSERT INTO public.commit_mark VALUES ('', '1ec59b06c767730a', 2, 1798189386871);
INSERT INTO public.commit_mark VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '1ec59b06c767730a', 16, 1798189387001);
INSERT INTO public.community VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 1, 'main', NULL, 1798189386871);
INSERT INTO public.counter VALUES ('', 0);
INSERT INTO public.counter VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 29);
INSERT INTO public.entity VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'paid', 14, 'paid', 2, 'bb4bde8ec410b54554e380d1b2a37e6da4fdb983d42fa69a4c3e48738564f01c', 1798189386972, NULL, NULL);
INSERT INTO public.entity VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'doubted', 16, 'paid', 4, '0b3a68c17a33402007862678ef46882e20a500bc38174689e6757b1053c97b2c', 1798189387001, 'in_doubt', 3);
INSERT INTO public.entity_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'paid', 1, 'created', 'created', NULL, 'initiated', 'customer', NULL, '{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}', 1, 1798189386951, 14, '8ebddc7e21af1aa0cf50a14b4e44b234b33859d430cfa7bde26547aa4ea2228e');
INSERT INTO public.entity_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'paid', 2, 'committed', 'pay', 'initiated', 'paid', 'customer', NULL, '{}', 1, 1798189386972, 15, 'bb4bde8ec410b54554e380d1b2a37e6da4fdb983d42fa69a4c3e48738564f01c');
INSERT INTO public.entity_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'doubted', 1, 'created', 'created', NULL, 'initiated', 'customer', NULL, '{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}', 1, 1798189386978, 16, '9e95fccb22f16d3029f8e6a7ac496dd25877dcbe4ee4b1f7d54c8bd1e877bab7');
INSERT INTO public.entity_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'doubted', 2, 'committed', 'pay', 'initiated', 'paid', 'customer', NULL, '{}', 1, 1798189386988, 17, 'dcbe1284fad9ef817a0b9131fdf0d71e850bbcc86710fe80ee1f72348edba65e');
INSERT INTO public.entity_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'doubted', 3, 'reserved', 'deliver', 'paid', 'delivered', NULL, NULL, '{}', 1, 1798189386994, 18, '27f2f00f0107fcf33ff6b407676deead0b985400e5a2ababf45f6469f61f7bdf');
INSERT INTO public.entity_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 'doubted', 4, 'in_doubt', 'deliver', 'paid', 'delivered', NULL, NULL, '{"code":"in_doubt","reason":"the program''s block was cut short by KeyboardInterrupt"}', 1, 1798189387001, 19, '0b3a68c17a33402007862678ef46882e20a500bc38174689e6757b1053c97b2c');
INSERT INTO public.event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '616df57979384be5f844fb887c529251764f21d22205e3ec4e76baf14daa5a6b', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189386, 40099, '[["h","087b0eb7-d57d-4da8-b06d-30133dd984b2"],["actor","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"],["nonce","721d7fa63ed97e92"]]', '{"type":"channel_created","actor":"fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"}', '5bb760b1e4d87da7ff9d365d219a82e17a2e4d359e1cc4fcf138705c662b7c709adf4b8857f09e247b7332514f142426c76ba60714fd52e1ff274eeec6af4dd4', 11, '087b0eb7-d57d-4da8-b06d-30133dd984b2', 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e', NULL, NULL, NULL, NULL, 0, NULL, NULL, false);
INSERT INTO public.event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'e22bddba5b43f4bf68d86655b5868a10a45034c5cc1d9dc707f90567beed57be', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189387, 9, '[["h","3649e36d-9437-52ca-9a98-d00528ddff56"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"],["nonce","e53155514c3c63d7"]]', 'The order "doubted" is in_doubt: "deliver" may or may not have happened (the program''s block was cut short by KeyboardInterrupt). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was 417709f1-a06f-5420-9d7b-fbc49edd86d4.', 'd901275de655aaf6fc756cb958d35e796cd327f7c9cb83b3a4c11d83ca2899c6c674ead763140f32988d34df6dfe82ef778990501fbc38d33370812adc21eece', 28, '3649e36d-9437-52ca-9a98-d00528ddff56', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', NULL, NULL, NULL, NULL, 0, 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e', NULL, false);
INSERT INTO public.interlock_migration VALUES (7);
INSERT INTO public.machine VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 12, 1, '5fe4d385b685157435f8891d1b3e638f529612c2e5a5304e9f194fa5f5fc82c6', 1798189386897);
INSERT INTO public.machine_version VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'order', 1, 'machine: order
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
', NULL, false, 1798189386897);
INSERT INTO public.member VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e', 2, 'Administrator', 'administrator', '["admin","keeper"]', 1798189386871, true, false);
INSERT INTO public.membership VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '087b0eb7-d57d-4da8-b06d-30133dd984b2', 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e', 4, 'owner');
INSERT INTO public.membership VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '3649e36d-9437-52ca-9a98-d00528ddff56', 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e', 23, 'member');
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'dd8dfdd7bb414bc69cdd16028ad5d7ea7fbc1e96711308518caaec5d14a94b0b', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189386, 39000, '[["d","087b0eb7-d57d-4da8-b06d-30133dd984b2"],["name","general"],["public"],["closed"],["t","stream"]]', '', '21717fd603bd8f493b062d1bdc1c73da1f0ab3dba1a0fbfb12fe41148fca12512ad92e857055bc9ca63108287692374de8a980e32d32972cfa0c754727e8a1dc', 6, '39000:087b0eb7-d57d-4da8-b06d-30133dd984b2', '087b0eb7-d57d-4da8-b06d-30133dd984b2', NULL);
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '20f404e379a5813856e69cb262ecc9b11ca93eb9f3403c0b853291b85310ff5e', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189387, 39001, '[["d","087b0eb7-d57d-4da8-b06d-30133dd984b2"],["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e","owner"]]', '', 'c1bac155cde797546071f5b8cb3a518421bcbf3c7b3d1f73df8fcfd0564b8a1fd57a5bb2f00a977a5ce41cebf458970181ee424821a5d6ef50ba2e33ca667d5d', 7, '39001:087b0eb7-d57d-4da8-b06d-30133dd984b2', '087b0eb7-d57d-4da8-b06d-30133dd984b2', NULL);
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '895bd5ea59cf8e71370248db0b6c2299606147f7f2c8fc0d25500b4c38ab57fa', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189387, 39002, '[["d","087b0eb7-d57d-4da8-b06d-30133dd984b2"],["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e","","owner"]]', '', '3ebda2ed2419ec93d134be2ff76f7be33f50ba6f53fcf3934870ade384310fa1cc7eb8a2340162f97c8a97792920f93fc6ea478ef3ee55d3c69e4d368306d145', 8, '39002:087b0eb7-d57d-4da8-b06d-30133dd984b2', '087b0eb7-d57d-4da8-b06d-30133dd984b2', NULL);
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '0ad6e03aed396529f5a823e3fcdc608abb64001d65145903e3b4961e11b433e7', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189386, 44100, '[["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"],["h","087b0eb7-d57d-4da8-b06d-30133dd984b2"],["nonce","9"]]', '{"type":"member_added","channel_id":"087b0eb7-d57d-4da8-b06d-30133dd984b2","actor":"fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"}', '8ce2fa3324e76d9e7f76c167fb989ffa39596dcff1c2b2c305e453b81f7b8206ea778a819654d21cee5e4f7549006b57760d14e62eaecf9125d468d30e2a25ff', 10, '0ad6e03aed396529f5a823e3fcdc608abb64001d65145903e3b4961e11b433e7', '087b0eb7-d57d-4da8-b06d-30133dd984b2', 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e');
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'ce33a229d45ae02fbf7db02b2a03e5f753e6be6f481a553766fea4236cc84944', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189387, 39000, '[["d","3649e36d-9437-52ca-9a98-d00528ddff56"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"]]', '', '51764fee236cd4d66a44ca3eaa6a7c4a685daa9d72d26839cf8b6df6e5b118b6f47621853155bfda41f56ba299b170a5e7172be2516e655a43b69f9f853170c1', 21, '39000:3649e36d-9437-52ca-9a98-d00528ddff56', '3649e36d-9437-52ca-9a98-d00528ddff56', NULL);
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'cf96cf85d6469e20e4478e4e86bb5acb63cee15ed136cd7ffaf8b60df247ed10', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189387, 41001, '[["d","3649e36d-9437-52ca-9a98-d00528ddff56"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"]]', '', 'abfb221e3f823c0574bca0b004549cddf6b04b788c02c4ac28cb535b6660402413bf7d12c7f9a40dc875cd819dca3eb41c89a9b760c49367eac26f132a4eef80', 22, '41001:3649e36d-9437-52ca-9a98-d00528ddff56', '3649e36d-9437-52ca-9a98-d00528ddff56', NULL);
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '63c361762fae2b94b9e4cd7b8ad26f0514de2bb3bbe3030ef05487791ff48814', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189387, 44100, '[["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e"],["h","3649e36d-9437-52ca-9a98-d00528ddff56"],["nonce","24"]]', '{"type":"member_added","channel_id":"3649e36d-9437-52ca-9a98-d00528ddff56","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}', '76833255eba0bfea16e711e8ed79977a869709226a0eb65b770a7eb699e847dbeee82e22fadb99728f79f37c1397db1eef3ad9c221334f9cdcd7fa959245b4f8', 25, '63c361762fae2b94b9e4cd7b8ad26f0514de2bb3bbe3030ef05487791ff48814', '3649e36d-9437-52ca-9a98-d00528ddff56', 'fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e');
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'd56f313a7a11afce52454c2aad14b67707c525f05c9bc5440f1d3e104a3113fe', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189388, 39001, '[["d","3649e36d-9437-52ca-9a98-d00528ddff56"]]', '', 'f9701344cfe0d45239d08fd21f264deb583fc8c7b643430c0b363a242dd6280b348f0a8f6d89961a5b9aa53191104a448940f5fd146e3c0e224e98cffbac5b79', 26, '39001:3649e36d-9437-52ca-9a98-d00528ddff56', '3649e36d-9437-52ca-9a98-d00528ddff56', NULL);
INSERT INTO public.relay_event VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', '24bc6c22f4cbdd2d2643b61e7d3245d73ec146e6a6e899764a9c9819c2302153', 'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773', 1798189388, 39002, '[["d","3649e36d-9437-52ca-9a98-d00528ddff56"],["p","fcadf651be597b411ff98ff65a6414a0d61487596482e405c0746f136b0c066e","","member"]]', '', '624cd20efc1c6225f0c899a1515aa7e76016c1e5a21ca440cd93d2101ddc080ada0bab9e148ad79ee88b8f10ab2736ea04bf059ac68193f7bf7af23d3dbf6455', 27, '39002:3649e36d-9437-52ca-9a98-d00528ddff56', '3649e36d-9437-52ca-9a98-d00528ddff56', NULL);
INSERT INTO public.setting VALUES ('key_fingerprint', '7f52c5169b012eec');
INSERT INTO public.task VALUES ('16f7774e-d3a1-4e99-a938-d3bb01d3784a', 'hold:order/doubted/3', 'hold', 4611686018427387904, NULL, false, '{"machine":"order","entity":"doubted","reservation":3,"waiter":null,"approval":null,"attempts":0,"ambiguous":false,"chain":[],"requester":null}', 'null', NULL, 0, 0);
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
