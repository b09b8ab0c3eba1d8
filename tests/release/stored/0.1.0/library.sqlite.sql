BEGIN TRANSACTION;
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
CREATE TABLE approval_token (
    community TEXT NOT NULL,
    digest TEXT NOT NULL,
    approval TEXT NOT NULL,
    member TEXT NOT NULL,
    PRIMARY KEY (community, digest)
);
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
INSERT INTO "audit" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea',5,1798188600711,'2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949','channel.created','3eb038fd-7c89-4ede-90a5-54895da9a5a5','{"name":"general","private":false}');
INSERT INTO "audit" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea',13,1798188600714,NULL,'machine.saved','order','{"version":1,"forced":false}');
INSERT INTO "audit" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea',29,1798188600734,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','72e76263397b88f85d71614dbab4d80b211d5f9559925d9aee0f9b5a0448810f','{"channel":"d495472f-c582-5527-93d2-1bf952f235e7"}');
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
    revision TEXT NOT NULL, about TEXT NOT NULL DEFAULT '', purpose TEXT NOT NULL DEFAULT '', described_at BIGINT NOT NULL DEFAULT 0, deleted BOOLEAN NOT NULL DEFAULT FALSE, named_by TEXT, named_seq BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (community, id)
);
INSERT INTO "channel" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','3eb038fd-7c89-4ede-90a5-54895da9a5a5',3,'general','general','stream',0,1798188600711,'',0,'','','',1798188601,0,'2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949',0);
INSERT INTO "channel" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','d495472f-c582-5527-93d2-1bf952f235e7',20,'DM','','dm',1,1798188600734,'',0,'','','',1798188601,0,NULL,0);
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
INSERT INTO "community" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea',1,'main',NULL,1798188600711);
CREATE TABLE console_session (
    community TEXT NOT NULL,
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    member TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    token TEXT,
    PRIMARY KEY (community, digest)
);
CREATE TABLE counter (community TEXT PRIMARY KEY, seq BIGINT NOT NULL);
INSERT INTO "counter" VALUES('',0);
INSERT INTO "counter" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea',29);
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
INSERT INTO "entity" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','paid',14,'paid',2,'fb5e38389c22b990ff82a3077067a96b641061dcb8c3d1d8d7989f738d4eff87',1798188600728,NULL,NULL);
INSERT INTO "entity" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','doubted',16,'paid',4,'3c195aa975520b5b9dfa774f7d9f04e9199b26fc84c8c15609741a72df0f152d',1798188600734,'in_doubt',3);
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
INSERT INTO "entity_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','paid',1,'created','created',NULL,'initiated','customer',NULL,'{"total":9.5,"note":"größe"}',1,1798188600718,14,'64a2963a22551c66983becdff3bc87cabd373ff4e41ac7be6764561e7f3f50dc');
INSERT INTO "entity_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','paid',2,'committed','pay','initiated','paid','customer',NULL,'{}',1,1798188600728,15,'fb5e38389c22b990ff82a3077067a96b641061dcb8c3d1d8d7989f738d4eff87');
INSERT INTO "entity_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','doubted',1,'created','created',NULL,'initiated','customer',NULL,'{"total":9.5,"note":"größe"}',1,1798188600730,16,'9523bb546bec2668e595d79e1ec4d927ff72ac23d3af5a85722a2e77b1ab893b');
INSERT INTO "entity_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','doubted',2,'committed','pay','initiated','paid','customer',NULL,'{}',1,1798188600731,17,'28355558ec72669ecb880210f3c57d9123edff656864414c189c4b2ce9da5e76');
INSERT INTO "entity_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','doubted',3,'reserved','deliver','paid','delivered',NULL,NULL,'{}',1,1798188600733,18,'568af073cdb192d35bfbf24a1d2ec1d821349206e5e88e9dd90585bcafeb3ab9');
INSERT INTO "entity_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order','doubted',4,'in_doubt','deliver','paid','delivered',NULL,NULL,'{"code":"in_doubt","reason":"the program''s block was cut short by KeyboardInterrupt"}',1,1798188600734,19,'3c195aa975520b5b9dfa774f7d9f04e9199b26fc84c8c15609741a72df0f152d');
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
    recipient TEXT, edited TEXT, deleted BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (community, id)
);
INSERT INTO "event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','6acce5a4487e3cb76c946eefb0ad587296c47acba108de88b6109597125b02f5','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188600,40099,'[["h","3eb038fd-7c89-4ede-90a5-54895da9a5a5"],["actor","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"],["nonce","0101f3c8b794d200"]]','{"type":"channel_created","actor":"2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"}','377d09d5d01e351f259e17d02e7e7c5ab006067ab48ed6e0d04dc6f120480aebeab117c57bad14c3293d112be49745f7a4f81215cfcdcb9a91fa86e224cc98e3',11,'3eb038fd-7c89-4ede-90a5-54895da9a5a5','2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','72e76263397b88f85d71614dbab4d80b211d5f9559925d9aee0f9b5a0448810f','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188600,9,'[["h","d495472f-c582-5527-93d2-1bf952f235e7"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"],["nonce","a80609ec5e104687"]]','The order "doubted" is in_doubt: "deliver" may or may not have happened (the program''s block was cut short by KeyboardInterrupt). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was 1c5077f8-a47f-5f2e-b0d6-5fb50fac9f56.','3a4b00fcdfb5b31700ddb30a695b29371b6af8a09ac90e646abb1ab8db328fc8ce07f630be3da7370278eae6e9dbd5fc57c8230bfeacf2c6242b35ef9ba3cd92',28,'d495472f-c582-5527-93d2-1bf952f235e7','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',NULL,NULL,NULL,NULL,0,'2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949',NULL,0);
CREATE TABLE host_channel (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    joined BOOLEAN NOT NULL,
    listed_at BIGINT NOT NULL, -- in seconds, as signed
    read_until BIGINT, -- in seconds, by our clock
    PRIMARY KEY (community, id)
);
CREATE TABLE host_id (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    seq BIGINT NOT NULL,
    event TEXT,
    PRIMARY KEY (community, id)
);
CREATE TABLE host_profile (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (community, id)
);
CREATE TABLE interlock_migration (version BIGINT PRIMARY KEY);
INSERT INTO "interlock_migration" VALUES(7);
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
CREATE TABLE machine (
    community TEXT NOT NULL,
    name TEXT NOT NULL,
    seq BIGINT NOT NULL,
    version BIGINT NOT NULL,
    digest TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (community, name)
);
INSERT INTO "machine" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order',12,1,'5fe4d385b685157435f8891d1b3e638f529612c2e5a5304e9f194fa5f5fc82c6',1798188600714);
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
INSERT INTO "machine_version" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','order',1,'machine: order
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
',NULL,0,1798188600714);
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
INSERT INTO "member" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949',2,'Administrator','administrator','["admin","keeper"]',1798188600711,1,0);
CREATE TABLE membership (
    community TEXT NOT NULL,
    channel TEXT NOT NULL,
    member TEXT NOT NULL,
    seq BIGINT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (community, channel, member)
);
INSERT INTO "membership" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','3eb038fd-7c89-4ede-90a5-54895da9a5a5','2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949',4,'owner');
INSERT INTO "membership" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','d495472f-c582-5527-93d2-1bf952f235e7','2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949',23,'member');
CREATE TABLE outbox (
    community TEXT NOT NULL,
    seq BIGINT NOT NULL,
    channel TEXT NOT NULL,
    event TEXT NOT NULL,
    signed TEXT NOT NULL,
    PRIMARY KEY (community, seq)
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
CREATE TABLE receipt (
    community TEXT NOT NULL,
    id TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    fingerprint TEXT NOT NULL,
    sealed TEXT NOT NULL,
    PRIMARY KEY (community, id)
);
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
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','33c998d5a4ac44bc7a8cc67d7399a5ace823aba94d73d4e10273a05a27fb59ab','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188600,39000,'[["d","3eb038fd-7c89-4ede-90a5-54895da9a5a5"],["name","general"],["public"],["closed"],["t","stream"]]','','da9fcefafa49421b1f4b0ca47cc4b2f8d380372c94555beb4cc62f00c715f480e04b3b961cddafb31d7b5aba71581da881738a80e6caeec7b7b4a08d0a97d4c8',6,'39000:3eb038fd-7c89-4ede-90a5-54895da9a5a5','3eb038fd-7c89-4ede-90a5-54895da9a5a5',NULL);
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','e8e562de3e0e05caee4327db69b1cb766f58a84a27c0fe5f38923099a3328471','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188601,39001,'[["d","3eb038fd-7c89-4ede-90a5-54895da9a5a5"],["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949","owner"]]','','ae39910176fb67530551492586dd2ac814ceefdf4e54eba078846d030af1650aec4219a5121cc18f85fb9f7005d377dfff02ed51f8832ecc88dd6d20f26db2eb',7,'39001:3eb038fd-7c89-4ede-90a5-54895da9a5a5','3eb038fd-7c89-4ede-90a5-54895da9a5a5',NULL);
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','0e87832dca8d1357e2547c5bd4a7d8fdd4734b0b8ecf5e9f7b5a54d6aa960334','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188601,39002,'[["d","3eb038fd-7c89-4ede-90a5-54895da9a5a5"],["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949","","owner"]]','','0b7422d277ad25533a65c1cdc159e06a65dc8d4140a1119f46aa783080c6aff12c53ad40d38c9809795527a018a6a9d98b4424ed8dd3354a3ca30258ad6dd3e2',8,'39002:3eb038fd-7c89-4ede-90a5-54895da9a5a5','3eb038fd-7c89-4ede-90a5-54895da9a5a5',NULL);
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','000ae5b153f546cb48ada6ae7ef79729036241cf42ce20b1adaa5901ed37de40','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188600,44100,'[["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"],["h","3eb038fd-7c89-4ede-90a5-54895da9a5a5"],["nonce","9"]]','{"type":"member_added","channel_id":"3eb038fd-7c89-4ede-90a5-54895da9a5a5","actor":"2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"}','d5b4bbbe746d92d465085eba528f39b18f7ee62ae41bc3dd57e3f487a9a649c6b15aa7ce6ae92fda99a7ddda36b9468cfe730610bbb2e0a8e278c307aa4dc9da',10,'000ae5b153f546cb48ada6ae7ef79729036241cf42ce20b1adaa5901ed37de40','3eb038fd-7c89-4ede-90a5-54895da9a5a5','2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949');
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','db9116a180f7daa6359fdb8c7f5b773e6b88eacabc5982dc705158f4650b602f','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188600,39000,'[["d","d495472f-c582-5527-93d2-1bf952f235e7"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','a375b6d7ea9a44346284f5b476875466ffd5723e1e5f13e67651766e29e26b32d19ce3fd55cb642723f9eae9c35a8ce8edffd13b7248d64f459ba3ee4fe9dcc5',21,'39000:d495472f-c582-5527-93d2-1bf952f235e7','d495472f-c582-5527-93d2-1bf952f235e7',NULL);
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','e98383c5beed43f58e4db4f20c32004476e749de25c92a7395fafa041b2d200e','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188600,41001,'[["d","d495472f-c582-5527-93d2-1bf952f235e7"],["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','4e6f00023b9fce2c3a2581e2cd09386e6600b5453e2110d5eb79a37a13161efccb86dee33f113393fff82dc6db0c106ac8ac35de4fc2cf0ba66019ca122e9911',22,'41001:d495472f-c582-5527-93d2-1bf952f235e7','d495472f-c582-5527-93d2-1bf952f235e7',NULL);
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','d74f5aba8ad9819e66987c558428a898ae24ddc4ee94a2ea4fdd15f321432bd5','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188600,44100,'[["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949"],["h","d495472f-c582-5527-93d2-1bf952f235e7"],["nonce","24"]]','{"type":"member_added","channel_id":"d495472f-c582-5527-93d2-1bf952f235e7","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}','8fd4fc4e45c1c158e4fb14d8b76f9b2dc4c292d8937c1d71dc615ffb26956ffa7dae2448c2745dd465c28e702cc4add751832ae763d67ef8ecf2549cd6735386',25,'d74f5aba8ad9819e66987c558428a898ae24ddc4ee94a2ea4fdd15f321432bd5','d495472f-c582-5527-93d2-1bf952f235e7','2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949');
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','d18bc0f5fdc444e47645f54b414b7f0e54debfab4b412a3c0365cf28ed860f2e','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188601,39001,'[["d","d495472f-c582-5527-93d2-1bf952f235e7"]]','','43e72f3936b2f40a0f266b062f948320832a244f74a37a9a21090230e2bf73bc2d3760eeb7b49d1dbd70edb770ecc986bdf90eb3045cd6ff41f0eb47f5da4b9e',26,'39001:d495472f-c582-5527-93d2-1bf952f235e7','d495472f-c582-5527-93d2-1bf952f235e7',NULL);
INSERT INTO "relay_event" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','b6d225cf6b639b97d3ff98ff1a32e4267af9af27e1bc3b59332631e8091ca686','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798188601,39002,'[["d","d495472f-c582-5527-93d2-1bf952f235e7"],["p","2e95559a876ca0a22582c2d3795e31b97ebecce9e579539ab4aef7115b7fd949","","member"]]','','e25331f45f424647b07d14c88937c12ffda3e14618cd3560bbf03289193e00efd61ebaa1d2ab3c47e067516733337fa2048cb317d791238eb59b053d076c7efe',27,'39002:d495472f-c582-5527-93d2-1bf952f235e7','d495472f-c582-5527-93d2-1bf952f235e7',NULL);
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
    finished_at BIGINT, moved_seq BIGINT,
    PRIMARY KEY (community, id)
);
CREATE TABLE run_mail (
    community TEXT NOT NULL,
    run TEXT NOT NULL,
    seq BIGINT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (community, run, seq)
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
    waiting_until BIGINT, started_seq BIGINT NOT NULL DEFAULT 0, finished_seq BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (community, run, seq)
);
CREATE TABLE run_value (
    community TEXT NOT NULL,
    run TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (community, run, name)
);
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
CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "setting" VALUES('key_fingerprint','7f52c5169b012eec');
CREATE TABLE summons (
    community TEXT NOT NULL,
    member TEXT NOT NULL,
    chain TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (community, member)
);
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
INSERT INTO "task" VALUES('06dc1e17-0bd2-4825-abdc-163049e03aea','hold:order/doubted/3','hold',4611686018427387904,NULL,0,'{"machine":"order","entity":"doubted","reservation":3,"waiter":null,"approval":null,"attempts":0,"ambiguous":false,"chain":[],"requester":null}','null',NULL,0,0);
CREATE TABLE throttle_hit (
    community TEXT NOT NULL,
    workflow TEXT NOT NULL,
    bucket TEXT NOT NULL,
    seq BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (community, workflow, bucket, seq)
);
CREATE TABLE token (
    community TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    member TEXT NOT NULL,
    issuer TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (community, digest)
);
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
CREATE INDEX member_order ON member (community, seq);
CREATE UNIQUE INDEX member_name ON member (community, name_key) WHERE NOT removed;
CREATE INDEX token_member ON token (community, member);
CREATE INDEX channel_order ON channel (community, seq);
CREATE INDEX channel_name ON channel (community, name_key);
CREATE INDEX membership_member ON membership (community, member);
CREATE INDEX event_order ON event (community, channel, seq);
CREATE INDEX event_parent ON event (community, parent) WHERE parent IS NOT NULL;
CREATE INDEX event_inbox ON event (community, recipient, seq) WHERE recipient IS NOT NULL;
CREATE INDEX receipt_expiry ON receipt (community, expires_at);
CREATE INDEX workflow_order ON workflow (community, seq);
CREATE INDEX workflow_channel ON workflow (community, channel, seq);
CREATE INDEX workflow_watching ON workflow (community, watched_machine)
    WHERE watched_machine IS NOT NULL;
CREATE INDEX throttle_expiry ON throttle_hit (community, expires_at);
CREATE INDEX run_order ON run (community, seq);
CREATE INDEX run_workflow ON run (community, workflow, seq);
CREATE UNIQUE INDEX run_cause ON run (community, workflow, cause);
CREATE INDEX run_status ON run (community, status, seq);
CREATE INDEX run_workflow_status ON run (community, workflow, status, seq);
CREATE INDEX run_slot ON run (community, workflow, slot_key, slot, seq) WHERE slot IS NOT NULL;
CREATE INDEX run_finished ON run (community, finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX run_parent ON run (community, parent_run) WHERE parent_run IS NOT NULL;
CREATE INDEX task_due ON task (community, outside, due_at, id);
CREATE INDEX task_run ON task (community, run) WHERE run IS NOT NULL;
CREATE INDEX task_held ON task (community, holder) WHERE holder IS NOT NULL;
CREATE INDEX listener_topic ON listener (community, topic, clue);
CREATE INDEX approval_order ON approval (community, seq);
CREATE INDEX approval_status ON approval (community, status, seq);
CREATE INDEX approval_run ON approval (community, run);
CREATE INDEX entity_order ON entity (community, machine, seq);
CREATE INDEX entity_state ON entity (community, machine, state, seq);
CREATE INDEX entity_held ON entity (community, machine, hold, seq) WHERE hold IS NOT NULL;
CREATE TRIGGER entity_event_no_update BEFORE UPDATE ON entity_event
BEGIN SELECT RAISE(ABORT, 'entity_event is append-only'); END;
CREATE TRIGGER entity_event_no_delete BEFORE DELETE ON entity_event
BEGIN SELECT RAISE(ABORT, 'entity_event is append-only'); END;
CREATE TRIGGER entity_event_no_replace BEFORE INSERT ON entity_event
WHEN EXISTS (
    SELECT 1 FROM entity_event
    WHERE community = NEW.community AND machine = NEW.machine
        AND entity = NEW.entity AND seq = NEW.seq
)
BEGIN SELECT RAISE(ABORT, 'entity_event is append-only'); END;
CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;
CREATE INDEX host_id_event ON host_id (community, event) WHERE event IS NOT NULL;
CREATE INDEX outbox_channel ON outbox (community, channel, seq);
CREATE INDEX event_feed ON event (community, seq);
CREATE INDEX event_time ON event (community, channel, created_at);
CREATE INDEX relay_event_id ON relay_event (community, id);
CREATE INDEX relay_event_feed ON relay_event (community, seq);
CREATE INDEX relay_event_time ON relay_event (community, kind, created_at);
CREATE INDEX approval_token_approval ON approval_token (community, approval);
CREATE INDEX run_moved ON run (community, moved_seq) WHERE moved_seq IS NOT NULL;
CREATE TRIGGER audit_no_replace BEFORE INSERT ON audit
WHEN EXISTS (SELECT 1 FROM audit WHERE community = NEW.community AND seq = NEW.seq)
BEGIN SELECT RAISE(ABORT, 'audit is append-only'); END;
COMMIT;
