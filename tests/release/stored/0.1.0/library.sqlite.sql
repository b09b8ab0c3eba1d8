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
INSERT INTO "audit" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d',5,1798189379445,'98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673','channel.created','18a1589d-838d-4f2e-95bd-afeb57b2b036','{"name":"general","private":false}');
INSERT INTO "audit" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d',13,1798189379458,NULL,'machine.saved','order','{"version":1,"forced":false}');
INSERT INTO "audit" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d',29,1798189379521,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','18ec7f1e61147fed00abee8ef2461e102d15bd27021cd309eb0abb650ec78a32','{"channel":"fe713685-62c1-52dd-bc3f-f30fba18d4d2"}');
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
INSERT INTO "channel" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','18a1589d-838d-4f2e-95bd-afeb57b2b036',3,'general','general','stream',0,1798189379445,'',0,'','','',1798189380,0,'98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673',0);
INSERT INTO "channel" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','fe713685-62c1-52dd-bc3f-f30fba18d4d2',20,'DM','','dm',1,1798189379521,'',0,'','','',1798189380,0,NULL,0);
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
INSERT INTO "community" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d',1,'main',NULL,1798189379445);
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
INSERT INTO "counter" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d',29);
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
INSERT INTO "entity" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','paid',14,'paid',2,'d7d57317c5222c190d9e1954d7f6a3d4cf32aef4703831632fdf4f951afbbf22',1798189379487,NULL,NULL);
INSERT INTO "entity" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','doubted',16,'paid',4,'da8b080e4d7b8198b4d9e83c518c213330122219ec758f249ba05b3b04d50c84',1798189379521,'in_doubt',3);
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
INSERT INTO "entity_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','paid',1,'created','created',NULL,'initiated','customer',NULL,'{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}',1,1798189379466,14,'fe8af5a5cf0b7859ee7fa7efaefa477f1f6fb7d629222bf2610b086fe6e0e571');
INSERT INTO "entity_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','paid',2,'committed','pay','initiated','paid','customer',NULL,'{}',1,1798189379487,15,'d7d57317c5222c190d9e1954d7f6a3d4cf32aef4703831632fdf4f951afbbf22');
INSERT INTO "entity_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','doubted',1,'created','created',NULL,'initiated','customer',NULL,'{"total":9.5,"größe":[1e16,1e-7,null],"a":"🚨\n"}',1,1798189379496,16,'d0cb11a2be629359b36522055db1014b9100c049a46186a7d323fdb4b85d5abb');
INSERT INTO "entity_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','doubted',2,'committed','pay','initiated','paid','customer',NULL,'{}',1,1798189379500,17,'23b1d8f9fdf0752f2b37a771f98b78040768f9f38a21a3e159037e52283121c1');
INSERT INTO "entity_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','doubted',3,'reserved','deliver','paid','delivered',NULL,NULL,'{}',1,1798189379506,18,'6dbf72305306c733379cdb68ba1b8390be3ef898a3c179d13a2337a6cd7d7def');
INSERT INTO "entity_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order','doubted',4,'in_doubt','deliver','paid','delivered',NULL,NULL,'{"code":"in_doubt","reason":"the program''s block was cut short by KeyboardInterrupt"}',1,1798189379521,19,'da8b080e4d7b8198b4d9e83c518c213330122219ec758f249ba05b3b04d50c84');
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
INSERT INTO "event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','ae63756b1a9abb5d975461340ff4c99e11b30729d323a68f1e1b7e6d33d24988','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189379,40099,'[["h","18a1589d-838d-4f2e-95bd-afeb57b2b036"],["actor","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"],["nonce","c4a7ffc97bdbcb3f"]]','{"type":"channel_created","actor":"98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"}','e7fa8509822faaa576aec77890e6040cdb722cbfad18f3587e9b972e9612bcae2710f4047e3622fbd87577b66830e12e7164a00daf42525eaf328d13a562eb7c',11,'18a1589d-838d-4f2e-95bd-afeb57b2b036','98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','18ec7f1e61147fed00abee8ef2461e102d15bd27021cd309eb0abb650ec78a32','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189379,9,'[["h","fe713685-62c1-52dd-bc3f-f30fba18d4d2"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"],["nonce","ea411286937eeb5c"]]','The order "doubted" is in_doubt: "deliver" may or may not have happened (the program''s block was cut short by KeyboardInterrupt). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was a5f69906-8415-5c83-9186-b1fefea1881f.','e741324fb2259d87a4e69fdb1d8cc012c600a9697ab3625f067e164e2c5ed3549647c6fdeb3dde5b5d3810a26697e12a2e52306fac55b887585ccb8c1fa1e360',28,'fe713685-62c1-52dd-bc3f-f30fba18d4d2','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',NULL,NULL,NULL,NULL,0,'98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673',NULL,0);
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
INSERT INTO "machine" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order',12,1,'5fe4d385b685157435f8891d1b3e638f529612c2e5a5304e9f194fa5f5fc82c6',1798189379458);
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
INSERT INTO "machine_version" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','order',1,'machine: order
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
',NULL,0,1798189379458);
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
INSERT INTO "member" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673',2,'Administrator','administrator','["admin","keeper"]',1798189379445,1,0);
CREATE TABLE membership (
    community TEXT NOT NULL,
    channel TEXT NOT NULL,
    member TEXT NOT NULL,
    seq BIGINT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (community, channel, member)
);
INSERT INTO "membership" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','18a1589d-838d-4f2e-95bd-afeb57b2b036','98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673',4,'owner');
INSERT INTO "membership" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','fe713685-62c1-52dd-bc3f-f30fba18d4d2','98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673',23,'member');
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
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','6e099d062ba399ca2dfdd524b789fcc89c7e8275ea7ff81b5173335ab720cd05','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189379,39000,'[["d","18a1589d-838d-4f2e-95bd-afeb57b2b036"],["name","general"],["public"],["closed"],["t","stream"]]','','1b4de1e5cf81d8c3aacba84341910af1610f30eb6bfc1d2ff3ad993da98ff0d83d938a39914ad13207b78d4118aa42710d8143b492ef6e69a1476c3982eff304',6,'39000:18a1589d-838d-4f2e-95bd-afeb57b2b036','18a1589d-838d-4f2e-95bd-afeb57b2b036',NULL);
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','27b70060bdb7e0c4682ccc091e9fdf2c94d7771fbe6353448d173ab8e71ad5ba','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189380,39001,'[["d","18a1589d-838d-4f2e-95bd-afeb57b2b036"],["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673","owner"]]','','47735fbc4c68eb57310e3d47e7e5e7920356ac536af1a6915235fd3f9e0468b956970f5a5f6f1ee43338a98c154daca1616726b142fbf33f6e8bcba68fefa260',7,'39001:18a1589d-838d-4f2e-95bd-afeb57b2b036','18a1589d-838d-4f2e-95bd-afeb57b2b036',NULL);
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','27eedf9b6ca264a826b3b1b55173abaad1938fa1a601b3c7830156aa4a32b250','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189380,39002,'[["d","18a1589d-838d-4f2e-95bd-afeb57b2b036"],["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673","","owner"]]','','b327b5e345baad3ada2d2aabcb9890dfaf166be3032e1478af5fa75eb25a8408f05c9479db1e2b2db31e68127c324eb9beef4558fa4c4881b2255bd20f30d499',8,'39002:18a1589d-838d-4f2e-95bd-afeb57b2b036','18a1589d-838d-4f2e-95bd-afeb57b2b036',NULL);
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','3bd32409d9ae3fc4748d5e7f1a5206999e021b92ef1505906afd0d3116c818ca','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189379,44100,'[["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"],["h","18a1589d-838d-4f2e-95bd-afeb57b2b036"],["nonce","9"]]','{"type":"member_added","channel_id":"18a1589d-838d-4f2e-95bd-afeb57b2b036","actor":"98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"}','0dfb650fbe5d471827232446e6851b3244b2e4648c1ee7e9dad610211f3d897e0469fb308483105ea79e22046ba63c587245b83cb84ea923c47a8ade4939777c',10,'3bd32409d9ae3fc4748d5e7f1a5206999e021b92ef1505906afd0d3116c818ca','18a1589d-838d-4f2e-95bd-afeb57b2b036','98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673');
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','85006e84d52745b26229177778b9f27b911498ac9fc198048c032bdeb554e729','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189379,39000,'[["d","fe713685-62c1-52dd-bc3f-f30fba18d4d2"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','b52ab4b27fa672a58052ba1313d73814334d77b6b706edb2d0ba1f7d744e08332f6dcb3943face09cb62582bc5d626baf6b3f52dd9da049a0cdf236ee966be53',21,'39000:fe713685-62c1-52dd-bc3f-f30fba18d4d2','fe713685-62c1-52dd-bc3f-f30fba18d4d2',NULL);
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','0e9bf3968d94bc2ea041dfcbce7e2d7649ae6ed42a79fcf7bdc540c54d78a239','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189379,41001,'[["d","fe713685-62c1-52dd-bc3f-f30fba18d4d2"],["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','c1bdf8bc4d4c6e8521957616b341538cf9e362dd5696cc16c0270b39c9228306e144d5b12f4c3f0ed51155f5ad22260327f9f0cc4e719f47d69f5908a7a59aa3',22,'41001:fe713685-62c1-52dd-bc3f-f30fba18d4d2','fe713685-62c1-52dd-bc3f-f30fba18d4d2',NULL);
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','4f396554beeff18cb6696e26747108d969a0271bd6f14aec14ca8335a3b49f1f','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189379,44100,'[["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673"],["h","fe713685-62c1-52dd-bc3f-f30fba18d4d2"],["nonce","24"]]','{"type":"member_added","channel_id":"fe713685-62c1-52dd-bc3f-f30fba18d4d2","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}','2a08dadd600c7daab597b5596125485c66a6cd8a8ca4daa0c26ac93b0da7cdb7d037fd138003b6dc687a2f04ffb9ca5d7ea6b7cdf849bb27c1fa90d9820caa49',25,'4f396554beeff18cb6696e26747108d969a0271bd6f14aec14ca8335a3b49f1f','fe713685-62c1-52dd-bc3f-f30fba18d4d2','98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673');
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','28b98a9f1c08eca4d5280ed16e2f91a77d84dba7da4659c845a2d38ca3776e90','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189380,39001,'[["d","fe713685-62c1-52dd-bc3f-f30fba18d4d2"]]','','bacc2259ed49d3e78854681c9e276feb7ffca068ea0b8eaa7d3e1a4979dc3cf56a33f2e10613d80a0284b982342d5888d981560fc2862dc67a6acc470f084df3',26,'39001:fe713685-62c1-52dd-bc3f-f30fba18d4d2','fe713685-62c1-52dd-bc3f-f30fba18d4d2',NULL);
INSERT INTO "relay_event" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','7a3f2dc7882c1bbc212f96926bf066787e85930b0afbe4f3512a867df1d288fe','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798189380,39002,'[["d","fe713685-62c1-52dd-bc3f-f30fba18d4d2"],["p","98fca2a09eb27f2796c5bfd7cfa0f3bdfa0deb89dc8f75d9226619ded0d66673","","member"]]','','0bf71610b2b31e8f8e42594369f6cd487379ae54faec9beefa9ffdc97f29f2ae5611eb153af7e979f66987e8dc57ae536aeee95d35b5b6282c217eb5f5df4064',27,'39002:fe713685-62c1-52dd-bc3f-f30fba18d4d2','fe713685-62c1-52dd-bc3f-f30fba18d4d2',NULL);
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
INSERT INTO "task" VALUES('1edd875c-0286-4a20-a33b-5b82b287470d','hold:order/doubted/3','hold',4611686018427387904,NULL,0,'{"machine":"order","entity":"doubted","reservation":3,"waiter":null,"approval":null,"attempts":0,"ambiguous":false,"chain":[],"requester":null}','null',NULL,0,0);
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
