"""Clusters that lose their parts, or never had the right ones."""

import os
import shlex
import shutil
import signal
import ssl
import subprocess
import sys
from concurrent.futures import Future
from itertools import cycle
from socket import create_connection
from types import SimpleNamespace

import psutil
import pytest

from pipeline.errors import CommandError
from pipeline.workers.cluster import open_cluster
from pipeline.workers.cluster.connection import Worker
from pipeline.workers.cluster.membership import Membership
from pipeline.workers.executor import Job
from solver import Engine, Limits
from tests.pipeline.cluster.support import closed_port
from tests.pipeline.faults.support import (
    SOLVE,
    clocks,
    count,
    finish,
    is_gone,
    query,
    run_statuses,
    statuses,
    troubled,
    write_batch,
)
from tests.pipeline.plugins.support import BOARDS, RUSH_HOUR, importing, install_plugin
from tests.support import ROOT, wait_for


def search_in_trouble(folder, kind, times=1):
    wait_for(lambda: len(troubled(folder, kind)) >= times)
    return psutil.Process(troubled(folder, kind)[times - 1])


def test_workers_may_die_and_join_with_nothing_lost(start_cluster, cli):
    cluster = start_cluster()
    first = cluster.add_worker("first", "--no-nanny")
    lines = [*clocks(200), "trouble wait 1", *clocks(200, first=200)]
    write_batch(cli, *lines)
    process = cli.start(*SOLVE, "--cluster", cluster.address, "--cluster-wait", 60)

    search = search_in_trouble(cluster.folder, "wait")
    first.kill()
    wait_for(lambda: is_gone(search))
    (cluster.folder / "go").touch()
    cluster.add_worker("second", "--no-nanny")

    finish(process, 0)
    assert statuses(cli) == dict.fromkeys(lines, "solved")
    assert count(cli, "attempts") == len(lines)


def test_an_instance_that_is_always_there_when_a_worker_dies_is_given_up(start_cluster, cli):
    cluster = start_cluster()
    cluster.add_worker("nursed")  # Its nanny starts it again each time.
    write_batch(cli, "trouble hang 1")
    process = cli.start(*SOLVE, "--cluster", cluster.address, "--cluster-wait", 60)
    for times in (1, 2, 3):
        search_in_trouble(cluster.folder, "hang", times).parent().kill()
    assert "3 Dask workers were lost" in finish(process, 1)
    assert statuses(cli) == {"trouble hang 1": "crashed"}


def test_a_paused_worker_is_named_and_holds_up_no_batch(start_cluster, cli):
    cluster = start_cluster()
    cluster.add_worker("tight", "--no-nanny", "--memory-limit", "20MB")
    wait_for(lambda: "Pausing worker" in (cluster.folder / "tight.log").read_text())
    write_batch(cli, *clocks(20))
    solve = (*SOLVE, "--cluster", cluster.address, "--cluster-wait")
    assert "stay paused (tight); start them with a larger" in cli(*solve, 2, code=2).stderr

    cluster.add_worker("roomy", "--no-nanny")
    assert "Dask has paused the worker tight" in cli(*solve, 60).stderr
    assert count(cli, "attempts") == 20


def test_a_worker_that_keeps_ending_as_it_joins_does_not_put_off_the_wait():
    """As under a nanny with too low a memory limit."""
    listings = cycle([{}, {Worker("tcp://127.0.0.1:1", "brief", "127.0.0.1", 1): False}])
    connection = SimpleNamespace(
        address="here", wait_seconds=0.1, workers=listings.__next__, call=lambda *_: Future()
    )
    connection.busy_seconds = lambda worker: 0
    members = Membership(connection, Job(Engine.AUTO, Limits(), (), {}), None)
    with pytest.raises(CommandError, match="one that keeps ending"):
        wait_for(members.refresh, seconds=10)


def test_a_lost_scheduler_keeps_the_finished_results(start_cluster, cli):
    cluster = start_cluster()
    write_batch(cli, *clocks(20), "trouble hang 1")
    solve = (*SOLVE, "--cluster", cluster.address, "--cluster-wait")
    assert "has no workers; start one with" in cli(*solve, 2, code=2).stderr

    cluster.add_worker("only", "--no-nanny")
    process = cli.start(*solve, 60)
    search = search_in_trouble(cluster.folder, "hang")
    wait_for(lambda: count(cli, "attempts") == 20)
    cluster.scheduler.kill()

    said = finish(process, 2)
    assert f"lost the scheduler at {cluster.address}" in said
    assert "Finished results are saved" in said
    assert (count(cli, "attempts"), run_statuses(cli)) == (20, ["failed", "failed"])
    wait_for(lambda: is_gone(search))


def test_workers_with_other_code_are_refused_by_name(start_cluster, cli, tmp_path):
    edited, bare = tmp_path / "edited", tmp_path / "bare"
    shutil.copytree(ROOT / "solver", edited / "solver", ignore=shutil.ignore_patterns("*.c"))
    with (edited / "solver" / "search" / "solving.py").open("a") as file:
        file.write("# Another solver.\n")
    cli.write("bare/pipeline/__init__.py", "raise ModuleNotFoundError('No module named pipeline')")
    site = install_plugin(tmp_path / "site", "rush:RushHour", {"rush.py": RUSH_HOUR.read_text()})
    cli.env |= importing(site)

    cluster = start_cluster(env=importing(bare))  # A scheduler needs none of our code.
    paths = {"edited": edited, "bare": bare, "unplugged": ROOT}
    for name, path in paths.items():
        cluster.add_worker(name, "--no-nanny", env=importing(path))
    cluster.await_workers(*paths)
    solve = ("solve", BOARDS, "--cluster", cluster.address, "--cluster-wait")

    said = cli(*solve, 2, code=2).stderr
    causes = {line.split()[4]: line for line in said.splitlines() if "refused the worker" in line}
    assert "its solver hash is" in causes["edited"]
    assert "puzzle-pipeline is not installed there" in causes["bare"]
    assert "the plugin rush-hour is not installed there" in causes["unplugged"]
    assert "was refused (bare, edited, unplugged)" in said
    assert count(cli, "attempts") == 0

    cluster.add_worker("right", "--no-nanny", env=importing(site))
    assert "refused the worker edited" in cli(*solve, 60).stderr


def test_an_unreachable_scheduler_is_named_and_no_store_is_made(cli):
    address = f"tcp://127.0.0.1:{closed_port()}"
    write_batch(cli, *clocks(1))
    said = cli("solve", "batch.txt", "--cluster", address, "--cluster-wait", 1, code=2).stderr
    assert f"cannot reach the scheduler at {address}" in said
    assert not (cli.folder / "results.db").exists()


@pytest.mark.parametrize("address", ["", "locl", "127.0.0.1:99999", "tcp://me:secret@127.0.0.1:1"])
def test_a_malformed_address_is_refused_and_not_repeated(address):
    with pytest.raises(CommandError, match="tcp://HOST:8786") as refusal:
        open_cluster(address, None, None, 1).__enter__()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("package", ["distributed", "cryptography"])
def test_a_missing_extra_says_what_to_install(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(CommandError, match=r"dask extra: install dask"):
        open_cluster("local", None, 1, 1).__enter__()


def asks_for_a_key(address):
    """Whether the port speaks TLS, and hangs up on a client that has no certificate."""
    keyless = ssl.create_default_context()
    keyless.check_hostname, keyless.verify_mode = False, ssl.CERT_NONE
    with keyless.wrap_socket(create_connection(address, timeout=60)) as line:
        try:
            return line.recv(1) == b""
        except (ssl.SSLError, ConnectionError):
            return True


def test_a_local_cluster_admits_only_its_command_and_ends_with_ctrl_c(cli):
    for name in ("models.py", "solver.py"):
        cli.write(name, "raise SystemExit('this belongs to the user')")
    cli.env["PYTHONSAFEPATH"] = "1"  # As for the installed command, which is not run by -m.
    write_batch(cli, *clocks(20), "trouble hang 1")
    process = cli.start(*SOLVE, "--cluster", "local", "-j", 1, start_new_session=True)
    search_in_trouble(cli.folder, "hang")

    family = psutil.Process(process.pid).children(recursive=True)
    sockets = [socket for member in family for socket in member.net_connections()]
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    ports = [socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN]
    assert len(ports) == 3  # The scheduler, the worker and its nanny.
    assert all(map(asks_for_a_key, ports))

    os.killpg(process.pid, signal.SIGINT)
    finish(process, 130)
    assert query(cli, "SELECT status, count(*) FROM attempts") == [("solved", 20)]
    wait_for(lambda: all(map(is_gone, family)))


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_dasks_own_tls_settings_are_used(start_cluster, cli, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = shlex.split("openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test")
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    prefix = "DASK_DISTRIBUTED__COMM__"
    tls = {f"{prefix}REQUIRE_ENCRYPTION": "True", f"{prefix}TLS__CA_FILE": str(certificate)}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        tls[f"{prefix}TLS__{role}__KEY"] = str(key)
        tls[f"{prefix}TLS__{role}__CERT"] = str(certificate)
    cluster = start_cluster("--protocol", "tls", env=tls)
    cluster.add_worker("trusted", "--no-nanny")
    assert cluster.address.startswith("tls://")

    write_batch(cli, "water 4 5 3")
    solve = ("solve", "batch.txt", "--cluster", cluster.address, "--cluster-wait")
    assert "TLS settings" in cli(*solve, 2, code=2).stderr
    cli.env |= tls
    cli(*solve, 60)
    assert statuses(cli) == {"water 4 5 3": "solved"}
