"""Each source's host, each run's sources, what a search derived, and repairs to older stores."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
OrderedText = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# SQLite cannot change a key, and cannot rename a table into the place that a view refers to.
REBUILD_SOURCES = (
    "CREATE TABLE old_sources AS SELECT * FROM sources",
    "DROP TABLE sources",
    """CREATE TABLE sources (
        path TEXT NOT NULL,
        line INTEGER NOT NULL,
        instance_id INTEGER,
        fingerprint BLOB,
        puzzle TEXT,
        message TEXT,
        run_id INTEGER,
        host TEXT DEFAULT '' NOT NULL,
        CONSTRAINT pk_sources PRIMARY KEY (path, line, host),
        CONSTRAINT fk_sources_instances FOREIGN KEY (instance_id) REFERENCES instances (id),
        CONSTRAINT fk_sources_runs FOREIGN KEY (run_id) REFERENCES runs (id) ON DELETE SET NULL
    ) WITHOUT ROWID""",
    "INSERT INTO sources SELECT *, '' FROM old_sources",
    "DROP TABLE old_sources",
    "CREATE INDEX ix_sources_instance_id ON sources (instance_id)",
)

# Who read a file was not recorded. It is most likely whoever first solved its instance.
ASSIGN_HOSTS = """
ANALYZE sources, attempts;
UPDATE sources SET host = runs.host FROM runs WHERE runs.id = sources.run_id;
UPDATE sources SET host = runs.host
FROM runs, (SELECT instance_id, min(run_id) FROM attempts WHERE standing > 0 GROUP BY 1) AS first
WHERE first.instance_id = sources.instance_id AND runs.id = first.min
"""

# What a run read was not recorded either, so each keeps the rows that it showed until now.
FILL_READINGS = """
INSERT INTO readings (run_id, path, line, instance_id, puzzle, message)
SELECT run_id, path, line, instance_id, puzzle, message FROM sources WHERE run_id IS NOT NULL
UNION ALL
SELECT made.run_id, path, line, instance_id, NULL, NULL
FROM (SELECT DISTINCT run_id, instance_id FROM attempts) AS made JOIN sources USING (instance_id)
"""

# Version 1.0.0 let an answer stand after an edited plugin had left its instance open.
LOWER_OUTDATED_ANSWERS = """
UPDATE attempts SET standing = 1
WHERE standing = 2 AND EXISTS (
    SELECT 1 FROM attempts AS latest
    WHERE latest.instance_id = attempts.instance_id AND latest.standing = 1
      AND coalesce(latest.plugin_hash, '') <> attempts.plugin_hash
      AND NOT EXISTS (
        SELECT 1 FROM attempts AS later
        WHERE later.instance_id = latest.instance_id AND later.standing > 0 AND later.id > latest.id
      )
)
"""

# Since 0002, whoever adds attempts also keeps a receipt, and may lower an outdated answer.
GRANT_TO_SOLVERS = """
DO $$
DECLARE solver text;
BEGIN
    FOR solver IN
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END
        FROM pg_class, aclexplode(relacl)
        WHERE oid = CAST('attempts' AS regclass) AND privilege_type = 'INSERT'
    LOOP
        EXECUTE 'GRANT SELECT, INSERT, UPDATE ON receipts TO ' || solver;
        EXECUTE 'GRANT UPDATE (standing) ON attempts TO ' || solver;
    END LOOP;
END $$
"""


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for statement in REBUILD_SOURCES:
            op.execute(statement)
    else:
        op.add_column("sources", sa.Column("host", sa.Text, nullable=False, server_default=""))
        op.execute(ASSIGN_HOSTS)
        op.drop_constraint("pk_sources", "sources")
        op.create_primary_key("pk_sources", "sources", ["path", "line", "host"])
        op.execute(GRANT_TO_SOLVERS)
    op.execute(LOWER_OUTDATED_ANSWERS)
    op.add_column("attempts", sa.Column("derived", sa.Text))
    add_readings()


def add_readings() -> None:
    op.create_table(
        "readings",
        sa.Column("run_id", Id, sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("path", OrderedText, nullable=False),
        sa.Column("line", sa.Integer, nullable=False),
        sa.Column("instance_id", Id, sa.ForeignKey("instances.id", ondelete="CASCADE")),
        sa.Column("reused_from", Id),
        sa.Column("puzzle", OrderedText),
        sa.Column("message", OrderedText),
    )
    op.execute(FILL_READINGS)
    op.create_index("ix_readings_instance_id", "readings", ["instance_id", "run_id"])
