"""The store's tables. docs/store.md describes them for people who query it."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    SmallInteger,
    String,
    Table,
    Text,
)
from sqlalchemy.types import TypeEngine

from models.records import MEASURES, Outcome

REVISION = "0003"
"""The newest migration. Knowing it here spares an up-to-date store the import of Alembic."""

# SQLite makes a key the row's own id only if it is spelt INTEGER, which there has 64 bits.
_Id = BigInteger().with_variant(Integer(), "sqlite")
# Byte order, so that a folder's files are one range of the index, and sort alike everywhere.
_OrderedText = Text().with_variant(Text(collation="C"), "postgresql")
_NUMBERS: dict[object, TypeEngine[Any]] = {int | None: BigInteger(), float | None: Double()}

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

alembic_version = Table(
    "alembic_version",
    metadata,
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)

# The last id given out in each table. Unlike max(id), it never falls, so no id is ever reused.
counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("last_id", BigInteger, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", _Id, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("label", Text),
    Column("status", Text, nullable=False),
    Column("started_at", DateTime, nullable=False),
    Column("updated_at", DateTime, nullable=False),
    Column("engine", Text, nullable=False),
    Column("timeout", Double),
    Column("memory", BigInteger),
    Column("workers", Integer, nullable=False),
    Column("setup_seconds", Double, nullable=False),
    Column("solver_hash", Text, nullable=False),
    Column("git_commit", Text),
    Column("git_dirty", Boolean),
    Column("python", Text, nullable=False),
    Column("cpu", Text, nullable=False),
    Column("load", Double),
    Column("host", Text, nullable=False),
    Column("pid", BigInteger, nullable=False),
    # Benchmark runs that were measured in turns share one, and so share the machine's drift.
    Column("sitting", Text),
    # A benchmark's CPU seconds to build each distance table, round by round, as JSON.
    Column("table_builds", Text),
    # Among which processes `pid` is to be found. See models.queries.liveness.
    Column("pid_space", Text),
)

instances = Table(
    "instances",
    metadata,
    Column("id", _Id, primary_key=True, autoincrement=False),
    Column("puzzle", _OrderedText, nullable=False, index=True),
    Column("text", _OrderedText, nullable=False),
    # The text may be 64 KiB, which is more than PostgreSQL can index.
    Column("digest", LargeBinary, nullable=False, index=True, unique=True),
    # Where it was first read: what a run's report shows once no file holds it.
    Column("origin", _OrderedText, nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("path", _OrderedText, primary_key=True),
    Column("line", Integer, primary_key=True),  # 0 for a whole file.
    Column("instance_id", _Id, ForeignKey("instances.id"), index=True),
    # Of a whole file's bytes and how they were read. While it matches, parsing is skipped.
    Column("fingerprint", LargeBinary),
    # These two are for a source that could not be read, and so has no instance.
    Column("puzzle", _OrderedText),
    Column("message", _OrderedText),
    # The first run to find this instance here, or the last to find none.
    Column("run_id", _Id, ForeignKey("runs.id", ondelete="SET NULL")),
    Column("host", Text, primary_key=True, server_default=""),  # See models.queries.hosts.
    sqlite_with_rowid=False,
)

# PostgreSQL cannot put a very long path in a B-tree. Such rows go to a table that inherits from
# `sources`, so that only an insert needs to know of it.
LONG_SOURCES = """
CREATE TABLE long_sources (
    FOREIGN KEY (instance_id) REFERENCES instances,
    FOREIGN KEY (run_id) REFERENCES runs ON DELETE SET NULL
) INHERITS (sources);
CREATE INDEX ix_long_sources_path ON long_sources USING spgist (path);
CREATE INDEX ix_long_sources_instance_id ON long_sources (instance_id)
"""

# The sources of each run, as it found them. Unlike `sources`, no later run changes these.
readings = Table(
    "readings",
    metadata,
    Column("run_id", _Id, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
    Column("path", _OrderedText, nullable=False),
    Column("line", Integer, nullable=False),
    Column("instance_id", _Id, ForeignKey("instances.id", ondelete="CASCADE")),
    Column("reused_from", _Id),  # The earlier run whose result stood, if one did.
    Column("puzzle", _OrderedText),
    Column("message", _OrderedText),
    Index(None, "instance_id", "run_id"),
)

solutions = Table(
    "solutions",
    metadata,
    Column("instance_id", _Id, ForeignKey("instances.id"), primary_key=True),
    # 1, unless an edited plugin or a faulty solver has found a different path.
    Column("number", Integer, primary_key=True),
    Column("moves", Text),
    Column("moves_zlib", LargeBinary),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", _Id, primary_key=True, autoincrement=False),
    Column("instance_id", _Id, ForeignKey("instances.id"), nullable=False),
    Column("run_id", _Id, ForeignKey("runs.id"), nullable=False),
    Column("standing", SmallInteger, nullable=False),  # See models.records.AttemptStanding.
    Column("status", Text, nullable=False),
    Column("length", BigInteger),
    Column("solution_number", Integer),
    Column("engine", Text),
    *(Column(name, _NUMBERS[Outcome.__annotations__[name]]) for name in MEASURES),
    Column("message", _OrderedText),
    Column("host", Text, nullable=False),
    Column("plugin_hash", Text),
    Column("derived", Text),
    ForeignKeyConstraint(
        ["instance_id", "solution_number"], ["solutions.instance_id", "solutions.number"]
    ),
    Index(None, "instance_id", "standing", "id"),
    Index(None, "run_id", "instance_id"),
    Index(None, "status", "instance_id"),
)

explorations = Table(
    "explorations",
    metadata,
    Column("id", _Id, primary_key=True, autoincrement=False),
    Column("instance_id", _Id, ForeignKey("instances.id"), nullable=False),
    Column("run_id", _Id, ForeignKey("runs.id"), nullable=False, index=True),
    Column("origin", Text, nullable=False),
    Column("examples", BigInteger, nullable=False),  # How many of the farthest were asked for.
    Column("status", Text, nullable=False),
    Column("seconds", Double),
    Column("message", Text),
    Column("host", Text, nullable=False),
    Column("plugin_hash", Text),
    # The rest is null unless it was explored. Counts are digits, as no integer type holds them all.
    Column("depth", BigInteger),
    Column("length", BigInteger),
    Column("states", Text),
    Column("dead", Text),
    Column("solutions", Text),
    # JSON lists. The longest comes last, so that SQLite need not read it to reach the others.
    Column("farthest", Text),
    Column("farthest_instances", Text),
    Column("drawings", Text),
    Column("layers", Text),
    Index(None, "instance_id", "id"),
)

# Only a store on a server has rows here. See models.database.receipts.
receipts = Table(
    "receipts",
    metadata,
    Column("writer", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
)
