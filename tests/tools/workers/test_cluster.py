"""Matches on a real Dask scheduler with two worker processes, all on loopback."""

import json
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from donjon_tools.training.data.games import read_games
from tests.mock_engine import logged, mock
from tests.processes import wait_until, wait_until_gone
from tests.tools.match.anywhere import can_pin, check_every_setting, check_pinning, check_watching
from tests.tools.match.running import games_on_disk, in_the_background, rounds

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The tests use it up, in their order: the last but one kills a worker, and the last the scheduler."""
    folder = tmp_path_factory.mktemp("dask")
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", str(folder / "scheduler.json")]
        processes.append(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder) for _ in range(2)]
        with distributed.Client(scheduler_file=folder / "scheduler.json", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_data_is_generated_and_no_engine_stays_behind(cli, cluster, tmp_path):
    out, teacher = tmp_path / "games.bin", mock("--log", tmp_path / "log")
    done = cli("datagen", "--teacher", teacher, "--out", out, "--positions", 1000, "--cluster", cluster.address)
    assert done.returncode == 0, done.stderr
    assert sum(len(game.moves) for game in read_games(out)) >= 1000
    wait_until_gone(pid for pid, _ in logged(tmp_path / "log"))


def test_every_setting_holds_on_a_cluster_and_after_a_resume(cli, cluster, tmp_path, data):
    check_every_setting(cli, tmp_path, data, "--cluster", cluster.address)


@can_pin
def test_a_clusters_games_are_pinned(cli, cluster, tmp_path):
    check_pinning(cli, tmp_path, "--cluster", cluster.address)


def test_a_clusters_games_can_be_watched(cluster, tmp_path):
    check_watching(tmp_path, cluster.address)


def test_an_engines_error_comes_back_as_one_line(cli, cluster):
    done = cli("match", "no-such-engine", mock(), "--cluster", cluster.address)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot start 'no-such-engine'" in done.stderr


def test_engines_on_the_workers_do_not_outlive_a_killed_runner(cluster, tmp_path):
    engine = mock("--fault", "hang", "--log", tmp_path / "log")
    with in_the_background("match", engine, engine, "--depth", 1, "--cluster", cluster.address):
        wait_until(lambda: sum(line.startswith("go") for _, line in logged(tmp_path / "log")) == 2)
    wait_until_gone(pid for pid, _ in logged(tmp_path / "log"))


def test_every_game_is_recorded_once_when_a_worker_is_killed(cluster, tmp_path):
    pgn, engine = tmp_path / "m.pgn", mock("--delay", 0.01, "--log", tmp_path / "log")
    limits = "--games", 24, "--depth", 1, "--max-moves", 5, "--seed", 2, "--pgn", pgn, "--json"
    with in_the_background("match", engine, engine, *limits, "--cluster", cluster.address) as match:
        victim = psutil.Process(cluster.workers[0].pid)
        wait_until(lambda: games_on_disk(pgn) >= 4 and victim.children())
        victim.kill()
        assert games_on_disk(pgn) < 24
        stdout, stderr = match.communicate(timeout=120)
    assert match.returncode == 0, stderr
    assert "2 at once" in stderr
    assert rounds(pgn) == list(range(1, 25))
    assert [(engine["games"], engine["faults"]) for engine in json.loads(stdout)["engines"]] == [(24, {})] * 2
    wait_until_gone(pid for pid, _ in logged(tmp_path / "log"))


def test_a_lost_scheduler_is_an_error_and_the_match_goes_on_without_it(cli, cluster, tmp_path):
    pgn, engine = tmp_path / "m.pgn", mock("--delay", 0.01)
    limits = "--games", 1000, "--depth", 1, "--max-moves", 5, "--seed", 2, "--pgn", pgn
    with in_the_background("match", engine, engine, *limits, "--cluster", cluster.address) as match:
        wait_until(lambda: games_on_disk(pgn))
        cluster.scheduler.kill()
        stderr = match.communicate(timeout=120)[1]
    assert match.returncode == 2
    assert stderr.splitlines()[-1].startswith("donjon: error: lost the Dask scheduler")
    assert "Traceback" not in stderr
    games = games_on_disk(pgn) + 4
    assert cli("match", "--pgn", pgn, "--resume", "--games", games).returncode == 0
    assert rounds(pgn) == list(range(1, games + 1))


def test_an_address_that_is_none_is_an_error(cli):
    done = cli("match", mock(), mock(), "--cluster", "nonsense://127.0.0.1")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "is not a scheduler's address" in done.stderr
