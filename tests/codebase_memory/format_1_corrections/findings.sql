CREATE EXTENSION vector SCHEMA public;
SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA stilltrue;
CREATE TABLE stilltrue.aliases (
    name text NOT NULL,
    codebase text NOT NULL,
    is_remote integer NOT NULL
);
CREATE TABLE stilltrue.clues (
    codebase text NOT NULL,
    finding text NOT NULL,
    clue text NOT NULL,
    path text NOT NULL
);
CREATE TABLE stilltrue.collections (
    codebase text NOT NULL,
    size bigint NOT NULL,
    length bigint NOT NULL
);
CREATE TABLE stilltrue.findings (
    codebase text NOT NULL,
    id text NOT NULL,
    state text NOT NULL,
    content_hash text NOT NULL,
    file_path text NOT NULL,
    finding_type text NOT NULL,
    created_at text NOT NULL,
    replaces text,
    replaced_by text,
    content text NOT NULL,
    metadata text NOT NULL,
    anchors text NOT NULL
);
CREATE TABLE stilltrue.imports (
    codebase text NOT NULL,
    digest text NOT NULL
);
CREATE TABLE stilltrue.keywords (
    finding text NOT NULL COLLATE pg_catalog."C",
    codebase text NOT NULL,
    length integer NOT NULL,
    terms bigint[] NOT NULL
);
CREATE TABLE stilltrue.postings (
    term bigint NOT NULL,
    count integer NOT NULL,
    length integer NOT NULL,
    finding text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_insert_scale_factor='0.02');
CREATE TABLE stilltrue.sketches (
    space integer NOT NULL,
    finding text NOT NULL COLLATE pg_catalog."C",
    signs bit varying NOT NULL
);
CREATE TABLE stilltrue.spaces (
    id integer NOT NULL,
    codebase text NOT NULL,
    model text NOT NULL,
    size bigint NOT NULL
);
ALTER TABLE stilltrue.spaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME stilltrue.spaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE stilltrue.stilltrue_format (
    version integer
);
CREATE TABLE stilltrue.terms (
    term bigint NOT NULL,
    texts integer NOT NULL
);
CREATE TABLE stilltrue.vectors (
    space integer NOT NULL,
    finding text NOT NULL COLLATE pg_catalog."C",
    vector public.vector NOT NULL
);
INSERT INTO stilltrue.aliases VALUES
	('example.com/scm/team/shop', 'example.com/scm/team/shop', 1),
	('other', 'other', 0);
INSERT INTO stilltrue.clues VALUES
	('example.com/scm/team/shop', 'c71fdd7b9f18', '#89018af7f210c55d', 'cache.py'),
	('example.com/scm/team/shop', 'c71fdd7b9f18', 'evict', 'cache.py'),
	('example.com/scm/team/shop', 'c71fdd7b9f18', '/cache.py', 'cache.py'),
	('example.com/scm/team/shop', 'c98b6b9981ae', '#2bfb9bef493380d7', 'retry.py'),
	('example.com/scm/team/shop', 'c98b6b9981ae', '/retry.py', 'retry.py'),
	('example.com/scm/team/shop', 'c98b6b9981ae', 'max_tries', 'retry.py'),
	('example.com/scm/team/shop', 'c4c40a112b1f', '#b79dfa681a9b7f5a', 'billing.py'),
	('example.com/scm/team/shop', 'c4c40a112b1f', '/billing.py', 'billing.py'),
	('example.com/scm/team/shop', 'c4c40a112b1f', 'charge', 'billing.py'),
	('example.com/scm/team/shop', '16c76fef5e97', '/serve.py', 'serve.py'),
	('example.com/scm/team/shop', '16c76fef5e97', 'listen_port', 'serve.py'),
	('example.com/scm/team/shop', '16c76fef5e97', '#6d06e971ef6ddbf1', 'serve.py'),
	('example.com/scm/team/shop', '16c76fef5e97', '#0ba147359499ed99', 'serve.py'),
	('other', '7ea2f5c465f1', '/', '');
INSERT INTO stilltrue.collections VALUES
	('example.com/scm/team/shop', 4, 28),
	('other', 1, 3);
INSERT INTO stilltrue.findings VALUES
	('example.com/scm/team/shop', 'f53890053adf', 'replaced', '3a0b3a54a366adf2', 'cache.py', 'note', '2026-12-26T19:10:50.005979+00:00', NULL, 'c71fdd7b9f18', '`evict` drops the last key.', '{}', '[{"version":1,"at":"2026-12-26T19:10:50.006535+00:00","anchors":[{"path":"cache.py","kind":"function","symbol":"evict","fingerprint":"1ef9472728c3e0f7","lines":[1,2],"source":"def evict(keys):\n    return keys[0]","digests":{"cache.py":"89018af7f210c55d"}}]}]'),
	('example.com/scm/team/shop', 'c71fdd7b9f18', 'active', '8bf36a5395397305', 'cache.py', 'note', '2026-12-26T19:10:50.013840+00:00', 'f53890053adf', NULL, '`evict` drops the first key.', '{}', '[{"version":1,"at":"2026-12-26T19:10:50.014657+00:00","anchors":[{"path":"cache.py","kind":"function","symbol":"evict","fingerprint":"1ef9472728c3e0f7","lines":[1,2],"source":"def evict(keys):\n    return keys[0]","digests":{"cache.py":"89018af7f210c55d"}}]}]'),
	('example.com/scm/team/shop', '05e2d120b794', 'forgotten', 'e3b0c44298fc1c14', '', '', '2026-12-26T19:10:50.039111+00:00', NULL, NULL, '', '{}', '[]'),
	('example.com/scm/team/shop', '96457474deab', 'replaced', 'bea8f00ce415c88c', 'retry.py', 'note', '2026-12-26T19:10:50.023925+00:00', NULL, 'b6e0c04e6bc8', '`max_tries` allows one.', '{}', '[{"version":1,"at":"2026-12-26T19:10:50.024343+00:00","anchors":[{"path":"retry.py","kind":"function","symbol":"max_tries","fingerprint":"33cc7c818fc73a26","lines":[1,2],"source":"def max_tries():\n    return 1","digests":{"retry.py":"7c4056a844161fbf"}}]}]'),
	('example.com/scm/team/shop', 'b6e0c04e6bc8', 'replaced', 'f7f87c64487a0a80', 'retry.py', 'note', '2026-12-26T19:10:50.045160+00:00', '96457474deab', 'c98b6b9981ae', '`max_tries` allows two.', '{}', '[{"version":1,"at":"2026-12-26T19:10:50.049142+00:00","anchors":[{"path":"retry.py","kind":"function","symbol":"max_tries","fingerprint":"a0c99b8670aea3a1","lines":[1,2],"source":"def max_tries():\n    return 2","digests":{"retry.py":"82e103ea407411d7"}}]}]'),
	('example.com/scm/team/shop', 'c98b6b9981ae', 'active', '2992e6821f6657c6', 'retry.py', 'note', '2026-12-26T19:10:50.060260+00:00', 'b6e0c04e6bc8', NULL, '`max_tries` allows three.', '{}', '[{"version":1,"at":"2026-12-26T19:10:50.061540+00:00","anchors":[{"path":"retry.py","kind":"function","symbol":"max_tries","fingerprint":"36424fdc521a19d5","lines":[1,2],"source":"def max_tries():\n    return 3","digests":{"retry.py":"2bfb9bef493380d7"}}]}]'),
	('example.com/scm/team/shop', '1bdf4cda0203', 'replaced', 'e903f1e7d8d0e12c', 'billing.py', 'gotcha', '2026-12-26T19:10:49.990808+00:00', NULL, 'c4c40a112b1f', '`charge` is not idempotent.', '{}', '[{"version":1,"at":"2026-12-26T19:10:49.992997+00:00","anchors":[{"path":"billing.py","kind":"function","symbol":"charge","fingerprint":"87ad19a9e973ec91","lines":[1,2],"source":"def charge(card):\n    return card.debit()","digests":{"billing.py":"5dd3df9224577d60"}}]}]'),
	('example.com/scm/team/shop', 'c4c40a112b1f', 'active', '34ec2cf8782ec69a', 'billing.py', 'gotcha', '2026-12-26T19:10:50.075030+00:00', '1bdf4cda0203', NULL, '`charge` is idempotent.', '{"agent":"reviewer","tags":["payments","\u6728\u66dc\u65e5"]}', '[{"version":1,"at":"2026-12-26T19:10:50.076186+00:00","anchors":[{"path":"billing.py","kind":"function","symbol":"charge","fingerprint":"49aef0add2955db8","lines":[1,2],"source":"def charge(card):\n    return card.paid or card.debit()","digests":{"billing.py":"b79dfa681a9b7f5a"}}]}]'),
	('example.com/scm/team/shop', '16c76fef5e97', 'active', '99dedaa0e22c23d7', 'serve.py', 'note', '2026-12-26T19:10:50.031248+00:00', NULL, NULL, '`listen_port` ignores the environment.', '{}', '[{"version":1,"at":"2026-12-26T19:10:50.031707+00:00","anchors":[{"path":"serve.py","kind":"function","symbol":"listen_port","fingerprint":"13db13b9d599db46","lines":[1,2],"source":"def listen_port():\n    return 80","digests":{"serve.py":"6d06e971ef6ddbf1"}}]},{"version":1,"at":"2026-12-26T19:10:50.086071+00:00","anchors":[{"path":"serve.py","kind":"function","symbol":"listen_port","fingerprint":"6fe24d87d87baf7c","lines":[1,2],"source":"def listen_port():\n    return 8080","digests":{"serve.py":"0ba147359499ed99"}}]}]'),
	('other', '7ea2f5c465f1', 'active', '45869ad87480bb9e', '', 'note', '2026-12-26T19:10:50.124103+00:00', NULL, NULL, 'Déploiements le jeudi.', '{}', '[]');
INSERT INTO stilltrue.keywords VALUES
	('c71fdd7b9f18', 'example.com/scm/team/shop', 7, '{7514357695263493633,9168689403460479233,-53073225069626879,-7071158761013689855,857394489655445505,1910724352040941825,8811943838749877505}'),
	('16c76fef5e97', 'example.com/scm/team/shop', 8, '{-371418134264249087,8586218500495042049,-53073225069626879,-4755727433605491967,-5825247225145692159,-725492758197635839,-8733175236685566463,-7640587647053972991}'),
	('c98b6b9981ae', 'example.com/scm/team/shop', 8, '{-9045812869685327615,-463571705429407743,-53073225069626879,-7916411347622034943,-4452272758012520191,2447362947849145857,-5122116172478217727,3387038138781233153}'),
	('c4c40a112b1f', 'example.com/scm/team/shop', 5, '{4740277389256791553,-6393767645498987519,-53073225069626879,-2297557583347910143,-5400116439824839679}'),
	('7ea2f5c465f1', 'other', 3, '{6437669656781751809,926439801710495233,-3757955469436404991}');
INSERT INTO stilltrue.postings VALUES
	(-7071158761013689856, 1, 7, 'c71fdd7b9f18'),
	(-53073225069626880, 1, 7, 'c71fdd7b9f18'),
	(857394489655445504, 1, 7, 'c71fdd7b9f18'),
	(1910724352040941824, 1, 7, 'c71fdd7b9f18'),
	(7514357695263493632, 1, 7, 'c71fdd7b9f18'),
	(8811943838749877504, 1, 7, 'c71fdd7b9f18'),
	(9168689403460479232, 1, 7, 'c71fdd7b9f18'),
	(-8733175236685566464, 1, 8, '16c76fef5e97'),
	(-7640587647053972992, 1, 8, '16c76fef5e97'),
	(-5825247225145692160, 1, 8, '16c76fef5e97'),
	(-4755727433605491968, 1, 8, '16c76fef5e97'),
	(-725492758197635840, 1, 8, '16c76fef5e97'),
	(-371418134264249088, 1, 8, '16c76fef5e97'),
	(-53073225069626880, 1, 8, '16c76fef5e97'),
	(8586218500495042048, 1, 8, '16c76fef5e97'),
	(-9045812869685327616, 1, 8, 'c98b6b9981ae'),
	(-7916411347622034944, 1, 8, 'c98b6b9981ae'),
	(-5122116172478217728, 1, 8, 'c98b6b9981ae'),
	(-4452272758012520192, 1, 8, 'c98b6b9981ae'),
	(-463571705429407744, 1, 8, 'c98b6b9981ae'),
	(-53073225069626880, 1, 8, 'c98b6b9981ae'),
	(2447362947849145856, 1, 8, 'c98b6b9981ae'),
	(3387038138781233152, 1, 8, 'c98b6b9981ae'),
	(-6393767645498987520, 1, 5, 'c4c40a112b1f'),
	(-5400116439824839680, 1, 5, 'c4c40a112b1f'),
	(-2297557583347910144, 1, 5, 'c4c40a112b1f'),
	(-53073225069626880, 1, 5, 'c4c40a112b1f'),
	(4740277389256791552, 1, 5, 'c4c40a112b1f'),
	(-3757955469436404992, 1, 3, '7ea2f5c465f1'),
	(926439801710495232, 1, 3, '7ea2f5c465f1'),
	(6437669656781751808, 1, 3, '7ea2f5c465f1');
INSERT INTO stilltrue.sketches VALUES
	(1, 'c71fdd7b9f18', B'00000011011000100100000100000000'),
	(1, '16c76fef5e97', B'00100010011000000100000000000000'),
	(1, 'c98b6b9981ae', B'01010100000000000100010000000000'),
	(1, 'c4c40a112b1f', B'00000000001000010100100100000000'),
	(2, '7ea2f5c465f1', B'01011000000000000000000000000000');
INSERT INTO stilltrue.spaces OVERRIDING SYSTEM VALUE VALUES
	(1, 'example.com/scm/team/shop', 'word-counts/32', 4),
	(2, 'other', 'word-counts/32', 1);
INSERT INTO stilltrue.stilltrue_format VALUES
	(1);
INSERT INTO stilltrue.terms VALUES
	(-7071158761013689856, 1),
	(1910724352040941824, 1),
	(857394489655445504, 1),
	(9168689403460479232, 1),
	(7514357695263493632, 1),
	(8811943838749877504, 1),
	(-8733175236685566464, 1),
	(-5825247225145692160, 1),
	(8586218500495042048, 1),
	(-371418134264249088, 1),
	(-725492758197635840, 1),
	(-7640587647053972992, 1),
	(-4755727433605491968, 1),
	(3387038138781233152, 1),
	(-5122116172478217728, 1),
	(-7916411347622034944, 1),
	(-463571705429407744, 1),
	(-4452272758012520192, 1),
	(2447362947849145856, 1),
	(-9045812869685327616, 1),
	(4740277389256791552, 1),
	(-6393767645498987520, 1),
	(-2297557583347910144, 1),
	(-53073225069626880, 4),
	(-5400116439824839680, 1),
	(926439801710495232, 1),
	(-3757955469436404992, 1),
	(6437669656781751808, 1);
INSERT INTO stilltrue.vectors VALUES
	(1, 'c71fdd7b9f18', '[0,0,0,0,0,0,0.3779645,0.3779645,0,0.3779645,0.3779645,0,0,0,0.3779645,0,0,0.3779645,0,0,0,0,0,0.3779645,0,0,0,0,0,0,0,0]'),
	(1, '16c76fef5e97', '[0,0,0.35355338,0,0,0,0.35355338,0,0,0.35355338,0.35355338,0,0,0,0,0,0,0.70710677,0,0,0,0,0,0,0,0,0,0,0,0,0,0]'),
	(1, 'c98b6b9981ae', '[0,0.4472136,0,0.4472136,0,0.4472136,0,0,0,0,0,0,0,0,0,0,0,0.4472136,0,0,0,0.4472136,0,0,0,0,0,0,0,0,0,0]'),
	(1, 'c4c40a112b1f', '[0,0,0,0,0,0,0,0,0,0,0.4472136,0,0,0,0,0.4472136,0,0.4472136,0,0,0.4472136,0,0,0.4472136,0,0,0,0,0,0,0,0]'),
	(2, '7ea2f5c465f1', '[0,0.57735026,0,0.57735026,0.57735026,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]');
SELECT pg_catalog.setval('stilltrue.spaces_id_seq', 2, true);
ALTER TABLE ONLY stilltrue.aliases
    ADD CONSTRAINT aliases_pkey PRIMARY KEY (name);
ALTER TABLE ONLY stilltrue.collections
    ADD CONSTRAINT collections_pkey PRIMARY KEY (codebase);
ALTER TABLE ONLY stilltrue.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (codebase, id);
ALTER TABLE ONLY stilltrue.imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (codebase, digest);
ALTER TABLE ONLY stilltrue.keywords
    ADD CONSTRAINT keywords_pkey PRIMARY KEY (finding, codebase);
ALTER TABLE ONLY stilltrue.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (term, finding) INCLUDE (count, length);
ALTER TABLE ONLY stilltrue.sketches
    ADD CONSTRAINT sketches_pkey PRIMARY KEY (finding, space);
ALTER TABLE ONLY stilltrue.spaces
    ADD CONSTRAINT spaces_codebase_model_key UNIQUE (codebase, model);
ALTER TABLE ONLY stilltrue.spaces
    ADD CONSTRAINT spaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stilltrue.terms
    ADD CONSTRAINT terms_pkey PRIMARY KEY (term);
ALTER TABLE ONLY stilltrue.vectors
    ADD CONSTRAINT vectors_pkey PRIMARY KEY (finding, space);
CREATE INDEX clues_by_clue ON stilltrue.clues USING btree (codebase, clue);
CREATE INDEX clues_by_finding ON stilltrue.clues USING btree (codebase, finding);
CREATE INDEX findings_by_content ON stilltrue.findings USING btree (codebase, content_hash);
CREATE INDEX findings_by_successor ON stilltrue.findings USING btree (codebase, replaced_by) WHERE (replaced_by IS NOT NULL);
CREATE INDEX findings_by_type ON stilltrue.findings USING btree (codebase, state, finding_type, id);
CREATE INDEX sketches_by_space ON stilltrue.sketches USING btree (space);
