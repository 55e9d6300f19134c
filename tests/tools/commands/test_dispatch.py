"""What all commands share: help, errors, pipes and position arguments."""

import re
import subprocess

import pytest

from donjon import Board, IllegalMoveError
from donjon_tools.commands import main
from donjon_tools.commands.arguments import push_moves
from donjon_tools.commands.dispatch import COMMANDS
from tests.command import DONJON


def exit_status(*arguments):
    with pytest.raises(SystemExit) as leaving:
        main(arguments)
    return leaving.value.code


@pytest.mark.parametrize("request_", ["--help", "help"])
def test_help_lists_every_command(capsys, request_):
    assert exit_status(request_) == 0
    assert re.findall(r"(?m)^  ([a-z]+) ", capsys.readouterr().out) == list(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(capsys, name):
    assert exit_status(name, "--help") == 0
    assert capsys.readouterr().out.startswith(f"usage: donjon {name}")


def test_a_misspelt_command_gets_a_suggestion(capsys):
    assert exit_status("perf") == 2
    assert "did you mean 'perft'?" in capsys.readouterr().err


def test_the_version_names_the_cpu_target(cli):
    assert re.fullmatch(r"donjon \S+ \((baseline|avx2|avx512bw|avx512|neon|dotprod)\)\n", cli("--version").stdout)


@pytest.mark.parametrize("arguments", [[], ["--version"], ["bench"]])
def test_an_impossible_cpu_target_is_one_clear_line(cli, arguments):
    done = cli(*arguments, env={"DONJON_CPU": "abacus"})
    assert done.returncode == 2
    assert re.fullmatch(r"donjon: error: .*abacus.*\n", done.stderr)


def test_an_error_that_the_encoding_cannot_hold_is_still_shown(cli):
    done = cli("perft", 1, "--moves", "♘f9", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 2
    assert done.stderr.startswith("donjon: error: White's move 1")


@pytest.mark.parametrize("arguments", [["perft", "3"], ["go"], ["bench"], ["--help"]])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    with subprocess.Popen([*DONJON, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        process.wait(60)
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "texts", [["e2e4", "e7e5", "g1f3"], ["1. e4 e5 2. Nf3"], ["1.e4", "1...e5!?", "2.Nf3", "*"], ["e4,e5,g1f3"]]
)
def test_moves_are_read_as_people_write_them(texts):
    board = Board()
    push_moves(board, texts)
    assert [move.uci() for move in board.move_stack] == ["e2e4", "e7e5", "g1f3"]


def test_castling_with_zeros_is_not_taken_for_a_move_number():
    board = Board("r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1")
    push_moves(board, ["1. 0-0 0-0-0"])
    assert [move.uci() for move in board.move_stack] == ["e1g1", "e8c8"]


def test_an_illegal_move_is_named_with_its_number():
    with pytest.raises(IllegalMoveError, match="Black's move 2"):
        push_moves(Board(), ["e4 e5 Nf3 Ke6"])
