"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
OrderedText = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

RESULTS_VIEW = """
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
FROM sources AS s WHERE s.instance_id IS NULL
"""


def upgrade() -> None:
    counters = op.create_table(
        "counters",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("last_id", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(
        counters, [{"name": name, "last_id": 0} for name in ("runs", "instances", "attempts")]
    )
    op.create_table(
        "runs",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("label", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
        sa.Column("engine", sa.Text, nullable=False),
        sa.Column("timeout", sa.Double),
        sa.Column("memory", sa.BigInteger),
        sa.Column("workers", sa.Integer, nullable=False),
        sa.Column("setup_seconds", sa.Double, nullable=False),
        sa.Column("solver_hash", sa.Text, nullable=False),
        sa.Column("git_commit", sa.Text),
        sa.Column("git_dirty", sa.Boolean),
        sa.Column("python", sa.Text, nullable=False),
        sa.Column("cpu", sa.Text, nullable=False),
        sa.Column("load", sa.Double),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("pid", sa.BigInteger, nullable=False),
        sa.Column("sitting", sa.Text),
        sa.Column("table_builds", sa.Text),
    )
    op.create_table(
        "instances",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("puzzle", OrderedText, nullable=False),
        sa.Column("text", OrderedText, nullable=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("origin", OrderedText, nullable=False),
    )
    op.create_index("ix_instances_digest", "instances", ["digest"], unique=True)
    op.create_index("ix_instances_puzzle", "instances", ["puzzle"])
    op.create_table(
        "sources",
        sa.Column("path", OrderedText, primary_key=True),
        sa.Column("line", sa.Integer, primary_key=True),
        sa.Column("instance_id", Id, sa.ForeignKey("instances.id")),
        sa.Column("fingerprint", sa.LargeBinary),
        sa.Column("puzzle", OrderedText),
        sa.Column("message", OrderedText),
        sa.Column("run_id", Id, sa.ForeignKey("runs.id", ondelete="SET NULL")),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_sources_instance_id", "sources", ["instance_id"])
    op.create_table(
        "solutions",
        sa.Column("instance_id", Id, sa.ForeignKey("instances.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("moves", sa.Text),
        sa.Column("moves_zlib", sa.LargeBinary),
    )
    op.create_table(
        "attempts",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("instance_id", Id, sa.ForeignKey("instances.id"), nullable=False),
        sa.Column("run_id", Id, sa.ForeignKey("runs.id"), nullable=False),
        sa.Column("standing", sa.SmallInteger, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("length", sa.BigInteger),
        sa.Column("solution_number", sa.Integer),
        sa.Column("engine", sa.Text),
        sa.Column("seconds", sa.Double),
        sa.Column("cpu_seconds", sa.Double),
        sa.Column("states", sa.BigInteger),
        sa.Column("peak_memory", sa.BigInteger),
        sa.Column("message", OrderedText),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("plugin_hash", sa.Text),
        sa.ForeignKeyConstraint(
            ["instance_id", "solution_number"], ["solutions.instance_id", "solutions.number"]
        ),
    )
    op.create_index("ix_attempts_run_id", "attempts", ["run_id", "instance_id"])
    op.create_index("ix_attempts_status", "attempts", ["status", "instance_id"])
    op.create_index("ix_attempts_instance_id", "attempts", ["instance_id", "standing", "id"])
    op.execute(RESULTS_VIEW)
