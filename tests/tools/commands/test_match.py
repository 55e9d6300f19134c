import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from donjon_tools.commands.games import players
from donjon_tools.match.runner import Match
from tests.command import DONJON
from tests.mock_engine import MATE_IN_ONE, logged, mock
from tests.processes import wait_until, wait_until_gone
from tests.tools.match.anywhere import can_pin, check_every_setting, check_pinning
from tests.tools.match.running import games_on_disk, in_the_background, read_games, rounds

QUICK = ("--depth", 1, "--max-moves", 2, "--concurrency", 1, "--seed", 2)  # some openings let a mock mate
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def succeed(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("variant", [(), ("--chess960",)])
def test_whole_games_are_written_as_pgn_that_other_programs_read(cli, tmp_path, variant):
    pgn = tmp_path / "m.pgn"
    engines = mock(), 'name=Rook\'s "best"', mock(), "nodes=50"
    result = json.loads(succeed(cli("match", *engines, "--games", 4, "--seed", 1, "--pgn", pgn, "--json", *variant)))
    games = read_games(pgn)
    assert [game.headers["Black"] == "Mock" for game in games] == [True, False, True, False]
    assert (games[0].headers["WhiteTimeControl"], games[0].headers["BlackLimits"]) == ("10+0.1", "nodes=50")
    openings = [(game.board().fen(), *list(game.mainline_moves())[:8]) for game in games]
    assert openings[0] == openings[1] != openings[2] == openings[3]
    for game in games:
        board = game.end().board()
        assert board.chess960 == bool(variant)
        assert board.result(claim_draw=True) == game.headers["Result"]
        assert re.search(r"\{ \+0\.12/3 \d+\.\d{3}s \}", str(game))
    wins = sum(game.headers["Result"] == ("1-0", "0-1")[number % 2] for number, game in enumerate(games))
    assert (result["games"], result["finished"], result["engines"][0]["wins"]) == (4, True, wins)
    if extract := shutil.which("pgn-extract", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"])):
        checked = subprocess.run([extract, "--quiet", pgn], capture_output=True, text=True)
        assert (checked.stdout.count("[Event "), checked.stderr) == (4, "")


def test_donjon_plays_under_its_own_name(cli):
    output = succeed(cli("match", "donjon", mock(), "--games", 2, "--nodes", 2000, "--concurrency", 1, "--seed", 1))
    assert re.match(r"Donjon.* vs Mock: \+2 =0 -0", output)


def test_every_setting_holds_after_a_resume(cli, tmp_path, data):
    check_every_setting(cli, tmp_path, data, "--concurrency", 2)


@can_pin
def test_both_engines_of_a_game_are_pinned_to_its_core(cli, tmp_path):
    check_pinning(cli, tmp_path)


def test_a_round_robin_ends_with_the_table_of_its_ratings(cli, tmp_path):
    (tmp_path / "o.epd").write_text(MATE_IN_ONE)
    engines = [mock("--mate-chance", chance) for chance in (0.3, 0.5, 0.8)]
    table = succeed(
        cli("match", *engines, *QUICK, "--games", 10, "--openings", "o.epd", "--pgn", "m.pgn", cwd=tmp_path)
    )
    assert table == succeed(cli("ratings", tmp_path / "m.pgn"))
    assert len(re.findall(r"Mock \(\d\) +[-+]\d+\.\d +\d+\.\d +20 ", table)) == 3


def test_the_log_shows_why_an_engine_did_not_start(cli, tmp_path):
    (tmp_path / "log").write_text("an earlier run\n")
    done = cli("match", mock("--fault", "crash", "--on", "uci"), "name=new", mock(), "--log", tmp_path / "log")
    lines = [line.partition(" [check] ")[2] or line for line in (tmp_path / "log").read_text().splitlines()]
    assert (done.returncode, lines) == (2, ["an earlier run", "new > uci", "new ! assertion failed: all is well"])


def test_a_log_is_compressed_as_its_name_says_and_has_what_an_engine_says_on_leaving(cli, tmp_path):
    match = "match", mock("--farewell", "info string 9 cutoffs"), "name=a", mock(), *QUICK, "--games", 1, "--log"
    assert "name a .gz or .zst file" in cli(*match, tmp_path / "log.zip").stderr
    succeed(cli(*match, tmp_path / "log.gz"))
    lines = gzip.decompress((tmp_path / "log.gz").read_bytes()).decode().splitlines()
    assert [line.partition(" a ")[2] for line in lines if "[game 1] a " in line][-2:] == [
        "> quit",
        "< info string 9 cutoffs",
    ]
    assert os.listdir(tmp_path) == ["log.gz"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_log_that_cannot_be_written_stops_the_match(cli):
    done = cli("match", mock(), mock(), *QUICK, "--log", "/dev/full")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "donjon: error: /dev/full: No space left on device")


def test_final_positions_replace_no_file_unasked(cli, tmp_path):
    (tmp_path / "book.epd").write_text(MATE_IN_ONE)
    match = "match", mock(), mock(), *QUICK, "--games", 1, "--epd", "book.epd"
    assert "--overwrite replaces it" in cli(*match, cwd=tmp_path).stderr
    assert "is the openings file" in cli(*match, "--openings", "book.epd", "--overwrite", cwd=tmp_path).stderr
    assert (tmp_path / "book.epd").read_text() == MATE_IN_ONE


def test_a_game_needs_cores_for_both_engines_once_one_ponders():
    def cores(*words):
        return Match({"players": players(list(words))}).cores_per_game

    assert (cores("a", "option.Threads=3", "b"), cores("a", "option.Threads=3", "b", "ponder=true")) == (3, 4)


def test_a_gauntlet_reports_each_fault_and_goes_on(cli, tmp_path):
    engines = mock(), mock("--fault", "crash"), mock("--fault", "illegal")
    done = cli("match", *engines, "--gauntlet", "--games", 2, *QUICK, "--pgn", tmp_path / "m.pgn")
    assert "Faults of Mock (2): crash 2\nFaults of Mock (3): illegal 2" in succeed(done)
    assert re.search(r"Mock \(1\) +4 +\+4 =0 -0", done.stdout)
    assert "Game 3, Mock (1) vs Mock (3): 1-0. Black made an illegal move: 'a1h7'" in done.stderr
    assert "\n    > go depth 1\n    ! assertion failed: all is well\n" in done.stderr
    assert succeed(cli("match", "--pgn", tmp_path / "m.pgn", "--resume")) == done.stdout


def test_the_sequential_test_stops_the_match_for_good(cli, tmp_path):
    (tmp_path / "o.epd").write_text(MATE_IN_ONE)
    engines = mock("--mate-chance", 0.7), mock("--mate-chance", 0.2)
    match = "match", *engines, *QUICK, "--openings", "o.epd", "--sprt", 0, 100, "--pgn", "m.pgn", "--json", "--resume"
    result = json.loads(succeed(cli(*match, cwd=tmp_path)))
    assert result["sprt"]["accepted"] == "H1"
    assert 2.94 < result["sprt"]["llr"] < 3.5
    assert result["games"] == games_on_disk(tmp_path / "m.pgn") < 200
    assert json.loads(succeed(cli(*match, cwd=tmp_path))) == result
    (tmp_path / "o.epd").write_text(MATE_IN_ONE.replace(" w ", " b "))
    assert "was started with different openings" in cli(*match, cwd=tmp_path).stderr


@pytest.mark.parametrize("ending", ["kill", *(pytest.param(name, marks=posix) for name in ("term", "interrupt"))])
def test_a_stopped_match_leaves_no_process_and_is_finished_by_resume(cli, tmp_path, ending):
    pgn, log = tmp_path / "m.pgn", tmp_path / "log"
    engine = mock("--fault", "hang", "--after", 5, "--log", log, "--child")  # each stalls in its third game
    arguments = "--games", 6, "--depth", 1, "--max-moves", 2, "--concurrency", 2, "--seed", 2, "--pgn", pgn
    with in_the_background("match", engine, engine, *arguments, start_new_session=True) as match:
        wait_until(lambda: games_on_disk(pgn) == 4)
        assert "being written by another run" in cli("match", "--pgn", pgn, "--resume").stderr
        family = [process.pid for process in psutil.Process(match.pid).children(recursive=True)]
        {"kill": match.kill, "term": match.terminate, "interrupt": lambda: os.killpg(match.pid, signal.SIGINT)}[
            ending
        ]()
        stdout, stderr = match.communicate(timeout=60)
    wait_until_gone([*family, *(pid for pid, _ in logged(log))])
    if ending == "term":
        assert (match.returncode, "Warning" in stderr, "Traceback" in stderr) == (143, False, False)
    if ending == "interrupt":
        assert (match.returncode, "in 4 games" in stdout, "--resume" in stderr) == (130, True, True)
        assert "Traceback" not in stderr
    before = pgn.read_bytes()
    pgn.write_bytes(before + before[:200])
    assert "+0 =6 -0" in succeed(cli("match", "--pgn", pgn, "--resume", "--concurrency", 2))
    assert pgn.read_bytes().startswith(before)
    assert rounds(pgn) == list(range(1, 7))


def test_a_match_is_extended_but_never_changed_or_overwritten_unasked(cli, tmp_path):
    pgn = tmp_path / "m.pgn"
    match = "match", mock(), mock(), *QUICK, "--pgn", pgn
    succeed(cli(*match, "--games", 3))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments, message in [
        ((), "exists: --resume continues it"),
        (("--resume", "--depth", 2), "was started with control depth=1, not depth=2"),
        (("--resume", "--option", "Hash=8"), "was started with options none, not [Hash=8]"),
        (("--resume", "--games", 2), "already longer"),
        (("--overwrite", "--option", "Hush=8"), "no option 'Hush'"),
    ]:
        done = cli(*match, *arguments)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert "pairs [0, 0, 3, 0, 0]" in succeed(cli(*match, "--resume", "--games", 6))
    assert rounds(pgn) == [1, 2, 3, 4, 5, 6]
    succeed(cli(*match, "--overwrite", "--games", 1))
    assert rounds(pgn) == [1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a"], "at least two engines"),
        (["name=x", "a", "b"], "must follow the engine"),
        (["a", "colour=red", "b"], "no setting 'colour'"),
        (["a", "depth=0", "b"], "depth: must be at least 1"),
        (["a", "b", "--tc", "fast"], "not a time control"),
        (["a", "b", "c", "--sprt", 0, 5], "between two engines"),
        (["a", "b", "--sprt", 5, -5], "ELO0 below ELO1"),
        (["a", "b", "--sprt", 0, 5, "--alpha", 0], "error rates"),
        (["a", "b", "--openings", "missing.epd"], "missing.epd"),
        (["a", "ponder=yes", "b"], "ponder takes true or false"),
        (["a", "dir=nowhere", "b"], "no such folder"),
        (["a", "b", "--syzygy", "."], "no Syzygy tables"),
        (["a", "b", "--first-opening", 2], "need --openings"),
        (["a", "b", "--log", "m.pgn"], "give --log another name"),
        (["a", "b", "--epd", "m.pgn.match.json"], "give --epd another name"),
        (["a", "b", "--log", "nowhere/log"], "No such file"),
        (["--resume"], "no match in m.pgn"),
        ([mock("--no-chess960"), mock(), "--chess960"], "cannot play Chess960"),
    ],
)
def test_bad_arguments_get_an_error_and_make_no_file(cli, tmp_path, arguments, message):
    done = cli("match", *arguments, "--pgn", "m.pgn", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())


@posix
def test_a_terminal_gets_a_live_display_in_which_a_name_stays_text():
    ours, theirs = os.openpty()
    arguments = "match", mock("--delay", 0.1), "name=[/red]", mock(), "--games", 4, *QUICK
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen([*DONJON, *map(str, arguments)], stdout=theirs, stderr=theirs, env=environment) as match:
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal:
            try:
                while chunk := terminal.read(4096):
                    shown += chunk
            except OSError:  # how Linux ends a terminal's output
                assert sys.platform == "linux"
    assert match.returncode == 0
    assert b"\x1b[2K" in shown
    assert re.search(rb"\d/4 games, .* left", shown)
    assert b"[/red] vs Mock: +0 =4 -0" in shown


@posix
def test_a_match_whose_file_is_replaced_stops_and_loses_no_game(cli, tmp_path):
    pgn, other = tmp_path / "m.pgn", tmp_path / "other"
    with in_the_background("match", mock(), mock(), "--games", 1_000_000, *QUICK, "--pgn", pgn) as match:
        wait_until(lambda: games_on_disk(pgn) >= 2)
        assert "being written by another run" in cli("review", pgn, "--out", pgn).stderr
        other.write_text("1. e4 *")
        other.replace(pgn)
        _, stderr = match.communicate(timeout=60)
    assert (match.returncode, "m-2.pgn" in stderr, pgn.read_text()) == (2, True, "1. e4 *")
    games = games_on_disk(tmp_path / "m-2.pgn")
    succeed(cli("match", "--pgn", tmp_path / "m-2.pgn", "--resume", "--games", games + 1, "--concurrency", 1))
    assert rounds(tmp_path / "m-2.pgn") == list(range(1, games + 2))
