"""What an analyst asks of `analyse` and `go` beyond the best move."""

import json
import os

import pytest

from tests.command import DONJON

ROOK = "k7/8/2K5/8/8/8/8/7R w"
GAMES = '1. d4 *\n\n[White "B"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 *\n'


@pytest.fixture
def analyse(cli, tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES)
    return lambda *arguments: json.loads(cli("analyse", *arguments, "--json", cwd=tmp_path).stdout)


def firsts(result):
    return [line["san"][0] for line in result["lines"]]


def test_every_key_is_listed(cli, analyse):
    result = analyse(ROOK, "--mate", 2, "--lines", "all")
    assert (sorted(firsts(result)), result["mate"]) == (["Kb6", "Kc7"], {"moves": 2, "found": True, "complete": True})
    assert cli("analyse", ROOK, "--mate", 2, "--lines", "all").stdout.endswith("There are 2 keys.\n")


def test_no_mate_is_said_only_when_it_is_proved(cli):
    assert cli("analyse", "--mate", 2).stdout.endswith("There is no mate in 2.\n")
    assert cli("analyse", "--mate", 9, "--nodes", "50k").stdout.endswith("there may be one.\n")
    *_, scored, verdict, move = cli("go", "mate", 1).stdout.splitlines()
    assert (" score cp " in scored, verdict, move[:8]) == (True, "info string there is no mate in 1", "bestmove")
    assert "no mate" not in cli("go", "mate", 9, "nodes", 50_000).stdout


def test_the_threat_in_a_game(analyse):
    assert firsts(analyse("games.pgn", "--game", 2, "--ply", 5, "--threat", "--depth", 4))[0] == "Qxf7#"
    assert firsts(analyse("games.pgn", "--game", 2, "--depth", 4))[0] == "Qxf7#"


def test_only_the_moves_named_are_scored(analyse):
    result = analyse("e4", "e5", "--only", "Nf3", "Ba6", "f2f4", "Ke2", "--depth", 10)
    assert (sorted(firsts(result)), firsts(result)[-1]) == (["Ba6", "Ke2", "Nf3", "f4"], "Ba6")


@pytest.mark.parametrize(
    ("arguments", "move"),
    [("depth 6 --moves e4 e5 Bc4 Nc6 Qh5 0000", "h5f7"), ("--depth 2 searchmoves Nf3", "g1f3")],
)
def test_go_does_what_was_meant(cli, arguments, move):
    assert cli("go", *arguments.split()).stdout.splitlines()[-1].split()[:2] == ["bestmove", move]


def test_no_evaluation_reaches_the_scores_of_mates(cli):
    lines = cli("go", "depth", 1, "--fen", "5k2/8/8/4Q3/3QQ3/2QQQ3/KQQQQ3/QQQQQ3 w").stdout
    assert "mate -" not in lines
    assert "bestmove" in lines


def test_a_table_win_is_named_with_its_distance(cli, data):
    lines = cli("analyse", "8/8/8/4k3/8/8/8/KBN5 w", "--depth", 3, "--syzygy", data / "syzygy").stdout.splitlines()
    assert all("TB win" in line and "(DTZ " in line for line in lines[-3:])


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_long_line_wraps_between_moves():
    import pexpect

    env = os.environ | {"COLUMNS": "50", "TERM": "dumb"}
    output = (
        pexpect.spawn(DONJON[0], [*DONJON[1:], "analyse", "--depth", "10", "--lines", "1"], env=env).read().decode()
    )
    first, *rest = output.rpartition("Line\r\n")[2].splitlines()
    assert rest
    assert all(len(line) <= 50 and not line.endswith(".") for line in [first, *rest])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["games.pgn", "--game", 3], "no game 3: it has 2"),
        (["games.pgn", "--ply", 2], "only 1 half-moves"),
        (["absent.pgn"], "absent.pgn"),
        (["--ply", 2], "need a PGN file"),
        (["e4", "f5", "Qh5", "--threat"], "in check"),
        (["--only", "e5"], "White's move 1"),
    ],
)
def test_bad_input_is_named(cli, tmp_path, arguments, cause):
    (tmp_path / "games.pgn").write_text(GAMES)
    done = cli("analyse", *arguments, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
