"""Stores that are shared, or cannot be used."""

import json
import resource
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from models.database import Access, open_store
from models.errors import StoreError
from tests.pipeline.faults.support import (
    SOLVE,
    await_trouble,
    clocks,
    count,
    finish,
    holding,
    query,
    run_statuses,
    statuses,
    without_privileges,
    write_batch,
)
from tests.support import Cli


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("solved"))
    write_batch(cli, *clocks(300))
    cli(*SOLVE)
    return cli.folder / "results.db"


@pytest.fixture
def filled(cli, solved):
    """A store of 300 results, and a batch with one more to solve."""
    write_batch(cli, *clocks(301))
    return shutil.copyfile(solved, cli.folder / "results.db")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_eight_batches_share_one_new_store_while_a_report_reads(cli, journal):
    cli.env["PIPELINE_JOURNAL_MODE"] = journal
    for number in range(8):
        cli.write(f"{number}.txt", "\n".join(clocks(400, first=100 * number)))
    batches = [cli.start("solve", f"{number}.txt", "-j1") for number in range(8)]
    while any(batch.poll() is None for batch in batches):
        report = cli("report", "--format", "json", code=None)
        if "there is no store" not in report.stderr:
            assert {row["status"] for row in json.loads(report.stdout)} <= {"solved"}
    for batch in batches:
        assert "locked" not in finish(batch, 0)
    assert statuses(cli) == dict.fromkeys(clocks(1100), "solved")
    assert [count(cli, table) for table in ("instances", "solutions")] == [1100, 1100]
    assert run_statuses(cli) == ["finished"] * 8


def test_without_a_log_a_batch_waits_for_a_slow_reader(cli):
    cli.env["PIPELINE_JOURNAL_MODE"] = "delete"
    write_batch(cli, "trouble wait 1")
    batch = cli.start(*SOLVE)
    await_trouble(cli, "wait")
    with holding(cli, "BEGIN", "SELECT * FROM runs"):
        cli.write("go", "")
        assert "Waiting for results.db" in batch.stderr.readline()
    finish(batch, 0)
    assert statuses(cli) == {"trouble wait 1": "solved"}


@pytest.mark.parametrize(
    ("kind", "journal"),
    [(kind, "wal") for kind in ("ext4", "overlay", "apfs", "NTFS")]
    + [(kind, "delete") for kind in ("nfs4", "cifs", "fuse.sshfs", "fakeowner", "unheard-of", "")],
)
def test_the_journal_mode_suits_the_file_system(cli, monkeypatch, kind, journal):
    open_store(str(cli.folder / "results.db"), Access.CREATE).close()
    mounts = [("/", "xfs"), (cli.folder.resolve(), kind), (f"{cli.folder}/results", "nfs")]
    table = [SimpleNamespace(mountpoint=str(at), fstype=kind, opts="rw") for at, kind in mounts]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: table)
    open_store(str(cli.folder / "results.db"), Access.WRITE).close()
    assert query(cli, "PRAGMA journal_mode") == [(journal,)]


@pytest.mark.parametrize("mounted", [[], ["/", "results.db"]], ids=["unlisted", "mounted alone"])
def test_a_store_whose_side_files_may_be_elsewhere_keeps_no_log(cli, monkeypatch, mounted):
    places = [str(cli.folder.resolve() / name) for name in mounted]
    table = [SimpleNamespace(mountpoint=at, fstype="ext4", opts="rw") for at in places]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: table)
    open_store(str(cli.folder / "results.db"), Access.CREATE).close()
    assert query(cli, "PRAGMA journal_mode") == [("delete",)]


def test_a_store_that_cannot_grow_keeps_its_results_and_the_batch_can_go_on(cli, filled):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**19, 2**19))

    write_batch(cli, *clocks(5000))
    assert "full" in finish(cli.start(*SOLVE, preexec_fn=limit_files), 2)
    assert query(cli, "PRAGMA integrity_check") == [("ok",)]
    assert statuses(cli).keys() >= set(clocks(300))
    cli(*SOLVE)
    assert count(cli, "attempts") == 5000


def test_a_disk_that_fills_during_the_searches_is_named_as_the_cause(cli, filled):
    disk = cli.folder / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs privileges")
    try:
        (disk / "results.db").write_bytes(filled.read_bytes())
        write_batch(cli, *clocks(300), "trouble wait 1")
        batch = cli.start(*SOLVE, "--db", "disk/results.db")
        await_trouble(cli, "wait")
        with pytest.raises(OSError, match="No space"):
            (disk / "ballast").write_bytes(bytes(2**21))
        cli.write("go", "")
        assert "the disk is full" in finish(batch, 2)
        kept = {row["instance"] for row in cli.json("report", "--db", "disk/results.db")}
        assert kept == set(clocks(300))
    finally:
        cli.close()
        subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("locked", ["results.db", "."])
def test_a_read_only_store_can_be_read_but_not_written(cli, filled, locked):
    before = contents(cli.folder)
    (cli.folder / locked).chmod(0o555)
    assert "read-only" in finish(cli.start(*SOLVE, preexec_fn=without_privileges), 2)
    assert "clock 5 1 3" in finish(cli.start("report", preexec_fn=without_privileges), 0)
    assert contents(cli.folder) == before


def test_a_store_that_is_not_ours_to_use_is_refused_and_left_alone(cli, filled):
    whole = filled.read_bytes()
    cases = [
        (whole[: len(whole) // 2], None, "damaged"),
        (whole[:100] + bytes(len(whole) - 100), None, "damaged"),
        (b"x", None, "not a database"),
        (b"A letter, not a store.\n" * 50, None, "not a database"),
        (whole, "DELETE FROM alembic_version", "damaged"),
        (whole, "UPDATE alembic_version SET version_num = '9999'", "newer version"),
        (b"", "CREATE TABLE runs (miles)", "another program's database"),
        (b"", "CREATE TABLE alembic_version AS SELECT '0001' AS version_num", "another program's"),
    ]
    for content, change, cause in cases:
        filled.write_bytes(content)
        if change:
            query(cli, change)
        before = contents(cli.folder)
        for access in Access:
            with pytest.raises(StoreError, match=cause):
                open_store(str(filled), access)
        assert contents(cli.folder) == before
    assert cli(*SOLVE, code=2).stderr.startswith("error: results.db is another program's database")


def test_damage_that_is_met_during_a_run_ends_it_with_the_cause(cli, filled):
    ((root,),) = query(cli, "SELECT rootpage FROM sqlite_master WHERE name = 'attempts'")
    ((page,),) = query(cli, "PRAGMA page_size")
    with filled.open("r+b") as file:
        file.seek((root - 1) * page)
        file.write(b"\xff" * page)
    assert "it is damaged" in cli(*SOLVE, code=2).stderr


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hunter2@/results?host={folder}",
        "postgresql:///results?host={folder}&password=hunter2",
        "postgresql://ann:p@hunter2@/results?host={folder}",
        "postgresql://ann:hunter2",
        "postgresql:/ann:hunter2@db/results",
        "host={folder} password=hunter2",
        "mysql://ann:hunter2@/results",
    ],
)
def test_a_password_is_neither_printed_nor_stored(tmp_path, monkeypatch, url):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError) as refusal:
        open_store(url.format(folder=tmp_path), Access.CREATE)
    assert "hunter2" not in str(refusal.value)
    assert not list(tmp_path.iterdir())
