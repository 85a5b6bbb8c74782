-- Written by `make dump` from the migrations.
CREATE TABLE alembic_version (
    version_num VARCHAR(32) NOT NULL,
    CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE attempts (
    id INTEGER NOT NULL,
    instance_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    standing SMALLINT NOT NULL,
    status TEXT NOT NULL,
    length BIGINT,
    solution_number INTEGER,
    engine TEXT,
    seconds DOUBLE,
    cpu_seconds DOUBLE,
    states BIGINT,
    peak_memory BIGINT,
    message TEXT,
    host TEXT NOT NULL,
    plugin_hash TEXT,
    CONSTRAINT pk_attempts PRIMARY KEY (id),
    CONSTRAINT fk_attempts_solutions FOREIGN KEY(instance_id, solution_number) REFERENCES solutions (instance_id, number),
    CONSTRAINT fk_attempts_instances FOREIGN KEY(instance_id) REFERENCES instances (id),
    CONSTRAINT fk_attempts_runs FOREIGN KEY(run_id) REFERENCES runs (id)
);
CREATE TABLE counters (
    name TEXT NOT NULL,
    last_id BIGINT NOT NULL,
    CONSTRAINT pk_counters PRIMARY KEY (name)
);
INSERT INTO "counters" VALUES('runs',0);
INSERT INTO "counters" VALUES('instances',0);
INSERT INTO "counters" VALUES('attempts',0);
INSERT INTO "counters" VALUES('explorations',0);
CREATE TABLE explorations (
    id INTEGER NOT NULL,
    instance_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    origin TEXT NOT NULL,
    examples BIGINT NOT NULL,
    status TEXT NOT NULL,
    seconds DOUBLE,
    message TEXT,
    host TEXT NOT NULL,
    plugin_hash TEXT,
    depth BIGINT,
    length BIGINT,
    states TEXT,
    dead TEXT,
    solutions TEXT,
    farthest TEXT,
    farthest_instances TEXT,
    drawings TEXT,
    layers TEXT,
    CONSTRAINT pk_explorations PRIMARY KEY (id),
    CONSTRAINT fk_explorations_instances FOREIGN KEY(instance_id) REFERENCES instances (id),
    CONSTRAINT fk_explorations_runs FOREIGN KEY(run_id) REFERENCES runs (id)
);
CREATE TABLE instances (
    id INTEGER NOT NULL,
    puzzle TEXT NOT NULL,
    text TEXT NOT NULL,
    digest BLOB NOT NULL,
    origin TEXT NOT NULL,
    CONSTRAINT pk_instances PRIMARY KEY (id)
);
CREATE TABLE receipts (
    writer TEXT NOT NULL,
    number BIGINT NOT NULL,
    CONSTRAINT pk_receipts PRIMARY KEY (writer)
);
CREATE TABLE runs (
    id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    label TEXT,
    status TEXT NOT NULL,
    started_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    engine TEXT NOT NULL,
    timeout DOUBLE,
    memory BIGINT,
    workers INTEGER NOT NULL,
    setup_seconds DOUBLE NOT NULL,
    solver_hash TEXT NOT NULL,
    git_commit TEXT,
    git_dirty BOOLEAN,
    python TEXT NOT NULL,
    cpu TEXT NOT NULL,
    load DOUBLE,
    host TEXT NOT NULL,
    pid BIGINT NOT NULL,
    sitting TEXT,
    table_builds TEXT, pid_space TEXT,
    CONSTRAINT pk_runs PRIMARY KEY (id)
);
CREATE TABLE solutions (
    instance_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    moves TEXT,
    moves_zlib BLOB,
    CONSTRAINT pk_solutions PRIMARY KEY (instance_id, number),
    CONSTRAINT fk_solutions_instances FOREIGN KEY(instance_id) REFERENCES instances (id)
);
CREATE TABLE sources (
    path TEXT NOT NULL,
    line INTEGER NOT NULL,
    instance_id INTEGER,
    fingerprint BLOB,
    puzzle TEXT,
    message TEXT,
    run_id INTEGER,
    CONSTRAINT pk_sources PRIMARY KEY (path, line),
    CONSTRAINT fk_sources_instances FOREIGN KEY(instance_id) REFERENCES instances (id),
    CONSTRAINT fk_sources_runs FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE SET NULL
)
 WITHOUT ROWID

;
CREATE UNIQUE INDEX ix_instances_digest ON instances (digest);
CREATE INDEX ix_instances_puzzle ON instances (puzzle);
CREATE INDEX ix_sources_instance_id ON sources (instance_id);
CREATE INDEX ix_attempts_run_id ON attempts (run_id, instance_id);
CREATE INDEX ix_attempts_status ON attempts (status, instance_id);
CREATE INDEX ix_attempts_instance_id ON attempts (instance_id, standing, id);
CREATE VIEW results AS
SELECT i.id, i.puzzle, i.text AS instance,
       CASE WHEN s.line = 0 THEN s.path ELSE s.path || ':' || CAST(s.line AS TEXT) END AS source,
       a.status, a.length, a.seconds, a.cpu_seconds, a.states, a.peak_memory, a.engine,
       a.run_id AS run, a.message, p.moves
FROM sources AS s
JOIN instances AS i ON i.id = s.instance_id
JOIN attempts AS a ON a.id = (
    SELECT id FROM attempts WHERE instance_id = i.id AND standing > 0
    ORDER BY standing DESC, id DESC LIMIT 1
)
LEFT JOIN solutions AS p ON p.instance_id = i.id AND p.number = a.solution_number
UNION ALL
SELECT NULL, s.puzzle, NULL,
       CASE WHEN s.line = 0 THEN s.path ELSE s.path || ':' || CAST(s.line AS TEXT) END,
       'invalid', NULL, NULL, NULL, NULL, NULL, NULL, s.run_id, s.message, NULL
FROM sources AS s WHERE s.instance_id IS NULL;
CREATE INDEX ix_explorations_instance_id ON explorations (instance_id, id);
CREATE INDEX ix_explorations_run_id ON explorations (run_id);
CREATE VIEW spaces AS
SELECT e.instance_id AS id,
       (SELECT puzzle FROM instances WHERE id = e.instance_id) AS puzzle,
       (SELECT text FROM instances WHERE id = e.instance_id) AS instance, e.origin, e.status,
       CAST(e.states AS NUMERIC) AS states, e.depth, e.length, CAST(e.dead AS NUMERIC) AS dead,
       e.solutions, e.layers, e.farthest, e.seconds, e.run_id AS run, e.message
FROM explorations AS e
WHERE e.id = (
    SELECT its.id FROM explorations AS its
    WHERE its.instance_id = e.instance_id AND its.origin = e.origin
      AND coalesce(its.plugin_hash, '') = (
        SELECT coalesce(plugin_hash, '') FROM explorations
        WHERE instance_id = e.instance_id ORDER BY id DESC LIMIT 1
      )
    ORDER BY its.status = 'explored' DESC, its.id DESC LIMIT 1
);
CREATE VIEW layers AS
SELECT s.id, s.puzzle, s.instance, s.origin, l.key AS distance, l.value AS states
FROM spaces AS s, json_each(s.layers) AS l
WHERE s.layers IS NOT NULL;
