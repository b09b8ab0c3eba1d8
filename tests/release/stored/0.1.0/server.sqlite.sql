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
INSERT INTO "approval" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7448-afd2-96f73480d4f5',251,'01a2cede-39c0-7c70-beeb-47ebc5fa17bd','01a2cede-39c0-7c70-beeb-47ebc5fa17bd:1','gate','ecb959b6-0dd5-4695-aed6-71e86c086003','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','Refund refunded?','00fa6d530f1f369f8750251b5b3bd42fdd72502774a7a0a35a4c112d0fde1f8c','{"approvers":{"labels":["finance"]},"quorum":2,"barred":["d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]}','pending',1798767000000,1798853400000,'{"machine":"order","entity":"refunded","event":"refund"}','[{"member":"aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b","name":"ann","approved":true,"note":"","at":1798767000000,"via":"api"}]',0);
INSERT INTO "approval" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7f30-b070-9991b2ed03cd',270,'01a2cede-39c0-76c0-b68b-552b09825f8c','01a2cede-39c0-76c0-b68b-552b09825f8c:1','gate','ecb959b6-0dd5-4695-aed6-71e86c086003','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','Refund kept?','53d331ab73e87fe783ec96b29b06297278b2b563e0b36963aa6762c8c2a6e618','{"approvers":{"labels":["finance"]},"quorum":2,"barred":["d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]}','pending',1798767000000,1798853400000,'{"machine":"order","entity":"kept","event":"refund"}','[]',0);
CREATE TABLE approval_token (
    community TEXT NOT NULL,
    digest TEXT NOT NULL,
    approval TEXT NOT NULL,
    member TEXT NOT NULL,
    PRIMARY KEY (community, digest)
);
INSERT INTO "approval_token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','75af6b38a739b45d650947e19e2e28a7dcfcef4117f9869bc3da805e2e2e7556','01a2cede-39c0-7448-afd2-96f73480d4f5','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b');
INSERT INTO "approval_token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','ea1738ef3ce5d7bb0662c48f32ac32eeb6624fc834736e4be71a0794b3c5d656','01a2cede-39c0-7448-afd2-96f73480d4f5','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b');
INSERT INTO "approval_token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6514eca1f9730ccee895521b423bc7a0187c68f4d8d1fff46c3c996d80f0df71','01a2cede-39c0-7448-afd2-96f73480d4f5','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb');
INSERT INTO "approval_token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','2346288ec109891c6ea7c9cae78d5aa40d6503c82c244325362e56ff3cb4b093','01a2cede-39c0-7f30-b070-9991b2ed03cd','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b');
INSERT INTO "approval_token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','4b9c4ccd407544348bcbf4a6923429af58b6b6f0e8b7ebb9096de3702221a677','01a2cede-39c0-7f30-b070-9991b2ed03cd','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b');
INSERT INTO "approval_token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','5954b2e90faa8b2918a9ea487f87a12c63ef791646e4b6e19fa8868f8721ccd5','01a2cede-39c0-7f30-b070-9991b2ed03cd','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb');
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
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',5,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','channel.created','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','{"name":"general","private":false}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',12,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','token.issued','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','{}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',14,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','member.added','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b','{"name":"ann","roles":["finance"]}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',16,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','channel.member_set','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','{"member":"aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b","role":"member"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',23,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','member.added','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b','{"name":"ben","roles":["finance"]}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',25,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','channel.member_set','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','{"member":"698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b","role":"member"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',32,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','member.added','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb','{"name":"gone","roles":["finance"]}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',34,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','channel.member_set','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','{"member":"fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb","role":"member"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',40,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','token.revoked','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb','{}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',41,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','community.created','fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','{"name":"Other"}');
INSERT INTO "audit" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077',5,1798761600000,'ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b','channel.created','822eaf7c-01a6-4375-b0e9-1c3da2fc1591','{"name":"general","private":false}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',43,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','member.added','989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f','{"name":"signer","roles":[]}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',45,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','channel.member_set','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','{"member":"989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f","role":"member"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',52,1798761600000,'989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f','message.posted','a0d1d392b16be69914bcc0a92b6b709cc468800aff8569285b5d23e789ef003d','{"channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',55,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','machine.saved','order','{"version":1,"forced":false}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',57,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','secret.set','SHOP','{"machine":"order","hosts":[]}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',59,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','secret.set','CALLS','{"machine":null,"hosts":["shop.example"]}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',61,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','secret.set','HOOK','{"machine":null,"hosts":[]}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',65,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','86050333-28cc-49dc-82e8-f7d6132df3d1','{"name":"Delay","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',69,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','ecb959b6-0dd5-4695-aed6-71e86c086003','{"name":"Refund","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',73,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','2fe20b6c-13da-4df2-a403-768e74d290e2','{"name":"Deliver","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',77,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244','{"name":"Waits","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',81,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','357946b7-fe51-4a23-b4c8-4647c7c10fa5','{"name":"Resume","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',85,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','6bf34393-b6b6-4150-936f-9ca20b008678','{"name":"Abort","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',89,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','8c871f50-02af-48de-a874-1e452d6effae','{"name":"Retry","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',93,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','6001fbff-63e6-46a6-a57a-fb338ff68f27','{"name":"Failed","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',97,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','7999216d-dc47-4d5b-a266-420583da6991','{"name":"In flight","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',101,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','dae0bb8d-663b-4b6f-ba63-a8e967bbe99c','{"name":"Loop","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',105,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','e5a413f0-7e83-46bd-b433-8cef5d6a2ede','{"name":"Child","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',109,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','6a7e75bb-3ee2-4395-bc13-49a0795d752e','{"name":"Parent","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',113,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','5d9852b6-67f8-452f-8e80-7db6be532c91','{"name":"Queue","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',117,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','8c7bebf9-b112-4eed-b69d-59bbf74a3ca1','{"name":"Signed","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',121,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','51735ba9-b857-4879-a306-4ca1bb2ce8bf','{"name":"Cron","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',125,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','e024d754-075b-4b7e-aa3c-43e2f0cf169a','{"name":"Interval","version":1}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',131,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2ce8b-d400-7441-9fa8-69d32489d38b','{"workflow":"2fe20b6c-13da-4df2-a403-768e74d290e2"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',136,1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2ce8b-d400-7fe6-985c-23e5062ed66b','{"workflow":"dae0bb8d-663b-4b6f-ba63-a8e967bbe99c"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',140,1798764600000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','fafc686bbdb28866a9905921c656354789a508d810360fa094fc90b5efa3e012','{"channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","run":"01a2ce8b-d400-7441-9fa8-69d32489d38b"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',150,1798764600000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','a609c8e76316c57c0cfc102df39607ecb03efeb11603a6a3b2671acaac1a8f4d','{"channel":"baaf81ad-840f-5913-b062-b99672139504"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',154,1798765200000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','message.posted','49e5dc54da3922923a17c7e2d47cf9586da7720a83c0ddb376d240f82d8275d1','{"channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","run":"01a2ce8b-d400-7fe6-985c-23e5062ed66b"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',163,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7955-be42-18de568a5df9','{"workflow":"86050333-28cc-49dc-82e8-f7d6132df3d1"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',168,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','message.posted','81141736830ca40b2e33d750173e853ad78fc8b163123cd8968f2407b38732b1','{"channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","run":"01a2cede-39c0-79d1-a7ae-58e6da33fdf3"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',173,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-79d1-a7ae-58e6da33fdf3','{"workflow":"0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',176,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7a7a-9674-82ff2c6f82bc','{"workflow":"357946b7-fe51-4a23-b4c8-4647c7c10fa5"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',187,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7684-ac97-a7320c717710','{"workflow":"6bf34393-b6b6-4150-936f-9ca20b008678"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',190,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7da0-8253-e86116307514','{"workflow":"8c871f50-02af-48de-a874-1e452d6effae"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',195,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-790a-a484-3df1affbcf41','{"workflow":"6001fbff-63e6-46a6-a57a-fb338ff68f27"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',200,1798767000000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','efdc50dd8f8f4eb98ba77786ba83cd6d5b7976241a90e17ac5c507dab2a067a6','{"channel":"baaf81ad-840f-5913-b062-b99672139504"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',204,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7885-965e-f18beacd8078','{"workflow":"6a7e75bb-3ee2-4395-bc13-49a0795d752e"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',212,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7c72-97d8-0977dbd8d905','{"workflow":"2fe20b6c-13da-4df2-a403-768e74d290e2"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',219,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','message.posted','00fa6d530f1f369f8750251b5b3bd42fdd72502774a7a0a35a4c112d0fde1f8c','{"channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","run":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',229,1798767000000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','7bfa9b9b7b45c2b0bcd60bdff80e95a70325b01d834040167d5c537c42025909','{"channel":"6b6eb884-e9a5-57a9-ae19-f2e620e13726","run":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',239,1798767000000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','f2e2a91611c6a78f28fa230f7fc187a7546364bea8b8fd33cbf2cbd586c62ccc','{"channel":"644d213d-edfa-5a1d-9103-7a2f6429b403","run":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',249,1798767000000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','3914cdf14138cc15da28d0e6b502f878af2b0134417b6d5ec6b840671a043fc5','{"channel":"b586c38f-a77c-53d9-bfca-d4654006aac6","run":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',250,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','approval.requested','01a2cede-39c0-7448-afd2-96f73480d4f5','{"run":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd","step":"gate"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',255,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7c70-beeb-47ebc5fa17bd','{"workflow":"ecb959b6-0dd5-4695-aed6-71e86c086003"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',256,1798767000000,'aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b','approval.answered','01a2cede-39c0-7448-afd2-96f73480d4f5','{"approved":true,"via":"api"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',262,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','message.posted','53d331ab73e87fe783ec96b29b06297278b2b563e0b36963aa6762c8c2a6e618','{"channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","run":"01a2cede-39c0-76c0-b68b-552b09825f8c"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',264,1798767000000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','cbe93f306524d83cd50ccdadaa42c57ee9039fc9288bce77680a2926d1cb83b9','{"channel":"6b6eb884-e9a5-57a9-ae19-f2e620e13726","run":"01a2cede-39c0-76c0-b68b-552b09825f8c"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',266,1798767000000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','e61102298dbc06fc4b2b677a076f784a3c63d49a5ec9c77a0fd5692559caffdd','{"channel":"644d213d-edfa-5a1d-9103-7a2f6429b403","run":"01a2cede-39c0-76c0-b68b-552b09825f8c"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',268,1798767000000,'c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','message.posted','0a18a473d54963b2727f2effe13aa769eef221fe43abd56d68d586524344820e','{"channel":"b586c38f-a77c-53d9-bfca-d4654006aac6","run":"01a2cede-39c0-76c0-b68b-552b09825f8c"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',269,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','approval.requested','01a2cede-39c0-7f30-b070-9991b2ed03cd','{"run":"01a2cede-39c0-76c0-b68b-552b09825f8c","step":"gate"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',274,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-76c0-b68b-552b09825f8c','{"workflow":"ecb959b6-0dd5-4695-aed6-71e86c086003"}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',280,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','workflow.saved','86050333-28cc-49dc-82e8-f7d6132df3d1','{"name":"Delay","version":2}');
INSERT INTO "audit" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',283,1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run.started','01a2cede-39c0-7849-9248-909eec660f80','{"workflow":"7999216d-dc47-4d5b-a266-420583da6991"}');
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
INSERT INTO "channel" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',3,'general','general','stream',0,1798761600000,'',0,'a389f5b94c3ed4d5','','',1798761605,0,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',0);
INSERT INTO "channel" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','822eaf7c-01a6-4375-b0e9-1c3da2fc1591',3,'general','general','stream',0,1798761600000,'',0,'','','',1798761601,0,'ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b',0);
INSERT INTO "channel" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','baaf81ad-840f-5913-b062-b99672139504',141,'DM','','dm',1,1798764600000,'',0,'','','',1798764601,0,NULL,0);
INSERT INTO "channel" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6b6eb884-e9a5-57a9-ae19-f2e620e13726',220,'DM','','dm',1,1798767000000,'',0,'','','',1798767001,0,NULL,0);
INSERT INTO "channel" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','644d213d-edfa-5a1d-9103-7a2f6429b403',230,'DM','','dm',1,1798767000000,'',0,'','','',1798767001,0,NULL,0);
INSERT INTO "channel" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','b586c38f-a77c-53d9-bfca-d4654006aac6',240,'DM','','dm',1,1798767000000,'',0,'','','',1798767001,0,NULL,0);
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
INSERT INTO "community" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',1,'main',NULL,1798761600000);
INSERT INTO "community" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077',2,'Other',NULL,1798761600000);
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
INSERT INTO "counter" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d',284);
INSERT INTO "counter" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077',11);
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
INSERT INTO "entity" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','doubted',126,'paid',4,'c9b59cfa25ecdcbdf3cecebcc4fa530ff95599b88f864b709c578e56c94da3db',1798764600000,'in_doubt',3);
INSERT INTO "entity" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','watched',165,'initiated',1,'34793772ac810ada4c4a65afcb500fa2e20c148f7767df47fefc9e33241605d3',1798767000000,NULL,NULL);
INSERT INTO "entity" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','reserved',207,'paid',3,'7578f069ef93053893ab03eaaf7ca44570bcab5e2aa29bd80ce233f1a7ecf564',1798767000000,'reserved',3);
INSERT INTO "entity" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','refunded',214,'paid',2,'80763e2994907e7ed2d671a07a5e8b8b61301e17b5e46fc197230a02d0ce8ba2',1798767000000,NULL,NULL);
INSERT INTO "entity" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','kept',257,'paid',2,'4b5ecb74526b13c04e9129e4f2f5c1b0856ba8233f7e1ef6fd0da3002bb91f19',1798767000000,NULL,NULL);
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
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','doubted',1,'created','created',NULL,'initiated','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798761600000,126,'6c588356fff4b311981b11e0a51820ef378cbeb9bf80c80873f5aee2e4781ffc');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','doubted',2,'committed','pay','initiated','paid','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798761600000,127,'552bb901e10de9d54592d12943fabe2e01e1cbd78ef36f0e972ccd3f4dbdd7b3');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','doubted',3,'reserved','deliver','paid','delivered','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','01a2ce8b-d400-7441-9fa8-69d32489d38b','{}',1,1798761600000,130,'034260ad85990dd4f07cdcd7cacd94b6f7265c2cb207644ec2d9d6913bfa2ca7');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','doubted',4,'in_doubt','deliver','paid','delivered','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','01a2ce8b-d400-7441-9fa8-69d32489d38b','{"code":"in_doubt","reason":"the service answered 503"}',1,1798764600000,138,'c9b59cfa25ecdcbdf3cecebcc4fa530ff95599b88f864b709c578e56c94da3db');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','watched',1,'created','created',NULL,'initiated','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','01a2cede-39c0-79d1-a7ae-58e6da33fdf3','{}',1,1798767000000,165,'34793772ac810ada4c4a65afcb500fa2e20c148f7767df47fefc9e33241605d3');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','reserved',1,'created','created',NULL,'initiated','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798767000000,207,'7af80ba4a2cc3366ea2a9413639d109aa2eb773aef87d2e2b04341f412563f12');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','reserved',2,'committed','pay','initiated','paid','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798767000000,208,'9364217ad6d774d9807ac38efe94de8b859a47ea0af025647aba9ddf9e85906d');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','reserved',3,'reserved','deliver','paid','delivered','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','01a2cede-39c0-7c72-97d8-0977dbd8d905','{}',1,1798767000000,211,'7578f069ef93053893ab03eaaf7ca44570bcab5e2aa29bd80ce233f1a7ecf564');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','refunded',1,'created','created',NULL,'initiated','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798767000000,214,'9bd33fbd699531d01ad117c1fadc9282f291484474eb79ad13facf5ad460de20');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','refunded',2,'committed','pay','initiated','paid','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798767000000,215,'80763e2994907e7ed2d671a07a5e8b8b61301e17b5e46fc197230a02d0ce8ba2');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','kept',1,'created','created',NULL,'initiated','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798767000000,257,'3326894ecb22a266dbc0945cad37d1a3252ed8d1b5243af3ce2fd56ad29301d6');
INSERT INTO "entity_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','kept',2,'committed','pay','initiated','paid','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,'{}',1,1798767000000,258,'4b5ecb74526b13c04e9129e4f2f5c1b0856ba8233f7e1ef6fd0da3002bb91f19');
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
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','5627005a63f8b79f15dea00952cbd52ec39ad17526888f6067d00e8ef179704a','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,40099,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["nonce","a5256ba92720769b"]]','{"type":"channel_created","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','5bec387d6527760a5e440a683b02faff0f8672eb7cdab9de4583719c0ee5b1c8344571d1ba50be1065c37a347bebe8985a2172ed95fb8d6694baffeea93f039a',11,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','a6eb7ff586cf2ee2504422527eb3f951be1f567e4496f02c113906b7fd5c86ab','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,40099,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["nonce","db467280e5b02a70"]]','{"type":"member_joined","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","target":"aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"}','bb2e876849b4a2c39f65a934e4f567b256612feae918672ee478114d5ace7916d7f1af13089a4fecba4528635362d78ed25b356c92c356d6eba83ac7a9389bed',21,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','64d80a52a2eeddf4d0e06e1d0024a751cc704b2ee4cc5f49402d66b19a495ab0','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,40099,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["nonce","455d19256f6b26bd"]]','{"type":"member_joined","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","target":"698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"}','6f6551e30f066a44d39f115f5e5927e8e9c63a89949c35c11337c5e1d64717d9659700e0c1fcc40b907531b8f931231acf2b986c19c27eeffdb51e397d37b932',30,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','588ee650142e57622fe9ab73382fbd12413dcb0586b309269f59d58731714d2e','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,40099,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["nonce","999cd6088c6e20c0"]]','{"type":"member_joined","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","target":"fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"}','e6e3dc63794f63f703f5e9b0f2a28ce8e12c95d99b9c40841f11e67e88c9cae95bf987eface2afc1469332a637945406dc1030200e912b72c22c1d6b3b156244',39,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','c36824428cddf95ab0c6dbe4bc9f424f7beda1df58e68c16d90d22af2447c535','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,40099,'[["h","822eaf7c-01a6-4375-b0e9-1c3da2fc1591"],["actor","ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b"],["nonce","8a01de939b0328bc"]]','{"type":"channel_created","actor":"ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b"}','3fb5c7778bf4b73a58529d7e4d3137bfe6ee2862317ba8c8affc4a65fd466365463177b10d58811676465c5ee05defa432f9790c8872ccb3f6d22b593ad4c357',11,'822eaf7c-01a6-4375-b0e9-1c3da2fc1591','ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','a650ac4ea0a72f06e4fbd31943dbc7b7bec7cd32bb91104aebb442be77d1d97f','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,40099,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["nonce","5ee9d7f24d1b8510"]]','{"type":"member_joined","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","target":"989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f"}','0f69ed1f8323cb7f7665042cd1e41c525fd6dc4758c6ac5279c8a7873bf898ba11c5dc61b9008bc3d2f5305f4ac86deb9b7fd6dcfa8a7ec902ec27fd1faa33b1',50,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','a0d1d392b16be69914bcc0a92b6b709cc468800aff8569285b5d23e789ef003d','989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f',1798761600,9,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["nonce","5c7c0b17255c43bea712d72a808c7d8c"]]','signed by a member','6eee9abf4aa45a9c69a6f4ee92b72dfec88aa3001c50a3da8660e5acfa32b4c8519d49b924f0825f2603d6caf5acc1c591f2b336b0d2a7025c492a3c58e0589f',51,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f',NULL,NULL,NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','fafc686bbdb28866a9905921c656354789a508d810360fa094fc90b5efa3e012','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798764600,9,'[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2ce8b-d400-7441-9fa8-69d32489d38b","2fe20b6c-13da-4df2-a403-768e74d290e2"],["nonce","9b0d74b03a96fb80"]]','The order "doubted" is in_doubt: "deliver" may or may not have happened (the service answered 503). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was 1a5ddbd8-39d6-5450-887b-f54993c6b728.','c587e9697c2108730c5f5fec8b76a6ebadc11e32178353110bab541d8f03834774bb98839b5d8ef7927c9136eaef83f1a77d56d8fc5e535061201efd5e1f2598',139,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','2fe20b6c-13da-4df2-a403-768e74d290e2','01a2ce8b-d400-7441-9fa8-69d32489d38b',NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','a609c8e76316c57c0cfc102df39607ecb03efeb11603a6a3b2671acaac1a8f4d','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798764600,9,'[["h","baaf81ad-840f-5913-b062-b99672139504"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["nonce","4f5ec9798570516f"]]','The order "doubted" is in_doubt: "deliver" may or may not have happened (the service answered 503). It is held until a keeper finds out and runs `interlock entities resolve`. The call''s Idempotency-Key was 1a5ddbd8-39d6-5450-887b-f54993c6b728.','200de6c11cb09a1d395bde71509228351130ab9cf962c0ec37b93ecdb1d3bcb825248e092bf75965bb1c26dfe96ba71254b56532bcfc13511fe5a063b444bb62',149,'baaf81ad-840f-5913-b062-b99672139504','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',NULL,NULL,NULL,NULL,0,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','49e5dc54da3922923a17c7e2d47cf9586da7720a83c0ddb376d240f82d8275d1','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798765200,9,'[["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","","owner"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["buzz:workflow","true"],["buzz:workflow-owner","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["interlock:run","01a2ce8b-d400-7fe6-985c-23e5062ed66b","dae0bb8d-663b-4b6f-ba63-a8e967bbe99c"],["nonce","f7bcdaf7f7647358"]]','item: a','8b38c2bfd38c7ae45ea12b8d23e3bc3ef2f2dcca78d7c3e39ce0c2e4593cdd2d013d27645c3f852b4f6626b7d6910df86e7da098e7394be79dcc6cc5adb21e58',153,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','dae0bb8d-663b-4b6f-ba63-a8e967bbe99c','01a2ce8b-d400-7fe6-985c-23e5062ed66b',NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','81141736830ca40b2e33d750173e853ad78fc8b163123cd8968f2407b38732b1','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","","owner"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["buzz:workflow","true"],["buzz:workflow-owner","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["interlock:run","01a2cede-39c0-79d1-a7ae-58e6da33fdf3","0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244"],["nonce","4d26d415795508b3"]]','Anyone?','fe1b1c48ab4b81e0fd46f4e68d768c087071a41a1e1b32388c503f7277e976b3d38b817b06275d3f18f4aabcb485ccb4c65edfffa15e4ba846aa77c22d0a7770',167,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244','01a2cede-39c0-79d1-a7ae-58e6da33fdf3',NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','efdc50dd8f8f4eb98ba77786ba83cd6d5b7976241a90e17ac5c507dab2a067a6','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["h","baaf81ad-840f-5913-b062-b99672139504"],["actor","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["nonce","606171d757757b53"]]','The workflow "Failed" in #general has started failing at step "call": the service answered 500 [http_status]
See `interlock runs show 01a2cede-39c0-790a-a484-3df1affbcf41`. You will not be told again until it has succeeded once.','cb512f41307cbb2821bec722195667cdbeb52951a8bed8e041b1ff4eee063e6f0cdc6c5aa87d9e1f03f3999170359f1347ad8abb931e893705f8ec7add3b0f87',199,'baaf81ad-840f-5913-b062-b99672139504','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',NULL,NULL,NULL,NULL,0,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','00fa6d530f1f369f8750251b5b3bd42fdd72502774a7a0a35a4c112d0fde1f8c','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","","owner"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["buzz:workflow","true"],["buzz:workflow-owner","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["interlock:run","01a2cede-39c0-7c70-beeb-47ebc5fa17bd","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"],["interlock:approval","01a2cede-39c0-7448-afd2-96f73480d4f5"],["nonce","1ffc626f9b3b384a"]]','Refund refunded?

2 approvals needed from @ann, @ben, @gone within 1d. It allows "refund" on order "refunded", once. React with ✅ or ❌, or reply `approve` or `deny`.','f0e4a01806e0082885a4f0fa44b6b138f28c3ff7d79d0d7cb64dd7ec43fd1b0e93317c83ced5de554f58ea46cd2f171b7ded2189c596670d3b6cb1f8e55b9612',218,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-7c70-beeb-47ebc5fa17bd',NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','7bfa9b9b7b45c2b0bcd60bdff80e95a70325b01d834040167d5c537c42025909','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","6b6eb884-e9a5-57a9-ae19-f2e620e13726"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7c70-beeb-47ebc5fa17bd","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["nonce","b69fc9f25e367491"]]','Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve 0bedbe4d-4a5e-469c-bcb0-ea47a1ac2f86` (or `deny`). That token works once, and only for you.','392c85c484da0642a5b70e26c2a9bac936cf065869ad7f0ae2ff939f1677f51d904f2c5188066245f35fdcf173c5414351b79c3716a374bbb61274bfa6a30ddf',228,'6b6eb884-e9a5-57a9-ae19-f2e620e13726','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-7c70-beeb-47ebc5fa17bd',NULL,NULL,0,'aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b',NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','f2e2a91611c6a78f28fa230f7fc187a7546364bea8b8fd33cbf2cbd586c62ccc','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","644d213d-edfa-5a1d-9103-7a2f6429b403"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7c70-beeb-47ebc5fa17bd","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["nonce","57592b84017620df"]]','Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve 75e2d85c-79fb-4ab5-a0ed-b86421a941fd` (or `deny`). That token works once, and only for you.','dd274508b3b7d23b903c4e34a770c13e26318bcacb0fb7f9d1ef289b59e8a6fe66740291a8beaf45d97ecb503c5c4001b9f771952f4ae3cfef3fb190f22124df',238,'644d213d-edfa-5a1d-9103-7a2f6429b403','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-7c70-beeb-47ebc5fa17bd',NULL,NULL,0,'698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b',NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','3914cdf14138cc15da28d0e6b502f878af2b0134417b6d5ec6b840671a043fc5','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","b586c38f-a77c-53d9-bfca-d4654006aac6"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-7c70-beeb-47ebc5fa17bd","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"],["nonce","63197e1ac18d4d61"]]','Your approval is asked for in #general: Refund refunded? It allows "refund" on order "refunded", once.

Answer there, or with `interlock approvals approve dd42c8e6-8b01-4414-906e-e9ebe38d4ed2` (or `deny`). That token works once, and only for you.','a086298a51d80ea8acdb05745acf675f69c331a5d389a7f11c77a53ae7e07300e2d6796a521848c5bc5c0df48ddbb368919a0be4bcae7e0b8aaefe4cace196b8',248,'b586c38f-a77c-53d9-bfca-d4654006aac6','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-7c70-beeb-47ebc5fa17bd',NULL,NULL,0,'fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb',NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','53d331ab73e87fe783ec96b29b06297278b2b563e0b36963aa6762c8c2a6e618','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","","owner"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["buzz:workflow","true"],["buzz:workflow-owner","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["interlock:run","01a2cede-39c0-76c0-b68b-552b09825f8c","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"],["interlock:approval","01a2cede-39c0-7f30-b070-9991b2ed03cd"],["nonce","f27d44e4f2528a16"]]','Refund kept?

2 approvals needed from @ann, @ben, @gone within 1d. It allows "refund" on order "kept", once. React with ✅ or ❌, or reply `approve` or `deny`.','757e8e5fbf5702fa49a00a900628e368b53ef63bb437a31ecd6a25f46623d2706e0aff985b68e0d1b27adfca7e99ce057b60dfc22f5a2cd8c000474fe7260a6d',261,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-76c0-b68b-552b09825f8c',NULL,NULL,0,NULL,NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','cbe93f306524d83cd50ccdadaa42c57ee9039fc9288bce77680a2926d1cb83b9','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","6b6eb884-e9a5-57a9-ae19-f2e620e13726"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-76c0-b68b-552b09825f8c","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["nonce","7a7fbd110415d804"]]','Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve dce2ad35-c2dd-423c-a7af-0e8ee3c076eb` (or `deny`). That token works once, and only for you.','f74fbd2967c2b3f030ebb033edc2358deddc919af3450d92dc5831e6898c47b5d56d49f9d65e42bb9b7ad138db0a5a8d7cf78c4f7ae07ec23fca823462d03c04',263,'6b6eb884-e9a5-57a9-ae19-f2e620e13726','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-76c0-b68b-552b09825f8c',NULL,NULL,0,'aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b',NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e61102298dbc06fc4b2b677a076f784a3c63d49a5ec9c77a0fd5692559caffdd','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","644d213d-edfa-5a1d-9103-7a2f6429b403"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-76c0-b68b-552b09825f8c","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["nonce","80e41ee2c170f7fb"]]','Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve 40dc4966-1bf9-465f-82c8-9a1b9bdd97d5` (or `deny`). That token works once, and only for you.','1295747863bd965cefbe3a480c5bd39df295c56a66ae58929abe9453d8394a1244c780e76aed6cf80d4dc4442d10a0ff732ef0e5d4fb9c82d4122c191755ed43',265,'644d213d-edfa-5a1d-9103-7a2f6429b403','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-76c0-b68b-552b09825f8c',NULL,NULL,0,'698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b',NULL,0);
INSERT INTO "event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','0a18a473d54963b2727f2effe13aa769eef221fe43abd56d68d586524344820e','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,9,'[["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773","","owner"],["h","b586c38f-a77c-53d9-bfca-d4654006aac6"],["buzz:workflow","true"],["buzz:workflow-owner","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["interlock:run","01a2cede-39c0-76c0-b68b-552b09825f8c","ecb959b6-0dd5-4695-aed6-71e86c086003"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"],["nonce","f985a976ffa4cf2e"]]','Your approval is asked for in #general: Refund kept? It allows "refund" on order "kept", once.

Answer there, or with `interlock approvals approve 0c08b5bb-5c29-4936-b680-0db1790e1894` (or `deny`). That token works once, and only for you.','302d921eabfd53ebc3fd8dc16b9795c723fc23226ef3e7bcf4b80735546d654551a62ba14027fb87a2e06bd844a912a4c70e5b6864d99d860f3995522066d44c',267,'b586c38f-a77c-53d9-bfca-d4654006aac6','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773','ecb959b6-0dd5-4695-aed6-71e86c086003','01a2cede-39c0-76c0-b68b-552b09825f8c',NULL,NULL,0,'fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb',NULL,0);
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
INSERT INTO "listener" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-79d1-a7ae-58e6da33fdf3','wait:2',171,'message_posted/3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','reply_to:c6ede08181140627330b7786','{"on":"message_posted","topic":"message_posted/3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","entry":2}');
INSERT INTO "listener" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7a7a-9674-82ff2c6f82bc','wait:2',180,'webhook/01a2cede-39c0-7a7a-9674-82ff2c6f82bc','','{"on":"webhook","topic":"webhook/01a2cede-39c0-7a7a-9674-82ff2c6f82bc","entry":2}');
INSERT INTO "listener" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7684-ac97-a7320c717710','cancel:0',183,'message_posted/3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','text:d1d213771f2ba7177ef80ace','{"on":"message_posted","topic":"message_posted/3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","rule":0}');
INSERT INTO "listener" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7684-ac97-a7320c717710','wait:1',185,'reaction_added/3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','','{"on":"reaction_added","topic":"reaction_added/3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","channel":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","emoji":"eyes","entry":1}');
CREATE TABLE machine (
    community TEXT NOT NULL,
    name TEXT NOT NULL,
    seq BIGINT NOT NULL,
    version BIGINT NOT NULL,
    digest TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (community, name)
);
INSERT INTO "machine" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order',54,1,'5fe4d385b685157435f8891d1b3e638f529612c2e5a5304e9f194fa5f5fc82c6',1798761600000);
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
INSERT INTO "machine_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order',1,'machine: order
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
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',0,1798761600000);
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
INSERT INTO "member" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',2,'Administrator','administrator','["admin","keeper"]',1798761600000,1,0);
INSERT INTO "member" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b',13,'ann','ann','["finance"]',1798761600000,0,0);
INSERT INTO "member" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b',22,'ben','ben','["finance"]',1798761600000,0,0);
INSERT INTO "member" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb',31,'gone','gone','["finance"]',1798761600000,0,0);
INSERT INTO "member" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b',2,'Administrator','administrator','["admin","keeper"]',1798761600000,0,0);
INSERT INTO "member" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f',42,'signer','signer','[]',1798761600000,0,0);
CREATE TABLE membership (
    community TEXT NOT NULL,
    channel TEXT NOT NULL,
    member TEXT NOT NULL,
    seq BIGINT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (community, channel, member)
);
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',4,'owner');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b',15,'member');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b',24,'member');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb',33,'member');
INSERT INTO "membership" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','822eaf7c-01a6-4375-b0e9-1c3da2fc1591','ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b',4,'owner');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f',44,'member');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','baaf81ad-840f-5913-b062-b99672139504','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',144,'member');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6b6eb884-e9a5-57a9-ae19-f2e620e13726','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b',223,'member');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','644d213d-edfa-5a1d-9103-7a2f6429b403','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b',233,'member');
INSERT INTO "membership" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','b586c38f-a77c-53d9-bfca-d4654006aac6','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb',243,'member');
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
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:174cc949fa83618dbf7625dd9674cb0361bb5a13ecac123aabcc73c8cdba544c',1798848000000,'0b65aae788c35808cb3d6624615d7378f66b9a995563da7109302f1d43412c60','v1:x0eq0oXf2oaXc/ObpjDiq4POLQcnkm8eKVoLgQYNPLw8VSfI99OGZC6Z50hidoC77bVZPL4oOmRgPtFpX+6Plf61Qjrtzdo+eXGW3TXnZb72H8Go32WbahVe650lWM7Mrx84F69Ryjif/RdyhrcElfgMxc7c8MaXwjPY/HaahoWees3AOes2AVtmumMKIAwT9wbIMVli1PJo4AMuG8WKscsqKsRWpG9h2NfRTrN3ZWPUCO37y7HTy/AXu3z+3asDu/WiEv7U/UF8YshCrMrO6UB0x+DLYrS5BloM0pKmT6huHVg8+nBQrsSzaZxTn/h72bab28RDdis+OXEyUZB+W2L7ddz54MUOmC/hE8Lir/0fVJ9yQxF9l1+GNuaQxB0YQskFF/WpbjKYYqlNOEC69mo4nzssdfgXI3RmmVO3LLUV3SL49r2ejzu5+5Y4WGwErEcCg+IbRxQz+p18QTDulw+ybnzhzxobZDHXZR76mk0s4Uj0upsMmPTSrRIoLZQsbEFSDp3XKE7tgAmIEX8a29mZs0o1zM+WWzGZj/r5Ijy/RWDmeWL4qwNNqvV431G9vbfIgQB/mjc3kgIPpFVRMkOCkjyhK8pgiGJzeB4GJsKmBPPuUh3KE0e4AJ9/ZhoRSZid3TArvt7LrC3DMDpkSS4a1KKilG+InMROLAdwSdHonRUwq3tvtNHm5F38y9/GDal2tNH+YkbDYKGkwTuLIfH29W+bHF4sNQJvYYC3KX2F6sl8pwFXMOVafeNAg/OhY39tbefEE/exVE+K3Wx9wvlyUiAeM1S7n/SU/gGT3qf1t0S4nKC55POz29/+dWxpUWSGjGfO2gxt9T07nYuRz4yjhag7oxlhWjNqwyk6QbFNcGhdJHNfhl6C+/mnQRDqry2LFdijIuET+uzDiLBLRe5CaNQRfYZjQ85Vp3MafISIMndjgQwZ0UmY+jJlB/pSgevBgLLBHVb2WKrOaM+nNaqtrDGyl7t0YZu3YS72iuu3y1/6HCj/+ie/X2GaAQVJLkOhLHtGF8O+kuVCW0JQLQJu/NgF42tNbToTRLH1P4P/nW3u9odZWu5e87g+rJI5Ui8bD9m8fnCwJ6m5HZHvb90vL+tqlCHqkvh+QqYBER/REPWdDlnP2cLwjl9MWNXRCVREBjwrOSh0s5pClhcrLfkLvTA=');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:f2f6a01889951edcdb1dc93a152a36d1b40e778f2bc6ff90cd5a83ebaed79201',1798848000000,'3a73ddb70bfe40a9d0bbf7fe74fcaa5c8619f6653ec7e4b27b0339cc230e693a','v1:lf9FX17mOldt01WvdQHiiIYSElsSgp3AzWr5dnqOfT5vTKXp+kHag7rVvLkGgD6oBoN3VcMkXSaqDc01ThXtM8xzZOYyREA5jDTCRulQKc7N1LanXyqy4t/nc3NqBDtszMNnnY+ASfe18j23/QLKu75ajW9jZvvFCCL1Ws3fLdLTp6GfLHG+lMZUdD90kQ7p5SsTqGQSYvsJTzF3vVZTke+IS6m36gNQ3CvYf0v7qxXWFfr7gycRQ4an17sYfvcs4W6gC1qPUGVzm/yOyGOMla76afg6uFm8D8h/p0xZMlZq1yyuxWA4oeRPxGJYFGTwnaoLjrzOsWyCMU6YYUEUR0HDgXEnMVaSeEZO5nDtxxAa6Iw3kqR8KhM/bJAWv8L1buZnICazTgr8JqQuGofcAW5NNj16N3GSxPI27u5zXV59SvXdr+X7xBLaJF5r/VMalwSygbsrzEq8cDo9uQ2Vbvtdavh9jiPOKbQ6YXZSLMMbuUzvY0cC71WVCCx8W64kRz3MXVYQTWjSGv9L9XLZqvYMF2Ow8dZtI5Vu7Lr/XEvxz4CQeafrFM024H+rWqMT8X3FN1P5kg3Vuy8uxoWChpqRnHsdLZMDszT3clPM7+Oydo6ZCICxSyo8DzAQlF3PqUGcQU4WDivYGZGhimuxpyvjKwR4oSCAF6G3nHqMKZGtIDIcQhzGhO/f//g1E3UfyIvcq7bC8z+MgAe3yIw9t6SFVY/oPVPqtkZGQa9Hi6YHOyn8pw1MNG+69+88ZaRaqGdkmgK/rfRybtIpoxzJksoV6r4EbLiBWWWUcUK5SMeGdid2bj52wjYTFW8VgF6HBNgw1UrLJGbL7aoQ/vQUFup4gS4ChESkK/5H7lDNMvl2aeWA8H/daCHYp4sslfMD2jzkJTWOKnSOX+DddyckLHFSnB5dOZVChyyEiZGmvNv/hOx7Z378jtOFGiCXIs1jnXpF4XAGA8aN8KFgqPMKnBAOxsHRwO5XjpyMbAcl7v4383dDNhRHnkxh/IT80hTCNSkw35ZHhAhf9e6/yKkVKTqE/HMtp2Yjzc7RICnSi5w=');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:fd9b6df3cdbc3d35b9a3e634d9ecba3765eaadb9abe4bf13c20cf8df089b8a48',1798853400000,'46543b3fd11f0cb904105515c7484f94a29086b510d0b37b5540f6b35a608c40','v1:ndyTBxz/Vn4y9sv7LbpTofgUI8eRcE+30WPCoUhj3dUzqKCpuE8qj39NrYq3NZQ+PRltYfu8oAwYb4IJ8AIvk8ViY7QmzIsC/j2qoqqsk5JC/wAnvRP5Z01uCA3ErGA1WllhvBsWIVi2j2AH45eedMLnwGHvr2Ys+c6VEeuWK6ChCNVMGOvCquaAuf9hr8UG8WJicSn2zMfJnyVN5Kr+4xa/lnotxMZrJA3XkpuMr17lzkJ6jf9vj422slMwo0lLDY6jZUgdGx5COww2l0wwI6lUE44/fvJy0uLMwFd+FgVfVZVh2JdlveJd2qEBMf2egGDo41B+doTJmdNHedrlnXYBXvlzSDiXvmFk7g7y778Q4/Wjf4lKX5wSKvGL5MOb+GdlyxDYmvq4xT6mdZCWyR+XofR6zXchiCloXSKetwzMXuvxT6wDGeKlGfMB7XJ5+vYO9FzCsL42IRow1p4NtwCI6c5dGx8q04oOFJFhRj7xDy8Ow+ROkLofwWjNUb5gcL8bBSuYsKm7rWJnibwVghrjvWtUC3cIt6Z3o3YOAO2T5FjQwLJ+5lUApxue/Zg0dc0gfNFHKNiiopffE5xxj/cGJmVrIqoH+/wueHd7JQzZPWeIdkmDoEYj/ALpjL7rLbNqrjl1khSYnyMNfx0/lkrDN3ZoF2XBymxVUQhU5SSVx0x8Cw9gYOZIRC6jMqYmb9QGe7cvHIC8RlKqqhGdSnlm9aXTJ3/ZTP7DFDr4jXv6vFmmAoYnQdO9lnjozpm9kCdaITAxV6FwrHMoq3nbjiDRhoXwyS6O1kEEFdOTT0mNiljVLdYRV507KxAPB2DEnBktbDJDcGTWyJfJKXtlOZBb2tX9Mtx8CBFWYh7ABWBJOclhR+n9AbNSl395FV6HP4HgmKIQwQ4B939t5B+mIhr+zhik70XAwXnLA6rLs21Vn93KLmY7LdbjCvJP/ERGTaz2PRmzM5HoUpgbU8no6rAmCAaiv6+Xo4dH8ifQuTnursRrAcX9B932bVzBYeScDL74ZHzF7q7myJFPatr7i1uN3AGMoCo+YEg0tuCYBYBaZc7JkcfJv3JM/NTWJ3NEuEXnKbdu8V5HmrrsgIi0nWkNCpQ0nfrP3VS/Ua8KJPRhcdevcMIMHxUdVYMxvKFxux2ZJoImLST9wV07xPntYyGuTs2LrZ6G8S2+EqaQDEeSP1EboSTcU+eVRC+cj1tKoFMLAt5DkRmXOjAO9n/ZZJdqUGxPFNPp4Qz/1kQlWsvXEN8N94JaxxpxjdauUr3fmu9+k/jylhFvlYbKCF3mugcFQSyTitERVnqnugYgxWU4Mc220q3od3Nm5HnUnYfBoEG8Pvt24lxFB130afeDM+GKjSFn9a9r70gxXH9gwxhdoluj3Z/qud5XuhrAkGymupU+C2f6dUwC6vz61n0Lm6zD8M1K9w+09vZqLu8aDTIBN4nXUh8yx1pUl2OPpfg=');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:008dbeea69e5e8f83cf965928092701245e72e81f68f3665a5600eea01162d22',1798853400000,'d23d5d0aece2362b973bfdc411008782c55b5317ab0fa22a011e750c3f75a5b5','v1:zZ8f4AsDl79CkWlZlMeabpU2h1Yl/wu6z6J1Fec2UIRrPSd5Q0SjwhX6Dd24Vfi4+8niek6zWFUy5t4YRbTeNRnrbUkfyDlKa7i3pqz9TVnKIoKF3290hJtiYP/Y5nEyBaFILMuKi7RUpyd/Go55Su7H7ms+nU2PP2cq2jt9V66mffX2qz7LrbrZzYpli3iPMVaineXCDzXFSCP6FVCXirsb8RutHR/dFFnwCxus1PIa6I/m1MMAZAW9ZVSHQkuiNh/MShCHFi/UXQ01VCG5Y1gmPLXcruJYfZoNlijKK23cZsdtYIZONiF6g7/bKDNDeVOXqzNPZAkdAxOEQK+9+H17KS8MdWUDd0oux/DvaQ6jBPtHgCx/g9YP5iVFytvzPoRabkxvdGPKfi3Xh4vlJeHaheTfZe/yse/0ZCLnGmD6xrStUPuiqCWuG6Oprw/RNJtMJ9lQ5AgDU+QZIe2V3nN1qhshX6m9arj9Fxk81HeZcGY7QUAgIEZ0CdHl7V9t2rapqbQudKJrDL2QdUfrzXsVwR16pBiPKWqcUJBPK7o20mwB8d7VxO+aTFBKNRWdStnWToSvlhzG1j73IHEViSE6atWGge/g3295/Eu6IUKEZhjDBFl8CNoFFP3mC9l6nRYe1K3LxHqOanlZ3avN/R/voApVQ0FdIsefRRruyQRKeQu9upohOp7JQ0xBYVtpgTYgoMHJwjNoyppL3EwbRaTxtomNWJ5tF+YOtv1sbAjy8BIW9gqQAEJ0Skrn/ssf0YUonKSoQJguPZFt40xvq8nBhEK4cMVWpwBsyNDymRL8mgMyhYDebQO8+aGgoi9sR7/k7S4BT6el4pNLFtJi9wIRk/xAK5UuWx9C8TQnuaPyaTuvwXPvtxlbYbL1WCsSfRjvl/ebLC4bfXjvG8kI7C2zycWIbbJwVmpwp81cSTo/paX0Gj9xXrxRZREVMkhSPGQTl/O3uC9hIrBnJ2aIijwhp5rfjVe9xqOvr/lvfR/wASGnPxvB83Ni6vw5ru31gfU+MM+QkWfkS+CR5I+gILnvHNGGz3ZShqOx8KTlz/kkZvXjhWbd6Ea/Ba5m0Vw9/C6WIdfFNnhM0G+KkKIKsh1Fc6ZDvJEfZf6LnTfR2AvSB0B0dqorB3SRFuImCHvTGMlce7swWRfGoemUBbdquJnbJUmhbc1J2ozXH9iAAQ8nlc+LftsZxqre9D9wJia3P7gpQyFNGZ1VD3cYTbl0hqQG4R+GeKQ4LITrolOLiR/Om7AT6IXlsUhi0NPeWN5Fy4WTQ6QjvZpEEcNQCJrJH/qRyqPr9t9X9u5x6+0DSxAoMSkscw1JLPnuVxaCSByb6ROQstUMNDhkUMbgy9M1U8ONL0WxabhHHG8vn4+8xO6I/vf+SuqsZ2e7TSRmx7CzNGr7a+ntshDidmWNzARULMVy6eYWr8H45ytsArSNbDztrVujQNXZR+hNWQgH4OtGj6MCbvgOd2jaiNhX3zd7vY3yeT4BW0RRKuRxKWsb2q/N5w8PV/XdL8KrMp8DQToYed5kJcwVGPChNy4Vpg/eLT3ShX1nWSqhZaDSPq8q1fyEYm+AN8UZcFKGMb2DNxFhiHlKnvSd');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:d640c7421da066618a39daf4266da5f61f66a9b1afcd626481b831a17064965d',1798853400000,'9446fb95da137284a2cc125659b6adf4ffd584c4bfb7a8b69c5beb2071c9c929','v1:MrN4hd2XTjozU7w+GaZvdW1R3/jlVHVm8cYwMSWLjuSHYtSdXueax8KsESlDX0fnf0jtH22id70upPgIUn0yib1XgwVMwi1JFhixX9LBGvr4VIX/C8bVSN1oolII51x6MM0X32XKahEY6EVRBcj1fhj8EWWqpQxYjNIRTvQfooGdhm4EhVpTqgYL1SylWbxl4J9LdR+IueHted6QKih4mMCZeJtreFAQpamfQt7/xTTvICSH1w623Q+JDFBRMMP/nfQW7BT4LUeghWlutZbLExveQRlYuctg8XdaIltqRhd5ijnlv1ttXVQwz+BoF5IvznPq+WJLdFYB5+YJUalolsEgy9DH51QMq2wYQ5r7EMLMPJU32SchtmnyH87DYu6v0eAdKQcEcAf65J2nJMvV9kUwXXagePOOhxkqCUkFkPLPo4owMazHpKh8u0cFLsGaKcJ4e/Lfd97yKe96BeJx2E36HJ/0qZanWSSEb08kwDgL6LGMvn2+lD4EXWx7GAtiU+sFmXFw6Oz7g5ii/ZkCFAT8X6tuC0iYOcxcYuJ4sCHuCCJ7LTyL9sWHJc3tB8YUptYbcTVUQqywq2DPcGFtnq1ZrKLFYOr4ss0TjrfisPZFQePWXmpYLtmI0NVEuIQ/8KPCuuAf8UTLfiaOC2l6yWYqTYDAFsCJ++lek5UpDLI/ZIWRHnRHKE0UXXen3zJxiWUmrBh3/yYEKPOIVBDWiJ4IJSfwUeEd1Rj9S0RTVa/Xv0AmVxBjAvv7al86/zD8VySBiL04jGCTyYy0vynunRU07Q51WDl7XYocBLp2OUHnxCeLldffuYDX+GzsFt6AgICSb8/nl7bLIjK7ISmk1xeIEguNXeeIZZuAXWxSzmu3yHPTb2MmmqCKbEFoAfEDRs7DQZEsB9TP/cgDepR0UAm6QwoiSiESToMBWTvjlUrlgvdygUi2onMus9KyFnrdwzkod5hBvdD+ifXJEBSmFs5j5PUaKx33b7Q5w9/eJdcSUlN813AyljDzA1xEYxWqqBdV5L8=');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:7a3a94a8ca2299ff8fd42a903dee78936a47f30fceac3ffaed13cd4d2267ea97',1798853400000,'95efc13d548fee5d4e142f7b1dd9bf018f0796828c461af68455da703231ee7d','v1:B/BJmuz5loxjY/IEhTm9PIyvMWzaf0+07FzmlPW20x6p7RDbbiMvWBUjf+8ODr3mqJEEaLto1UWYKwmPX1SCmqGufXydCSgtDBRauLzSO7g9KDXJaVml61fM6qazxtoXumZnUSFGKRbEISOUoIxfAJZvRvTzNp8LVNaUoeYwNrZwGWlwCnawRsx6Xv4whc/lSHsFIHQiAawecUpvqlc+Gf385uxT+ndWJ/SPXiiraO39epNxdV081dzK6ZOnrW1FBwyQPX4ru48WPtrzQAGMf1eak4+gdLVresT7NMEsSCMWps+7EURMNfT/bH6dPHuQoQ1ucGPCP7IztjoQCzWgmpFdGEyY+KsXnBqst6gq0FcOh2uUPewJOVsvgsVI4Si09kj1Eywa/bW71XzyWsWihtRgVnTDW0dUpIRryf1jK/+gHE7W5rIeEOLKvfaJJUrm+OY0+KYXby4mxMJv3IEyAntccwY56GVd3nygq2TjoD5hkA++7yeYKC9w2w7zRCGf7yn/7h2TK+sxsl0vr1MeCNE7m8LiYmcLWUc/UiNmR8SuZVi0xD8zgBCguHz/TmM8MJCgGzuKlhUix8m6zl8djk71C6vm2IjAattBor0C2l2Pj5mDlD39frfIspYCluFrqB8DwfFwkWqpnt3F4PRE+0RiuOTlxS+xdR9dxNjGfcT/fw5BFU8iBEQ5WHdD4fhExZR5VedRyztdqIjdPGaL5lyDngdlVkRf5iMZj+vYjHy/1NrOQOgJ3olEkR9e+/gYSLvpGtlyD4cWHcXRlYFMlKMH+3Hgnuu0VmvaateXzal+MfXcxsNycN0aVcGxN2qtDfAdFnTqP3KxmlPm+7v0cD5L5xAf+hzTiTueZaizOAkycgS487OysCTuHJLnG003PGeVD5iZM5m7wP/qz+WklLx0Jt1BfJnRC0xGL8cSCzFBcY1SBTabVyW4kScQH8KtZwq/qosSZlzhBqAIYtWUKRNVWqKXfiRNBJK+DKopm3vZa+FC47hTMUHJgkG2RAXmyMkEiYPfuG0QsKojMT3lDVP9lz3NJ2pxpHKwbegBdHDeiw/h0qxfskLhNvi5bFFhEi3zdACj5ZNLx1KmgWsxT4SQluyJ5lIwOOiIypk8xS5ogIG4PcTE6DyHbP52');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:942087cc2d41e01304b7195558d093d10c72af8e838c7556d6a02d471ee71852',1798853400000,'981eadd5bcd2f50abf700ca65d968e24fadd5faa26cede34eb7becb90cdbd171','v1:Uyuq+QZGxslrb7Ew6JVkqs9H4YsukqWa2JtG6MItSN2tH2pk0f8NLaPzFI6jxDRJLOGD1SWKtcoKwUQa6BjajLe8cCfyiLyVCutBW2Z4dIi1rlBpwl3fPhA8IYN35XZIo+zWdc6VXkBglBFQ07orpXu9S1FJqg+Ybfuc9R3O4588sYxW5VjC32DQf4UapgKeFDryyPj0W67fXC0P2MixbI5ngNsguHr5SzidXMjq1UTDk7AmOLn8IVe5lByucGIvst9OlkUMj+0vAKQbBy9mVoTpZId6SQ8WBzlOp1xXvkBKGlS+zKu+n+t/NG5I6iXfpN07Mc50i05fK1qhHe0twGPK0QK/bhPGieXUlXgoUKM4HYsqPNRbtCqY87x4d2EWHcIRKdY/T1/pAODRJwv9w+rshuzU/rLmOcTC6TJZ7qMt4lPbxy9YzyYiOyY1oPyBS3s3V6t2NL9QryC9skpSBWdQ3kYcoHfCRZ9o1D+5B3zKJ3/+1E1GNKD8g228b/XJX82U5Q1xbZOamQSNIUNFtHzLBAzP8GlxyarmeQdAedYxAVZbLbKFO1v1tyH6wL16KjavYQjV2E1V/I93mrUHE3fzcQTO+W+Yf4Wu9chozq0LqXQm8HAWh42UcY1Kr+MXx0IExtTIA6hcvcu6DIsw5FJOV70Tco9UI1tHB2Sh6jhV6mtBcL8EVEzh0qYajrurGHc6kjoYaUAJJGE+FuzncabjErmZ/liK0LrvzMKpCbExfb9aM23v2/Zy7rdhuZa6KGF6cz1ySC+jqIQ6xLkLJZ61XquApf2p6NFDePNtvfIOPckhggSz89YsvJDIJNISYeKGbV6GueYPe3LBVyUyYcd10IcbJfEdBE5U4JIDLxp8/ygGcHPvaBJAOjzZje9DdD1N+jMCok9M5ETYPn0sELZ0u2y9YSxTmAZIAGCKQOswRbr9bs54/100YWm5dPij+GMsn7N8qYZtLpCdxnma2H9E2Bl6NiaqShqFPCiwZcaYn2ngGnOF5dnE8jOnA8slg2G35Q==');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:031a8f0f659df890dfd53c92e45295b0f14c997185bae46e168831e403b273f7',1798853400000,'7872f5a676bf96949344ed34486ad043b5f5d7146f95a880d1b87c583ac55ff9','v1:LLoOwtdCuNJIsTQtv7Zn9HYeV4S9e7dGeI4DnNdjEOQIKgyR0t3x4n2wzZOKPKk9wH51IIvgu7kD8rBiiD2fwlc6mc/qq1nfyWG061jhGcq3jg8PPCR2jfiWretA2C2gpwkZ4hakXEacozjZHS2cFiOpKP6nScsiNH8Jh3a6mGaLRUWnLdV6pRGqTrrmrk4FZ+qEisc0KP95wLd127/Z9s6uzvNhJcz9kD4+e0SJ1s4kQ/Htk6TUw4oCRA0n2l2WNx6JCPwC2d4jZ7FIrCE2WihBupWD1qeuR6G83n8qM2Hw8g6QHhJ5mAiGatu9NN8DF9VdyJYihXbrcK/0rS1mXVg9wYCZx2ZRHClBHRZdpARbSiiCJM2In9hO9pB5ZteOA8NPvMvZVPRQKb031MsBV499EKD8hA4uiL24C0iSxA5kLaDPTEBhiQK/7b5VobMkZ5sTHOwz86uum7ZjoeihmhJ3rym9rHOUyLXB0Yc9U7hOq97VM1BNUzZrq+GtS68O8i+t1llBwy9qbFoK6LuuAGPdziuk1v17i4NAMY7uKNXwPH8ybRgH5e4HB/njeMWildAvbhO3sY+LtFkFx0EM5fBFBzVjgvwyp5mVPDWHAOripHZ8cajHI7kvUc/niSIO5mo9ggLy2MKyAO1X1D0EnwxaVJQf//ZZoEhMam2XePRq0mw3imo+m10goBjSdkmcCwEdvDkqfvBZcalO+1Bg/GnmJut9+uMMEgrUCiu/4GqlXZc4t8bis32ZuPoPvE4lCwGEKUfoMvn9PiLnzXRLJRdVbhxk2vCpioNfcfqNZ3eUr4uW9yS5N7s+Seglmoh+/ebUHXheCAPS4O38PUHrnOkMtcb++jem9Lu+8+7Thkq2N3FLL4ZR9wZVmdH/p+h+1myMVafYs6T33tKA+5cJ0odCjozTD1G3zgi7PRJTjXNX4bMTocGMX42plp4KuAGt77v9AkQVuWO8Q4cza1bTNESzNhrRceWzUaEmGwXUjWeSNMVuzqG7CucbyoEzn6iN9WD4p9w=');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:5f7953f7c9b6ba16602898e540795140db39847cf03fd10d32ef636cded0360e',1798853400000,'22b0e7388bfcf8221c0685a7b781a22f6100d9a5a794b73ab2a579792f4640cf','v1:BO/EU59xMD+FH0CYwsYxRs0JA8nFAtSkQugWh9R8SIjwGQeshxG7ljrEkDQWLjNDEglyxcrxGBQXdp9qpjAtRhO2tLyrHvkSqS6CwR7th70qCwIEez+2Sx5wnFIW59rLrHaObegPFGDTDS6WKM7K1wiZMIwpr6qfKbdEac5AKB/0Jqp5UcNnMM7qd5pFj65gy35RSjvdgeK2X713Va4L3Fws4ChN955D46YM0Mh3nhPe7U6e4V9oCX5GcRjur2dPmQFnr8ywPGf6+MR880GbB5rYRhGCY91i9n9zUoqEfvugLWbZzjvU4tC9UIxbrPIZeS44n2CIdRRiEvMKOVgzGs/FRrPUMbu64sl0/BX1I909/rczmSQX//4pqMVIBrBYRWTwgoAlU71kwcc06qXSKjS8UnDCbdgAlDcYQxhBEnzLjYk7MynH2Wa6U7PCVb27UA4XDP7mkjpZsjhXZKIAyPq1iglJMxyFj8NIZK9jH4P2pcIBaZCLiqwYq3Rp0rYQsLzV7DromDBDqt7Jydfc5PA8Ht/a1qEvhRXlcpfbGKqxzdJTIT2TDh83k3KsJYMYDhNyTh/xcpYQ5n1jMM1dVHqi+CEwD8jvcpXT2wEex+pbzOEhn7EPxYKFBUUg4dQrjDI2Zr5vTGh4XiI0WW+ciNCyWQOVqbRXqwU2atNL6fbT933Fos+XEce9wyU+NWKhnJ1ryBzV4HYdDOnruwRmhR+kbDQadn5lVcYrsIoTMWrXfl+wJCE8wXel/f1Xc5Lr2Jp7I8UTLUA2xGqP3NUlQgG71PuoJA49hzF4xDtoIIBf1d2W1wDAb6KLYmOc5rsyDky8U3uN5nkkbjBWCNYueEvveDy6FHJjQbLqzNIzWSscGXbA5NHRemu5p8izs1Vovt1JCNzNJ4AHXfi/WIU+gAIu2RhHc8aVT/QcYdo8icu9zQoaJAJQN+xeRvIy31tJ4LyMDJvklMn2q4e5JWwraQ0Zqeg2L2XXfUkaFHoA/JC+fLQHwucSlPmzmp+sQbpw7j3wDMUGoZE2n9LQEWqnBMLaGuS1uwZoSeP8/Zr8AiXETYCI5PhAfngBCXcMc4KCNGDQCywsM6uRrSYIqPHAZNQDY0m3aNcloj85BGd5rpZtn2ci0+52');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:c0d03c1239e01842d73cf046314bdc7de6e5d3280afc9776262f78be40a95bab',1798853400000,'67f25c785876e7d1c9911f32331f4f4d18174985b2652f587e1c00a9def3ef72','v1:E9ymMggerxhkuR1Zcef6WdvxkEv5Ppu44L0Wpf6i+cgjd6WYoBWT4AEO0tM/SlrVg5NWoWMYmAqsTE0wsoPzDxsr3x7rcc7xceJKyiDJhsd197KmgGEPCOTONZH1QZ0SpF39WBCDTIkRI5473rNZcU2P3mu25FR2+kxBq/ct9tbtgB/be5Yuu38iXl8YLmI27FWLSEt86JGmgX1UvY91C8P5ij8eQo74IuMkEag2dS/cNj9eO+dAjtmvsbigQQl7a3QxDhrFWqRN4luytjnNpEqi8FZVMLpOb5sK6HMOSYYcqGOjnbwuMWKRi2wHcu69B+dW3FXqjE65hw3UP3w6hXJyTCQtPgalSfAYMeqqn9+bf6UInULEa+jWpnu02CLWrCLzVWLmPQouTgUMAWolsS5kpoehrCfMRGd/8CTuEjKcxmSxLrp/ynZXgkOj647mz+xGwYZFzIerdusgblkZUPO3oR8HBN1A+bOngzA686lX/wfZv1qg+AuNSlLa1Cao5JoWS5NRaYhGJLT09wydM9B8CCz7djzHmcXEi6c8R6tuv92IX4IDKyfL/YtDmPkHYoHMtJ/6XIjxXXXwCOE5jkx7VPcgGKBVj6oqySdaDQ+4puTERdQALD0mpcp5qYeFhWwbXhZrW5KtTemkHaC6hb8FMiBtPrmhUgkeO4sMtZlm6oyX2G/N84erve0oB8DcRvrG5sfMo1EVN7uij4NFnVVwwcjQde2lQ2lHc2PFG0ObjMpeib6DPQfuFQN9+l4zP9qGozw8Hz95X78b61ymOAyQdFMe32QSWb5YckrClzsKFPFbSYv5OTl8Ca+FlZtrDN9MkzTCta9KF7toJffJofAFwHzWvP5SODoa0oGx9KW0xWapqB9pw/KSabYXL7n3rpumPaVXf5U/LjYM77IXc3lda/xOGK7OhjQbPqTTAGvDvNQy8EFLk/dg5dbxDSAlETzrYnn7UbJHZaOaXnhhwZkn41MGW6K5RHc9XOwpch2mtl13WFENFaoS2Z9FDRfB+S9vaYUKH5JkBTZ3yJSKnA9STHe97KRB+pOhMb2pnegb6bRTStyZ71brKfpZun3NHAFpv4bepsG+UZREQmH5o1n5a0Xi6bOQQqYYDjTFSUoVak5ou7vQGSuOQTmJeDaJZAwLoiQPN9DvaWGWQ70xzoDjLmU=');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:fed1ce9f9259663d94839735b4de9d70c4f38201af6a980d5e53cfecfae97466',1798853400000,'6434e5704289b9c19501b2f27972110aeaccba46489cf974a39e696368e4af2a','v1:/Qp+aLjjPwH9bx2AJUfDFGUmJWhcSGiW3lzCMJ8eZm9Nu1/aXpmZDMAH+7N4pkG6J/DpYOCaG2EEshxIg/lk/wY/0t8w9NE+zhUz34o+UYfTqRmD9qHzxHzMYL0aJLKOG+5ShsHAFULZYDDGbGZqdq/c0Ak+ktCYJSrOS5Xxv9ZVV9BqtX5rCqoB7jQgYCfG2MF6A3xgh6PcRSp8aezqQOfMhoS/wPgAUmcTFJOBikgri2lhk3vPFZt7NWNpumrzYQH6HzXf+oCux1rl+/ZXjddwQ2G+ZO8sJcH/T6nCP/uZyxy0go3QpEEbIy/VOROsT5kCnsnf4suZLf4syNZYVN7kdA7/gxN8ndQWt/efdwjNGtFNR8CgcT72cXrZ3V1HHw6S5Mn4LD/vcoKMyPS9a0s3RyPh+IYUCN6Z9N0ojS0o83bx6ET/JlItoncnOP0KZwOiZLUgL1TTqJksrnCfO4RsGHZnX8l7wi8YNRvvOT46FIgVNWZEvaT3/Jse+dg0jPQX1/ArL4bTIgt9zf0VOIMWIjCW3jULzYLPT6PA3oE96yz8QXZJGlB5kTZO7Teh47NdsF04o13Gj1Up2SdVBbro/pkDggoBaTnB914Fm7IG0JL6YX1GOw92ubFX8z5Q4O19SkPEUSZYWKh+SyZoQq2816T1Z9n7JOaa4ap/Hx4LlhmADGvPRDVLPjUzvM0Xbp1JwSMZdxvw/QsU9KUuj1NKi6Nbe0qIJHxAoSe8p1I8PToOvrLWl7czdMpJGL0FqFGlDezk6itXNBB7h4IUAjVc/pggTfm5YAv3rXOz706pdTify+e33+wTCVmMjuM8nXjB0uNqqLlTKZw0/katcIxxktFOZlf57cQm4esEK9K+2BqgxJPr2onposDAkLWMNYL6jw0w7ZmD3W7oXqptWuLfofu8qz0XqzcbNsiyFoUTGs1nhnjnVmrXzLyysvDBFcfNV5crZob3QPSLG7nsXR2VW8Ib2hh3FaXLdeRWatQeE3NTcD/evRyV7NKrFSEBEFBvFsisafe8Nw3l9OYp2Tsr9QWJs1uOyp0Zkp2EhULVH3RxGCmahMrXeo8W7iVGjdmvnrqbZwTcjJHIS9vl6IvguRHiKQI1GY1HyQl1fi/dEjX4sSJi8o7o9aByGHxhODRmmd2MAfo0nAkFHVdRQiSQo0jOPiM/bMPhooiFXdIz1KJOATcSZcaORLH149DkpxnMarJQYUlWaMp73G3rmUMFStRiMCa3/APRl5n1Dqt+cut5OP6VtKUjOnSGNkJJ31efUmx+wv+I3wHc2nke0+E4ORrPyT7AE2oWMJNPgxoLfSMWxj74t2q7yd6UyN2Fz5k3fUPaYj5aBctdQecwe43aWmpgKwsUUta+GsQdEJlr96/c4I7uxw==');
INSERT INTO "receipt" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','key:d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109:79f076abdd19a752db7267bfff2f9022161d120dea919fdaca2ffdfc24ca8c96',1798853400000,'2d01076e7c7cca80fecd403ba4d4e6d084801917a3da671ea796af38b68a82c5','v1:3gekCbj7lGY0unjzWrW7iNzki2Q4GiVL3M7mZhgYEM3HWX46dUeOIcVpg0TNRUjq/P3L/dW4GthfD8NhAGp0KWdFPTaS0yBuErKwwGGL768RRIRl0UgpPDbkc6UBsz+w9H1d2NfW2F68FdgVkdeYur7J2KjatLbO29wjrlgLAIFmR1+Trr0TPKCg6lGgHXh4gywJTkePglFe5Y+j3BkbayzsmMfnspAjg/au5DRXsb9GiWP5DAN5J0bnm+YwTI2gPEf/8yMDAVsVW72imBm85/6luiymg+VnPrepp3XnkQWdVeMMgi0BabbRhiRa4R9Nuyyd4yXL7zY0LI0mpHQ5VuhUyL5lfgw7xUqBk2rc6pyfaSasBz9DlagPK0ggRF7QHBwcKiVTKDDrg+o2R7XstMZ/vIUvfx5uWlTKQCAZQuziq7t55/PmI+XBf+nRdrzIBfJVTnG6I3oKkpT/cDLKR7zeEkpxj7l7PY8UQJUyqb43B2rz0yKyNmN2gviDkAcfiQAlvys0XKgRAz9mpcxlVErHFPiZcMcTDbJHGRBgrt/OR14s39DtGYpTdWg0Rtab7K667RTm0JygpoDHVhMVBKOQ57WdRQNPPT83wdqBgbv6AqmuGSazz33/07oKdBIkeZ9M658Y1tFgh6duSa7SRvoUSrzyysyG5alKLusfKkX8QQ2NDRv7lIPsmbClQz5yGM+WPXv7kX1sRHLxuw2/+eS3Dl5mfFuklnljXqHEIg5Rh30fdcYXhGMUzghjovgpWs9sUYxnAt26WN8aNnZjxDRbKxIMhE4DOvj37a26t17NBXnLjyx/IGOyQETByaUaogyv0xAZ88MwSV8rR2urzatWHtxf7LVTdLXeOJD5aALXIqkuuyLgbth01PhgL2lpoxP8mbVCRoUag/qnosCpkl6X5ZKtRNcuRtHmgb+mDYJrjPXPygxd1kM9JcHdLIgcgRgHMDjcQYb95C/W+uUKDzzI2BP/851PrZ/Z03pj2INmTxK8/rMtA+YOTMHpv+UyXjorQzVn3TCt5y38raC8Am61NQLmtXBAKOj3y2dX0y0R6gef2EJE1SUAPqwO6aBBiLB18J5fqd8ardrxUoMY1hi/srpuPqdlRMKkEdO+XkQcGBqh7IqseIPxXP/Q9Eerg+HwPWiKLwd8xJ9q86iK7QvEd61gu4xBpU0f3fa6YWeKFQqLVyGBFVT97sgYfDpp8KbqxIxg2YELj0ZVgKSfs5zxxln9U/3t+YqO8PQlgYqinQ2jlepP3Dkft8k4pVpC5COHKHJMHUfyaOrZFT2H/LpSPeqZAzxoGdMJFK+7GqoZ6OaUrzsoRHJ1ZCooEC4slaOQutK66q0uuegsXX1RgoW3C4R5CVdVx4CeyzUZc39wvhUS');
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
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6ff15d0bd5bfcfc0e36efdc55cd6e66b397f6d3fdab3d52af9bbd22138190d8b','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,39000,'[["d","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","general"],["public"],["closed"],["t","stream"]]','','c9498a83ef9dc33d521195cd010c2b5d724fe0236f6ce995134ca5990b349af1790d794ddf7d375e3929d58fd457417612d6d893247974f4daa3754f4dbd5805',6,'39000:3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','121a7fcbd449bb93bbca59c37c9d8f3c0bb272b98d0d0cb6adf030f6eb01537a','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761605,39001,'[["d","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","owner"]]','','9e3bfdffafde30a2f90b0c44002e8634ff6717effba690ccbf3dda5013ad5416ce96d4ef6a9e227fedf2c38bcf867a8d31f0a2ba31f348c1fc15fb05bd696582',46,'39001:3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e20b359aa43dc936d1bf1f6cb0caff057781596bc07ac466f79d6c8cb138da60','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761605,39002,'[["d","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","","owner"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b","","member"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b","","member"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb","","member"],["p","989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f","","member"]]','','d155fb2f0046ff748a2c3bf6a241643a64abb77516f0204b6f51bca20d6ab0e4c21eae344120e7199a5dde93c2637795474c3ede2c48a15895e64eb052a89d5e',47,'39002:3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','139f7dbede9a36e78332b4a089f47253658ac11ff11a5086c1aa24af2d28983f','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,44100,'[["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["nonce","9"]]','{"type":"member_added","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','b1a74d278581ea124513eae50525343bc45db736315919a4a782ccac39604fa8939e60fb12f2c35af6ac4358181f51df0aa786e706992c560872ed19bfcc08a5',10,'139f7dbede9a36e78332b4a089f47253658ac11ff11a5086c1aa24af2d28983f','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','d2f71f86e6995b8b55c8595f9131702833bb9af7314597b85bcd5ccceacff5b5','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,44100,'[["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["nonce","19"]]','{"type":"member_added","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','6698212fe704aa44cc7cd2b702ad8d4a94d685b9a0cc20566af8327b517843e32451ed1305a9c20bc8acb830207cb23da5f02ff401bc362c0ad810686f0c31c7',20,'d2f71f86e6995b8b55c8595f9131702833bb9af7314597b85bcd5ccceacff5b5','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','d7214e808b00b4e4a592e304a78514326d5009229dd3c79be49d71fdac3303fc','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,44100,'[["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["nonce","28"]]','{"type":"member_added","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','07110f3b4eb8fb8b4056b3082eba65b6a971c8f9521b590511f88e8705767886ee252b4749a6b39c13015e3dd4e180bec2ef34c532dd845a183d006ff692752d',29,'d7214e808b00b4e4a592e304a78514326d5009229dd3c79be49d71fdac3303fc','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','653c41e23884f17cdb9df88d891d87a2d222a73abdfb7d202007959b2659e696','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,44100,'[["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["nonce","37"]]','{"type":"member_added","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','4fd4d11c426ba456814965895a9735d9d85cd6191083f62ce071c639e21e30d40311121418ad68a39259113b2545d96426c6a1d2c4f97bf4c71590b9b4e4b496',38,'653c41e23884f17cdb9df88d891d87a2d222a73abdfb7d202007959b2659e696','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb');
INSERT INTO "relay_event" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','cba391b283be17f066f8f2fe9e281e4edcdd6a552d7d56d91d058bd81489f406','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,39000,'[["d","822eaf7c-01a6-4375-b0e9-1c3da2fc1591"],["name","general"],["public"],["closed"],["t","stream"]]','','2be7cba232ea70496cc0ff837be82005a6768f1402879bdb1888a251149a4cb15f372ffa918ec0c9ef701c8dca26635b4cf26ad70c731b0b7bfac590ebfe9886',6,'39000:822eaf7c-01a6-4375-b0e9-1c3da2fc1591','822eaf7c-01a6-4375-b0e9-1c3da2fc1591',NULL);
INSERT INTO "relay_event" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','5430942beb17fa1cda4dd4ab1e082cb904860784c25991b165408dc78442f779','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761601,39001,'[["d","822eaf7c-01a6-4375-b0e9-1c3da2fc1591"],["p","ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b","owner"]]','','c2d86d84a233032c95e331aa7d775349431a3273f5cc6c2cc160a05af827520fc56d37f0759d7ea7865be2209ac2c5acd01e158b33f959407e52c01c99b14199',7,'39001:822eaf7c-01a6-4375-b0e9-1c3da2fc1591','822eaf7c-01a6-4375-b0e9-1c3da2fc1591',NULL);
INSERT INTO "relay_event" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','33ea369a76e558f2dd671152e68f754059397a2ec33f72a57f813eed019604c6','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761601,39002,'[["d","822eaf7c-01a6-4375-b0e9-1c3da2fc1591"],["p","ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b","","owner"]]','','a52b45613e0c20c96892a50625a2c4c96494875b6cb23b82ab60ba2315654a57d7d38d7c059d76435d69a5fd02ac436b2e02e474d6029cfa6611ab393f5fce5b',8,'39002:822eaf7c-01a6-4375-b0e9-1c3da2fc1591','822eaf7c-01a6-4375-b0e9-1c3da2fc1591',NULL);
INSERT INTO "relay_event" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','580642ba2fbf35241c95b13dd469a7629ad15206d0bbc9217e85396452e0a141','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,44100,'[["p","ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b"],["h","822eaf7c-01a6-4375-b0e9-1c3da2fc1591"],["nonce","9"]]','{"type":"member_added","channel_id":"822eaf7c-01a6-4375-b0e9-1c3da2fc1591","actor":"ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b"}','0e91a7394af2a3009a893767f8b8e1a20b5d22e234b3eb810f02a3a25df92f409c45a94f4f69a574f5a1d69708440ffec8a09310df30d70701b7fccb91c8cb1b',10,'580642ba2fbf35241c95b13dd469a7629ad15206d0bbc9217e85396452e0a141','822eaf7c-01a6-4375-b0e9-1c3da2fc1591','ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','d9e6b53007880aa8bcd465e1b608e67f40fc2673159cb8b36f3508836c4ba518','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,44100,'[["p","989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["nonce","48"]]','{"type":"member_added","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","actor":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','14cda2db095d5425b8c29c7b7acc0eb9da1a6f2d7d02d6b97e6fb2dcb69d1983fc72fcd2c68f6250653a1dcdf3f1f4cd9809a3250b6f3c9b84084285be0cad61',49,'d9e6b53007880aa8bcd465e1b608e67f40fc2673159cb8b36f3508836c4ba518','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','fb011f979e096a1ede87ae0cb29007c030eee76e09756458b394836a966514d4','989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f',1798761600,0,'[["nonce","1fa4f24edd09457181fedf70fead622e"]]','{}','1947a6cfaa356ccc95340a674cf9457f8533f77db0d2ae8ba2b93898643776c7177cc5ee0ff8cc55723216b697c8636ed3cf734dca218aa66dbfeb35661af1aa',53,'0:989c0b76cb563971fdc9bef31ec06c3560f3249d6ee9e5d83c57625596e05f6f',NULL,NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','411bdfdad9f6b896c79e5f0d7ffdc2f4cf9cbd06b8f7095a8e0f08f894d84b1d','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,30620,'[["d","86050333-28cc-49dc-82e8-f7d6132df3d1"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Delay"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''edited: {{vars.word}} {{vars.n}}''}
','2aae3d11f8b6ef2af94170ce00c81135bb86d20173225369624c0b2db86a732794711c2ad44b19e618dff33f40c9db49d860484d7c615f46aebb5f4194f0a8b9',279,'30620:86050333-28cc-49dc-82e8-f7d6132df3d1','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','70b18d72e96af2accc38a7d88b4535745adb1a3fe2e4104dc2ea6a6923719a8f','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","ecb959b6-0dd5-4695-aed6-71e86c086003"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Refund"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Refund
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
','cbe5899147e69a2ed2160d7b633c23f0d77d6acc7f138b1807294a9d75ef2b160a0d8e5e45a9d12f237d2a78f80e487a920c4d364d0224c4e450885955d87256',68,'30620:ecb959b6-0dd5-4695-aed6-71e86c086003','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','ef3a1cf41b0fdd3066ea63357f51f710f1b9b880da729ac0834e48e453db45da','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","2fe20b6c-13da-4df2-a403-768e74d290e2"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Deliver"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Deliver
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: ''delivered: {{entity.id}}''}
','35ebcadd845d7067d134006697069a677778ac0c6ad425c52a6d405ef88c911908668d3964acc638bbf9443655676c0b5ba86140b9b568bb4ea190d99e26bab6',72,'30620:2fe20b6c-13da-4df2-a403-768e74d290e2','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','2c6e908381416fea338086663859b43a31fcfe5487cf00dbf8cc17688b165f03','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Waits"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Waits
trigger: {on: manual}
entity: {machine: order, id: watched, state: initiated, create: true}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: paid, action: wait_for, on: entity_changed, to: paid}
  - {id: tell, action: send_message, text: ''heard: {{steps.reply.output.text}}, {{entity.state}}''}
','9a31ed6f69464a54e2ef998e2284159dae548a9258b4322ee3efb62dba68e271d878089aac98face3f77e8aea9357fdef7d64386072a84dfaf15e21a4bd1394a',76,'30620:0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','84c72184a318c9ee913ddfb75b1fe386673c0cc94ed3212db67b215823cd7a19','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","357946b7-fe51-4a23-b4c8-4647c7c10fa5"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Resume"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Resume
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/job'', body: ''{{run.resume_url}}''}
  - {id: back, action: wait_for, on: webhook}
  - {id: tell, action: send_message, text: ''resumed: {{steps.back.output.payload.n}}''}
','b90195e7267a149d3aa29286400e8883df999a9f73002d8d24e11c0b7bb44b64182d5a338ee5ac92cdfd1b5efb925532083bd7109209fc6d19047d11abaa2c75',80,'30620:357946b7-fe51-4a23-b4c8-4647c7c10fa5','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','c56dedb95950ef1291218936665806cd162e0e576f2506ac345cc25e4f6b3248','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","6bf34393-b6b6-4150-936f-9ca20b008678"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Abort"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Abort
trigger: {on: manual}
cancel_on: {on: message_posted, match: ''event.text == "abort"''}
steps: [{id: never, action: wait_for, on: reaction_added, emoji: eyes}]
','38e70eb22eeb9b5f7422fc252ef52f8484e5d89a57ea14923953fdaf01d9ce84d886b9bf547a453a4cbd5021b286ecb41a29f1c5e1620fa276d13801b0f5c8b5',84,'30620:6bf34393-b6b6-4150-936f-9ca20b008678','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','64594024b7c2a5414bd381766e66080cfb5f4dc049af34125981c4b0bf93de3e','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","8c871f50-02af-48de-a874-1e452d6effae"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Retry"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Retry
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/flaky'',
     headers: {X-Key: ''{{secrets.CALLS}}''}, retry: {attempts: 3, backoff: 1h, max_backoff: 2h}}
  - {id: tell, action: send_message, text: ''retried: {{steps.call.output.status}}''}
','507987fd213e06f883421f86b1f0963d682d360c1da41a05a621998f96ada3a521701cac6799b24c85756ce6c3dfddb76d7b1dcb34321c8a0f114b3108326138',88,'30620:8c871f50-02af-48de-a874-1e452d6effae','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','466f9b55e9426f9e9711a74d71b42f7d1ed799d1d6cb26159142d6a883e78006','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","6001fbff-63e6-46a6-a57a-fb338ff68f27"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Failed"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Failed
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/broken'', expect: 200}
  - {id: tell, action: send_message, text: mended}
','7f9ef71714b82eb7ca183470a66a13f6152c3501f2ec60a8453395fafd6409192452751cd16c58e5c150b174874c7eef668d5967573d9eaf0bf05b4d7e9d1063',92,'30620:6001fbff-63e6-46a6-a57a-fb338ff68f27','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','0089656e8d9dd58bd062bd7c3e973dee306386e7231b1acce56e15e55f74cc94','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","7999216d-dc47-4d5b-a266-420583da6991"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","In flight"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: In flight
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/slow''}
  - {id: tell, action: send_message, text: called again}
','f6495b8d68ed39d37f7b0cce8b3ba11aa7cac84cadf56d9df95095b45711a811cde5256d8f77efb8816e152aad9452570f8d25f7bb63f62f23a5bf5e6686e100',96,'30620:7999216d-dc47-4d5b-a266-420583da6991','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','87e7419b299ca6c39072b69505b814db2f7d14dff7bbe66788028830b05cc9c2','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","dae0bb8d-663b-4b6f-ba63-a8e967bbe99c"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Loop"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Loop
trigger: {on: manual}
steps:
  - id: each
    for_each: [a, b, c]
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: tell, action: send_message, text: ''item: {{item}}''}
','82f9d748b4ed27265f2c199ea49949f5041f75b2a82378d221957fcf09ebf8743fc24f8c50eb84232fdefde6146c73d43b59f825e68e63c8f3cbfff7c300031e',100,'30620:dae0bb8d-663b-4b6f-ba63-a8e967bbe99c','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e743a9e9e6a9ef196b227dddc4cab5a65d1bb10d948da51775c8c200a70de4ff','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","e5a413f0-7e83-46bd-b433-8cef5d6a2ede"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Child"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Child
trigger: {on: manual}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: name, action: set, values: {answer: from the child}}
','a0cbec3b859202401d12f3b5d066e463d763714e8574c62b9ecaecaf25efb58a1a4f1c6159b905e1340907458061e9ecda6ef9e1da6077d1dd53b07ef7615520',104,'30620:e5a413f0-7e83-46bd-b433-8cef5d6a2ede','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','9f474963f8b625d6969ad17b4895fdbbe3b79d7442c392dfaf9b1740a4db0419','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","6a7e75bb-3ee2-4395-bc13-49a0795d752e"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Parent"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Parent
trigger: {on: manual}
steps:
  - {id: call, action: run_workflow, workflow: Child}
  - {id: tell, action: send_message, text: ''parent: {{steps.call.output.vars.answer}}''}
','e5a97cca84d8822f6c416a35115b9d07572167e211fb87ac21cac648a70a8d67d75a928c78f1fbe86482a8aa64c1b6afd2fbbf4ab0ba2f67316fa2fc78eb0b8b',108,'30620:6a7e75bb-3ee2-4395-bc13-49a0795d752e','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','64df311b1e5d31de1723b28a1dae0127207c4219b60ad7e9cb32fc7bc9105958','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","5d9852b6-67f8-452f-8e80-7db6be532c91"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Queue"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Queue
trigger: {on: webhook, dedupe: ''{{payload.n}}''}
concurrency: {key: all, limit: 1}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''turn: {{payload.n}}''}
','6cdcd09af7f24523ce37e026d99f15ca5bf4d409d6a5fc8a9ab55c3f0226f94282f1963bdeef0d03f17b2246c610924a9a97123f9d2a5173963ab061a2cb701d',112,'30620:5d9852b6-67f8-452f-8e80-7db6be532c91','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','c8c34964fbed298172c1302a521d2d3d23a125d93a937a46218c5801ed0c6b45','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","8c7bebf9-b112-4eed-b69d-59bbf74a3ca1"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Signed"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Signed
trigger: {on: webhook, verify: {scheme: github, secret: HOOK}}
steps: [{id: tell, action: send_message, text: ''signed: {{payload.n}}''}]
','e9fad6ddb6886f7bcc28455e773e4d3d24c94465d15849c9220489b3ca3dc70e8ee6836da8ac28e688584f96ca26e5aeed5fbc972d339c6284d1dedf84317e7c',116,'30620:8c7bebf9-b112-4eed-b69d-59bbf74a3ca1','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','15d8151023f3c1b2a9035e9abc771ef62a011527d25cc9f08adb12159a16a14d','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","51735ba9-b857-4879-a306-4ca1bb2ce8bf"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Cron"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Cron
trigger: {on: schedule, cron: ''0 9 * * *'', timezone: Europe/Berlin}
steps: [{id: tell, action: send_message, text: cron}]
','9a4c3909e5f6088abd7f262b5e6cf46f982f1b4137d36c52b8293eee1665304e968181b2fd670629acd06ad3a25a82442fbd590a69aaa38b5264b7d4858ae553',120,'30620:51735ba9-b857-4879-a306-4ca1bb2ce8bf','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','61ca5ace23c5a88b72d367d6b478c3bb5e21147a00e177af68dc424d94678ee8','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798761600,30620,'[["d","e024d754-075b-4b7e-aa3c-43e2f0cf169a"],["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["name","Interval"],["actor","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','name: Interval
trigger: {on: schedule, interval: 20h}
steps: [{id: tell, action: send_message, text: interval}]
','a2e20392956533bfd546b8e8d529b2234ca1b0ca72a15ce298dc3decbd2794f6fe8856704462244a49abe259be5efacd0b0bb1033b88a8d43e90649d6f71e56e',124,'30620:e024d754-075b-4b7e-aa3c-43e2f0cf169a','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','cdc445c6b7c1efb302266d2db4f8788aeb2af844d79ee72a43849ef20fd96eb8','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798764600,39000,'[["d","baaf81ad-840f-5913-b062-b99672139504"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','','63d139fc55595368128eeb9b830f591aa4fa7419f3e636f753a3564b10f98ada3ec801d546d1ed6b251e6e514997269da0945b58a0fe83e7c755b36ee4a477cb',142,'39000:baaf81ad-840f-5913-b062-b99672139504','baaf81ad-840f-5913-b062-b99672139504',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','a338c2d8b09fb2ab42323705cae6a5e68b8ec5ff3536e65bf2a66c021131a5a3','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798764600,41001,'[["d","baaf81ad-840f-5913-b062-b99672139504"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"]]','','a3b5320dffa1d6a64a9d48ad9d87c49c96d9286217ad690796d60c05069e8ae2cdd9f8d6ea365d068857253b19725395be28e6f82b25531654988b17fa8ce7e8',143,'41001:baaf81ad-840f-5913-b062-b99672139504','baaf81ad-840f-5913-b062-b99672139504',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','c94e9decffda8fa23a9464e9666b4b9a88555c760588d05c3e2d43213a24b598','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798764600,44100,'[["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"],["h","baaf81ad-840f-5913-b062-b99672139504"],["nonce","145"]]','{"type":"member_added","channel_id":"baaf81ad-840f-5913-b062-b99672139504","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}','f4ac68a1475eafa885a66fa7f3a191996a57a98586db67eeac2618070b7c4a8e8843f749232fffba3642930b9836ababe14aba883fbaf031e893a6cd719add7c',146,'c94e9decffda8fa23a9464e9666b4b9a88555c760588d05c3e2d43213a24b598','baaf81ad-840f-5913-b062-b99672139504','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','c8c87582a1b8599f8118c8b961c108b362f41e9d3c11b7c171ff58c812b28e1d','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798764601,39001,'[["d","baaf81ad-840f-5913-b062-b99672139504"]]','','af860d0216852ff9873aaf30de1e1360824f047371cd06d9cd8c4c4a43f220c312cbfd8bde666de1f8549dc5476afac3be92e63efdb4295a55ced7e496eae330',147,'39001:baaf81ad-840f-5913-b062-b99672139504','baaf81ad-840f-5913-b062-b99672139504',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','f169eed097f291d917c47cf23830ae66f0da82b73b2b620048505560585eb16d','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798764601,39002,'[["d","baaf81ad-840f-5913-b062-b99672139504"],["p","d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","","member"]]','','5d641da7b93c66de303e153cf10d5476792b7493eca96f6b02178971a1c1d2924d4cf64845dbcb393c5e343f0f97960a7dd3f98aec59e54f99308aa988b22b84',148,'39002:baaf81ad-840f-5913-b062-b99672139504','baaf81ad-840f-5913-b062-b99672139504',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','93baf5d364b587303f39e98062680a39db847b9d4488124a94221f558f033034','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,39000,'[["d","6b6eb884-e9a5-57a9-ae19-f2e620e13726"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','df0a24e606b2577b9c30d618c7a2a918d6e06712a04e20b2bae0e796407ff80621cd0296f2068a6abf0f7d06ea36bc4465b80a67a1ff87a1e38410426d8569ac',221,'39000:6b6eb884-e9a5-57a9-ae19-f2e620e13726','6b6eb884-e9a5-57a9-ae19-f2e620e13726',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','0154fde6a09ee25024c6df0f1bceb9c3f1038e22cec2a4563182b27fc96ed3ec','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,41001,'[["d","6b6eb884-e9a5-57a9-ae19-f2e620e13726"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','b1ec6067e5bb153b8339599a28972dcdc69fd77ff531534afad480faba304a2635d677505933cc3a0dfa7fd17eec6ada22402bf385eeb59eb73470763e232f4d',222,'41001:6b6eb884-e9a5-57a9-ae19-f2e620e13726','6b6eb884-e9a5-57a9-ae19-f2e620e13726',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','10d1fefaabb5897511625031701612ed897c6ba9602b74e4610e2ddf90a691a9','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,44100,'[["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"],["h","6b6eb884-e9a5-57a9-ae19-f2e620e13726"],["nonce","224"]]','{"type":"member_added","channel_id":"6b6eb884-e9a5-57a9-ae19-f2e620e13726","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}','b667334d53e515dd546eca2e4be7d1d9e36ed33e0658b955a62cf56155cf6e8316dd3b0221e5a58ad2c8066f4144dc85e9ac0591a742c574962332c1df4260ae',225,'10d1fefaabb5897511625031701612ed897c6ba9602b74e4610e2ddf90a691a9','6b6eb884-e9a5-57a9-ae19-f2e620e13726','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','da78abf4c125301f485f8ab7a09cb64a2e8f90f6b0e8397b9856b299aeb4c720','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767001,39001,'[["d","6b6eb884-e9a5-57a9-ae19-f2e620e13726"]]','','d2bcf21369aeba2ca75bceb30f112cef07e057499841522704d51c393dd4dc3a54dccde2a0267030a2a11741b733c602e72da3a8f4ac7adcdd5bb6610a77f4f6',226,'39001:6b6eb884-e9a5-57a9-ae19-f2e620e13726','6b6eb884-e9a5-57a9-ae19-f2e620e13726',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e1109860ff419beb0f04c36a096082747ad0ca04ddc0038016cba6927bc93e35','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767001,39002,'[["d","6b6eb884-e9a5-57a9-ae19-f2e620e13726"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b","","member"]]','','945e70c88f9a1fd91e5a1be68f0d6f227ff68ecd827491036934bfbd9f15e6938648789fa30cb91163ab6307433b993faae3d32840f251c4ff63220f6498ec85',227,'39002:6b6eb884-e9a5-57a9-ae19-f2e620e13726','6b6eb884-e9a5-57a9-ae19-f2e620e13726',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','28ae013ac2e388c8eae756589bd11586e3cfc260892388d899913165b2d3636a','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,39000,'[["d","644d213d-edfa-5a1d-9103-7a2f6429b403"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','85c2d2ffc962e4d2ba0510f1d5be79f156b87ade38a030ea755b32bc975102d9c54b68fe8dc8899e8ddcb9f245e2b6062e45cdedddc0446483ff541b787536e2',231,'39000:644d213d-edfa-5a1d-9103-7a2f6429b403','644d213d-edfa-5a1d-9103-7a2f6429b403',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','4c4ccacce1ca52bc31c3acd99b6f9d2f54e5f4b9ed38d5419c5414529f609f6e','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,41001,'[["d","644d213d-edfa-5a1d-9103-7a2f6429b403"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"]]','','15cec5a5ab6a41714366552aaff3a97d83ffafc967b48e0af486427e40e38a40fedd69b44dfca3953ce7136faa461dd2825587067ffde5f0f496ab470867c986',232,'41001:644d213d-edfa-5a1d-9103-7a2f6429b403','644d213d-edfa-5a1d-9103-7a2f6429b403',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','37e08a3a1b598c371eb3febdbd4f56564b2adbecce6433649d37e9b8ff12eac3','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,44100,'[["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"],["h","644d213d-edfa-5a1d-9103-7a2f6429b403"],["nonce","234"]]','{"type":"member_added","channel_id":"644d213d-edfa-5a1d-9103-7a2f6429b403","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}','da43696d08460bf20924d959b183593a7fb868302ac13c2e67eba6956bd06e1cf230993129230bcbd6a82acb365d75f7d90d1d57b783a1912c16d26f057f182c',235,'37e08a3a1b598c371eb3febdbd4f56564b2adbecce6433649d37e9b8ff12eac3','644d213d-edfa-5a1d-9103-7a2f6429b403','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','93e57d06ff9a0460eaeebd9858509c844b4a756e9b09e06f92f2b84dfb49282b','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767001,39001,'[["d","644d213d-edfa-5a1d-9103-7a2f6429b403"]]','','a3d53377e1879a891e9d753ee1909d7261acb0de1401ce81fa2fea595ea39891b1a8880614e69ef84ba6801432a30c62571a3ed7b55ee44f5557ade485c8ec16',236,'39001:644d213d-edfa-5a1d-9103-7a2f6429b403','644d213d-edfa-5a1d-9103-7a2f6429b403',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','a394ca00d9fabe881592aa09de68f6742596883c3077cf260afd06467e290574','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767001,39002,'[["d","644d213d-edfa-5a1d-9103-7a2f6429b403"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b","","member"]]','','215f1633ccfcd44a42adea2431b7b85abcd318be62a96ff75dcc827643ea0b03dd6955e8a48b127802e77f9e919c0724a3d15233006c734022cd6a86a627a4d6',237,'39002:644d213d-edfa-5a1d-9103-7a2f6429b403','644d213d-edfa-5a1d-9103-7a2f6429b403',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','36294fe8727f61d2976cc236fdc502a802ee5ff90cd2244321eedef8b14033a5','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,39000,'[["d","b586c38f-a77c-53d9-bfca-d4654006aac6"],["name","DM"],["private"],["closed"],["t","dm"],["hidden"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"]]','','17bd74a7dd23cdd10a7cdecad80540880c3f6f34bafe4ba42e626d78358a1d28c4af2c576db3121c114133789233d4a124ea47e4ef64f5c0572b206a5445c3f4',241,'39000:b586c38f-a77c-53d9-bfca-d4654006aac6','b586c38f-a77c-53d9-bfca-d4654006aac6',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','8a9309e7b7398d4941831940812a3088eb2385e571bb8dfe77a0cb90cb142918','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,41001,'[["d","b586c38f-a77c-53d9-bfca-d4654006aac6"],["p","c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"]]','','ee7327039c6da93a76fac84cf205fd9fe0cf68037fd1abf6b0a45ab1e3fcb29fa57da5a3a1544dce592e846ed261b84d4f63430eb022985f9e352affc962a9a4',242,'41001:b586c38f-a77c-53d9-bfca-d4654006aac6','b586c38f-a77c-53d9-bfca-d4654006aac6',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','d957421e9ac2936c6c83a188ef2dd42df747e1661c80b4a0fc7c39355e906bce','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,44100,'[["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"],["h","b586c38f-a77c-53d9-bfca-d4654006aac6"],["nonce","244"]]','{"type":"member_added","channel_id":"b586c38f-a77c-53d9-bfca-d4654006aac6","actor":"c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773"}','988a9bed89e1aea458125144c53ff1bd65ad572f7e5793064b6ca0b6b32e9e15c8259a70bc2c51e6e2b771c3285242fc41558b924fdbcb2c58c6952d169221be',245,'d957421e9ac2936c6c83a188ef2dd42df747e1661c80b4a0fc7c39355e906bce','b586c38f-a77c-53d9-bfca-d4654006aac6','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','57e437afa6493347203cd7f03d6829084ec7f373bc50d734504d86087d73a180','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767001,39001,'[["d","b586c38f-a77c-53d9-bfca-d4654006aac6"]]','','f0c092a9c77a8dec112f7ab6af7f2962d9ef60356adc44ab138b3812d26d932614c7a8c5cec81c5ee18e84595d9e4146956da420f1894e94d79edb96419ae45a',246,'39001:b586c38f-a77c-53d9-bfca-d4654006aac6','b586c38f-a77c-53d9-bfca-d4654006aac6',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','9b5c5f45472bd896ac2b6b7f01d8fc84a6fab1efea9899ce3ab5abb87cb9c60c','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767001,39002,'[["d","b586c38f-a77c-53d9-bfca-d4654006aac6"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb","","member"]]','','705597a1c68b3c719548383eb8d870eef94a4afd98aa7915a14c1192f94b8248905a88b7ec4c6e1a46cd0fce80b20313e0bab3239a776487a068c912856bcdc4',247,'39002:b586c38f-a77c-53d9-bfca-d4654006aac6','b586c38f-a77c-53d9-bfca-d4654006aac6',NULL);
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','1e0a979421925048bb16b4a1441304f4887443333cd58b8dad76110d7249f159','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,46010,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["d","75af6b38a739b45d650947e19e2e28a7dcfcef4117f9869bc3da805e2e2e7556"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"]]','{"approval_id":"01a2cede-39c0-7448-afd2-96f73480d4f5","workflow_id":"ecb959b6-0dd5-4695-aed6-71e86c086003","run_id":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}','c8ff4ae4cee0e53d2d0364dcc00ea98742516c2f16c276c6caaf211ad3c545575ea6316cc733bbe9c4004673f816c76b9ae06b57cb57c71ffef22f5649d85d3a',252,'1e0a979421925048bb16b4a1441304f4887443333cd58b8dad76110d7249f159','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','78142dd7406b1589c794b5fc0907d189734eba5de292ed93a85b80e3ab32301c','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,46010,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["d","ea1738ef3ce5d7bb0662c48f32ac32eeb6624fc834736e4be71a0794b3c5d656"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"]]','{"approval_id":"01a2cede-39c0-7448-afd2-96f73480d4f5","workflow_id":"ecb959b6-0dd5-4695-aed6-71e86c086003","run_id":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}','4ad04046733066b9ff011ce22e44e7e100bd27387f325c17e101e73f4c2a6896ce9dbbf277179f0dcccd14c8dc3d5877f49e10b7ef0f0e7e681ae7e3d016cb5d',253,'78142dd7406b1589c794b5fc0907d189734eba5de292ed93a85b80e3ab32301c','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','46100ea4503e946445535f9a87bf6c9908a288e23d80e10389fb99a171201669','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,46010,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["d","6514eca1f9730ccee895521b423bc7a0187c68f4d8d1fff46c3c996d80f0df71"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"]]','{"approval_id":"01a2cede-39c0-7448-afd2-96f73480d4f5","workflow_id":"ecb959b6-0dd5-4695-aed6-71e86c086003","run_id":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd","step_id":"gate","message":"Refund refunded?","expires_at":1798853400}','41ee28e0fc48f85305d67e3d72a2ac965d67357ec3227da416360580e6fe8e01b32211cdf571c33460d20ce4354f906db6b61b06eb16f3347b3a5e0a3088ac7d',254,'46100ea4503e946445535f9a87bf6c9908a288e23d80e10389fb99a171201669','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','fbcc30efc0d1fc7874f4edfcf24823176652cd47b6309728904140b777885ac1','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,46010,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["d","2346288ec109891c6ea7c9cae78d5aa40d6503c82c244325362e56ff3cb4b093"],["p","aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b"]]','{"approval_id":"01a2cede-39c0-7f30-b070-9991b2ed03cd","workflow_id":"ecb959b6-0dd5-4695-aed6-71e86c086003","run_id":"01a2cede-39c0-76c0-b68b-552b09825f8c","step_id":"gate","message":"Refund kept?","expires_at":1798853400}','0491416e0317546aa34ef247079323d91d80aa0a2613ae03e401c25820c80ff0452319e16d26215de3b57225ff44cab5c44ac0dfc7271a901b1dc555508d55c0',271,'fbcc30efc0d1fc7874f4edfcf24823176652cd47b6309728904140b777885ac1','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','b0af54eec60eed4b5562bad8366706e8e2bc581b0e736f9482dc93b59ff1b008','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,46010,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["d","4b9c4ccd407544348bcbf4a6923429af58b6b6f0e8b7ebb9096de3702221a677"],["p","698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b"]]','{"approval_id":"01a2cede-39c0-7f30-b070-9991b2ed03cd","workflow_id":"ecb959b6-0dd5-4695-aed6-71e86c086003","run_id":"01a2cede-39c0-76c0-b68b-552b09825f8c","step_id":"gate","message":"Refund kept?","expires_at":1798853400}','c0681610d19ec67c8c136351ec26697f21a9e061a8a59cd87a91dc6b9fa7d2b83fb85d7cb33565f7bf02057c919dc9861a6dab0fab724db23570c34717280b7a',272,'b0af54eec60eed4b5562bad8366706e8e2bc581b0e736f9482dc93b59ff1b008','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b');
INSERT INTO "relay_event" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','049d12206c8fb05a47258bf9b82741d0bd5dc403d605219b207d8886e30a28bf','c4e65eb95be4624508bf7c82485a1199744f35932e0276a0132f33a4a2909773',1798767000,46010,'[["h","3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa"],["d","5954b2e90faa8b2918a9ea487f87a12c63ef791646e4b6e19fa8868f8721ccd5"],["p","fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb"]]','{"approval_id":"01a2cede-39c0-7f30-b070-9991b2ed03cd","workflow_id":"ecb959b6-0dd5-4695-aed6-71e86c086003","run_id":"01a2cede-39c0-76c0-b68b-552b09825f8c","step_id":"gate","message":"Refund kept?","expires_at":1798853400}','f3108ac9ca1ff5d188d47fa5d934bd5fd32ffb63ae98273486d9e4e86e3ef714cbe0f0d851a23d4f6f6db4954523519b770ebd07b1b761f30dbd3e22a6cfc357',273,'049d12206c8fb05a47258bf9b82741d0bd5dc403d605219b207d8886e30a28bf','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb');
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
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7441-9fa8-69d32489d38b',128,'2fe20b6c-13da-4df2-a403-768e74d290e2',1,'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2ce8b-d400-7fd9-8282-b0b905bf1b00','manual','waiting',1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"deliver","entity":{"machine":"order","id":"doubted","state":"paid","seq":2}}],"entries":1}','null',0,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7fe6-985c-23e5062ed66b',133,'dae0bb8d-663b-4b6f-ba63-a8e967bbe99c',1,'4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2ce8b-d400-7c5a-868b-29436a334b97','manual','waiting',1798761600000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{"loop":{"count":3,"next":2,"current":1}},{"owner":"each"}],"open":[{"entry":3,"step":"rest","items":[1]}],"entries":3,"traced_bytes":175}','null',135,NULL,157);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7955-be42-18de568a5df9',158,'86050333-28cc-49dc-82e8-f7d6132df3d1',1,'c24ea32ffcbb5bb2aad0cc52e6f5da4750fe955c5798ab2a08bbfb145cd6a8df','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-7140-b2c1-be26c0297cda','manual','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{"at":1}],"open":[{"entry":2,"step":"rest"}],"entries":2,"traced_bytes":86}','null',162,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-79d1-a7ae-58e6da33fdf3',164,'0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244',1,'d4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-7b68-9ca6-e111a1acaea1','manual','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{"at":1}],"open":[{"entry":2,"step":"reply"}],"entries":2,"traced_bytes":136}','null',172,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7a7a-9674-82ff2c6f82bc',174,'357946b7-fe51-4a23-b4c8-4647c7c10fa5',1,'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-77cf-a1d2-6a8499d79e55','manual','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{"at":1}],"open":[{"entry":2,"step":"back"}],"entries":2,"traced_bytes":239}','null',0,NULL,181);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7684-ac97-a7320c717710',182,'6bf34393-b6b6-4150-936f-9ca20b008678',1,'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-7c09-af02-63770017c106','manual','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"never"}],"entries":1}','null',0,NULL,186);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7da0-8253-e86116307514',188,'8c871f50-02af-48de-a874-1e452d6effae',1,'5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-74da-926c-3962eae179bb','manual','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"call","attempt":2}],"entries":1}','null',0,NULL,192);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-790a-a484-3df1affbcf41',193,'6001fbff-63e6-46a6-a57a-fb338ff68f27',1,'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-7798-a1d9-801588a02333','manual','failed',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[],"entries":1,"ending":{"status":"failed","failure":{"code":"http_status","message":"the service answered 500","step":"call"}},"retry_from":{"frames":[{}]},"traced_bytes":131}','{"code":"http_status","message":"the service answered 500","step":"call"}',0,1798767000000,198);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7885-965e-f18beacd8078',201,'6a7e75bb-3ee2-4395-bc13-49a0795d752e',1,'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-752f-bff9-eeabc9b14152','manual','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"call"}],"entries":1}','null',0,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7e46-946c-cd5075901ddb',203,'e5a413f0-7e83-46bd-b433-8cef5d6a2ede',1,'755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','run:01a2cede-39c0-7885-965e-f18beacd8078:1','run_workflow','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','["6a7e75bb-3ee2-4395-bc13-49a0795d752e"]','01a2cede-39c0-7885-965e-f18beacd8078','01a2cede-39c0-7885-965e-f18beacd8078:1',NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"rest"}],"entries":1}','null',0,NULL,206);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c72-97d8-0977dbd8d905',209,'2fe20b6c-13da-4df2-a403-768e74d290e2',1,'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-79ca-abd2-82ab7cdb2fa0','manual','waiting',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"deliver","entity":{"machine":"order","id":"reserved","state":"paid","seq":2}}],"entries":1}','null',0,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c70-beeb-47ebc5fa17bd',216,'ecb959b6-0dd5-4695-aed6-71e86c086003',1,'59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-7575-82f4-406d98177801','manual','waiting_approval',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"gate","entity":{"machine":"order","id":"refunded","state":"paid","seq":2}}],"entries":1}','null',0,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-76c0-b68b-552b09825f8c',259,'ecb959b6-0dd5-4695-aed6-71e86c086003',1,'59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-708b-9660-1900691c40fd','manual','waiting_approval',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"gate","entity":{"machine":"order","id":"kept","state":"paid","seq":2}}],"entries":1}','null',0,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7f22-9cc0-e3ff46f334c9',275,'5d9852b6-67f8-452f-8e80-7db6be532c91',1,'695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','webhook:6b86b273ff34fce19d6b804eff5a3f57','webhook','waiting',1798767000000,NULL,'[]',NULL,NULL,'5ef5ef0364b6939c4ca61f34b393f7b3','held','{"frames":[{}],"open":[{"entry":1,"step":"rest"}],"entries":1}','null',0,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-77e2-a7c6-bbab966bd445',277,'5d9852b6-67f8-452f-8e80-7db6be532c91',1,'695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','webhook:d4735e3a265e16eee03f59718b9b5d03','webhook','pending',1798767000000,NULL,'[]',NULL,NULL,'5ef5ef0364b6939c4ca61f34b393f7b3','queued','{}','null',0,NULL,NULL);
INSERT INTO "run" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7849-9248-909eec660f80',281,'7999216d-dc47-4d5b-a266-420583da6991',1,'d13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489','3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','manual:01a2cede-39c0-7dfa-bdc2-20c0d7323306','manual','running',1798767000000,'d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]',NULL,NULL,NULL,NULL,'{"frames":[{}],"open":[{"entry":1,"step":"call"}],"entries":1}','null',0,NULL,NULL);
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
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7441-9fa8-69d32489d38b',1,'deliver','transition','[]','waiting',1798761600000,NULL,1,'{"event":"deliver"}','null','null','["the machine''s effect is called with the Idempotency-Key 1a5ddbd8-39d6-5450-887b-f54993c6b728"]',NULL,129,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7fe6-985c-23e5062ed66b',1,'rest','delay','[0]','completed',1798761600000,1798765200000,1,'{"duration":3600}','{"slept_secs":3600}','null','[]',NULL,134,151);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7fe6-985c-23e5062ed66b',2,'tell','send_message','[0]','completed',1798765200000,1798765200000,1,'{"text":"item: a","reply_in_thread":false}','{"sent":true,"event_id":"49e5dc54da3922923a17c7e2d47cf9586da7720a83c0ddb376d240f82d8275d1"}','null','[]',NULL,152,155);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7fe6-985c-23e5062ed66b',3,'rest','delay','[1]','waiting',1798765200000,NULL,1,'{"duration":3600}','null','null','[]',1798768800000,156,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7955-be42-18de568a5df9',1,'name','set','[]','completed',1798767000000,1798767000000,1,'{"values":{"word":"größe 🚨"},"compute":{"n":42}}','{"word":"größe 🚨","n":42}','null','[]',NULL,159,160);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7955-be42-18de568a5df9',2,'rest','delay','[]','waiting',1798767000000,NULL,1,'{"duration":10800}','null','null','[]',1798777800000,161,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-79d1-a7ae-58e6da33fdf3',1,'ask','send_message','[]','completed',1798767000000,1798767000000,1,'{"text":"Anyone?","reply_in_thread":false}','{"sent":true,"event_id":"81141736830ca40b2e33d750173e853ad78fc8b163123cd8968f2407b38732b1"}','null','[]',NULL,166,169);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-79d1-a7ae-58e6da33fdf3',2,'reply','wait_for','[]','waiting',1798767000000,NULL,1,'{"on":"message_posted","to":[]}','null','null','["waiting for message_posted"]',1830389400000,170,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7a7a-9674-82ff2c6f82bc',1,'call','call_webhook','[]','completed',1798767000000,1798767000000,1,'{"url":"https://shop.example/job","method":"POST","body":"https://flows.example/c/f572c6c1-6734-40b9-84af-e38fce94bd8d/hooks/runs/01a2cede-39c0-7a7a-9674-82ff2c6f82bc/redacted"}','{"status":200,"ok":true,"body":"","json":null,"headers":{}}','null','[]',NULL,175,178);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7a7a-9674-82ff2c6f82bc',2,'back','wait_for','[]','waiting',1798767000000,NULL,1,'{"on":"webhook","to":[]}','null','null','["waiting for webhook"]',1830389400000,179,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7684-ac97-a7320c717710',1,'never','wait_for','[]','waiting',1798767000000,NULL,1,'{"on":"reaction_added","emoji":"eyes","to":[]}','null','null','["waiting for reaction_added"]',1830389400000,184,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7da0-8253-e86116307514',1,'call','call_webhook','[]','waiting',1798767000000,NULL,1,'{"url":"https://shop.example/flaky","method":"POST","headers":{"X-Key":"redacted"}}','null','null','["attempt 1 failed: the service answered 503"]',1798770985522,189,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-790a-a484-3df1affbcf41',1,'call','call_webhook','[]','failed',1798767000000,1798767000000,1,'{"url":"https://shop.example/broken","method":"POST","expect":[200]}','{"status":500,"ok":false,"body":"","json":null,"headers":{}}','{"code":"http_status","message":"the service answered 500","step":"call"}','[]',NULL,194,197);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7885-965e-f18beacd8078',1,'call','run_workflow','[]','waiting',1798767000000,NULL,1,'{"workflow":"Child","wait":true}','null','null','["waiting for run 01a2cede-39c0-7e46-946c-cd5075901ddb"]',NULL,202,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7e46-946c-cd5075901ddb',1,'rest','delay','[]','waiting',1798767000000,NULL,1,'{"duration":10800}','null','null','[]',1798777800000,205,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c72-97d8-0977dbd8d905',1,'deliver','transition','[]','waiting',1798767000000,NULL,1,'{"event":"deliver"}','null','null','["the machine''s effect is called with the Idempotency-Key 23da0f14-f8cc-53d4-8555-5370c265073f"]',NULL,210,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c70-beeb-47ebc5fa17bd',1,'gate','request_approval','[]','waiting_approval',1798767000000,NULL,1,'{"from":["@finance"],"message":"Refund refunded?","timeout":86400,"quorum":1,"remind":36000,"for":"refund"}','{"approval_id":"01a2cede-39c0-7448-afd2-96f73480d4f5","event_id":"00fa6d530f1f369f8750251b5b3bd42fdd72502774a7a0a35a4c112d0fde1f8c"}','null','[]',1798803000000,217,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-76c0-b68b-552b09825f8c',1,'gate','request_approval','[]','waiting_approval',1798767000000,NULL,1,'{"from":["@finance"],"message":"Refund kept?","timeout":86400,"quorum":1,"remind":36000,"for":"refund"}','{"approval_id":"01a2cede-39c0-7f30-b070-9991b2ed03cd","event_id":"53d331ab73e87fe783ec96b29b06297278b2b563e0b36963aa6762c8c2a6e618"}','null','[]',1798803000000,260,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7f22-9cc0-e3ff46f334c9',1,'rest','delay','[]','waiting',1798767000000,NULL,1,'{"duration":10800}','null','null','[]',1798777800000,276,0);
INSERT INTO "run_step" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7849-9248-909eec660f80',1,'call','call_webhook','[]','running',1798767000000,NULL,1,'{"url":"https://shop.example/slow","method":"POST"}','null','null','[]',NULL,282,0);
CREATE TABLE run_value (
    community TEXT NOT NULL,
    run TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (community, run, name)
);
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7441-9fa8-69d32489d38b','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"doubted"},"headers":{},"inputs":{"order":"doubted"},"workflow":{"id":"2fe20b6c-13da-4df2-a403-768e74d290e2","name":"Deliver"},"entity":{"machine":"order","id":"doubted","state":"paid","seq":2},"run":{"id":"01a2ce8b-d400-7441-9fa8-69d32489d38b"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7fe6-985c-23e5062ed66b','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"dae0bb8d-663b-4b6f-ba63-a8e967bbe99c","name":"Loop"},"run":{"id":"01a2ce8b-d400-7fe6-985c-23e5062ed66b"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7fe6-985c-23e5062ed66b','items:each','["a","b","c"]');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7955-be42-18de568a5df9','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"86050333-28cc-49dc-82e8-f7d6132df3d1","name":"Delay"},"run":{"id":"01a2cede-39c0-7955-be42-18de568a5df9"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7955-be42-18de568a5df9','vars:n','42');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7955-be42-18de568a5df9','vars:word','"größe 🚨"');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-79d1-a7ae-58e6da33fdf3','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244","name":"Waits"},"entity":{"machine":"order","id":"watched","state":"initiated","seq":1},"run":{"id":"01a2cede-39c0-79d1-a7ae-58e6da33fdf3"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-79d1-a7ae-58e6da33fdf3','steps:ask','{"output":{"sent":true,"event_id":"81141736830ca40b2e33d750173e853ad78fc8b163123cd8968f2407b38732b1"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7a7a-9674-82ff2c6f82bc','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"357946b7-fe51-4a23-b4c8-4647c7c10fa5","name":"Resume"},"run":{"id":"01a2cede-39c0-7a7a-9674-82ff2c6f82bc","resume_url":"https://flows.example/c/f572c6c1-6734-40b9-84af-e38fce94bd8d/hooks/runs/01a2cede-39c0-7a7a-9674-82ff2c6f82bc/bedd623d04d4c823de1ea4ae47a5de37b58d2e58"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7684-ac97-a7320c717710','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"6bf34393-b6b6-4150-936f-9ca20b008678","name":"Abort"},"run":{"id":"01a2cede-39c0-7684-ac97-a7320c717710"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7da0-8253-e86116307514','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"8c871f50-02af-48de-a874-1e452d6effae","name":"Retry"},"run":{"id":"01a2cede-39c0-7da0-8253-e86116307514"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-790a-a484-3df1affbcf41','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"6001fbff-63e6-46a6-a57a-fb338ff68f27","name":"Failed"},"run":{"id":"01a2cede-39c0-790a-a484-3df1affbcf41"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7885-965e-f18beacd8078','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"6a7e75bb-3ee2-4395-bc13-49a0795d752e","name":"Parent"},"run":{"id":"01a2cede-39c0-7885-965e-f18beacd8078"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7e46-946c-cd5075901ddb','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"e5a413f0-7e83-46bd-b433-8cef5d6a2ede","name":"Child"},"run":{"id":"01a2cede-39c0-7e46-946c-cd5075901ddb"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c72-97d8-0977dbd8d905','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"reserved"},"headers":{},"inputs":{"order":"reserved"},"workflow":{"id":"2fe20b6c-13da-4df2-a403-768e74d290e2","name":"Deliver"},"entity":{"machine":"order","id":"reserved","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-7c72-97d8-0977dbd8d905"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c70-beeb-47ebc5fa17bd','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"refunded"},"headers":{},"inputs":{"order":"refunded"},"workflow":{"id":"ecb959b6-0dd5-4695-aed6-71e86c086003","name":"Refund"},"entity":{"machine":"order","id":"refunded","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-7c70-beeb-47ebc5fa17bd"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-76c0-b68b-552b09825f8c','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{"order":"kept"},"headers":{},"inputs":{"order":"kept"},"workflow":{"id":"ecb959b6-0dd5-4695-aed6-71e86c086003","name":"Refund"},"entity":{"machine":"order","id":"kept","state":"paid","seq":2},"run":{"id":"01a2cede-39c0-76c0-b68b-552b09825f8c"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7f22-9cc0-e3ff46f334c9','start:roots','{"trigger":{"text":"","author":"","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false},"payload":{"n":1},"headers":{"host":"127.0.0.1:44415","accept":"*/*","accept_encoding":"gzip, deflate","user_agent":"Python/3.11 aiohttp/3.14.5","content_length":"8","content_type":"text/plain; charset=utf-8"},"inputs":{},"workflow":{"id":"5d9852b6-67f8-452f-8e80-7db6be532c91","name":"Queue"},"run":{"id":"01a2cede-39c0-7f22-9cc0-e3ff46f334c9"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-77e2-a7c6-bbab966bd445','start:roots','{"trigger":{"text":"","author":"","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false},"payload":{"n":2},"headers":{"host":"127.0.0.1:44415","accept":"*/*","accept_encoding":"gzip, deflate","user_agent":"Python/3.11 aiohttp/3.14.5","content_length":"8","content_type":"text/plain; charset=utf-8"},"inputs":{},"workflow":{"id":"5d9852b6-67f8-452f-8e80-7db6be532c91","name":"Queue"},"run":{"id":"01a2cede-39c0-77e2-a7c6-bbab966bd445"}}');
INSERT INTO "run_value" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7849-9248-909eec660f80','start:roots','{"trigger":{"text":"","author":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109","channel_id":"3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa","timestamp":"","emoji":"","message_id":"","is_reply":false,"author_name":"Administrator"},"payload":{},"headers":{},"inputs":{},"workflow":{"id":"7999216d-dc47-4d5b-a266-420583da6991","name":"In flight"},"run":{"id":"01a2cede-39c0-7849-9248-909eec660f80"}}');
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
INSERT INTO "secret" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','order','SHOP',56,'v1:UdNFo/Bx+PZoGQBMCxvP5WLWuRge0Ued/rw3gNWy5n+/AgdwXw/IztoEDJIX5xd9','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]','[]',1798761600000,NULL,NULL);
INSERT INTO "secret" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','','CALLS',58,'v1:j1tOnHhUTHn+h3dvMCcXrZ9VJ9m3UrhQMWTbrYqHhtJT1e9jb22pV36sdQ1UAA==','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','["shop.example"]','[]',1798761600000,NULL,NULL);
INSERT INTO "secret" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','','HOOK',60,'v1:02rroKMVTE/En+5fGphvuarLuXHMFmcJS8DJbje80eVycqn/pJti9f2qGnBbrA==','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','[]','[]',1798761600000,NULL,NULL);
CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "setting" VALUES('key_fingerprint','7f52c5169b012eec');
CREATE TABLE summons (
    community TEXT NOT NULL,
    member TEXT NOT NULL,
    chain TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (community, member)
);
INSERT INTO "summons" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b','["ecb959b6-0dd5-4695-aed6-71e86c086003"]',1798767000000);
INSERT INTO "summons" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b','["ecb959b6-0dd5-4695-aed6-71e86c086003"]',1798767000000);
INSERT INTO "summons" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','fe3cf7b537ccf12305f8618f883fa516eb826291ed4a627de15edfc59fee8ccb','["ecb959b6-0dd5-4695-aed6-71e86c086003"]',1798767000000);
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
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','schedule:51735ba9-b857-4879-a306-4ca1bb2ce8bf','schedule',1798790400000,NULL,0,'{"workflow":"51735ba9-b857-4879-a306-4ca1bb2ce8bf","signature":"cron 0 9 * * * Europe/Berlin","after":1798761600000}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','schedule:e024d754-075b-4b7e-aa3c-43e2f0cf169a','schedule',1798833600000,NULL,0,'{"workflow":"e024d754-075b-4b7e-aa3c-43e2f0cf169a","signature":"interval 72000","after":1798761600000}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','hold:order/doubted/3','effect',4611686018427387904,NULL,1,'{"machine":"order","entity":"doubted","reservation":3,"waiter":"01a2ce8b-d400-7441-9fa8-69d32489d38b:1","approval":null,"attempts":2,"ambiguous":true,"chain":["2fe20b6c-13da-4df2-a403-768e74d290e2"],"requester":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7441-9fa8-69d32489d38b:1','wait',4611686018427387904,'01a2ce8b-d400-7441-9fa8-69d32489d38b',0,'{"entry":1,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2ce8b-d400-7fe6-985c-23e5062ed66b:3','wait',1798768800000,'01a2ce8b-d400-7fe6-985c-23e5062ed66b',0,'{"entry":3,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7955-be42-18de568a5df9:2','wait',1798777800000,'01a2cede-39c0-7955-be42-18de568a5df9',0,'{"entry":2,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-79d1-a7ae-58e6da33fdf3:2','wait',1830389400000,'01a2cede-39c0-79d1-a7ae-58e6da33fdf3',0,'{"entry":2,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7a7a-9674-82ff2c6f82bc:2','wait',1830389400000,'01a2cede-39c0-7a7a-9674-82ff2c6f82bc',0,'{"entry":2,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7684-ac97-a7320c717710:1','wait',1830389400000,'01a2cede-39c0-7684-ac97-a7320c717710',0,'{"entry":1,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7da0-8253-e86116307514:1','call',1798770985522,'01a2cede-39c0-7da0-8253-e86116307514',1,'{"entry":1,"own":null}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7885-965e-f18beacd8078:1','wait',4611686018427387904,'01a2cede-39c0-7885-965e-f18beacd8078',0,'{"entry":1,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7e46-946c-cd5075901ddb:1','wait',1798777800000,'01a2cede-39c0-7e46-946c-cd5075901ddb',0,'{"entry":1,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','hold:order/reserved/3','effect',1798770000000,NULL,1,'{"machine":"order","entity":"reserved","reservation":3,"waiter":"01a2cede-39c0-7c72-97d8-0977dbd8d905:1","approval":null,"attempts":1,"ambiguous":true,"chain":["2fe20b6c-13da-4df2-a403-768e74d290e2"],"requester":"d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109"}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c72-97d8-0977dbd8d905:1','wait',4611686018427387904,'01a2cede-39c0-7c72-97d8-0977dbd8d905',0,'{"entry":1,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7c70-beeb-47ebc5fa17bd:1','wait',1798803000000,'01a2cede-39c0-7c70-beeb-47ebc5fa17bd',0,'{"entry":1,"own":{"approval":"01a2cede-39c0-7448-afd2-96f73480d4f5","reminders":0}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-76c0-b68b-552b09825f8c:1','wait',1798803000000,'01a2cede-39c0-76c0-b68b-552b09825f8c',0,'{"entry":1,"own":{"approval":"01a2cede-39c0-7f30-b070-9991b2ed03cd","reminders":0}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7f22-9cc0-e3ff46f334c9:1','wait',1798777800000,'01a2cede-39c0-7f22-9cc0-e3ff46f334c9',0,'{"entry":1,"own":{}}','null',NULL,0,0);
INSERT INTO "task" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','01a2cede-39c0-7849-9248-909eec660f80:1','call',1798767010000,'01a2cede-39c0-7849-9248-909eec660f80',1,'{"entry":1,"own":null}','null','eec61ac8c5b22114',284,1);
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
INSERT INTO "token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','d815b187738b67cd5d76e233d20d6469598a157239839a5556b3474e1059b60d','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000);
INSERT INTO "token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','8de8c2d4d209abd540043b026317d521765a7e82a5480313000e5fc2f22ca5bf','aaa66a03161d177c74b96581e457ffeb1cb80941efd95c0219de47bfe555d52b','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000);
INSERT INTO "token" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','90c2597f808407d5d85e93cf7f464bbd1afb9861d4bcc353b8f1ad2101a92cc1','698d3c3c3f366379c589db22e67998cad709ddf7e16ae22bc9dcdb6d5a0a9c2b','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000);
INSERT INTO "token" VALUES('fbc4bc0f-923f-4fde-a4d4-6d74bfe09077','d6548ad5a84bfa22b551bba29d320ff7a14a30fc2f748f8e4da5026280c15295','ecd82c737a6fa9b112aca2b59a4340e674de2a1cb553078fe68c27374752117b','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000);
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
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','86050333-28cc-49dc-82e8-f7d6132df3d1',62,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Delay',2,'c4c1c0309d2cc816f77b3ebaa60370169b7dcd07d7ca5af103e7c2d94e75f150','manual',1,1798761600000,1798767000000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','ecb959b6-0dd5-4695-aed6-71e86c086003',66,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Refund',1,'59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','2fe20b6c-13da-4df2-a403-768e74d290e2',70,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Deliver',1,'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244',74,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Waits',1,'d4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','357946b7-fe51-4a23-b4c8-4647c7c10fa5',78,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Resume',1,'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6bf34393-b6b6-4150-936f-9ca20b008678',82,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Abort',1,'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','8c871f50-02af-48de-a874-1e452d6effae',86,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Retry',1,'5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6001fbff-63e6-46a6-a57a-fb338ff68f27',90,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Failed',1,'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,1,1798767000000,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','7999216d-dc47-4d5b-a266-420583da6991',94,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','In flight',1,'d13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','dae0bb8d-663b-4b6f-ba63-a8e967bbe99c',98,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Loop',1,'4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e5a413f0-7e83-46bd-b433-8cef5d6a2ede',102,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Child',1,'755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6a7e75bb-3ee2-4395-bc13-49a0795d752e',106,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Parent',1,'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903','manual',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','5d9852b6-67f8-452f-8e80-7db6be532c91',110,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Queue',1,'695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72','webhook',1,1798761600000,1798761600000,NULL,NULL,0,NULL,'b29e11afc3c4bd44048a10462461a9426645d3707bc3d58255518739f0c7f047',NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','8c7bebf9-b112-4eed-b69d-59bbf74a3ca1',114,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Signed',1,'e29eac61d8d9bbce496ea5b1bb603ba456016b4f790d82482dfc6e07d2ee674d','webhook',1,1798761600000,1798761600000,NULL,NULL,0,NULL,'4b90f6621d89ea80f491f1e07bb60e2eec6c956b011077a890e8c10ee32e1ad4',NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','51735ba9-b857-4879-a306-4ca1bb2ce8bf',118,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Cron',1,'a2771c125d13ed6a069bca2812f0e43aca717c84ad2d673278083c6ae7a1757e','schedule',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
INSERT INTO "workflow" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e024d754-075b-4b7e-aa3c-43e2f0cf169a',122,'3ae2e3cd-a5ba-44d9-83a8-fd10248a99aa','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109','Interval',1,'c7c7deddb0890993220d1d4f3dc886a71da81414846e15df991116159636e42a','schedule',1,1798761600000,1798761600000,NULL,NULL,0,NULL,NULL,NULL,NULL,0,NULL,0);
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
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','86050333-28cc-49dc-82e8-f7d6132df3d1',1,'c24ea32ffcbb5bb2aad0cc52e6f5da4750fe955c5798ab2a08bbfb145cd6a8df','name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''slept: {{vars.word}} {{vars.n}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,63);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','ecb959b6-0dd5-4695-aed6-71e86c086003',1,'59711bd69ad6d8bad64ff489d7c9e709bdb2a4d73ada12731ac2c92bb95005f0','name: Refund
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
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,67);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','2fe20b6c-13da-4df2-a403-768e74d290e2',1,'b8d4b84fe45fa996c5af85b5ba92030c5aaf359d007abdc06f9c6acfb014606c','name: Deliver
trigger: {on: manual}
inputs: {order: {type: string}}
entity: {machine: order, id: ''{{inputs.order}}'', state: paid}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: ''delivered: {{entity.id}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,71);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','0a6b7dd7-c3cf-4c0c-b0de-4bf1c2d09244',1,'d4886662372e4dc79f478cf1afbdba756f8c5766707460768be4c736188b5d37','name: Waits
trigger: {on: manual}
entity: {machine: order, id: watched, state: initiated, create: true}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: paid, action: wait_for, on: entity_changed, to: paid}
  - {id: tell, action: send_message, text: ''heard: {{steps.reply.output.text}}, {{entity.state}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,75);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','357946b7-fe51-4a23-b4c8-4647c7c10fa5',1,'dedb9cf56b7a6cbc2c8684b00c6e0c9843872898c780f0b0919e03e2c9426d87','name: Resume
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/job'', body: ''{{run.resume_url}}''}
  - {id: back, action: wait_for, on: webhook}
  - {id: tell, action: send_message, text: ''resumed: {{steps.back.output.payload.n}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,79);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6bf34393-b6b6-4150-936f-9ca20b008678',1,'fa4893ef320f750cbcc21dce5e2860ba39c9de260717487bbc61a42c362a4068','name: Abort
trigger: {on: manual}
cancel_on: {on: message_posted, match: ''event.text == "abort"''}
steps: [{id: never, action: wait_for, on: reaction_added, emoji: eyes}]
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,83);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','8c871f50-02af-48de-a874-1e452d6effae',1,'5ea62dde6886c04ef4df75242464bc66ce13c7631c3cd64d7919c09e02ba03d8','name: Retry
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/flaky'',
     headers: {X-Key: ''{{secrets.CALLS}}''}, retry: {attempts: 3, backoff: 1h, max_backoff: 2h}}
  - {id: tell, action: send_message, text: ''retried: {{steps.call.output.status}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,87);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6001fbff-63e6-46a6-a57a-fb338ff68f27',1,'e818f37ed49e4ef8344085107b4517cbbfd0a9620b30f72c5c00e688a5f83637','name: Failed
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/broken'', expect: 200}
  - {id: tell, action: send_message, text: mended}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,91);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','7999216d-dc47-4d5b-a266-420583da6991',1,'d13afb676b5c6918463386a9a2b2c6261d3b8e547520d3396c0e20700e468489','name: In flight
trigger: {on: manual}
steps:
  - {id: call, action: call_webhook, url: ''https://shop.example/slow''}
  - {id: tell, action: send_message, text: called again}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,95);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','dae0bb8d-663b-4b6f-ba63-a8e967bbe99c',1,'4d87c135c9a84c5903d87aef8c00fcb9fa1e9aa3641de621cf4caa5bf20f9127','name: Loop
trigger: {on: manual}
steps:
  - id: each
    for_each: [a, b, c]
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: tell, action: send_message, text: ''item: {{item}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,99);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e5a413f0-7e83-46bd-b433-8cef5d6a2ede',1,'755dff21bc30be21d1d30c9f2c477f1f064d62d8472a2fa0784507f04a41371b','name: Child
trigger: {on: manual}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: name, action: set, values: {answer: from the child}}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,103);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','6a7e75bb-3ee2-4395-bc13-49a0795d752e',1,'dc62999bcaec080a23fca5d72fab20edad68fcaaabe00deb1be60a015377a903','name: Parent
trigger: {on: manual}
steps:
  - {id: call, action: run_workflow, workflow: Child}
  - {id: tell, action: send_message, text: ''parent: {{steps.call.output.vars.answer}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,107);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','5d9852b6-67f8-452f-8e80-7db6be532c91',1,'695d919d137345386cdc231f41b03318b136112d494d2b74dd71c00815862d72','name: Queue
trigger: {on: webhook, dedupe: ''{{payload.n}}''}
concurrency: {key: all, limit: 1}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''turn: {{payload.n}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,111);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','8c7bebf9-b112-4eed-b69d-59bbf74a3ca1',1,'e29eac61d8d9bbce496ea5b1bb603ba456016b4f790d82482dfc6e07d2ee674d','name: Signed
trigger: {on: webhook, verify: {scheme: github, secret: HOOK}}
steps: [{id: tell, action: send_message, text: ''signed: {{payload.n}}''}]
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,115);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','51735ba9-b857-4879-a306-4ca1bb2ce8bf',1,'a2771c125d13ed6a069bca2812f0e43aca717c84ad2d673278083c6ae7a1757e','name: Cron
trigger: {on: schedule, cron: ''0 9 * * *'', timezone: Europe/Berlin}
steps: [{id: tell, action: send_message, text: cron}]
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,119);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','e024d754-075b-4b7e-aa3c-43e2f0cf169a',1,'c7c7deddb0890993220d1d4f3dc886a71da81414846e15df991116159636e42a','name: Interval
trigger: {on: schedule, interval: 20h}
steps: [{id: tell, action: send_message, text: interval}]
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798761600000,123);
INSERT INTO "workflow_version" VALUES('f572c6c1-6734-40b9-84af-e38fce94bd8d','86050333-28cc-49dc-82e8-f7d6132df3d1',2,'c4c1c0309d2cc816f77b3ebaa60370169b7dcd07d7ca5af103e7c2d94e75f150','name: Delay
trigger: {on: manual}
steps:
  - {id: name, action: set, values: {word: ''größe 🚨''}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: ''edited: {{vars.word}} {{vars.n}}''}
','d1c26be104441e640c1d269349bb51768066161ecc84fc98aa0f790fead37109',1798767000000,278);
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
