"""The public perft suites, and counts that need no data."""

import random
import re

import pytest

from donjon import KING, ROOK, STARTING_FEN, Board

MOST_LEAVES = 30_000_000  # of one entry
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@pytest.mark.parametrize(
    ("fen", "depth", "leaves"),
    [
        (STARTING_FEN, 0, 1),
        (STARTING_FEN, 1, 20),
        (STARTING_FEN, 5, 4_865_609),
        (KIWIPETE, 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11_030_083),
    ],
)
def test_well_known_counts(fen, depth, leaves):
    assert Board(fen).perft(depth) == leaves


@pytest.mark.parametrize(
    ("name", "deepest"), [("standard", 6), ("chess960", 4), ("double-checks", 4), ("en-passant", 4)]
)
def test_epd_suites(data, name, deepest):
    checked = 0
    lines = (data / "perft" / f"{name}.epd").read_text().splitlines()
    for line in lines:
        board = Board(line.partition(";")[0], chess960=name == "chess960")
        for depth, leaves in re.findall(r";\s*D(\d+) (\d+)", line):
            if int(depth) <= deepest and int(leaves) <= MOST_LEAVES:
                assert board.perft(int(depth)) == int(leaves), line
                checked += 1
    assert checked >= len(lines) > 100


def test_tricky_suite(data):
    checked = 0
    for line in (data / "perft" / "tricky.perft").read_text().splitlines():
        match line.split(maxsplit=1):
            case ["epd", fen]:
                board = Board(fen, chess960=True)
            case ["perft", numbers]:
                depth, leaves = map(int, numbers.split())
                if leaves <= MOST_LEAVES:
                    assert board.perft(depth) == leaves, (board, depth)
                    checked += 1
    assert checked > 50


def replies_one_by_one(board):
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += len(board.legal_moves)
        board.pop()
    return total


@pytest.mark.parametrize("chess960", [False, True])
def test_moves_that_share_a_count_have_that_many_replies(chess960):
    rng = random.Random(1)
    for _ in range(150):
        board = Board.from_chess960_pos(rng.randrange(960)) if chess960 else Board()
        for ply in range(150):
            assert board.perft(2) == replies_one_by_one(board), board.fen()
            if not (moves := list(board.legal_moves)):
                break
            keeping_rights = [move for move in moves if board.piece_type_at(move.from_square) not in (ROOK, KING)]
            board.push(rng.choice((keeping_rights or moves) if ply < 50 else moves))


@pytest.mark.parametrize("depth", [-1, 65, 10**30])
def test_a_depth_out_of_range_is_refused(depth):
    with pytest.raises(ValueError, match="from 0 to 64"):
        Board().perft(depth)
