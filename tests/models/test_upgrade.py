"""An upgrade of an SQLite store happens entirely or not at all, and keeps a copy."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from models.database import Access, open_store, upgrade
from models.errors import StoreError
from models.tables import REVISION
from tests.support import DATA, ROOT

FIRST = DATA / "store-0001.db"
# SQLite rebuilds a table to alter it. Dropping the old `runs` would blank sources.run_id.
REBUILD = """
    with op.batch_alter_table("runs", recreate="always") as table:
        table.add_column(sa.Column("weather", sa.Text))
"""


@pytest.fixture
def old(tmp_path):
    return shutil.copyfile(FIRST, tmp_path / "results.db")


@pytest.fixture
def upgrade_by(tmp_path_factory, monkeypatch):
    """Upgrade a store along our history and one more revision."""

    def run(path, body):
        history = shutil.copytree(ROOT / "migrations", tmp_path_factory.mktemp("history") / "it")
        (history / "versions" / "later.py").write_text(
            "import sqlalchemy as sa\nfrom alembic import op\n"
            f"revision, down_revision = 'later', {REVISION!r}\ndef upgrade():{body}"
        )
        with open_store(str(path), Access.WRITE) as store, store.explaining():
            monkeypatch.setattr(upgrade, "HISTORY", str(history))
            monkeypatch.setattr(upgrade, "REVISION", "later")
            upgrade.upgrade(store.backend)

    return run


def select(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def backups(path):
    return sorted(path.parent.glob(f"{path.name}.{REVISION}*.bak"))


def test_an_upgrade_keeps_every_row_and_a_copy_of_the_old_store(old, upgrade_by, caplog):
    open_store(str(old), Access.WRITE).close()
    old.chmod(0o600)
    before, results = dump(old), select(old, "SELECT * FROM results")
    upgrade_by(old, REBUILD)

    assert select(old, "SELECT version_num FROM alembic_version") == [("later",)]
    assert select(old, "SELECT DISTINCT weather FROM runs") == [(None,)]
    assert select(old, "SELECT * FROM results") == results
    (backup,) = backups(old)
    assert dump(backup) == before
    assert backup.stat().st_mode == old.stat().st_mode
    assert backup.name in caplog.text
    with pytest.raises(StoreError, match="newer version"):
        open_store(str(old))


@pytest.mark.parametrize(
    ("last_step", "cause"),
    [("op.execute('SELECT nonsense()')", "nonsense"), ("op.execute('DELETE FROM runs')", "runs")],
)
def test_an_upgrade_that_fails_half_way_changes_nothing(old, upgrade_by, last_step, cause):
    open_store(str(old), Access.WRITE).close()
    before = dump(old)
    with pytest.raises(StoreError, match=cause):
        upgrade_by(old, f"{REBUILD}    {last_step}")
    assert dump(old) == before
    assert backups(old) == []


def test_an_earlier_backup_is_not_written_over(old, upgrade_by):
    earlier = old.with_name(f"{old.name}.{REVISION}.bak")
    earlier.write_text("precious")
    upgrade_by(old, REBUILD)
    assert earlier.read_text() == "precious"
    assert len(backups(old)) == 2


def test_a_backup_is_no_input_to_the_batch_that_made_it(cli, old):
    cli.write("one.txt", "clock 12 1 6")
    assert "kept as results.db.0001.bak" in cli("solve", ".", "--include", "*", "-j1").stderr
